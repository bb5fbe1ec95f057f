// The trace, the profile, the tables, the pictures and the progress line, end to end.
#include "tests/support.h"

#include <jansson.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>

static test_result run(const char *source, const char *options) {
  test_write_file("p.s", source);
  return test_shell(IN_SCRATCH "cyto run %s", options);
}

static void expect_output(const char *source, const char *options, const char *output) {
  const test_result result = run(source, options);
  cr_expect_str_eq(result.output, output, "%s gave:\n%.2000s%s", options, result.output,
                   result.errors);
}

/// A picture as "WxH:" and then each pixel as RRGGBB.
static const char *pixels_of(const char *name) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  cr_assert(png_image_begin_read_from_file(&image, test_path(name)), "%s: %s", name, image.message);
  image.format = PNG_FORMAT_RGB;
  uint8_t bytes[300];
  cr_assert(PNG_IMAGE_SIZE(image) <= sizeof bytes &&
            png_image_finish_read(&image, nullptr, bytes, 0, nullptr));
  const char *text = test_format("%ux%u:", image.width, image.height);
  for (size_t i = 0; i < PNG_IMAGE_SIZE(image); i += 3)
    text = test_format("%s %02X%02X%02X", text, bytes[i], bytes[i + 1], bytes[i + 2]);
  return text;
}

#define ZEROS ", 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]"

Test(exports, a_trace_has_each_instruction_with_the_agent_after_it) {
  static const char *const lines[] = {
      "{\"tick\": 0, \"agent\": 0, \"address\": 0, \"line\": 1, \"instruction\": \"DROP R1, "
      "5000\", "
      "\"status\": \"ready\", \"fault\": null, \"pc\": 4, \"steps\": 1, \"atp\": 10000, "
      "\"registers\": [4294967295, 0" ZEROS ", \"doubts\": [0, 65536" ZEROS
      ", \"equal\": 0, \"stack\": 0, \"calls\": 0, \"effects\": 0}\n",
      "\"instruction\": \"YIELD\", \"status\": \"ready\", \"fault\": null, \"pc\": 16, \"steps\": "
      "6, "
      "\"atp\": 10000, \"registers\": [4294967295, 0" ZEROS ", \"doubts\": [0, 65536" ZEROS
      ", \"equal\": 1, \"stack\": 1, \"calls\": 1, \"effects\": 1}\n",
      ("{\"tick\": 1, \"agent\": 0, \"address\": 16, \"line\": 7, \"instruction\": \"CDIV R0, "
       "R1\", "
       "\"status\": \"faulted\", \"fault\": \"divide_by_zero\", \"pc\": 16, \"steps\": 6, ")};
  FOR_EACH_ENGINE(engine) {
    const test_result result =
        run("DROP R1, 5000\nCMP R0, R0\nPUSH R0\nCALL on\non: DEBUG R2\nYIELD\nCDIV R0, R1",
            test_format("p.s --set R0=-1 --trace - --engine %s", engine));
    EXPECT_CONTAINS(result.output, lines[0]);
    EXPECT_CONTAINS(result.output, lines[1]);
    EXPECT_CONTAINS(result.output, lines[2]);
    cr_expect_eq(strncmp(result.errors, "0\n", 2), 0, "the agent's output makes way for the trace");
  }
}

static json_int_t member(const json_t *object, const char *key) {
  return json_integer_value(json_object_get(object, key));
}

Test(exports, a_trace_is_in_order_and_complete_and_no_export_changes_the_run) {
  const char *world = "run tests/worlds/broadcasts.s --agents 40 --group 8 --ticks 12 --json";
  const char *plain = test_shell("cyto %s", world).output;
  const char *watched = test_shell("S=$SCRATCH; cyto %s --trace $S/t --profile $S/p --stats $S/s "
                                   "--states $S/a --frames $S/f --save $S/v --save-every 5",
                                   world)
                            .output;
  cr_expect_str_eq(plain, watched);
  json_int_t count = 0, last = 0;
  char *rest = test_read_file(test_path("t"), nullptr);
  for (const char *line; *(line = strsep(&rest, "\n")); count++) {
    json_auto_t *step = json_loads(line, 0, nullptr);
    const json_int_t place = member(step, "tick") * 40 + member(step, "agent");
    if (!step || place < last) cr_assert_fail("%s", line);
    last = place;
  }
  cr_expect_gt(count, 500);
  cr_expect_eq(count, member(json_loads(plain, 0, nullptr), "steps"));
}

Test(exports, follow_chooses_the_agents) {
  expect_output("NOP", "p.s --agents 5 --follow 2-3 --trace - | cut -d, -f2",
                " \"agent\": 2\n \"agent\": 2\n \"agent\": 3\n \"agent\": 3\n");
}

Test(exports, a_profile_adds_up_each_line_and_puts_the_busiest_first) {
  const char *source = "\xEF\xBB\xBFMOVI R1, 4\r\n\r\nloop: MOVI R2, 0x12345\r\n\tCDEC R1\r\n"
                       "JNZ R1, loop\r\nJMP end\r\nNOP\r\nend:";
  expect_output(source, "p.s --agents 2 --profile -",
                "         steps   share  place\n"
                "            24  52.17%  p.s:3     loop: MOVI R2, 0x12345\n"
                "             8  17.39%  p.s:4     \tCDEC R1\n"
                "             8  17.39%  p.s:5     JNZ R1, loop\n"
                "             2   4.35%  p.s@26    HALT\n"
                "             2   4.35%  p.s:1     MOVI R1, 4\n"
                "             2   4.35%  p.s:6     JMP end\n");
  test_write_file("q.bin", "\x16\x01\x08");
  expect_output("NOP\nHALT", "p.s q.bin --agents 3 --profile -",
                "         steps   share  place\n"
                "             2  40.00%  p.s:1     NOP\n"
                "             2  40.00%  p.s:2     HALT\n"
                "             1  20.00%  q.bin@0     CINC R1\n");
}

/// Agent 0 prints, sends to 1 and halts; 1 waits at a barrier; 2 asks 1; 3 faults; 4 dies in tick 1.
static const char fates[] =
    "SELF R1\nJZ R1, zero\nCDEC R1\nJZ R1, one\nCDEC R1\nJZ R1, two\n"
    "CDEC R1\nJZ R1, three\nYIELD\nAPOPTOSIS_TRIGGER R1\n"
    "zero: MOVI R0, -7\nDROP R0, 5000\nDEBUG R0\nCINC R1\nTELL R1, R0\nHALT\n"
    "one: BARRIER\ntwo: CINC R1\nASK R1, R0\nthree: RET";

Test(exports, stats_count_each_tick) {
  const char *head = "tick,steps,outputs,living,ready,asking,at_barrier,halted,dead,faulted,atp,"
                     "messages\n";
  expect_output(fates, "p.s --agents 5 --atp 100 --stats -",
                test_format("%s0,38,1,3,1,1,1,1,0,1,300,2\n1,1,0,2,0,1,1,1,1,1,200,2\n"
                            "2,0,0,2,0,1,1,1,1,1,200,2\n",
                            head));
  expect_output(fates, "p.s --agents 5 --atp 100 --stats - --stats-every 2",
                test_format("%s1,39,1,2,0,1,1,1,1,1,200,2\n2,0,0,2,0,1,1,1,1,1,200,2\n", head));
}

Test(exports, stats_and_pictures_reach_every_agent_of_a_population_that_thins_out) {
  // Agent i halts in tick i mod 3, with R1 = i.
  const char *source = "SELF R1\nMOV R2, R1\nMOVI R3, 3\nUMOD R2, R3\n"
                       "loop: JZ R2, end\nCDEC R2\nYIELD\nJMP loop\nend:";
  expect_output(source, "p.s --agents 200 --atp 1 --stats - | cut -d, -f1,5,8,11",
                "tick,ready,halted,atp\n0,133,67,133\n1,66,134,66\n2,0,200,0\n");
  expect_output(source, "p.s --agents 99 --show 0 --frames f.png --draw R1 --palette rgb", "");
  EXPECT_CONTAINS(pixels_of("f.png"), " 00003F 000040 000041 ");
  EXPECT_CONTAINS(pixels_of("f.png"), " 000061 000062 000000");
}

Test(exports, stats_and_pictures_of_a_world_of_several_shards_are_the_references) {
  const test_result result = test_shell(
      "for engine in ref fast; do cyto run examples/ecosystem.s --agents 20011 --atp 300 --ticks 8 "
      "--engine $engine --threads 3 --stats \"$SCRATCH/$engine.csv\" --draw R2 "
      "--frames \"$SCRATCH/$engine.png\" --show 0; done; cd \"$SCRATCH\" && "
      "cmp ref.csv fast.csv && cmp ref.png fast.png && tail -n 1 fast.csv | cut -d , -f 4");
  cr_assert_eq(result.status, 0, "%s%s", result.output, result.errors);
  const long living = strtol(result.output, nullptr, 10);
  cr_expect(living > 10000 && living < 20000, "%s", result.output);
}

Test(exports, states_list_every_agent) {
  expect_output(fates, "p.s --agents 5 --states - | cut -d, -f1-4,6-10,24-26,40-",
                "id,status,fault,waiting,steps,atp,hunger,r0,r1,r15,doubt0,doubt1,doubt15\n"
                "0,halted,,,8,10000,0,-7,1,0,65536,0,0\n"
                "1,at_barrier,,barrier,5,10000,0,0,0,0,0,0,0\n"
                "2,asking,,answer,8,10000,0,0,1,0,0,0,0\n"
                "3,faulted,stack_underflow,,8,10000,0,0,0,0,0,0,0\n"
                "4,dead,,,10,10000,0,1,1,0,0,0,0\n");
}

static void expect_picture(const char *source, const char *options, const char *pixels) {
  const test_result result = run(source, test_format("p.s --frames out.png %s", options));
  cr_assert_eq(result.status, 0, "%s", result.errors);
  const char *drawn = pixels_of("out.png");
  cr_expect_str_eq(drawn, pixels, "%s gave %s", options, drawn);
}

Test(exports, a_picture_shows_a_register_energy_or_shared_memory) {
  const char *source = "SELF R1\nFCVT R2, R1\nMOV R3, R1\nCDEC R3\nATP_CONSUME R4, R1\n"
                       "MOVI R5, 4\nCMUL R5, R1\nMOVI R6, SHARED\nCADD R5, R6\n"
                       "MOVI R6, 0x102030\nCMUL R6, R1\nSTORE R6, R5";
  expect_picture(source, "--agents 3 --draw r3 --palette grey", "2x2: 000000 808080 FFFFFF 000000");
  expect_picture(source, "--agents 3 --draw R3", "2x2: 141446 C83C5A FFFABE 000000");
  expect_picture(source, "--agents 3 --draw R1 --grid 3x1 --palette gray --range 1,0",
                 "3x1: FFFFFF 000000 000000");
  expect_picture(source, "--agents 3 --draw R2 --grid 1x3 --palette grey --range -2.0,2.0",
                 "1x3: 808080 C0C0C0 FFFFFF");
  expect_picture(source, "--agents 2 --draw atp --palette grey --zoom 2",
                 "4x2: FFFFFF FFFFFF 000000 000000 FFFFFF FFFFFF 000000 000000");
  expect_picture(source, "--agents 3 --draw shared+4 --grid 2x1 --palette rgb",
                 "2x1: 102030 204060");
  expect_picture("SELF R1\nJZ R1, end\nAPOPTOSIS_TRIGGER R1\nend:", "--agents 2 --draw R1",
                 "2x1: 141446 000000");
}

Test(exports, frames_are_named_by_their_ticks_and_go_on_after_a_resume) {
  const char *look = "--frames f --frames-every 4 --draw R1 --palette rgb --show 0";
  expect_output(
      "loop: CINC R1\nYIELD\nJMP loop",
      test_format("p.s %s --ticks 5 --save s && cyto resume s %s --ticks 3 && ls -A f", look, look),
      "00000000.png\n00000004.png\n00000005.png\n00000008.png\n");
  cr_expect_str_eq(pixels_of("f/00000000.png"), "1x1: 000000");
  cr_expect_str_eq(pixels_of("f/00000005.png"), "1x1: 000005");
  cr_expect_str_eq(pixels_of("f/00000008.png"), "1x1: 000008");
}

Test(exports, progress_goes_to_standard_error_only_if_asked_for_or_on_a_terminal) {
  const char *spin = "loop: JMP loop";
  const test_result result = run(spin, "p.s --ticks 5000 --progress 1e-9");
  EXPECT_CONTAINS(result.errors, "\ntick 5000 of 5000, 1 living, ");
  EXPECT_CONTAINS(result.errors, " million steps/s, 0 s left\n");
  cr_expect_null(strstr(result.output, "living"));
  cr_expect_str_empty(run(spin, "p.s --ticks 5000").errors);
  const test_result shown =
      test_shell(IN_SCRATCH "script -qec 'cyto run p.s --ticks 5000 --progress 1e-9' /dev/null");
  EXPECT_CONTAINS(shown.output, " 0 s left\033[K\r\033[Kreached the tick limit");
}

Test(exports, mistakes_are_refused_before_the_run_and_leave_no_file) {
  static const char *const mistakes[][2] = {
      {"--trace t --follow 4", "from 0 to 3"},
      {"--trace t --follow 2-1", "--follow takes"},
      {"--follow 1", "--follow needs --trace or --profile"},
      {"--trace - --stats -", "cannot both write to -"},
      {"--trace - --show 2", "cannot both have standard output"},
      {"--states no/file", "cannot write no/file"},
      {"--stats-every 2", "needs --stats"},
      {"--draw R1", "--draw needs --frames"},
      {"--trace t --frames f --draw R16", "--draw takes"},
      {"--frames f --draw shared+2", "multiple of 4"},
      {"--frames f --grid 64", "--grid takes"},
      {"--frames f --grid 0x4", "--grid takes"},
      {"--frames f --grid 129x128", "ends at byte 66048 of shared memory, which has 65536"},
      {"--frames f --grid 100x1 --zoom 200", "past the limit"},
      {"--frames f --range 1,1", "--range takes"},
      {"--frames f --range 1,", "--range takes"},
      {"--frames f --range 0,nan", "--range takes"},
      {"--frames f --palette pink", "--palette takes"},
      {"--frames f --palette rgb --range 0,1", "no --range"},
      {"--frames f.png --frames-every 2", "needs a folder"},
      {"--frames p.s", "cannot make the folder p.s"},
      {"--progress -1", "--progress must be"},
  };
  for (size_t i = 0; i < sizeof mistakes / sizeof *mistakes; i++) {
    const test_result result = run("DEBUG R0", test_format("p.s --agents 4 %s", mistakes[i][0]));
    cr_expect_eq(result.status, 2, "%s", mistakes[i][0]);
    cr_expect_str_empty(result.output);
    EXPECT_CONTAINS(result.errors, mistakes[i][1]);
  }
  cr_expect_str_eq(test_shell("ls -A \"$SCRATCH\"").output, ".errors\n.output\np.s\n");
}

Test(exports, a_full_disk_ends_an_endless_run) {
  for (const char *const *flag = (const char *[]){"trace", "stats", nullptr}; *flag; flag++) {
    const test_result result = run("loop: JMP loop", test_format("p.s --%s /dev/full", *flag));
    cr_expect_eq(result.status, 2);
    EXPECT_CONTAINS(result.errors, "cannot write /dev/full: No space left");
  }
}
