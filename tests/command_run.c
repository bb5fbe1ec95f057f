// `cyto run`, end to end.
#include "tests/support.h"

#include <jansson.h>
#include <string.h>

static test_result run(const char *source, const char *options) {
  test_write_file("p.s", source);
  return test_shell(IN_SCRATCH "cyto run p.s %s", options);
}

static void expect_output(const char *source, const char *options, const char *output) {
  const test_result result = run(source, options);
  cr_expect_eq(result.status, 0, "%s", result.errors);
  cr_expect_str_eq(result.output, output, "%s gave:\n%.1000s", options, result.output);
}

static void expect_trouble(const char *source, const char *options, const char *part) {
  const test_result result = run(source, options);
  cr_expect_eq(result.status, 1, "%s", source);
  EXPECT_CONTAINS(result.errors, part);
}

static void expect_refusal(const char *options, const char *part) {
  const test_result result = run("NOP", options);
  cr_expect_eq(result.status, 2, "%s", options);
  cr_expect_str_empty(result.output);
  EXPECT_CONTAINS(result.errors, part);
}

static json_t *parse(const char *text) {
  json_t *value = json_loads(text, 0, nullptr);
  cr_assert_not_null(value, "%s", text);
  return value;
}

Test(run, a_silent_program_shows_its_outcome_and_r0) {
  expect_output("MOVI R0, -42", "",
                "finished after 1 tick and 2 steps\nagent 0: halted, R0 = -42\n");
  expect_output("a: YIELD\nJMP a", "--ticks 3",
                "reached the tick limit after 3 ticks and 5 steps\nagent 0: ready, pc 1, R0 = 0\n");
  EXPECT_CONTAINS(run("SELF R0", "--agents 20").output, "R0 = 15\nand 4 more agents");
  expect_output("MOVI R7, 'x'\nPUTC R7", "--agents 1 --show all",
                "x\nfinished after 1 tick and 3 steps\n"
                "agent 0: halted, pc 7, atp 10000, R0 = 0, R7 = 120\n");
}

Test(run, json_has_the_documented_shape_on_every_engine) {
  json_t *expected = parse(
      "{\"outcome\": \"stalled\", \"ticks\": 2, \"steps\": 3, \"agents\": [{\"id\": 0, "
      "\"status\": \"ready\", \"fault\": null, \"waiting\": \"message\", \"pc\": 10, \"steps\": 3, "
      "\"atp\": 10000, \"registers\": [4294967295,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0], "
      "\"doubts\": [65536,0,0,0,0,0,0,0,0,0,0,0,0,0,0,0]}], \"output\": [{\"tick\": 0, "
      "\"agent\": 0, \"kind\": \"int\", \"value\": 4294967295, \"doubt\": 65536}]}");
  FOR_EACH_ENGINE(engine) {
    const test_result result = run("MOVI R0, -1\nDROP R0, 5000\nDEBUG R0\nLISTEN R1, R2",
                                   test_format("--json --engine %s", engine));
    json_t *actual = parse(result.output), *digest = json_object_get(actual, "digest");
    if (!json_object_get(expected, "digest")) json_object_set(expected, "digest", digest);
    cr_expect_eq(json_string_length(digest), 32);
    cr_expect(json_equal(actual, expected), "%s", result.output);
    cr_expect_eq(result.status, 1);
  }
}

Test(run, json_lists_the_agents_that_show_asks_for) {
  const char *options[] = {"", "--show 0", "--show all", "--show 99"};
  const size_t counts[] = {16, 0, 20, 20};
  for (size_t i = 0; i < 4; i++) {
    json_t *actual = parse(run("PUTC R0", test_format("--agents 20 --json %s", options[i])).output);
    cr_expect_eq(json_array_size(json_object_get(actual, "agents")), counts[i]);
    cr_expect_eq(json_array_size(json_object_get(actual, "output")), 20);
  }
}

Test(run, agents_take_turns_over_several_programs) {
  test_write_file("other.ASM", "MOVI R0, 2\nDEBUG R0");
  expect_output("DEBUG R0", "other.ASM", "agent 0: 0\nagent 1: 2\n");
  expect_output("DEBUG R0", "--agents=3 other.ASM", "agent 0: 0\nagent 1: 2\nagent 2: 0\n");
  expect_refusal("other.ASM --agents 1", "2 programs");
}

Test(run, a_folder_stands_for_its_programs_in_the_order_of_their_names) {
  cr_assert_eq(test_shell(IN_SCRATCH "mkdir many none && printf '\\171\\0' > many/q.bin").status,
               0);
  test_write_file("many/p10.s", "MOVI R0, 10\nDEBUG R0");
  test_write_file("many/p2.asm", "MOVI R0, 2\nDEBUG R0");
  test_write_file("many/._p2.s", "not a program");
  test_write_file("many/notes.txt", "not a program");
  expect_output("", "many", "agent 1: 2\nagent 2: 10\nagent 3: 0\n");
  expect_refusal("none", "none has no .s");
  test_write_file("many/r.s", "RET");
  expect_trouble("", "many/", "many/r.s");
}

Test(run, shows_numbers_with_their_confidence) {
  expect_output("DEBUG R1\nPUTF R2\nPUTF R3\nPUTF R4\nCONF R1, 0.95\nDEBUG R1",
                "--set R1=-7 --set r2=0.1 --set R3=16777216.0 --set R4=0x7FC00000",
                "-7\n0.1\n16777216.0\nnan\n-7 (confidence 0.9500)\n");
  expect_output("PUTC R1\nSELF R0\nDEBUG R0", "--agents 2 --set \"R1='='\"",
                "agent 0: =0\nagent 1: =1\n");
}

Test(run, set_reaches_every_agent) {
  expect_output(
      "MOVI R2, SHARED\nATOMIC_ADD R1, R2\nSELF R3\nJNZ R3, end\nLOAD R0, R2\nDEBUG R0\nend:",
      "--agents 40000 --set R1=3", "agent 0: 120000\n");
}

/// Each agent prints its letter R1 times, one a tick, and then the character in R2 if there is one.
static const char letters[] = "SELF R0\nADDI R0, 'a'\n"
                              "next: PUTC R0\nYIELD\nCDEC R1\nJNZ R1, next\n"
                              "JZ R2, end\nPUTC R2\nend:";

Test(run, text_does_not_mix_within_a_line) {
  expect_output(letters, "--agents 3 --set R1=3 --set R2=10", "aaa\nbbb\nccc\n");
  expect_output(letters, "--agents 3 --set R1=3", "aaa\nbbb\nccc");
  expect_output(letters, "--agents 2 --set R1=9 --ticks 2", "aa\nbb");
  expect_output(letters, "--set R1=2", "aa");
}

Test(run, endless_lines_are_broken_but_neither_mixed_nor_lost) {
  enum { LENGTH = 2500000 };
  const char *text = run("SELF R0\nADDI R0, 'a'\nnext: PUTC R0\nCDEC R1\nJNZ R1, next",
                         test_format("--agents 2 --set R1=%d", LENGTH))
                         .output;
  size_t totals[2] = {}, lines = 0;
  for (; *text; text += *text == '\n', lines++) {
    const size_t length = strspn(text, *text == 'a' ? "a" : "b");
    totals[*text == 'b'] += length;
    text += length;
    cr_assert(length && (*text == '\n' || !*text));
  }
  cr_expect(totals[0] == LENGTH && totals[1] == LENGTH);
  cr_expect(lines > 2 && lines < 10);
}

Test(run, a_fault_names_the_agent_the_instruction_and_the_line) {
  const test_result result = run("SELF R1\n\n  CDIV R0, R1 ; share", "--agents 2");
  cr_expect_eq(result.status, 1);
  cr_expect_str_eq(result.errors,
                   "cyto: 1 of 2 agents faulted\n"
                   "p.s:3: agent 0 faulted with divide_by_zero at pc 3 (CDIV R0, R1): R1 is 0\n"
                   "    3 |   CDIV R0, R1 ; share\n");
}

Test(run, a_fault_says_why_and_names_the_flag_for_a_limit) {
  expect_trouble("a: PUSH R0\nJMP a", "", "data stack is full at a depth of 1024; raise --stack");
  expect_trouble("a: CALL a", "--stack 5", "call stack is full at a depth of 5; raise --stack");
  expect_trouble("a: CALL a", "--stack 65536", "depth of 65536\n");
  expect_trouble("LOAD R0, R1", "--set R1=65536", "bytes of private memory; raise --memory");
  expect_trouble("STORE R0, R1", "--set R1=SHARED+8 --shared 8", "raise --shared");
  expect_trouble("LOAD R0, R1", "--set R1=2", "not a multiple of 4\n");
  expect_trouble("MALLOC R1, 999\nLOAD R0, R1", "--memory 512", "no room; raise --memory");
  expect_trouble("ATOMIC_ADD R0, R1", "", "an atomic needs");
  expect_trouble("RNA_TRANS R0, R1", "--set R1=3", "past the program's 3 bytes");
  expect_trouble("TELL R1, R0", "--set R1=1", "no agent 1 in a world of 1; raise --agents");
  expect_trouble("JMP 100", "", "address 106 is outside");
  expect_trouble("JMPR R1", "--set R1=-4", "address -4 is outside");
  expect_trouble("INSTINCT_ACT R0, R1", "--set R1=10", "no instinct 10");
  expect_trouble("MFREE R0", "", "no allocation");
  expect_trouble("PUSH R0\nSWAP", "", "only one cell");
  expect_trouble("RET", "", "call stack is empty");
  expect_trouble("SYSCALL 200", "", "no_service");
  expect_trouble("DATA 0x10, 1, 0x10", "", "(DATA 0x10, 0x01, 0x10)");
}

Test(run, a_million_faults_make_a_short_report) {
  const char *source = "SELF R1\nMOVI R2, 15\nAND R1, R2\nADDI R1, table\nJMPR R1\n"
                       "table: WORD -1, -1, -1, -1";
  const test_result result = run(source, "--agents 1000000");
  EXPECT_CONTAINS(result.errors, "1000000 of 1000000 agents faulted");
  EXPECT_CONTAINS(result.errors, "and 62499 more agents at the same place");
  EXPECT_CONTAINS(result.errors, "and 500000 more agents at other places");
  cr_expect_lt(strlen(result.errors) + strlen(result.output), 4000);
}

Test(run, a_stall_says_who_waits_for_what) {
  const char *ask_other = "SELF R1\nMOVI R2, 1\nXOR R1, R2\nASK R1, R0\nHALT";
  expect_trouble(ask_other, "--agents 2", "p.s:4: agent 0 waits for an answer from agent 1");
  expect_trouble(ask_other, "--agents 2", "p.s:4: agent 1 waits for an answer from agent 0");
  expect_trouble("a: TELL R0, R0\nJMP a", "--credit 4", "4 unread messages out; raise --credit");
  const char *deserter = "SELF R1\nJZ R1, a\nBARRIER\na: LISTEN R0, R0";
  expect_trouble(deserter, "--agents 100", "p.s:4: agent 0 waits for a message");
  expect_trouble(deserter, "--agents 100", "p.s:3: agent 1 waits for the rest of group 0");
  expect_trouble(deserter, "--agents 100", "and 98 more");
}

Test(run, loads_and_dumps_shared_memory) {
  test_write_file("in", "abcde");
  const char *source = "MOVI R1, SHARED\nLOAD R0, R1\nADDI R1, 8\nSTORE R0, R1";
  cr_assert_eq(run(source, "--shared 16 --load-shared in --dump-shared out").status, 0);
  size_t size = 0;
  cr_expect_arr_eq(test_read_file(test_path("out"), &size), "abcde\0\0\0abcd\0\0\0\0", 16);
  cr_expect_eq(size, 16);
  expect_output("", "--shared 8 --load-shared in --dump-shared -", "abcde");
  expect_refusal("--shared 4 --load-shared in",
                 "has 5 bytes, and shared memory has 4; raise --shared");
  expect_refusal("--load-shared /dev/zero", "raise --shared");
}

Test(run, bad_usage_is_named) {
  expect_refusal("--agents 0", "--agents must be a whole number from 1 to 134217728, not '0'");
  expect_refusal("--agents 1e6", "not '1e6'");
  expect_refusal("--agents 4294967297", "not '4294967297'");
  expect_refusal("--seed 18446744073709551616", "--seed");
  expect_refusal("--ticks -1", "--ticks");
  expect_refusal("--threads 0", "--threads");
  expect_refusal("--memory 1000", "multiple of 512");
  expect_refusal("--group 2", "group must be");
  expect_refusal("--show some", "'all'");
  expect_refusal("--set R16=1", "R0 to R15");
  expect_refusal("--set R1=", "expected a number");
  expect_refusal("--set R1=1,2", "one value");
  expect_refusal("--engine quick", "no engine 'quick'");
  expect_refusal("--agents", "--agents needs a value");
  expect_refusal("--colour", "unknown option '--colour'");
  expect_refusal("--json -xy", "unknown option '-x'");
  expect_refusal("missing.s", "cannot read missing.s");
  expect_refusal("notes.txt", ".s or .asm");
  expect_refusal("--dump-shared no/such/file", "cannot write no/such/file");
  expect_refusal("--dump-shared p.s", "overwrite");
  expect_refusal("--json --dump-shared -", "standard output");
  expect_refusal("--agents 100000000 --memory-limit 1000000", "GiB of memory");
}

Test(run, a_failed_write_is_an_error) {
  const char *endless = "a: DEBUG R0\nJMP a";
  expect_refusal(">/dev/full", "No space left");
  expect_refusal("--json >/dev/full", "No space left");
  expect_refusal("--dump-shared /dev/full", "cannot write /dev/full");
  cr_expect_eq(run(endless, ">/dev/full").status, 2);
  const test_result piped = run(endless, "| head -1");
  cr_expect_str_eq(piped.output, "0\n");
  EXPECT_CONTAINS(piped.errors, "Broken pipe");
}

Test(run, an_interrupt_loses_no_output) {
  test_write_file("p.s", "MOVI R0, 'x'\nDEBUG R1\nPUTC R0\na: JMP a");
  // The signal is sent once the first line shows that the world is running.
  const test_result result =
      test_shell(IN_SCRATCH "sh -c 'echo $$; exec env --default-signal=INT cyto run p.s "
                            "--agents 2' | { read -r id; read -r first; kill -INT \"$id\"; cat; }");
  cr_expect_str_eq(result.output, "agent 1: 0\nx\nx");
  EXPECT_CONTAINS(result.errors, "interrupted");
}
