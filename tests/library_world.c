// Making and running worlds through cyto.h, on every engine.
#include "host/system.h"
#include "tests/support.h"

#include <fenv.h>
#include <string.h>

static cyto_error refusal(const cyto_config *config, cyto_result expected) {
  cyto_world *world = nullptr;
  cyto_error error = {};
  cr_expect_eq(cyto_create(config, &world, &error), expected, "%s", error.message);
  cr_expect_null(world);
  cr_expect_eq(cyto_create(config, &world, nullptr), expected);
  return error;
}

static void expect_summary(cyto_summary summary, cyto_outcome outcome, uint64_t ticks,
                           uint64_t steps) {
  cr_expect_eq(summary.outcome, outcome);
  cr_expect_eq(summary.ticks, ticks);
  cr_expect_eq(summary.steps, steps);
}

Test(library, defaults_shrink_past_1024_agents) {
  const cyto_parameters small = {1024, 1024, 65536, 65536, 1024, 256, 1024, 4096, 0, 10000, 0};
  const cyto_parameters large = {1025, 1025, 1024, 65536, 64, 16, 16, 4096, 0, 10000, 0};
  const cyto_parameters actual[] = {cyto_default_parameters(1024), cyto_default_parameters(1025)};
  cr_expect_arr_eq(&actual[0], &small, sizeof small);
  cr_expect_arr_eq(&actual[1], &large, sizeof large);
}

#define EXPECT_REFUSED(change, text)                                   \
  do {                                                                 \
    cyto_config config = test_config(nullptr, 4, "");                  \
    change;                                                            \
    EXPECT_CONTAINS(refusal(&config, CYTO_ERROR_INPUT).message, text); \
  } while (0)

Test(library, a_bad_config_is_refused_by_name) {
  EXPECT_REFUSED(config.parameters.agents = 0, "agents must be a whole number from 1 to 134217728");
  EXPECT_REFUSED(config.parameters.group = 5, "group must be from 1 to agents, which is 4");
  EXPECT_REFUSED(config.parameters.memory = 100, "memory must be a multiple of 512");
  EXPECT_REFUSED(config.parameters.shared = 0x80000004, "shared must be");
  EXPECT_REFUSED(config.parameters.slice = 0, "slice must be");
  EXPECT_REFUSED(config.parameters.atp = 0x80000000, "atp must be");
  EXPECT_REFUSED(config.parameters.agents = 1 << 24, "outbox must be from 1 to 128");
  EXPECT_REFUSED(config.parameters.agents = 1 << 22, "credit must be from 1 to 512");
  EXPECT_REFUSED(config.engine = "quick", "the engines are ref, fast");
  EXPECT_REFUSED(config.program_count = 0, "at least one program");
  EXPECT_REFUSED((config.program_of = (const uint32_t[]){0, 0, 1, 0}), "program_of[2]");
  EXPECT_REFUSED((config.programs = &(cyto_program){nullptr, 1}), "NULL");
  EXPECT_REFUSED((config.programs = &(cyto_program){(const uint8_t *)"", (1 << 24) + 1}), "16 MiB");
}

Test(library, stops_as_finished_then_stalled_then_tick_limit) {
  FOR_EACH_ENGINE(engine) {
    cyto_config config = test_config(engine, 2, "YIELD\nYIELD");
    cyto_world *world = test_create(&config);
    expect_summary(test_run(world, 0), CYTO_TICK_LIMIT, 0, 0);
    expect_summary(test_run(world, 2), CYTO_TICK_LIMIT, 2, 4);
    expect_summary(test_run(world, 1), CYTO_FINISHED, 3, 6);
    expect_summary(test_run(world, 9), CYTO_FINISHED, 4, 6);

    config = test_config(engine, 1, "NOP\nLISTEN R0, R1");
    world = test_create(&config);
    expect_summary(test_run(world, 2), CYTO_STALLED, 2, 1);
    expect_summary(test_run(world, CYTO_NO_TICK_LIMIT), CYTO_STALLED, 3, 1);
  }
}

Test(library, a_fault_alone_keeps_a_tick_from_stalling) {
  FOR_EACH_ENGINE(engine) {
    cyto_config config = test_config(engine, 3, "");
    config.programs = (cyto_program[]){test_assemble("RET"), test_assemble("LISTEN R0, R0")};
    config.program_count = 2;
    const cyto_summary summary = test_run(test_create(&config), CYTO_NO_TICK_LIMIT);
    expect_summary(summary, CYTO_STALLED, 2, 0);
    cr_expect(summary.faulted == 2 && summary.living == 1);
  }
}

Test(library, copies_the_programs_and_their_assignment) {
  FOR_EACH_ENGINE(engine) {
    uint8_t codes[2][4] = {{0x58, 0, 10, 0}, {0x58, 0, 20, 0}};
    cyto_program programs[] = {{codes[0], 4}, {codes[1], 4}, {nullptr, 0}};
    uint32_t program_of[] = {1, 2, 0};
    const cyto_config config = {cyto_default_parameters(3), programs, 3, program_of,
                                .engine = engine};
    cyto_world *world = test_create(&config);
    memset(codes, 0xFF, sizeof codes);
    memset(programs, 0, sizeof programs);
    memset(program_of, 0, sizeof program_of);
    test_run(world, 1);
    for (uint32_t id = 0; id < 3; id++)
      cr_expect_eq(test_agent(world, id).registers[0].value, ((uint32_t[]){20, 0, 10})[id]);
  }
}

typedef struct recorder {
  cyto_world *world;
  cyto_output outputs[8];
  size_t count;
  cyto_result reentry;
} recorder;

static void record_outputs(void *context, const cyto_output *outputs, size_t count) {
  recorder *seen = context;
  memcpy(seen->outputs + seen->count, outputs, count * sizeof *outputs);
  seen->count += count;
}

static cyto_cell combine(void *context, uint32_t service, uint32_t agent, cyto_cell rd,
                         cyto_cell rs) {
  recorder *seen = context;
  seen->reentry = cyto_run(seen->world, 1, nullptr, nullptr);
  return (cyto_cell){service * 1000 + agent * 100 + rd.value * 10 + rs.value, 7};
}

Test(library, calls_the_host_and_hands_it_the_output) {
  FOR_EACH_ENGINE(engine) {
    recorder seen = {};
    cyto_config config =
        test_config(engine, 2, "MOVI R1, 3\nMOVI R2, 4\nSYSCALL 255, R1, R2\nPUTF R1\nSYSCALL 254");
    config.context = &seen;
    config.on_output = record_outputs;
    config.host_calls[127] = combine;
    seen.world = test_create(&config);
    test_run(seen.world, CYTO_NO_TICK_LIMIT);
    const cyto_output expected[] = {{1, 0, CYTO_OUTPUT_FLOAT, {255034, 7}},
                                    {1, 1, CYTO_OUTPUT_FLOAT, {255134, 7}}};
    cr_expect_eq(seen.count, 2);
    cr_expect_arr_eq(seen.outputs, expected, sizeof expected);
    cr_expect_eq(seen.reentry, CYTO_ERROR_INPUT);
    cr_expect_eq(test_agent(seen.world, 1).fault, CYTO_NO_SERVICE);
  }
}

static void set_odd_float_mode(int rounding) {
  fesetround(rounding);
#if defined(__x86_64__)
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | 0x8040); // flush to zero, both in and out
#endif
}

static cyto_cell spoil_in_call(void *context, uint32_t service, uint32_t agent, cyto_cell rd,
                               cyto_cell rs) {
  (void)service, (void)agent, (void)rs;
  *(int *)context = fegetround();
  set_odd_float_mode(FE_TOWARDZERO);
  return rd;
}

static void spoil_in_output(void *context, const cyto_output *outputs, size_t count) {
  (void)context, (void)outputs, (void)count;
  set_odd_float_mode(FE_TOWARDZERO);
}

Test(library, results_ignore_the_hosts_float_mode) {
#define PROBE(tiny, third)                                                            \
  "MOVI " tiny ", 0x00800000\nMOVI R9, 0.5\nFMUL " tiny ", R9\nMOVI " third ", 1.0\n" \
  "MOVI R9, 3.0\nFDIV " third ", R9\n"
  const char *source =
      PROBE("R0", "R1") "SYSCALL 128\n" PROBE("R2", "R3") "DEBUG R0\nYIELD\n" PROBE("R4", "R5");
  set_odd_float_mode(FE_DOWNWARD);
  femode_t before = {}, after = {};
  fegetmode(&before);
  FOR_EACH_ENGINE(engine) {
    int rounding_in_call = 0;
    cyto_config config = test_config(engine, 64, source);
    config.eager = true;
    config.threads = 2;
    config.context = &rounding_in_call;
    config.host_calls[0] = spoil_in_call;
    config.on_output = spoil_in_output;
    cyto_world *world = test_create(&config);
    test_run(world, CYTO_NO_TICK_LIMIT);
    for (uint32_t id = 0; id < 64; id += 63)
      for (int i = 0; i < 6; i++)
        cr_expect_eq(test_agent(world, id).registers[i].value, i % 2 ? 0x3EAAAAAB : 0x00400000,
                     "R%d on %s", i, engine);
    cr_expect_eq(rounding_in_call, FE_DOWNWARD);
    cr_expect_eq(fegetround(), FE_DOWNWARD);
    fegetmode(&after);
#if defined(__x86_64__)
    cr_expect_eq(after.__mxcsr & ~0x3Fu, before.__mxcsr & ~0x3Fu); // all but the sticky flags
#endif
  }
}

Test(library, a_world_too_large_is_refused_with_its_size) {
  FOR_EACH_ENGINE(engine) {
    if (strcmp(engine, "gpu") == 0) continue; // its state is not in host memory
    cyto_config config = test_config(engine, 1 << 27, "");
    config.memory_limit = 1 << 20;
    const cyto_error error = refusal(&config, CYTO_ERROR_MEMORY);
    EXPECT_CONTAINS(error.message, "iB of memory on engine");
    EXPECT_CONTAINS(error.message, "1.0 MiB is available");
  }
}

Test(library, a_world_that_outgrows_its_limit_fails_for_good) {
  cyto_config config = test_config("fast", 64, "loop: STORE R1, R1\nADDI R1, 4096\nJMP loop");
  config.parameters.memory = 1 << 30;
  config.memory_limit = 32 << 20;
  cyto_world *world = test_create(&config);
  cyto_error error;
  cr_assert_eq(cyto_run(world, CYTO_NO_TICK_LIMIT, nullptr, &error), CYTO_ERROR_MEMORY);
  EXPECT_CONTAINS(error.message, "needs at least");
  EXPECT_CONTAINS(error.message, "32.0 MiB is available");
  cyto_digest digest;
  cr_expect_eq(cyto_run(world, 1, nullptr, nullptr), CYTO_ERROR_INPUT);
  cr_expect_eq(cyto_compute_digest(world, &digest, &error), CYTO_ERROR_INPUT);
  EXPECT_CONTAINS(error.message, "can only be destroyed");
  cyto_destroy(world);
}

Test(library, available_memory_is_the_least_of_the_machine_and_its_cgroups) {
  test_shell(IN_SCRATCH "mkdir -p proc/self sys/fs/cgroup/a/b sys/fs/cgroup/memory");
  const char *root = test_path("");
  test_write_file("proc/meminfo", "MemTotal: 900 kB\nMemAvailable:    100 kB\n");
  cr_expect_eq(host_available_memory(root), 102400);

  test_write_file("proc/self/cgroup", "0::/a/b\n");
  test_write_file("sys/fs/cgroup/a/b/memory.max", "max\n");
  cr_expect_eq(host_available_memory(root), 102400);
  test_write_file("sys/fs/cgroup/a/memory.max", "50000\n");
  test_write_file("sys/fs/cgroup/a/memory.stat", "anon_thp 7\nanon 10000\nfile 30000\n");
  cr_expect_eq(host_available_memory(root), 40000);

  // In a container under version 1, the path is the host's and the limit is at the top.
  test_write_file("proc/self/cgroup", "5:cpu:/a\n4:memory:/docker/1\n");
  test_write_file("sys/fs/cgroup/memory/memory.limit_in_bytes", "70000\n");
  test_write_file("sys/fs/cgroup/memory/memory.stat", "rss 1\ntotal_rss 5000\n");
  cr_expect_eq(host_available_memory(root), 65000);
}
