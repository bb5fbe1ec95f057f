// `cyto run --save` and `cyto resume`, end to end.
#include "tests/support.h"

#include <string.h>

/// Four agents pass random numbers round a ring for 20 ticks, and keep a sum on the stack.
static const char ring[] = "SELF R1\nCINC R1\nAGENTS R2\nUMOD R1, R2\nMOVI R5, 20\nPUSH R0\n"
                           "loop: RAND R2\nTELL R1, R2\nLISTEN R3, R4\nPOP R0\nCADD R0, R3\n"
                           "PUSH R0\nDEBUG R5\nCDEC R5\nJNZ R5, loop\n";

static void write_ring(void) { test_write_file("p.s", ring); }
TestSuite(resume, .init = write_ring);

/// The first line of --json, which has the outcome, the totals and the digest.
static const char *ending_of(const char *command) {
  const test_result result = test_shell(IN_SCRATCH "%s --json > out && head -1 out", command);
  cr_assert_eq(result.status, 0, "%s: %s", command, result.errors);
  return result.output;
}

Test(resume, ends_as_a_whole_run_does_from_any_engine_to_any_other) {
  const char *whole = ending_of("cyto run p.s --agents 4 --engine ref");
  FOR_EACH_ENGINE(first) {
    ending_of(test_format("cyto run p.s --agents 4 --ticks 7 --engine %s --save s", first));
    FOR_EACH_ENGINE(second) {
      cr_expect_str_eq(ending_of(test_format("cyto resume s --engine %s", second)), whole);
    }
  }
}

Test(resume, counts_ticks_from_the_snapshot_and_may_save_over_it) {
  ending_of("cyto run p.s --agents 4 --ticks 3 --save s");
  ending_of("cyto resume s --ticks 4 --save s");
  cr_expect_str_eq(ending_of("cyto resume s --ticks 2"),
                   ending_of("cyto run p.s --agents 4 --ticks 9"));
}

Test(resume, a_finished_world_stays_as_it_is) {
  const char *whole = ending_of("cyto run p.s --agents 4 --save s");
  cr_expect_str_eq(ending_of("cyto resume s"), whole);
}

Test(resume, the_two_outputs_make_up_the_whole_also_through_a_pipe) {
  const test_result result = test_shell(
      IN_SCRATCH "cyto run p.s --agents 4 > whole && "
                 "cyto run p.s --agents 4 --ticks 7 --save - 2> first | cyto resume - > second && "
                 "grep -v limit first | cat - second | cmp - whole");
  cr_expect_eq(result.status, 0, "%s%s", result.output, result.errors);
}

Test(resume, sets_registers_and_shared_memory) {
  test_write_file("p.s", "MOVI R1, 5\nYIELD\nMOVI R2, SHARED\nLOAD R3, R2\nDEBUG R1\nDEBUG R3");
  test_write_file("in", "A");
  cr_expect_str_eq(test_shell(IN_SCRATCH "cyto run p.s --ticks 1 --save s > out && "
                                         "cyto resume s --set R1=0 --load-shared in")
                       .output,
                   "0\n65\n");
}

Test(resume, source_gives_a_fault_its_line_in_the_right_program) {
  test_write_file("q.s", "YIELD\n\nRET");
  ending_of("cyto run p.s q.s --ticks 1 --save s");
  EXPECT_CONTAINS(test_shell(IN_SCRATCH "cyto resume s").errors,
                  "\ns: agent 1 faulted with stack_underflow at pc 1 (RET)");
  EXPECT_CONTAINS(test_shell(IN_SCRATCH "cyto resume s --source q.s").errors,
                  "\nq.s:3: agent 1 faulted");
}

Test(resume, refuses_what_is_wrong) {
  static const char *const mistakes[][2] = {
      {"resume", "needs one snapshot"},
      {"resume s s", "needs one snapshot"},
      {"resume absent", "cannot read absent"},
      {"resume p.s", "p.s: "},
      {"resume cut", "cut: "},
      {"resume s --agents 4", "--agents cannot be given"},
      {"resume s --source other.s", "other.s is not the source of any program in s"},
      {"resume s --trace s", "overwrite"},
      {"run p.s --save p.s", "overwrite"},
      {"run p.s --save no/such/file", "cannot write no/such/file"},
      {"run p.s --save /dev/full --json", "cannot write /dev/full"},
      {"run p.s --save-every 5", "--save-every needs --save"},
      {"run p.s --save x --save-every 0", "--save-every must be"},
      {"run p.s --save - --save-every 5", "needs a file"},
      {"run p.s --save x --trace ./x", "--save and --trace cannot both write to"},
      {"diff p.s --save x", "unknown option"},
  };
  test_write_file("other.s", "NOP");
  ending_of("cyto run p.s --agents 4 --ticks 3 --save s");
  test_shell(IN_SCRATCH "head -c -1 s > cut");
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    const test_result result = test_shell(IN_SCRATCH "cyto %s", mistakes[i][0]);
    cr_expect_eq(result.status, 2, "%s", mistakes[i][0]);
    cr_expect_str_empty(result.output);
    EXPECT_CONTAINS(result.errors, mistakes[i][1]);
  }
}

Test(resume, a_write_that_fails_leaves_the_old_snapshot_and_no_other_file) {
  test_write_file("p.s", "RAND R1\nRAND R2");
  test_write_file("s", "old");
  const test_result result = test_shell(
      IN_SCRATCH "(ulimit -f 4; cyto run p.s --agents 5000 --save s --stats t); echo $?; cat s; "
                 "ls -A | grep -c -e cyto- -e '^t$'");
  cr_expect_str_eq(result.output, "2\nold0\n");
  EXPECT_CONTAINS(result.errors, "cannot write s: File too large");
}

/// Runs an endless world, and sends it a signal once it has printed in tick 5.
static test_result stop_with(const char *signal, const char *options) {
  test_write_file("p.s", "MOVI R2, 5\nwait: YIELD\nCDEC R2\nJNZ R2, wait\nDEBUG R0\n"
                         "loop: RAND R1\nCADD R0, R1\nJMP loop");
  return test_shell(IN_SCRATCH "sh -c 'echo $$; exec env --default-signal cyto run p.s %s' | "
                               "{ read -r id; read -r first; kill -%s \"$id\"; cat; }",
                    options, signal);
}

static void expect_is_on_course(void) {
  const char *saved = ending_of("cyto resume s --ticks 0");
  const long ticks = strtol(strstr(saved, "\"ticks\": ") + strlen("\"ticks\": "), nullptr, 10);
  cr_expect_geq(ticks, 4);
  cr_expect_str_eq(saved, ending_of(test_format("cyto run p.s --ticks %ld", ticks)));
}

Test(resume, an_interrupt_saves_at_the_end_of_a_tick_and_keeps_the_other_files) {
  for (const char *const *signal = (const char *[]){"INT", "TERM", nullptr}; *signal; signal++) {
    EXPECT_CONTAINS(stop_with(*signal, "--save s --stats t").errors, "cyto resume s goes on");
    expect_is_on_course();
    cr_expect_eq(test_shell(IN_SCRATCH "grep -q '^5,' t && rm s t").status, 0);
  }
}

Test(resume, an_interrupt_saves_although_it_has_also_ended_the_reader_of_the_output) {
  // The first tick prints more than a pipe holds, so the run is still writing when its reader goes.
  test_write_file("p.s", "loop: DEBUG R0\nJMP loop");
  const test_result result = test_shell(
      IN_SCRATCH "sh -c 'echo $$; exec env --default-signal cyto run p.s --agents 200 --save s' | "
                 "{ read -r id; read -r first; kill -INT \"$id\"; }");
  EXPECT_CONTAINS(result.errors, "cyto resume s goes on");
  ending_of("cyto resume s --ticks 0");
}

Test(resume, save_every_bounds_what_a_crash_costs) {
  stop_with("KILL", "--save s --save-every 2");
  expect_is_on_course();
}
