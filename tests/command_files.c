// `cyto asm`, `cyto disasm`, help, and the handling of files.
#include "tests/support.h"

static test_result in_scratch(const char *command) { return test_shell(IN_SCRATCH "%s", command); }

static void expect_refusal(const char *command, const char *part) {
  const test_result result = in_scratch(command);
  cr_expect_eq(result.status, 2, "%s", command);
  EXPECT_CONTAINS(result.errors, part);
}

Test(command, has_help_for_each_subcommand) {
  const char *names[] = {"run",    "resume",  "debug",    "diff",   "asm",
                         "disasm", "compile", "dispatch", "conform"};
  for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
    EXPECT_CONTAINS(test_shell("cyto --help").output, test_format("  %s ", names[i]));
    const test_result result = test_shell("cyto %s --help", names[i]);
    cr_expect_eq(result.status, 0);
    EXPECT_CONTAINS(result.output, test_format("cyto %s", names[i]));
  }
  EXPECT_CONTAINS(test_shell("cyto help run").output, "--metabolism N");
  expect_refusal("cyto", "Usage");
  expect_refusal("cyto walk", "no command 'walk'");
  expect_refusal("cyto run", "needs a program");
  expect_refusal("cyto asm p.s", "-o");
  expect_refusal("cyto disasm", "one file");
}

Test(command, tells_its_version_and_engines) {
  const test_result result = test_shell("cyto --version");
  cr_expect_eq(result.status, 0);
  EXPECT_CONTAINS(result.output, "cyto " CYTO_VERSION "\nengines in this build: ref fast");
}

Test(command, assembles_disassembles_and_runs_bytecode) {
  test_write_file("p.s", "MOVI R0, 42\nDEBUG R0\nRET");
  const test_result result = in_scratch("cyto asm p.s -o p.bin && cyto disasm p.bin -o q.s && "
                                        "cyto asm - -o - <q.s | cmp - p.bin && cyto run p.bin");
  cr_expect_arr_eq(test_read_file(test_path("p.bin"), nullptr), "\x58\x00\x2A\x00\x79\x00\x08", 8);
  cr_expect_str_eq(result.output, "42\n");
  EXPECT_CONTAINS(result.errors, "p.bin: agent 0 faulted with stack_underflow at pc 6 (RET)");
  EXPECT_CONTAINS(in_scratch("cyto disasm p.s").output, "MOVI R0, 42");
  cr_expect_eq(in_scratch(": >e.s && cyto asm e.s -o e.bin && cyto run e.bin").status, 0);
}

Test(command, an_assembly_error_shows_its_place_and_leaves_the_output_alone) {
  test_write_file("p.s", "NOP\r\n\tJMP nowhere\r\n");
  const char *output = test_write_file("p.bin", "old");
  const test_result result = in_scratch("cyto asm p.s -o p.bin");
  cr_expect_eq(result.status, 2);
  cr_expect_str_eq(result.errors, "p.s:2:6: error: 'nowhere' is not defined\n"
                                  "    2 | \tJMP nowhere\n"
                                  "      | \t    ^\n");
  cr_expect_str_eq(test_read_file(output, nullptr), "old");
}

Test(command, a_write_that_fails_halfway_leaves_the_old_file_and_nothing_else) {
  test_write_file("p.s", test_format("STRING \"%10000s\"", ""));
  const char *output = test_write_file("p.bin", "old");
  expect_refusal("ulimit -f 4 && cyto asm p.s -o p.bin", "cannot write p.bin: File too large");
  cr_expect_str_eq(test_read_file(output, nullptr), "old");
  cr_expect_str_eq(in_scratch("LC_ALL=C ls -A").output, ".errors\n.output\np.bin\np.s\n");
}

Test(command, replacing_a_file_keeps_its_links_and_permissions) {
  test_write_file("p.s", "STRING \"new\"");
  const test_result result = in_scratch("echo old >real && chmod 640 real && ln -s real link && "
                                        "cyto asm p.s -o link && cat real && stat -c %a real");
  cr_expect_str_eq(result.output, "new640\n");
}

Test(command, refuses_files_that_it_cannot_use) {
  test_write_file("p.s", "NOP");
  expect_refusal("cyto asm p.s -o ./p.s", "overwrite");
  expect_refusal("cyto asm p.s -o .", "Is a directory");
  expect_refusal("mkdir d.s && cyto asm d.s -o d.bin", "cannot read d.s: Is a directory");
  expect_refusal("cyto run d.s", "the folder d.s has no .s, .asm, .bin, .ir, .spv or .comp file");
  expect_refusal("truncate -s 16777217 big.bin && cyto run big.bin", "16 MiB");
  expect_refusal("truncate -s 2G big.s && cyto run big.s", "1 GiB");
  expect_refusal("cyto disasm /dev/zero", "16 MiB");
  expect_refusal("cyto disasm p.s >/dev/full", "No space left");
}
