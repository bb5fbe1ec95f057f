// Worlds too large for the vectors and the fuzzer: many blocks and tiles, long inboxes and logs,
// and output that reaches the host in several parts.
#include "tests/support.h"

#include <string.h>

enum { AGENTS = 40003 };

#define FOR_EACH_OPTIMIZED_ENGINE(engine) FOR_EACH_ENGINE(engine) if (strcmp(engine, "ref") != 0)

/// The program must also finish with no fault.
static void expect_agreement(const char *name) {
  FOR_EACH_OPTIMIZED_ENGINE(engine) {
    const test_result result =
        test_shell("tests/worlds/compare.sh %s tests/worlds/%s.s %d cyto", engine, name, AGENTS);
    cr_expect_eq(result.status, 0, "%s%s", result.output, result.errors);
    EXPECT_CONTAINS(result.output, "2 engines agree");
  }
}

Test(large_worlds, all_to_one) { expect_agreement("gather"); }
Test(large_worlds, a_backlog_that_is_read_over_many_slices) { expect_agreement("backlog"); }
Test(large_worlds, letters_to_neighbours) { expect_agreement("neighbours"); }
Test(large_worlds, hot_atomics_stores_and_transfers) { expect_agreement("atomics"); }
Test(large_worlds, broadcasts_in_many_groups) { expect_agreement("broadcasts"); }
Test(large_worlds, broadcasts_in_one_group) { expect_agreement("crowd"); }
Test(large_worlds, barriers_in_many_groups) { expect_agreement("barriers"); }
Test(large_worlds, questions) { expect_agreement("questions"); }
Test(large_worlds, storage_and_output) { expect_agreement("storage"); }

/// Answers with the number of calls before this one, plus rs.
static cyto_cell count_calls(void *context, uint32_t service, uint32_t agent, cyto_cell rd,
                             cyto_cell rs) {
  uint32_t *calls = context;
  return (cyto_cell){(*calls)++ + rs.value, service + (rd.value != agent)};
}

Test(large_worlds, host_calls_keep_their_order_across_parts) {
  const uint32_t agents = 70001;
  FOR_EACH_OPTIMIZED_ENGINE(engine) {
    uint32_t calls = 0;
    cyto_config config = test_config(engine, agents, "SELF R1\nMOVI R2, 5\nSYSCALL 130, R1, R2");
    config.context = &calls;
    config.host_calls[2] = count_calls;
    cyto_world *world = test_create(&config);
    cr_assert_eq(test_run(world, CYTO_NO_TICK_LIMIT).outcome, CYTO_FINISHED);
    uint32_t right = 0;
    for (uint32_t id = 0; id < agents; id++) {
      const cyto_cell result = test_agent(world, id).registers[1];
      right += result.value == id + 5 && result.doubt == 130;
    }
    cr_expect_eq(right, agents, "on %s", engine);
    cyto_destroy(world);
  }
}

Test(large_worlds, an_agent_too_large_to_share_a_copy_is_read_whole) {
  const uint32_t words = 5 << 20;
  FOR_EACH_OPTIMIZED_ENGINE(engine) {
    cyto_config config = test_config(engine, 3,
                                     test_format("SELF R1\nCINC R1\nSTORE R1, R2\n"
                                                 "MOVI R2, %u\nSTORE R1, R2",
                                                 4 * (words - 1)));
    config.parameters.memory = 4 * words;
    cyto_world *world = test_create(&config);
    test_run(world, 1);
    for (uint32_t id = 0; id < 3; id++) {
      uint32_t first = 0, last = 0;
      cr_assert_eq(cyto_read_memory(world, id, 0, 1, &first, nullptr), CYTO_OK);
      cr_assert_eq(cyto_read_memory(world, id, words - 1, 1, &last, nullptr), CYTO_OK);
      cr_expect(first == id + 1 && last == id + 1, "agent %u on %s", id, engine);
    }
    cyto_destroy(world);
  }
}
