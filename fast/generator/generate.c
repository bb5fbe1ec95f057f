// A build step: prints the C source of the handlers in families.h, or of the tables that find them.
// The handlers come in parts, so that they compile side by side.
//
//     generate PARTS N    part N, counted from 1
//     generate PARTS 0    the tables
#include "fast/define/values.h"
#include "fast/generator/families.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>

/// A kind of operation, the macro of fast/threaded/handlers.h that runs it, and the name it is given.
typedef struct body {
  uint8_t kind;
  const char *kind_name, *macro, *name;
} body;

#define INSTRUCTION(NAME, macro) {CYTO_##NAME, #NAME, macro, #NAME},
#define OWN(NAME, macro) {NAME, #NAME, macro, #NAME},
#define FLOAT_BINARY(NAME) INSTRUCTION(NAME, "FLOAT_BINARY")
#define BINARY(NAME) INSTRUCTION(NAME, "BINARY")
#define DIVISION(NAME) INSTRUCTION(NAME, "DIVISION")
#define UNARY(NAME) INSTRUCTION(NAME, "UNARY")
#define COMPARISON(NAME) \
  {IF_##NAME, "IF_" #NAME, "IF", #NAME}, {UNLESS_##NAME, "UNLESS_" #NAME, "UNLESS", #NAME},

// Where a kind is listed twice, the first counts.
// clang-format off
static const body bodies[] = {
    FAST_FLOAT_ARITHMETIC(FLOAT_BINARY) FAST_BINARIES(BINARY) FAST_DIVISIONS(DIVISION)
    FAST_UNARIES(UNARY) FAST_MAPS(UNARY)
    COMPARISON(CEQ) COMPARISON(CLT) COMPARISON(ULT) FAST_FLOAT_COMPARISONS(COMPARISON)
    INSTRUCTION(JZ, "IF_ZERO") INSTRUCTION(JNZ, "UNLESS_ZERO") INSTRUCTION(JMP, "JUMP")
    INSTRUCTION(LOAD, "READ_MEMORY") INSTRUCTION(LOADF, "READ_MEMORY")
    INSTRUCTION(STORE, "WRITE_MEMORY") INSTRUCTION(STOREF, "WRITE_MEMORY")
    INSTRUCTION(RNA_TRANS, "READ_PROGRAM") INSTRUCTION(RAND, "RANDOM")
    INSTRUCTION(PUSH, "PUSH_CELL") INSTRUCTION(POP, "POP_VALUE")
    OWN(POPPED_DOUBT, "POP_DOUBT") OWN(ADD_DOUBTS, "DOUBT_SUM")
    OWN(PUSH_CALL, "PUSH_RETURN") OWN(POP_CALL, "POP_RETURN")
    OWN(TAKE_SENDER, "LETTER_SENDER") OWN(TAKEN_VALUE, "LETTER_VALUE")
    OWN(JUMP_TO, "JUMP_INDIRECT")
};
// clang-format on

enum { BUCKETS = 1 << HANDLER_BUCKET_BITS, MOST_HANDLERS = BUCKETS / 2 };
static uint16_t buckets[BUCKETS];
static uint64_t keys[MOST_HANDLERS];
static unsigned handler_count;
static unsigned long parts, wanted_part;

static void fail(const char *why, const char *what) {
  (void)fprintf(stderr, "families.h: %s: %s\n", why, what);
  exit(EXIT_FAILURE);
}

/// One member of a family, as it is being chosen.
typedef struct choice {
  const pattern *family;
  unsigned length;
  const body *bodies[LONGEST_FUSION];
  uint8_t homes[128]; // by letter
} choice;

static signature signature_of(const choice *c, unsigned k) {
  signature form = {.kind = c->bodies[k]->kind};
  for (unsigned operand = 0; operand < OPERANDS; operand++) {
    const char letter = c->family[k].operands[operand];
    const bool follows = k > 0 && operand != D && letter == c->family[k - 1].operands[D] &&
                         letter != 's' && letter != '-';
    const uint8_t home = c->homes[(uint8_t)letter];
    form.homes[operand] = follows && home == IN_SLOT ? IN_LAST : home;
  }
  return in_order(form);
}

static void print_operand(unsigned k, unsigned operand, unsigned home) {
  if (home == IN_LAST)
    printf(", last");
  else if (home == IN_SLOT)
    printf(", SLOT(%u, %c)", k, "dab"[operand]);
  else if (home < INT_PINS)
    printf(", i%u", home);
  else
    printf(", f%u", home - INT_PINS);
}

static void print_handler(const choice *c) {
  printf("BEGIN(fast_h%u)", handler_count);
  for (unsigned k = 0; k < c->length; k++) {
    printf(" %s(%u, %s", c->bodies[k]->macro, k, c->bodies[k]->name);
    for (unsigned operand = 0; operand < OPERANDS; operand++)
      print_operand(k, operand, signature_of(c, k).homes[operand]);
    printf(")");
  }
  printf(" END(%u)\n", c->length);
}

static void add_handler(const choice *c) {
  uint64_t key = 0;
  for (unsigned k = 0; k < c->length; k++) key = extend_key(key, signature_of(c, k));
  uint16_t *bucket = &buckets[find_bucket(buckets, keys, key)];
  if (*bucket) return;
  if (handler_count == MOST_HANDLERS) fail("too many handlers", c->family->kinds);

  if (handler_count % parts + 1 == wanted_part) print_handler(c);
  keys[handler_count++] = key;
  *bucket = (uint16_t)handler_count;
}

static bool uses_letter(const choice *c, char letter) {
  for (unsigned k = 0; k < c->length; k++)
    if (strchr(c->family[k].operands, letter)) return true;
  return false;
}

static void choose_homes(choice *c, const char *letters) {
  if (!*letters) return add_handler(c);
  const bool is_float = *letters < 's';
  c->homes[(uint8_t)*letters] = IN_SLOT;
  choose_homes(c, letters + 1);
  if (!uses_letter(c, *letters)) return;
  for (unsigned pin = is_float ? INT_PINS : 0; pin < (is_float ? PINS : INT_PINS); pin++) {
    c->homes[(uint8_t)*letters] = (uint8_t)pin;
    choose_homes(c, letters + 1);
  }
}

static const body *body_named(const char *name, size_t length) {
  for (const body *b = bodies; b < bodies + sizeof bodies / sizeof *bodies; b++)
    if (strlen(b->kind_name) == length && strncmp(b->kind_name, name, length) == 0) return b;
  fail("unknown kind", name);
  return nullptr;
}

static void choose_kinds(choice *c, unsigned k) {
  if (k == c->length) return choose_homes(c, "xyzwpqr");
  for (const char *name = c->family[k].kinds; *name; name += *name == ' ') {
    const size_t length = strcspn(name, " ");
    c->bodies[k] = body_named(name, length);
    choose_kinds(c, k + 1);
    name += length;
  }
}

static void print_tables(void) {
  for (unsigned k = 0; k < handler_count; k++) printf("HANDLER(fast_h%u);\n", k);
  printf("const uint32_t fast_handler_count = %u;\n", handler_count);
  printf("handler *const fast_handlers[] = {\n");
  for (unsigned k = 0; k < handler_count; k++) printf("fast_h%u,\n", k);
  printf("};\nconst uint64_t fast_handler_keys[] = {\n");
  for (unsigned k = 0; k < handler_count; k++) printf("%#llx,\n", (unsigned long long)keys[k]);
  printf("};\nconst uint16_t fast_handler_buckets[%d] = {\n", BUCKETS);
  for (unsigned k = 0; k < BUCKETS; k++)
    if (buckets[k]) printf("[%u] = %u,\n", k, buckets[k]);
  printf("};\n");
}

int main(int argc, char **argv) {
  parts = argc == 3 ? strtoul(argv[1], nullptr, 10) : 0;
  if (!parts) errx(2, "usage: generate PARTS N");
  wanted_part = strtoul(argv[2], nullptr, 10);

  printf("#include \"fast/threaded/handlers.h\"\n");
  printf("static_assert(INT_PINS == %d && PINS == %d, \"generated for other pins\");\n", INT_PINS,
         PINS);
  for (size_t index = 0; index < sizeof families / sizeof *families; index++) {
    choice c = {.family = families[index]};
    memset(c.homes, IN_SLOT, sizeof c.homes);
    while (c.length < LONGEST_FUSION && c.family[c.length].kinds) c.length++;
    choose_kinds(&c, 0);
  }
  if (wanted_part == 0) print_tables();
  return fflush(stdout) == 0 && !ferror(stdout) ? EXIT_SUCCESS : EXIT_FAILURE;
}
