// Saving, loading and forking worlds, on every engine.
#include "host/world.h"
#include "tests/library_support.h"

#include <fenv.h>
#include <signal.h>
#include <sys/resource.h>

static const char format_1[] = "tests/snapshots/format-1.snapshot";

static cyto_world *busy_world(const char *engine, uint64_t ticks) {
  const cyto_config config = test_busy_config(engine);
  cyto_world *world = test_create(&config);
  test_run(world, ticks);
  return world;
}

static cyto_result try_to_load(test_tape tape, cyto_error *error) {
  cyto_world *world = nullptr;
  const cyto_config config = {.engine = "ref", .memory_limit = 1 << 24};
  const cyto_result result = cyto_load(&config, test_read_tape, &tape, &world, error);
  if (result == CYTO_OK) test_assert_same(world, busy_world("ref", 3), "a snapshot that loads");
  cyto_destroy(world);
  return result;
}

Test(snapshot, saved_on_any_engine_at_any_tick_resumes_on_any_other) {
  cyto_world *finished = busy_world("ref", CYTO_NO_TICK_LIMIT);
  const uint64_t ticks = cyto_world_summary(finished).ticks;
  cr_assert_eq(cyto_world_summary(finished).outcome, CYTO_FINISHED);
  for (uint64_t tick = 0; tick <= ticks; tick++) {
    const test_tape expected = test_save(busy_world("ref", tick));
    FOR_EACH_ENGINE(engine) {
      cyto_world *saved = busy_world(engine, tick);
      const test_tape tape = test_save(saved);
      cr_assert(tape.size == expected.size && memcmp(tape.bytes, expected.bytes, tape.size) == 0,
                "%s writes other bytes than ref", engine);
      cyto_world *loaded = test_load(&(cyto_config){.engine = engine, .eager = tick % 2}, tape);
      test_assert_same(saved, loaded, engine);
      cr_assert_eq(test_run(loaded, ticks - tick).outcome, CYTO_FINISHED);
      test_assert_same(finished, loaded, engine);
    }
  }
}

Test(snapshot, format_1_still_loads) {
  const cyto_status statuses[] = {CYTO_READY,      CYTO_HALTED, CYTO_FAULTED, CYTO_ASKING,
                                  CYTO_AT_BARRIER, CYTO_READY,  CYTO_READY,   CYTO_READY,
                                  CYTO_READY,      CYTO_DEAD};
  FOR_EACH_ENGINE(engine) {
    cyto_world *world = nullptr, *expected = busy_world("ref", 3);
    MUST(cyto_load_file(&(cyto_config){.engine = engine}, format_1, &world, &error));
    for (uint32_t id = 0; id < 10; id++) cr_expect_eq(test_agent(world, id).status, statuses[id]);
    cr_expect_eq(cyto_world_parameters(world).shared, 70000);
    test_assert_same(expected, world, engine);
    test_run(expected, CYTO_NO_TICK_LIMIT);
    test_run(world, CYTO_NO_TICK_LIMIT);
    test_assert_same(expected, world, engine);
  }
}

Test(snapshot, every_cut_is_refused) {
  const test_tape whole = test_save(busy_world("ref", 3));
  EXPECT_BAD(try_to_load((test_tape){whole.bytes, 0, 0}, &error), "not a Cyto snapshot");
  for (size_t size = 1; size < whole.size; size++) {
    cyto_error error;
    if (try_to_load((test_tape){whole.bytes, size, 0}, &error) != CYTO_ERROR_INPUT ||
        !strstr(error.message, "cut short"))
      cr_assert_fail("%zu bytes: %s", size, error.message);
  }
}

// A few bits of a frame mean nothing. With one of those changed, the same world loads.
Test(snapshot, no_changed_bit_gives_another_world_or_another_error) {
  const test_tape tape = test_save(busy_world("ref", 3));
  size_t harmless = 0;
  for (size_t bit = 0; bit < 8 * tape.size; bit += bit < 256 ? 1 : 3) {
    cyto_error error;
    tape.bytes[bit / 8] ^= 1 << bit % 8;
    const cyto_result result = try_to_load(tape, &error);
    tape.bytes[bit / 8] ^= 1 << bit % 8;
    harmless += result == CYTO_OK;
    if (result != CYTO_OK && (result != CYTO_ERROR_INPUT || !strstr(error.message, "snapshot")))
      cr_assert_fail("bit %zu: %s", bit, error.message);
  }
  cr_expect_lt(harmless, tape.size / 10);
}

Test(snapshot, another_format_is_refused_by_number) {
  const test_tape tape = test_save(busy_world("ref", 3));
  tape.bytes[12] = 2;
  EXPECT_BAD(try_to_load(tape, &error), "has format 2, and Cyto " CYTO_VERSION " reads only");
}

Test(snapshot, loading_reads_nothing_past_the_end) {
  cyto_config config = test_config("ref", 3000, "RAND R1\nSTORE R1, R0\nRAND R2\nYIELD");
  config.parameters.seed = 1;
  cyto_world *worlds[] = {test_create(&config), busy_world("ref", 3), test_world_of("ref", 1, "")};
  test_run(worlds[0], 1);
  test_tape tape = {};
  for (size_t i = 0; i < 3; i++) MUST(cyto_save(worlds[i], test_write_tape, &tape, &error));
  for (size_t i = 0; i < 3; i++) {
    cyto_world *loaded = nullptr;
    MUST(cyto_load(nullptr, test_read_tape, &tape, &loaded, &error));
    test_assert_same(worlds[i], loaded, "one of three in a stream");
  }
  cr_expect_eq(tape.position, tape.size);
}

Test(snapshot, idle_agents_take_less_than_a_byte_each) {
  cyto_world *world = test_world_of(nullptr, 50000, "LISTEN R0, R1");
  test_run(world, 1);
  cr_expect_lt(test_save(world).size, 50000);
}

Test(snapshot, a_world_that_would_not_fit_is_refused_after_its_header) {
  cyto_config config = test_config("ref", 60000, "RAND R1\nRAND R2\nRAND R3");
  config.parameters.memory = 0;
  cyto_world *world = test_create(&config), *loaded = nullptr;
  test_run(world, 1);
  const test_tape tape = test_save(world);
  FOR_EACH_ENGINE(engine) {
    if (strcmp(engine, "gpu") == 0) continue; // its state is not in host memory
    cyto_error error;
    config = (cyto_config){.engine = engine, .memory_limit = 1 << 20};
    test_tape copy = tape;
    cr_expect_eq(cyto_load(&config, test_read_tape, &copy, &loaded, &error), CYTO_ERROR_MEMORY);
    EXPECT_CONTAINS(error.message, "1.0 MiB is available");
    cr_expect_lt(copy.position, tape.size);
  }
}

static cyto_cell add_context(void *context, uint32_t service, uint32_t agent, cyto_cell rd,
                             cyto_cell rs) {
  (void)service, (void)agent, (void)rs;
  return (cyto_cell){rd.value + *(uint32_t *)context, 0};
}

Test(snapshot, a_world_keeps_the_host_calls_that_it_was_made_with) {
  cyto_config config = test_config(nullptr, 1, "SYSCALL 200\nSYSCALL 200\nSYSCALL 201");
  config.host_calls[200 - 128] = add_context;
  config.context = &(uint32_t){1};
  cyto_world *world = test_create(&config), *other = nullptr;
  test_run(world, 1);
  test_tape tape = test_save(world);
  config.host_calls[201 - 128] = add_context;
  config.context = &(uint32_t){10};
  cyto_world *loaded = test_load(&config, tape);
  test_run(loaded, CYTO_NO_TICK_LIMIT);
  cr_expect_eq(test_agent(loaded, 0).registers[0].value, 11);
  cr_expect_eq(test_agent(loaded, 0).fault, CYTO_NO_SERVICE);

  EXPECT_BAD(cyto_load(nullptr, test_read_tape, &tape, &other, &error), "with host call 200");
  EXPECT_BAD(cyto_fork(world, &(cyto_config){}, &other, &error), "with host call 200");
  MUST(cyto_fork(world, nullptr, &other, &error));
  test_run(other, CYTO_NO_TICK_LIMIT);
  cr_expect_eq(test_agent(other, 0).registers[0].value, 2);
}

Test(snapshot, a_fork_outlives_its_original_on_any_engine) {
  cyto_world *finished = busy_world("ref", CYTO_NO_TICK_LIMIT);
  FOR_EACH_ENGINE(from) {
    FOR_EACH_ENGINE(to) {
      cyto_world *original = busy_world(from, 3), *same = nullptr, *moved = nullptr;
      MUST(cyto_fork(original, nullptr, &same, &error));
      MUST(cyto_fork(original, &(cyto_config){.engine = to}, &moved, &error));
      cr_expect_str_eq(same->engine->name, from);
      cr_expect_str_eq(moved->engine->name, to);
      test_run(same, CYTO_NO_TICK_LIMIT);
      test_assert_same(original, moved, to);
      cyto_destroy(original);
      test_run(moved, CYTO_NO_TICK_LIMIT);
      test_assert_same(finished, same, from);
      test_assert_same(finished, moved, to);
    }
  }
}

Test(snapshot, a_caller_can_bring_its_own_engine) {
  cyto_engine own = ref_engine;
  const cyto_config config = test_busy_config("no such engine");
  cyto_world *made = nullptr, *loaded = nullptr;
  MUST(host_create(&config, &own, &made, &error));
  test_tape tape = test_save(made);
  MUST(host_load(&config, &own, test_read_tape, &tape, &loaded, &error));
  cr_expect(made->engine == &own && loaded->engine == &own);
}

static bool use_world_and_fail(void *world, const void *bytes, size_t size) {
  (void)bytes, (void)size;
  EXPECT_BAD(cyto_run(world, 1, nullptr, &error), "its own callbacks");
  return false;
}

Test(snapshot, a_stream_that_fails_leaves_the_world_as_it_was) {
  cyto_world *world = busy_world(nullptr, 3);
  EXPECT_BAD(cyto_save(world, use_world_and_fail, world, &error), "could not be written");
  test_assert_same(world, busy_world("ref", 3), "after a failed save");
}

Test(snapshot, a_fork_that_does_not_fit_leaves_the_original_as_it_was) {
  FOR_EACH_ENGINE(engine) {
    cyto_world *world = busy_world(engine, 3), *copy = nullptr;
    cr_expect_eq(cyto_fork(world, &(cyto_config){.memory_limit = 1000}, &copy, nullptr),
                 CYTO_ERROR_MEMORY);
    cr_expect_null(copy);
    test_assert_same(world, busy_world("ref", 3), engine);
  }
}

static bool write_rounding_up(void *tape, const void *bytes, size_t size) {
  return fegetround() == FE_UPWARD && test_write_tape(tape, bytes, size);
}

static size_t read_rounding_up(void *tape, void *bytes, size_t size) {
  return fegetround() == FE_UPWARD ? test_read_tape(tape, bytes, size) : 0;
}

Test(snapshot, streams_run_in_the_hosts_float_mode) {
  cyto_world *world = busy_world(nullptr, 3), *loaded = nullptr;
  test_tape tape = {};
  fesetround(FE_UPWARD);
  MUST(cyto_save(world, write_rounding_up, &tape, &error));
  MUST(cyto_load(nullptr, read_rounding_up, &tape, &loaded, &error));
  cr_expect_eq(fegetround(), FE_UPWARD);
}

Test(snapshot, a_file_is_written_whole_or_left_alone) {
  cyto_world *world = busy_world(nullptr, 3), *loaded = nullptr;
  test_shell(IN_SCRATCH "mkdir in && echo old > in/file && chmod 640 in/file && "
                        "ln -s file in/link");
  struct rlimit limit;
  getrlimit(RLIMIT_FSIZE, &limit);
  signal(SIGXFSZ, SIG_IGN);
  setrlimit(RLIMIT_FSIZE, &(struct rlimit){100, limit.rlim_max});
  cyto_error full;
  const cyto_result result = cyto_save_file(world, test_path("in/link"), &full);
  setrlimit(RLIMIT_FSIZE, &limit);
  cr_expect_eq(result, CYTO_ERROR_INPUT);
  EXPECT_CONTAINS(full.message, "in/link: File too large");
  cr_expect_str_eq(test_shell("cd \"$SCRATCH/in\" && ls -A && cat file").output,
                   "file\nlink\nold\n");

  MUST(cyto_save_file(world, test_path("in/link"), &error));
  cr_expect_str_eq(test_shell("cd \"$SCRATCH/in\" && ls -A && stat -c %%A file link").output,
                   "file\nlink\n-rw-r-----\nlrwxrwxrwx\n");
  MUST(cyto_load_file(nullptr, test_path("in/file"), &loaded, &error));
  test_assert_same(world, loaded, "from a file");
}

Test(snapshot, an_error_names_the_file_and_the_cause) {
  cyto_world *world = busy_world(nullptr, 3), *loaded = nullptr;
  EXPECT_BAD(cyto_save_file(world, test_path("no/file"), &error), "no/file: No such file");
  EXPECT_BAD(cyto_save_file(world, test_path("."), &error), "Is a directory");
  EXPECT_BAD(cyto_save_file(nullptr, test_path("none"), &error), "the world is NULL");
  EXPECT_BAD(cyto_load_file(nullptr, test_path("none"), &loaded, &error), "none: No such file");
  EXPECT_BAD(cyto_load_file(nullptr, "tests", &loaded, &error),
             "cannot read tests: Is a directory");
  EXPECT_BAD(cyto_load_file(nullptr, "README.md", &loaded, &error),
             "README.md: this is not a Cyto");
  test_shell("cat %s README.md > \"$SCRATCH/long\"", format_1);
  EXPECT_BAD(cyto_load_file(nullptr, test_path("long"), &loaded, &error), "goes on after its end");
  cr_expect_null(loaded);
}
