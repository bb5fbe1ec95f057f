// The expected bytes are worked out by hand from the manual's encodings.
#include "spec/opcodes.h"
#include "tests/support.h"

#include <fenv.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct example {
  const char *source, *bytes;
} example;

static void expect_bytes(const char *source, const char *expected) {
  const cyto_program program = test_assemble(source);
  const char *actual = "";
  for (uint32_t i = 0; i < program.length; i++)
    actual = test_format("%s%s%02X", actual, i ? " " : "", program.code[i]);
  cr_expect_str_eq(actual, expected, "%s\ngave %s, not %s", source, actual, expected);
}

#define EXPECT_EXAMPLES(...)                                      \
  const example examples[] = {__VA_ARGS__};                       \
  for (size_t i = 0; i < sizeof examples / sizeof *examples; i++) \
  expect_bytes(examples[i].source, examples[i].bytes)

/// What a MOVI at `code` loads, whether it is one instruction or three.
static uint32_t loaded_value(const uint8_t *code, uint32_t left) {
  const uint32_t first = (uint32_t)(int16_t)(code[2] | code[3] << 8);
  if (left < 11 || code[4] != 0x78 || code[5] != 23) return first;
  return (first << 16) + (uint32_t)(int16_t)(code[9] | code[10] << 8);
}

static uint32_t movi_of(const char *operand) {
  const cyto_program program = test_assemble(test_format("MOVI R0, %s", operand));
  return loaded_value(program.code, program.length);
}

/// `count` copies of `line`, in which %1$u is the copy's number.
static char *repeat(const char *line, uint32_t count) {
  char *text = nullptr;
  size_t size = 0;
  FILE *stream = open_memstream(&text, &size);
  for (uint32_t i = 0; i < count; i++) fprintf(stream, line, i);
  fclose(stream);
  return text;
}

static char *padding(uint32_t bytes) { return test_format("STRING \"%*s\"\n", (int)bytes, ""); }

static cyto_error error_of(const char *source, size_t size) {
  cyto_assembly *assembly = nullptr;
  cyto_error error = {};
  cr_expect_eq(cyto_assemble(source, size, &assembly, &error), CYTO_ERROR_INPUT, "%.200s", source);
  cr_expect_null(assembly);
  return error;
}

static void expect_error(const char *source, uint32_t line, uint32_t column, const char *part) {
  const cyto_error error = error_of(source, strlen(source));
  cr_expect(error.line == line && error.column == column && strstr(error.message, part),
            "%.200s\ngave %u:%u: %s", source, error.line, error.column, error.message);
}

Test(assembler, encodes_each_form) {
  EXPECT_EXAMPLES({"", ""}, {"NOP\nHALT", "00 01"}, {"CINC R15", "16 0F"},
                  {"CADD R1, R2", "10 01 02"}, {"MOVI R3, -2", "58 03 FE FF"},
                  {"MALLOC R1, 65535", "4C 01 FF FF"}, {"DROP R1, -5", "52 01 FB FF"},
                  {"BROADCAST R4", "62 04 00 00"}, {"SYSCALL 9", "78 09 00"},
                  {"SYSCALL 200, R1, R2", "78 C8 12"}, {"SYSCALL 128, R7", "78 80 70"},
                  {"MOV R1, R2", "78 00 12"}, {"SELF R5", "78 01 50"}, {"BARRIER", "78 09 00"},
                  {"ATOMIC_CAS R15, R14", "78 39 FE"});
}

Test(assembler, knows_every_mnemonic) {
  const char *operands[] = {"", "R0", "R0, R0", "R0, 0", "0", "R0, 0", "R0", "0"};
#define SOURCE(name, form) test_assemble(test_format(#name " %s", operands[CYTO_FORM_##form]))
#define OPCODE(number, name, form) SOURCE(name, form).code[0] == number,
#define SERVICE(number, name, form) SOURCE(name, form).code[1] == number,
  const bool right[] = {CYTO_OPCODES(OPCODE) CYTO_SERVICES(SERVICE)};
  for (size_t i = 0; i < sizeof right; i++) cr_expect(right[i], "row %zu", i);
}

Test(assembler, jumps_are_relative_to_six_past_their_address) {
  EXPECT_EXAMPLES({"here: JMP here", "02 00 FA FF"}, {"CALL next\nnext:", "07 00 FE FF"},
                  {"loop: CINC R0\nJNZ R1, loop", "16 00 04 01 F8 FF"},
                  {"JE end\nJNE R3, end\nend:", "05 00 02 00 06 03 FE FF"},
                  {"a: JMP a+1\nJMP a - 1", "02 00 FB FF 02 00 F5 FF"},
                  {"JMP 3\nJZ R1, -8\nJE 0x10", "02 00 03 00 03 01 F8 FF 05 00 10 00"},
                  {"BROADCAST R0\nafter: JMP after", "62 00 00 00 02 00 FA FF"});
}

Test(assembler, jumps_reach_exactly_as_far_as_their_offset) {
  const cyto_program forward = test_assemble(test_format("JMP far\n%sfar:", padding(32769)));
  cr_expect_arr_eq(forward.code, "\x02\x00\xFF\x7F", 4);
  expect_error(test_format("JMP far\n%sfar:", padding(32770)), 1, 5, "out of reach");
  const cyto_program back = test_assemble(test_format("far: %sCALL far", padding(32762)));
  cr_expect_arr_eq(back.code + 32762, "\x07\x00\x00\x80", 4);
  expect_error(test_format("far: %sCALL far", padding(32763)), 2, 6, "CALLR");
}

Test(assembler, expands_shorthands) {
  EXPECT_EXAMPLES({"MOVI R0, 32767", "58 00 FF 7F"}, {"MOVI R0, -32768", "58 00 00 80"},
                  {"MOVI R0, 0xFFFFFFFF", "58 00 FF FF"}, {"MOVI R0, 0.0", "58 00 00 00"},
                  {"MOVI R1, 40000", "58 01 01 00 78 17 10 59 01 40 9C"},
                  {"MOVI R1, 1.5", "58 01 C0 3F 78 17 10 59 01 00 00"},
                  {"ADDI R1, R0, 1", "78 00 10 59 01 01 00"},
                  {"CONF R2, 0.95", "78 07 20 52 02 F4 01"},
                  {"CONF R2, 9500", "78 07 20 52 02 F4 01"}, {"CONF R2, R3", "50 02 03"},
                  {"CONF R0, 1.0", "78 07 00 52 00 00 00"}, {"CONF R0, 0", "78 07 00 52 00 10 27"});
}

Test(assembler, movi_loads_any_word) {
  uint64_t seed = 1;
  for (int i = 0; i < 2000; i++) {
    uint32_t word = test_random(&seed);
    if (i % 2) word = (word & 0xFFFF8000) - i / 2 % 2; // beside a carry into the high half
    cr_assert_eq(movi_of(test_format("%u", word)), word);
    cr_assert_eq(movi_of(test_format("%d", (int32_t)word)), word);
  }
  cr_expect_eq(movi_of("0x7FFFFFFF"), 0x7FFFFFFF);
  cr_expect_eq(movi_of("-2147483648"), 0x80000000);
  cr_expect_eq(movi_of("SHARED+8"), 0x80000008);
  cr_expect_eq(movi_of("0x1E+2"), 32);
  cr_expect_eq(movi_of("010"), 10);
  cr_expect_eq(movi_of("0b101"), 5);
}

Test(assembler, rounds_floats_once) {
  // Just above 1 + 2^-24. A double would lose the excess, and the tie would then go down to 1.
  cr_expect_eq(movi_of("1.00000005960464477539062500000000001"), 0x3F800001);
  cr_expect_eq(movi_of("1.000000059604644775390625"), 0x3F800000);
  cr_expect_eq(movi_of("-0.0"), 0x80000000);
  cr_expect_eq(movi_of("1e-45"), 1);
  cr_expect_eq(movi_of("3.4028235E+38"), 0x7F7FFFFF);
  cr_expect_eq(movi_of(".5"), 0x3F000000);
  cr_expect_eq(movi_of("0x1.8p-1"), 0x3F400000);
}

Test(assembler, floats_ignore_the_hosts_rounding_mode) {
  fesetround(FE_DOWNWARD);
  cr_expect_eq(movi_of("0.1"), 0x3DCCCCCD);
  cr_expect_eq(fegetround(), FE_DOWNWARD);
}

Test(assembler, floats_ignore_the_hosts_locale) {
  test_write_file("map", "<code_set_name> TINY\nCHARMAP\n<U002C> \\x2c\nEND CHARMAP\n");
  test_write_file("rules", "LC_NUMERIC\ndecimal_point \"<U002C>\"\nthousands_sep \"\"\n"
                           "grouping -1\nEND LC_NUMERIC\n");
  test_shell(IN_SCRATCH "localedef -c -f ./map -i ./rules ./comma");
  setenv("LOCPATH", test_path(""), true);
  cr_assert_not_null(setlocale(LC_NUMERIC, "comma"));
  cr_assert_eq(strtof("1.5", nullptr), 1);
  cr_expect_eq(movi_of("1.5"), 0x3FC00000);
}

Test(assembler, emits_data) {
  EXPECT_EXAMPLES(
      {"DATA 1, 2,0x10, 255, -1,", "01 02 10 FF FF"},
      {"DATA 'a', ';', ',', ' ', '\\n', '\\'', '\"', '\\xFF'", "61 3B 2C 20 0A 27 22 FF"},
      {"WORD 0x01020304, -1, 1.0", "04 03 02 01 FF FF FF FF 00 00 80 3F"},
      {"WORD end, end-start\nstart: NOP\nend:", "09 00 00 00 01 00 00 00 00"},
      {"STRING \"a;b: \\\"\\0\" ; comment", "61 3B 62 3A 20 22 00"},
      {"STRING \"\xC3\xA9\xF0\x9F\x99\x82\"\nSTRING \"\"", "C3 A9 F0 9F 99 82"});
}

Test(assembler, has_constants) {
  EXPECT_EXAMPLES({"EQU A, 5\nB EQU A+1\nequ C B - 8\nDATA A, B, C, -C", "05 06 FE 02"},
                  {"DATA LATER\nEQU LATER, 7", "07"}, {"EQU HALF, 0.5\nWORD -HALF", "00 00 00 BF"},
                  {"DATA SIZE\nEQU SIZE, end-start\nstart: WORD 0\nend:", "04 00 00 00 00"},
                  {"EQU ENTRY, end\nJMP ENTRY\nend:", "02 00 FE FF"}, {"DATA 'z'-'a'+1", "1A"});
}

Test(assembler, labels_may_look_like_anything) {
  EXPECT_EXAMPLES({"LABEL a:\nlabel b\nc :\nd: e:NOP\nDATA a, b, c, d, e", "00 00 00 00 00 00"},
                  {"JMP 10\n10:\nMOVI R0, 10", "02 00 FE FF 58 00 0A 00"},
                  {"R1: JZ R1, R1\nJE R1\nMOVI R1, R1", "03 01 FA FF 05 00 F6 FF 58 01 00 00"},
                  {"JMP end-loop\nend-loop:", "02 00 FE FF"}, {"JMP 2nd\n2nd:", "02 00 FE FF"},
                  {"JMP a::b\na::b :", "02 00 FE FF"}, {"JMP 1.5\n1.5:", "02 00 FE FF"},
                  {"a: NOP\nA: DATA a, A", "00 00 01"},
                  {"halt: data: label: JMP data", "02 00 FA FF"},
                  {".\xC3\xA9: JMP .\xC3\xA9", "02 00 FA FF"});
}

Test(assembler, reads_text_as_people_save_it) {
  const char *bytes = "10 00 01 04 00 F7 FF";
  EXPECT_EXAMPLES({"loop: CADD R0, R1\nJNZ R0, loop\n", bytes},
                  {"\xEF\xBB\xBFloop:\r\n\r\nCADD R0, R1 ; caf\xE9\r\nJNZ R0, loop\r\n", bytes},
                  {"loop:\rCADD R0, R1\rJNZ R0, loop", bytes},
                  {"\tloop:\tcadd\tr0,r1\t\n \n\tJnz\tR0 ,\tloop;x", bytes},
                  {"loop: CADD R0 R1,\nJNZ R0 -9", bytes},
                  {"\xC2\xA0loop:\xC2\xA0"
                   "CADD\xC2\xA0R0, R1\nJNZ R0, loop\xC2\xA0",
                   bytes});
}

Test(assembler, refuses_what_is_not_8_bit_text) {
  EXPECT_CONTAINS(error_of("\xFF\xFEN\0O\0P\0", 8).message, "UTF-16");
  EXPECT_CONTAINS(error_of("\0N\0O\0P", 6).message, "UTF-16");
  EXPECT_CONTAINS(error_of("N\0O\0P\0", 6).message, "UTF-16");
  const cyto_error error = error_of("NOP\nNOP \0", 9);
  cr_expect(error.line == 2 && error.column == 5);
}

Test(assembler, errors_name_the_place_and_the_cause) {
  expect_error("NOP\n  JMP nowhere", 2, 7, "'nowhere' is not defined");
  expect_error("Loop: JMP loop", 1, 11, "'Loop' is");
  expect_error("DATA 1, 300", 1, 9, "-128 to 255");
  expect_error("DATA 1 2", 1, 8, "comma");
  expect_error("DATA", 1, 5, "expected a number");
  expect_error("ADDI R0, 40000", 1, 10, "-32768 to 32767");
  expect_error("ADDI R0, 1.5", 1, 10, "float");
  expect_error("MALLOC R0, 65536", 1, 12, "65535");
  expect_error("JMP 32768", 1, 5, "does not fit");
  expect_error("SYSCALL 256", 1, 9, "0 to 255");
  expect_error("MOVI R0, 4294967296", 1, 10, "32 bits");
  expect_error("MOVI R0, 99999999999999999999999", 1, 10, "32 bits");
  expect_error("MOVI R0, -2147483649", 1, 10, "does not fit");
  expect_error("MOVI R0, 1e39", 1, 10, "too large");
  expect_error("MOVI R0, 1.5+1", 1, 10, "sum");
  expect_error("MOVI R0, 1,5", 1, 12, "one too many");
  expect_error("MOVI R0, 12x", 1, 10, "neither a number");
  expect_error("a: MOVI R0, a+a", 1, 13, "label-label");
  expect_error("CADD R1, R2, R3", 1, 14, "CADD takes two registers");
  expect_error("CADD R1", 1, 8, "missing");
  expect_error("CINC R16", 1, 6, "R0 to R15");
  expect_error("JZ end\nend:", 1, 4, "a register and a label");
  expect_error("CONF R0, 1.5", 1, 10, "0.0 to 1.0");
  expect_error("CONF R0, 1", 1, 10, "write 1.0");
  expect_error("a:\r\nNOP\r\na:", 3, 1, "already defined on line 1");
  expect_error("SHARED:", 1, 1, "predefined");
  expect_error(":", 1, 1, "name is missing");
  expect_error("EQU A, B\nEQU B, A", 1, 8, "earlier constants");
  expect_error("EQU A, A+1", 1, 8, "earlier constants");
  expect_error("EQU R1, 1", 1, 5, "cannot be called");
  expect_error("STRING \"abc", 1, 12, "closing quote");
  expect_error("STRING \"a\\q\"", 1, 10, "unknown escape");
  expect_error("STRING \"caf\xE9\"", 1, 12, "not UTF-8");
  expect_error("STRING \"\xC3\xA9\" x", 1, 12, "should end");
  expect_error("DATA 'ab'", 1, 6, "one ASCII character");
  expect_error("DATA '\xC3\xA9'", 1, 6, "one ASCII character");
  expect_error("JMP missing\nbad R0", 1, 5, "missing");
}

Test(assembler, errors_help_with_common_slips) {
  expect_error("ADD R0, R1", 1, 1, "did you mean CADD");
  expect_error("loop", 1, 1, "ends in ':'");
  expect_error("# note", 1, 1, "';'");
  expect_error("NOP // note", 1, 5, "';'");
  expect_error("CMUL R0, 2", 1, 10, "MOVI");
  expect_error("MOVI R0, R1", 1, 10, "MOV copies");
  expect_error("JMP R1", 1, 5, "JMPR");
  expect_error("MOVI R0, #5", 1, 10, "no prefix");
  expect_error("MOVI R0, 4*8", 1, 10, "+ and -");
  expect_error("MOVI R0, \"a\"", 1, 10, "STRING");
}

Test(assembler, movi_of_a_label_widens_only_past_32767) {
  cyto_program program = test_assemble(test_format("MOVI R0, far\n%sfar:", padding(32763)));
  cr_expect_eq(program.length, 32767);
  cr_expect_eq(loaded_value(program.code, 11), 32767);
  program = test_assemble(test_format("MOVI R0, far\n%sfar:", padding(32764)));
  cr_expect_eq(program.length, 32775);
  cr_expect_eq(loaded_value(program.code, 11), 32775);
}

// Each MOVI that widens pushes just one more label over the edge.
Test(assembler, a_chain_of_widenings_settles) {
  enum { COUNT = 2000, GAP = 7 };
  const cyto_program program = test_assemble(test_format(
      "%s%s%s", repeat("MOVI R0, at%1$u\n", COUNT), padding(32768 - 4 * COUNT - GAP * (COUNT - 1)),
      repeat("at%1$u: STRING \"1234567\"\n", COUNT)));
  for (size_t i = 0; i < COUNT; i++)
    cr_assert_eq(loaded_value(program.code + 11 * i, 11), program.length - GAP * (COUNT - i));
}

Test(assembler, takes_a_million_labels_and_16_mib_but_no_more) {
  enum { COUNT = 1 << 20 };
  const char *source = repeat("at%1$u: WORD at%1$u, end, 0, 0\n", COUNT);
  const cyto_program program = test_assemble(test_format("%send:", source));
  cr_assert_eq(program.length, CYTO_PROGRAM_LIMIT);
  cr_expect_arr_eq(program.code + program.length - 16, "\xF0\xFF\xFF\x00\x00\x00\x00\x01", 8);
  expect_error(test_format("%s%sNOP\nend:", "JMP end\n", padding(CYTO_PROGRAM_LIMIT - 4)), 3, 1,
               "16 MiB");
}

Test(assembler, knows_the_line_of_each_byte) {
  const char source[] = "; first\nNOP\n\nlabel:\nMOVI R0, 40000\nDATA 1, 2\n";
  const uint32_t lines[] = {2, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 5, 6, 6, 0};
  cyto_assembly *assembly = nullptr;
  cr_assert_eq(cyto_assemble(source, strlen(source), &assembly, nullptr), CYTO_OK);
  for (uint32_t i = 0; i < sizeof lines / sizeof *lines; i++)
    cr_expect_eq(cyto_assembly_line(assembly, i), lines[i], "address %u", i);
  cyto_assembly_free(assembly);
}

Test(assembler, any_text_assembles_or_has_an_error_inside_it) {
  const char *pieces[] = {"MOVI ", "JE ", "ADDI ", "CONF ", "DATA ", "EQU ", "LABEL ", "STRING ",
                          "R1",    "a",   "b",     "a:",    "b:",    "1",    "32768",  "0x",
                          "e",     ".",   "+",     "-",     ",",     " ",    "'",      "\"",
                          "\\",    ";",   "\n",    "\n",    "\n",    "\xC2"};
  uint64_t seed = 2;
  for (int round = 0; round < 20000; round++) {
    char text[256], *end = text;
    for (uint32_t left = 1 + test_random(&seed) % 16; left > 0; left--)
      end = stpcpy(end, pieces[test_random(&seed) % (sizeof pieces / sizeof *pieces)]);
    // With no terminator, a sanitizer sees any read past the end.
    const size_t size = (size_t)(end - text);
    char *source = memcpy(malloc(size), text, size);
    cyto_assembly *assembly = nullptr;
    cyto_error error = {};
    if (cyto_assemble(source, size, &assembly, &error) != CYTO_OK &&
        !(error.line && error.column && error.column <= size + 1 && error.message[0]))
      cr_assert_fail("%s", text);
    cyto_assembly_free(assembly);
    free(source);
  }
}
