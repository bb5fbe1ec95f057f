// `cyto conform`, as a user runs it.
#include "tests/support.h"

#include <string.h>

static const char one_case[] = "case one\n| MOVI R0, 1\nexpect R0=1\n";

/// Runs the command in the test's folder, on a file with this text.
static test_result conform(const char *text, const char *options) {
  test_write_file("my.vec", text);
  return test_shell(IN_SCRATCH "cyto conform %s my.vec", options);
}

/// Runs `one_case` through a script that stands in for another implementation.
static test_result conform_with(const char *script) {
  test_write_file("vm", script);
  return conform(one_case, "--timeout 2 --with 'sh vm'");
}

Test(conform_command, a_copy_runs_the_built_in_suite_anywhere) {
  const test_result result = test_shell(
      "cp \"$BUILD/cyto\" \"$SCRATCH\" && cd \"$SCRATCH\" && ./cyto conform --engine ref");
  cr_expect_eq(result.status, 0, "%s%s", result.output, result.errors);
  EXPECT_CONTAINS(result.output, "\narithmetic ");
  EXPECT_CONTAINS(result.output, "\nworld ");
  EXPECT_CONTAINS(result.output, " cases, 0 failures\n");
}

Test(conform_command, runs_every_engine_and_says_which_it_left_out) {
  const test_result result = conform(one_case, "");
  cr_expect_eq(result.status, 0, "%s", result.errors);
  bool has_gpu = false;
  FOR_EACH_ENGINE(engine) {
    EXPECT_CONTAINS(result.output, test_format("   %s", engine));
    has_gpu |= strcmp(engine, "gpu") == 0;
  }
  EXPECT_CONTAINS(result.output, " fast-eager");
  cr_expect_eq(strstr(result.output, "Left out gpu: ") != nullptr, !has_gpu);
  cr_expect_eq(conform(one_case, "--engine gpu").status, has_gpu ? 0 : 2);
}

Test(conform_command, reports_a_failure_and_exits_1) {
  const test_result result =
      conform("case sum\n| MOVI R1, $a\nexpect R1=2\ntable a\nrow 2\nrow 3\n", "--engine fast");
  cr_expect_eq(result.status, 1);
  cr_expect_str_eq(result.output,
                   "my.vec:6: fast: sum [3]: agent 0 registers[1]: expected 2, got 3\n"
                   "my.vec:6: fast-eager: sum [3]: agent 0 registers[1]: expected 2, got 3\n"
                   "group             cases         fast   fast-eager\n"
                   "my                    2     1 failed     1 failed\n"
                   "\nopcode group      cases failed  most often failed on fast\n"
                   "arithmetic            2      1  MOVI, in 1 of 2\n"
                   "\nopcode group      cases failed  most often failed on fast-eager\n"
                   "arithmetic            2      1  MOVI, in 1 of 2\n"
                   "2 cases, 2 failures\n");
}

Test(conform_command, bad_usage_and_bad_input_exit_2) {
  static const char *const mistakes[][2] = {
      {"--engine turbo", "there is no engine 'turbo'"},
      {"--engine ref --with true", "not both"},
      {"--with ''", "--with needs a command"},
      {"--timeout 0", "--timeout must be"},
      {"--junit -", "needs a file"},
      {"--junit my.vec", "overwrite"},
      {"--junit no/such.xml", "cannot write no/such.xml"},
      {"--trace my.vec", "cannot make the folder my.vec"},
      {"--frob", "--frob"},
      {"absent.vec", "absent.vec: No such file"},
      {".", "Is a directory"},
  };
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    const test_result result = conform(one_case, mistakes[i][0]);
    cr_expect_eq(result.status, 2, "%s", mistakes[i][0]);
    cr_expect_str_eq(result.output, "");
    EXPECT_CONTAINS(result.errors, mistakes[i][1]);
  }
  const test_result result = conform("case a\n\nexpects R0=0\n", "");
  cr_expect_eq(result.status, 2);
  cr_expect_str_eq(result.errors, "my.vec:3: error: there is no key 'expects'\n");
}

Test(conform_command, cyto_run_passes_as_another_implementation) {
  const test_result result = test_shell("cyto conform --with 'cyto run --json --show all' "
                                        "spec/vectors/output.vec spec/vectors/questions.vec "
                                        "spec/vectors/encoding.vec spec/vectors/host.vec");
  cr_expect_eq(result.status, 0, "%s%s", result.output, result.errors);
  EXPECT_CONTAINS(result.output, " skipped\n");
  EXPECT_CONTAINS(result.output, "0 failures; skipped ");
}

Test(conform_command, a_wrong_implementation_fails) {
  const test_result result =
      conform("case a\n| SELF R0\nexpect R1=0", "--with 'cyto run --json --set R1=5'");
  cr_expect_eq(result.status, 1);
  EXPECT_CONTAINS(result.output, "my.vec:3: command: a: agent 0 registers[1]: expected 0, got 5");
}

Test(conform_command, the_table_by_opcode_group_points_at_the_wrong_instruction) {
  // This implementation takes CMAX (0x19) for CMIN (0x18).
  test_write_file("vm", "tr '\\031' '\\030' < \"$1\" > wrong.bin; shift\n"
                        "cyto run wrong.bin --json \"$@\"");
  const test_result result = conform("case a\n| MOVI R1, 3 | $op R0, R1\nexpect R0=$r\ntable op r\n"
                                     "row CADD 3\nrow CMIN 0\nrow CMAX 3\nrow OR 3\n",
                                     "--with 'sh vm'");
  EXPECT_CONTAINS(result.output, "\narithmetic            4      1  CMAX, in 1 of 1\n"
                                 "bits                  1      0\n4 cases, 1 failure\n");
}

Test(conform_command, junit_has_every_case_and_keeps_text_as_text) {
  const test_result result = conform("case <b> & \"c\" \x01 \xC3\xA9\nexpect R0=0\n"
                                     "case bad \xFF\nexpect R0=1 R1=2\n"
                                     "case hosted\nhost 128\nexpect R0=0\n",
                                     "--with 'cyto run --json' --junit report.xml");
  cr_expect_eq(result.status, 1);
  cr_expect_str_eq(
      test_shell("sed 's/ time=\"[0-9.]*\"//' \"$SCRATCH/report.xml\"").output,
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"cyto conform\">\n"
      "  <testsuite name=\"command.my\" tests=\"3\" failures=\"1\" errors=\"0\" skipped=\"1\">\n"
      "    <testcase classname=\"command.my\" name=\"&#60;b&#62; &#38; &#34;c&#34; ? \xC3\xA9\" "
      "file=\"my.vec\" line=\"1\"/>\n"
      "    <testcase classname=\"command.my\" name=\"bad ?\" file=\"my.vec\" line=\"3\"><failure "
      "message=\"my.vec:4: command: bad ?: agent 0 registers[0]: expected 1, got 0\">"
      "my.vec:4: command: bad ?: agent 0 registers[0]: expected 1, got 0&#10;"
      "my.vec:4: command: bad ?: agent 0 registers[1]: expected 2, got 0&#10;"
      "</failure></testcase>\n"
      "    <testcase classname=\"command.my\" name=\"hosted\" file=\"my.vec\" line=\"5\"><skipped "
      "message=\"it needs the library\"/></testcase>\n  </testsuite>\n</testsuites>\n");
}

Test(conform_command, trace_gives_the_program_and_the_steps_of_a_case_that_fails) {
  const test_result result =
      conform("case a\nexpect R0=0\ncase b\nwith agents=2 seed=3\n| RAND R1 | YIELD\nexpect R0=1",
              "--engine ref --trace failed");
  EXPECT_CONTAINS(result.output, "\n  failed/my-3.jsonl is the trace of failed/my-3.bin "
                                 "--ticks 1000 --agents 2 --seed 3\n");
  cr_expect_str_eq(test_shell("cd \"$SCRATCH/failed\" && ls && wc -l < my-3.jsonl && "
                              "cyto run my-3.bin --agents 2 --seed 3 --trace - | cmp - my-3.jsonl"
                              " && echo same")
                       .output,
                   "my-3.bin\nmy-3.jsonl\n6\nsame\n");
}

Test(conform_command, the_command_gets_a_file_and_the_stated_parameters_as_arguments) {
  test_write_file("vm", "od -An -tx1 \"$1\" > got; shift; echo \"$@\" >> got");
  test_write_file("my.vec", "case a\nwith seed=0x10 ticks=7\nbytes 16 01\nexpect R1=1");
  const test_result result = test_shell(
      IN_SCRATCH "export TMPDIR='a b; $(touch hit)' && mkdir \"$TMPDIR\" && "
                 "cyto conform --with 'sh vm' my.vec > /dev/null; cat got; ls -A \"$TMPDIR\"; "
                 "test ! -e hit");
  cr_expect_eq(result.status, 0);
  cr_expect_str_eq(result.output, " 16 01\n--ticks 7 --agents 1 --seed 16\n");
}

Test(conform_command, waiting_and_digest_are_optional) {
  test_write_file("vm",
                  "echo '{\"outcome\": \"stalled\", \"ticks\": 1, \"steps\": 0, \"output\": [], "
                  "\"agents\": [{\"fault\": null}]}'; exit 1");
  const char *text = "case a\n| LISTEN R0, R1\nexpect outcome=stalled waiting=message";
  cr_expect_eq(conform(text, "--with 'sh vm'").status, 0);
  const test_result result = conform(test_format("%s pc=0", text), "--with 'sh vm'");
  cr_expect_eq(result.status, 1);
  EXPECT_CONTAINS(result.output, "agent 0 pc: expected 0, got nothing");
}

Test(conform_command, explains_a_command_that_gives_no_result) {
  static const char *const scripts[][2] = {
      {"echo R0 is 1", "did not print the JSON object of a run"},
      {"echo '[]'", "did not print the JSON object of a run"},
      {"echo '{\"outcome\": \"finished\"}'", "ticks"},
      {"exit 3", "printed nothing, and exited with status 3"},
      {"no-such-program", "status 127 (not found)"},
      {"sleep 60", "did not end within 2 s"},
  };
  for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++) {
    const test_result result = conform_with(scripts[i][0]);
    cr_expect_eq(result.status, 1, "%s", scripts[i][0]);
    EXPECT_CONTAINS(result.output, "my.vec:1: command: one: the command ");
    EXPECT_CONTAINS(result.output, scripts[i][1]);
  }
}

Test(conform_command, a_command_may_finish_after_closing_its_output) {
  test_write_file("vm", "exec >&-; sleep 0.1; exit 3");
  EXPECT_CONTAINS(conform(one_case, "--with 'exec sh vm'").output, "exited with status 3");
}

Test(conform_command, a_signal_ends_the_command_and_removes_its_file) {
  test_write_file("vm", "echo $$ > id; kill -TERM $PPID; exec sleep 60");
  test_write_file("my.vec", one_case);
  const test_result result =
      test_shell(IN_SCRATCH "mkdir tmp && TMPDIR=tmp cyto conform --with 'exec sh vm' my.vec;"
                            "echo $?; ls -A tmp; test ! -e /proc/$(cat id)");
  cr_expect_eq(result.status, 0);
  cr_expect_str_eq(result.output, "143\n");
}

Test(conform_command, gives_up_on_a_command_that_never_works) {
  const test_result result = test_shell("cyto conform --with false");
  cr_expect_eq(result.status, 2);
  EXPECT_CONTAINS(result.errors, "no result for the first 3 cases");
}

Test(conform_command, testing_nothing_is_no_pass) {
  const test_result result = conform("case a\nhost 128\nexpect R0=0", "--with true");
  cr_expect_eq(result.status, 2);
  EXPECT_CONTAINS(result.errors, "every case needs the library");
}
