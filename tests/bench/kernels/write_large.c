// Writes the kernel `large` in one language: a long row of short, hot loops, each of which mixes a
// few of nine 16-bit variables with random statements. The size is how often the row is run.
#include "tests/bench/random.h"

#include <stdio.h>
#include <string.h>

enum { LOOPS = 100, STATEMENTS = 6, VARIABLES = 9, FIRST_VARIABLE = 2 };

typedef enum { C, LUA, LUAJIT, ASSEMBLY, LANGUAGES } language;
static const char *const files[LANGUAGES] = {"large.c", "large_lua.lua", "large_luajit.lua",
                                             "large.s"};

// In a template, $a, $b and $c are different variables, $k is the loop's constant, $r its rounds,
// $l its number and $s the statement's. Variable 2 is v2, or R2. In assembly, R11 = 255, R12 = 2
// and R13 = 65535; registers $i, $t and $u hold the loop's counter, a temporary and $k.
typedef const char *const template[LANGUAGES];

#define LUA_START                                          \
  "local n, t = ..., {}\nfor i = 0, 255 do t[i] = 0 end\n" \
  "local v2, v3, v4, v5, v6, v7, v8, v9, v10 = 2, 3, 4, 5, 6, 7, 8, 9, 10\nfor _ = 1, n do\n"
#define SUM "v2 + v3 + v4 + v5 + v6 + v7 + v8 + v9 + v10"

static template start = {
    "#include \"tests/bench/kernels/kernels.h\"\nuint32_t bench_large(uint32_t n) {\n"
    "static uint32_t t[256];\nfor (int i = 0; i < 256; i++) t[i] = 0;\n"
    "uint32_t v2 = 2, v3 = 3, v4 = 4, v5 = 5, v6 = 6, v7 = 7, v8 = 8, v9 = 9, v10 = 10;\n"
    "while (n--) {\n",
    LUA_START, "local band, bxor, shr = bit.band, bit.bxor, bit.rshift\n" LUA_START,
    "MOVI R2, 2\nMOVI R3, 3\nMOVI R4, 4\nMOVI R5, 5\nMOVI R6, 6\nMOVI R7, 7\nMOVI R8, 8\n"
    "MOVI R9, 9\nMOVI R10, 10\nMOVI R11, 255\nMOVI R12, 2\nMOVI R13, 65535\nJZ R1, done\nrow:\n"};

static template end = {
    "}\nreturn " SUM ";\n}\n", "end\nreturn " SUM "\n", "end\nreturn " SUM "\n",
    "CDEC R1\nJNZ R1, row\ndone: MOV R0, R2\nCADD R0, R3\nCADD R0, R4\nCADD R0, R5\nCADD R0, R6\n"
    "CADD R0, R7\nCADD R0, R8\nCADD R0, R9\nCADD R0, R10\nHALT\n"};

static template loop_start = {"for (uint32_t i = $r; i; i--) {\n", "for i = $r, 1, -1 do\n",
                              "for i = $r, 1, -1 do\n", "MOVI R$i, $r\nMOVI R$u, $k\nloop$l:\n"};
static template loop_end = {"}\n", "end\n", "end\n", "CDEC R$i\nJNZ R$i, loop$l\n"};

static template statements[] = {
    {"v$a = (v$a + v$b + i) & 65535;\n", "v$a = (v$a + v$b + i) & 65535\n",
     "v$a = (v$a + v$b + i) % 65536\n", "CADD R$a, R$b\nCADD R$a, R$i\nAND R$a, R13\n"},
    {"v$a = (v$a - v$b) & 65535;\n", "v$a = (v$a - v$b) & 65535\n", "v$a = (v$a - v$b) % 65536\n",
     "CSUB R$a, R$b\nAND R$a, R13\n"},
    {"v$a = (v$a * $k + v$b) & 65535;\n", "v$a = (v$a * $k + v$b) & 65535\n",
     "v$a = (v$a * $k + v$b) % 65536\n", "CMUL R$a, R$u\nCADD R$a, R$b\nAND R$a, R13\n"},
    {"v$a = (v$a + v$b * v$c) & 65535;\n", "v$a = (v$a + v$b * v$c) & 65535\n",
     "v$a = (v$a + v$b * v$c) % 65536\n",
     "MOV R$t, R$b\nCMUL R$t, R$c\nCADD R$a, R$t\nAND R$a, R13\n"},
    {"v$a ^= v$b >> $k;\n", "v$a = v$a ~ v$b >> $k\n", "v$a = bxor(v$a, shr(v$b, $k))\n",
     "MOV R$t, R$b\nSHR R$t, R$u\nXOR R$a, R$t\n"},
    {"v$a ^= t[v$b & 255];\n", "v$a = v$a ~ t[v$b & 255]\n", "v$a = bxor(v$a, t[v$b % 256])\n",
     "MOV R$t, R$b\nAND R$t, R11\nSHL R$t, R12\nLOAD R$t, R$t\nXOR R$a, R$t\n"},
    {"t[v$b & 255] = v$a;\n", "t[v$b & 255] = v$a\n", "t[v$b % 256] = v$a\n",
     "MOV R$t, R$b\nAND R$t, R11\nSHL R$t, R12\nSTORE R$a, R$t\n"},
    {"if (v$b < 255) v$a ^= v$c;\n", "if v$b < 255 then v$a = v$a ~ v$c end\n",
     "if v$b < 255 then v$a = bxor(v$a, v$c) end\n",
     "MOV R$t, R$b\nCLT R$t, R11\nJZ R$t, skip$l_$s\nXOR R$a, R$c\nskip$l_$s:\n"},
};

static unsigned values[128]; // of the templates' letters

static void expand(const char *text) {
  for (; *text; text++)
    if (*text == '$')
      printf("%u", values[(unsigned char)*++text]);
    else
      putchar(*text);
}

static unsigned draw(unsigned limit) {
  static uint32_t draws;
  return bench_draw(0, draws++) % limit;
}

static void shuffle(unsigned *items, unsigned count) {
  for (; count > 1; count--) {
    const unsigned chosen = draw(count), item = items[chosen];
    items[chosen] = items[count - 1];
    items[count - 1] = item;
  }
}

static void write_loop(language target) {
  unsigned variables[VARIABLES], spare[] = {0, 14, 15};
  for (unsigned i = 0; i < VARIABLES; i++) variables[i] = FIRST_VARIABLE + i;
  shuffle(variables, VARIABLES);
  shuffle(spare, 3);
  values['i'] = spare[0], values['t'] = spare[1], values['u'] = spare[2];
  values['k'] = 3 + 2 * draw(4);
  values['r'] = 20 + draw(100);
  const unsigned used = 3 + draw(4);

  expand(loop_start[target]);
  for (values['s'] = 0; values['s'] < STATEMENTS; values['s']++) {
    shuffle(variables, used);
    values['a'] = variables[0], values['b'] = variables[1], values['c'] = variables[2];
    expand(statements[draw(sizeof statements / sizeof *statements)][target]);
  }
  expand(loop_end[target]);
}

int main(int argc, char **argv) {
  for (language target = C; target < LANGUAGES; target++) {
    if (argc != 2 || strcmp(argv[1], files[target]) != 0) continue;
    expand(start[target]);
    for (values['l'] = 0; values['l'] < LOOPS; values['l']++) write_loop(target);
    expand(end[target]);
    return fflush(stdout) != 0;
  }
  fprintf(stderr, "usage: %s large.c|large_lua.lua|large_luajit.lua|large.s\n", argv[0]);
  return 2;
}
