// `cyto debug`, through scripts.
#include "tests/support.h"

#include <jansson.h>
#include <string.h>

/// Agents 1 to 3 each send agent 0 a doubtful number, count themselves, and divide the old count by
/// itself, so agent 1 faults. Agent 0 adds the numbers up.
static const char program[] = "EQU SLOT, 8\n"
                              "        SELF R1\n"
                              "        JNZ R1, worker\n"
                              "        MOVI R2, 3\n"
                              "loop:   LISTEN R3, R4\n"
                              "        CALL add\n"
                              "        CDEC R2\n"
                              "        JNZ R2, loop\n"
                              "        DEBUG R0\n"
                              "        HALT\n"
                              "add:    PUSH R3\n"
                              "        CADD R0, R3\n"
                              "        MOVI R5, SLOT\n"
                              "        STORE R0, R5\n"
                              "        POP R3\n"
                              "        RET\n"
                              "worker: DROP R1, 2000\n"
                              "        TELL R0, R1\n"
                              "        MOVI R6, SHARED\n"
                              "        ATOMIC_ADD R1, R6\n"
                              "        CDIV R1, R1\n";

static test_result debug(const char *source, const char *options, const char *script) {
  test_write_file("p.s", source);
  test_write_file("script", script);
  return test_shell(IN_SCRATCH "cyto debug p.s %s < script", options);
}

/// Checks what the last command of a script prints, but for the quoted source lines.
static void expect_in(const char *source, const char *options, const char *before, const char *last,
                      const char *expected) {
  const size_t skipped = strlen(debug(source, options, before).output);
  const test_result result = debug(source, options, test_format("%s\n%s", before, last));
  cr_assert_eq(result.status, 0, "%s; %s: %s", before, last, result.errors);
  char *rest = result.output + skipped;
  const char *shown = "";
  for (const char *line; (line = strsep(&rest, "\n")) && rest;)
    if (strncmp(line, "  p.s:", strlen("  p.s:")) != 0) shown = test_format("%s%s\n", shown, line);
  cr_expect_str_eq(shown, expected, "after %s,\n%s printed:\n%s", before, last, shown);
}

static void expect(const char *before, const char *last, const char *expected) {
  expect_in(program, "--agents 4", before, last, expected);
}

Test(debug, shows_where_it_is_with_the_source_line) {
  FOR_EACH_ENGINE(engine) {
    cr_expect_str_eq(
        debug(program, test_format("--agents 4 --engine %s", engine), "step 5\nback 4").output,
        "tick 0, agent 0, step 0, pc 0: SELF R1\n  p.s:2 |         SELF R1\n"
        "tick 1, agent 0, step 5, pc 27: PUSH R3\n  p.s:11 | add:    PUSH R3\n"
        "tick 0, agent 0, step 1, pc 3: JNZ R1, to 42\n"
        "  p.s:3 |         JNZ R1, worker\n");
  }
  EXPECT_CONTAINS(debug(program, "", "step\nlist").output,
                  "      2 |         SELF R1\n=>    3 |         JNZ R1, worker\n      4 |");
}

Test(debug, steps_into_over_and_out_of_calls) {
  expect("step 2", "step",
         "tick 0, agent 0, step 3, waiting for a message, pc 11: LISTEN R3, R4\n");
  expect("step 4", "next", "tick 1, agent 0, step 11, pc 18: CDEC R2\n");
  expect("step 6", "finish", "tick 1, agent 0, step 11, pc 18: CDEC R2\n");
  expect("", "step 1000",
         "agent 0: 6 (confidence 0.5714)\nfinished after 2 ticks and 63 steps\n"
         "tick 2, agent 0, step 35, halted, pc 26: HALT\n");
}

Test(debug, a_step_that_ends_a_slice_includes_its_exchange) {
  expect("agent 3\nstep 8", "print R1\nwhere",
         "R1 = 3\ntick 1, agent 3, step 8, pc 63: CDIV R1, R1\n");
}

Test(debug, shows_registers_stacks_inbox_and_outbox) {
  EXPECT_CONTAINS(debug(program, "--agents 4 --set R9=1.5", "step 7\nregisters").output,
                  "R0 = 1 (confidence 0.8000)\nR1 = 0\nR2 = 3\nR3 = 1 (confidence 0.8000)\nR4 = 1\n"
                  "R5 = 0\nR6 = 0\nR7 = 0\nR8 = 0\nR9 = 1069547520, 0x3FC00000, float 1.5\n");
  expect("step 7", "stack",
         "data stack: 1 cell\n  1 (confidence 0.8000)\n"
         "call stack: 1 call\n  returns to pc 18  p.s:6 |         CALL add\n");
  expect("step 7", "inbox",
         "tell from agent 2: 2 (confidence 0.8000)\ntell from agent 3: 3 (confidence 0.8000)\n");
  expect("step 7", "inbox 1", "tell from agent 2: 2 (confidence 0.8000)\n  and 1 more\n");
  expect("step 9", "print [ R5 - 4 ] 2\nprint [SLOT]\nprint [SHARED]",
         "[4] = 0\n[8] = 1\n[8] = 1\n[SHARED+0] = 6\n");
  expect("agent 2\nstep 4", "outbox", "TELL to agent 0: 2 (confidence 0.8000)\n");
  expect_in("SELF R1\nBROADCAST R1\nDELEGATE R0, R1\nYIELD", "--agents 2", "tick", "inbox",
            "task from agent 0: 0\nbroadcast from agent 1: 1\ntask from agent 1: 1\n");
  expect_in("MOVI R1, 9\nGENE_EXPR R0, R1\nQUARANTINE R0, R2\nNOP", "", "step 3", "genes",
            "slot 0: pattern 0x00000009, entry 0  p.s:1 | MOVI R1, 9\nantibody 0x00000000\n");
}

Test(debug, breaks_at_labels_lines_addresses_and_faults_in_any_agent) {
  expect(
      "break worker\ncontinue", "continue",
      "stopped by breakpoint 1, worker (pc 42)\ntick 0, agent 2, step 2, pc 42: DROP R1, 2000\n");
  expect("break 18 agent 3", "continue",
         "stopped by breakpoint 1, 18 (pc 46) of agent 3\n"
         "tick 0, agent 3, step 3, pc 46: TELL R0, R1\n");
  expect("break @29\nbreak add+2", "continue",
         "stopped by breakpoint 1, @29 (pc 29)\nstopped by breakpoint 2, add+2 (pc 29)\n"
         "tick 1, agent 0, step 6, pc 29: CADD R0, R3\n");
  expect("break fault", "continue",
         "stopped by breakpoint 1, fault\ntick 1, agent 1, step 8, pc 63: CDIV R1, R1\n");
  expect("break add\nbreak loop\nwatch atp\ndelete 2", "points",
         "breakpoint 1, add (pc 27)\nwatch 3, atp of agent 0\n");
}

Test(debug, watches_see_instructions_and_the_exchange) {
  expect("watch [SLOT]\ncontinue", "continue",
         "stopped by watch 1, [8] of agent 0: 1 -> 3\ntick 1, agent 0, step 19, pc 39: POP R3\n");
  expect("agent 3\nstep 3\nwatch R1", "continue",
         "stopped by watch 1, R1 of agent 3: 3 (confidence 0.8000) -> 3, at the end of the tick\n"
         "tick 1, agent 3, step 8, pc 63: CDIV R1, R1\n");
  expect("watch [SHARED]", "continue",
         "stopped by watch 1, [SHARED+0]: an atomic is sent to it\n"
         "tick 0, agent 1, step 8, its slice over, pc 63: CDIV R1, R1\n");
  expect_in("SELF R1\nMOVI R2, SHARED\nSTORE R1, R2\nNOP", "--agents 2", "watch [SHARED]",
            "continue",
            "stopped by watch 1, [SHARED+0]: 0 -> 1\ntick 0, agent 1, step 5, pc 17: NOP\n");
}

Test(debug, goes_back_from_the_end_and_shows_output_once) {
  expect("continue\nagent 1", "back", "tick 1, agent 1, step 8, pc 63: CDIV R1, R1\n");
  expect("continue\nwatch [SLOT]\nreverse", "reverse",
         "stopped by watch 1, [8] of agent 0: 1 -> 3\ntick 1, agent 0, step 19, pc 39: POP R3\n");
  expect("continue", "reverse", "back at the start\ntick 0, agent 0, step 0, pc 0: SELF R1\n");
  expect("continue\ngoto 1", "continue",
         "finished after 2 ticks and 63 steps\ntick 2, agent 0, step 35, halted, pc 26: HALT\n");
}

Test(debug, going_back_finds_the_change_that_has_just_happened_and_only_once) {
  const char *source = "MOVI R1, 5\nNOP\nCINC R1\nCDIV R1, R0";
  expect_in(
      source, "", "break fault\ncontinue\nwatch R1", "reverse",
      "stopped by watch 2, R1 of agent 0: 5 -> 6\ntick 0, agent 0, step 3, pc 7: CDIV R1, R0\n");
  expect_in(source, "", "break fault\ncontinue\nwatch R1\nreverse", "reverse",
            "stopped by watch 2, R1 of agent 0: 0 -> 5\ntick 0, agent 0, step 1, pc 4: NOP\n");
}

Test(debug, goes_back_through_a_run_with_more_milestones_than_it_keeps) {
  // A tick is 2048 rounds, so R1 is half the steps.
  const char *source = "loop: CINC R1\nJMP loop";
  const char *options = "--shared 0 --memory 0 --ticks 30000";
  const test_result result = debug(source, options,
                                   "continue\nback\np R1\ngoto 20000\np R1\nback 5000001\np R1\n"
                                   "goto 3\nback 2\np R1\ntick 29000\np R1");
  const char *at = result.output;
  for (const char *const *value =
           (const char *[]){"61440000", "40960000", "38460000", "6143", "59396096", nullptr};
       *value; value++) {
    at = strstr(at, test_format("\nR1 = %s", *value));
    cr_assert_not_null(at, "no %s in:\n%s", *value, result.output);
  }
  expect_in("MOVI R3, 900000\nwait: CDEC R3\nJNZ R3, wait\nCINC R2\nloop: JMP loop",
            "--shared 0 --memory 0 --ticks 2000", "continue\nwatch R2", "reverse",
            "stopped by watch 1, R2 of agent 0: 0 -> 1\n"
            "tick 439, agent 0, step 1800004, pc 19: JMP to 19\n");
}

Test(debug, a_random_walk_stays_on_the_trace) {
  enum { MOVES = 150 };
  const char *world = "tests/worlds/broadcasts.s --agents 24 --group 8 --slice 7";
  char *rest = test_shell("cyto run %s --trace - --follow 9", world).output;
  json_t *trace = json_array();
  for (const char *line; *(line = strsep(&rest, "\n"));)
    json_array_append_new(trace, json_loads(line, 0, nullptr));
  cr_assert_gt(json_array_size(trace), 50);

  const char *script = "agent 9\n";
  size_t places[MOVES], place = 0;
  uint64_t state = 1;
  for (size_t i = 0; i < MOVES; i++) {
    const size_t next = (place + 1 + test_random(&state) % 49) % 50;
    script = next > place ? test_format("%sstep %zu\n", script, next - place)
                          : test_format("%sback %zu\n", script, place - next);
    places[i] = place = next;
  }
  const char *at = test_shell("cyto debug %s < %s | grep '^tick.*agent 9' | tail -n +2", world,
                              test_write_file("script", script))
                       .output;
  for (size_t i = 0; i < MOVES; i++, at = strchr(at, '\n') + 1) {
    const json_t *next = json_object_get(json_array_get(trace, places[i]), "address");
    cr_assert(*at);
    cr_expect_eq(strtoul(strstr(at, "step ") + strlen("step "), nullptr, 10), places[i]);
    cr_expect_eq(strtol(strstr(at, "pc ") + strlen("pc "), nullptr, 10), json_integer_value(next));
  }
}

Test(debug, starts_from_a_snapshot_with_or_without_its_source) {
  test_write_file("p.s", program);
  cr_assert_eq(test_shell(IN_SCRATCH "cyto run p.s --agents 4 --ticks 1 --save s").status, 0);
  expect_in(program, "--snapshot s", "break add\ncontinue", "back 99",
            "back at the start\ntick 1, agent 0, step 3, pc 11: LISTEN R3, R4\n");
  EXPECT_CONTAINS(test_shell(IN_SCRATCH "echo list | cyto debug --snapshot s").output,
                  "=>    11  LISTEN R3, R4\n      14  CALL to 27\n");
}

Test(debug, reads_scripts_as_people_save_them) {
  const char *clean =
      debug(program, "--agents 4", "break add\ncontinue\nprint R3\nquit\nstep").output;
  static const char *const scripts[] = {
      "\uFEFFbreak add\r\ncontinue\r\nprint R3\r\n", "break add\rcontinue\rprint R3",
      "\n  BREAK\tadd  # here\n\n; nothing\nC\nP\xC2\xA0r3 ; the message\n\n"};
  for (size_t i = 0; i < sizeof scripts / sizeof *scripts; i++)
    cr_expect_str_eq(debug(program, "--agents 4", scripts[i]).output, clean, "%zu", i);
}

Test(debug, a_mistake_ends_a_script_with_its_line) {
  static const char *const mistakes[][2] = {
      {"jump", "there is no command 'jump'"},
      {"step 0", "from 1 to"},
      {"step 1 2", "expected: step [N]"},
      {"break", "expected: break WHERE"},
      {"break nowhere", "nowhere"},
      {"break 99", "no code from line 99"},
      {"break @99", "outside the program"},
      {"break add 2", "only 'agent N'"},
      {"break \"add\"", "quotes"},
      {"agent 4", "from 0 to 3"},
      {"watch R16", "expected R0 to R15"},
      {"print [2]", "no word of memory"},
      {"print [65532] 2", "from 1 to 1"},
      {"delete 1", "no breakpoint or watch 1"},
      {"finish", "in no call"},
      {"\xFF\xFEs", "not text in UTF-8"},
  };
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    const test_result result =
        debug(program, "--agents 4", test_format("\r\n%s\r\nregisters", mistakes[i][0]));
    cr_expect_eq(result.status, 2, "%s", mistakes[i][0]);
    cr_expect_null(strstr(result.output, "R0 ="));
    EXPECT_CONTAINS(result.errors, "<stdin>:2: error: ");
    EXPECT_CONTAINS(result.errors, mistakes[i][1]);
  }
  EXPECT_CONTAINS(test_shell("cyto debug -").errors, "commands from standard input");
}

Test(debug, at_a_terminal_it_prompts_outlives_mistakes_and_repeats_on_an_empty_line) {
  test_write_file("p.s", program);
  const test_result result = test_shell(IN_SCRATCH "printf 'jump\\nstep\\n\\nquit\\n' | "
                                                   "script -qec 'cyto debug p.s' /dev/null");
  cr_expect_eq(result.status, 0);
  EXPECT_CONTAINS(result.output, "(cyto) there is no command 'jump'");
  EXPECT_CONTAINS(result.output, "(cyto) tick 0, agent 0, step 2, ");
}
