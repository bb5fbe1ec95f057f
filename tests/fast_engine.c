// What the vectors and the fuzzer are too small or too brief to ask of the CPU engine.
#include "fast/threaded/cache.h"
#include "host/world.h"
#include "tests/support.h"

#include <glob.h>
#include <stdio.h>
#include <unistd.h>

static const worker *worker_of(const cyto_world *handle) {
  return ((const world *)handle->state)->workers;
}
static machine *machine_of(const cyto_world *handle) { return worker_of(handle)->runner; }

/// Runs a config on fast and on the reference, to the same state. Returns fast's world.
static cyto_world *expect_agreement(cyto_config config) {
  cyto_world *worlds[2];
  for (size_t k = 0; k < 2; k++) {
    config.engine = k ? "ref" : "fast";
    worlds[k] = test_create(&config);
    const cyto_summary summary = test_run(worlds[k], CYTO_NO_TICK_LIMIT);
    cr_expect(summary.outcome == CYTO_FINISHED && summary.faulted == 0, "on %s", config.engine);
  }
  cyto_difference difference;
  cr_assert_eq(cyto_compare(worlds[0], worlds[1], &difference, nullptr), CYTO_OK);
  cr_expect_not(difference.found, "agent %u differs in %s", difference.agent, difference.field);
  return worlds[0];
}

Test(fast, a_program_with_more_constants_than_the_cache_holds) {
  enum { LOOPS = CONSTANTS + 1000 };
  char *source;
  size_t size;
  FILE *text = open_memstream(&source, &size);
  cr_assert_not_null(text);
  fputs("MOVI R14, 3\n MOVI R15, again\n again:\n", text);
  for (unsigned k = 0; k < LOOPS; k++)
    fprintf(text,
            "MOVI R13, 4\n loop%u: ADDI R%u, %u\n XOR R%u, R%u\n CDEC R13\n JNZ R13, loop%u\n", k,
            k % 13, k, k * 7 % 13, (k * 7 + 1) % 13, k);
  fputs("CDEC R14\n JZ R14, done\n JMPR R15\n done:", text);
  cr_assert_eq(fclose(text), 0);
  cyto_config config = test_config(nullptr, 1, source);
  const machine *m = machine_of(expect_agreement(config));
  cr_expect_lt(m->code->work, m->interpreted / 8, "translation is out of proportion");
  config.eager = true;
  cr_expect_lt(machine_of(expect_agreement(config))->code->constant_count, LOOPS);
}

Test(fast, a_counter_that_starts_as_a_constant_makes_no_version_for_each_value) {
  const char *source = "MOVI R1, 500\n outer: MOVI R2, 0\n MOVI R3, 50\n"
                       "inner: CINC R2\n CMP R2, R3\n JNE inner\n CDEC R1\n JNZ R1, outer";
  const machine *m = machine_of(expect_agreement(test_config(nullptr, 1, source)));
  const uint32_t inner = 3 * CYTO_SIZE_RI;
  uint32_t versions = 0, pinned = 0;
  FOR_EACH_VERSION(v, m, inner, false) {
    versions++;
    pinned += memchr(context_at(m, v->context)->pinned, 2, PINS) != nullptr;
  }
  cr_expect_leq(versions, 4);
  cr_expect_gt(pinned, 0, "the counter is never in a pin");
}

Test(fast, cold_code_is_not_translated) {
  cr_expect_null(
      machine_of(expect_agreement(test_config(nullptr, 1, "MOVI R0, 1\n CINC R0")))->code);
}

Test(fast, returns_to_many_places) {
  char *source = "JMP start\n twice: CADD R0, R0\n CINC R0\n RET\n start: MOVI R1, 300\n loop:\n";
  for (unsigned k = 0; k < 400; k++)
    source = test_format("%sCALL twice\n ADDI R0, %u\n", source, k);
  source = test_format("%sCDEC R1\n JNZ R1, loop", source);
  const machine *m = machine_of(expect_agreement(test_config(nullptr, 1, source)));
  cr_expect_geq(m->threaded.shortcut_count, 400, "the returns keep evicting each other");
}

/// Each agent counts down from a number of its own, between effects whose order must hold.
static const char *const uneven_loops =
    "SELF R1\n MOVI R4, 3\n MOVI R5, SHARED\n MOVI R6, 255\n MOVI R9, 0\n"
    "round: RAND R2\n AND R2, R6\n CINC R2\n STORE R2, R5\n TELL R9, R2\n"
    "loop: CADD R0, R2\n MOV R3, R2\n AND R3, R4\n JZ R3, even\n XOR R0, R1\n"
    "even: CDEC R2\n JNZ R2, loop\n"
    "LOAD R7, R5\n CADD R0, R7\n TELL R9, R0\n CDEC R4\n JNZ R4, round\n"
    "JNZ R1, done\n AGENTS R2\n MOVI R3, 6\n CMUL R2, R3\n"
    "read: LISTEN R7, R8\n CMUL R0, R6\n CADD R0, R7\n CDEC R2\n JNZ R2, read\n done:";

Test(fast, stragglers_of_many_blocks_run_together_at_every_width) {
  for (uint32_t bits = 128; bits <= 512; bits *= 2) {
    cyto_config config = test_config(nullptr, 2200, uneven_loops);
    config.parameters.slice = 5 * bits;
    config.threads = 1;
    config.vector_bits = bits;
    cr_expect_not_null(worker_of(expect_agreement(config))->regrouped, "at %u bits", bits);
  }
}

/// Each agent recurses to a depth of its own, at most 95, and at the bottom does `%s` to its stacks.
#define UNEVEN_RECURSION                                                                         \
  "SELF R1\n MOVI R2, 95\n AND R1, R2\n MOVI R10, 31\n MOVI R11, leaf\n PUSH R10\n PUSH R2\n"    \
  "CALL down\n HALT\n leaf: RET\n bottom: %s\n RET\n"                                            \
  "down: JZ R1, bottom\n PUSH R1\n CDEC R1\n CALL down\n POP R3\n CMUL R0, R10\n CADD R0, R3\n " \
  "RET"

Test(fast, lanes_push_and_call_up_to_the_limit_at_every_width) {
  const char *const bottoms[] = {"NOP",
                                 "YIELD",
                                 "SWAP",
                                 "POP R4\n DUP R4",
                                 "CALLR R11",
                                 "HALT",
                                 "POP R4\n DROP R4, 5\n PUSH R4"};
  for (size_t k = 0; k < sizeof bottoms / sizeof *bottoms; k++) {
    for (uint32_t bits = 128; bits <= 512; bits *= 2) {
      cyto_config config = test_config(nullptr, 200, test_format(UNEVEN_RECURSION, bottoms[k]));
      config.parameters.stack = 97;
      config.vector_bits = bits;
      expect_agreement(config);
    }
  }
}

Test(fast, calls_that_return_within_lanes_allocate_no_stack) {
  const char *source = "CALL f\n CALL f\n HALT\n f: PUSH R0\n POP R1\n CINC R0\n RET";
  const world *w = expect_agreement(test_config(nullptr, LANES, source))->state;
  cr_expect_null(w->shards->agents.blocks->owned);
}

static size_t count_threads(void) {
  glob_t found;
  cr_assert_eq(glob("/proc/self/task/*", 0, nullptr, &found), 0);
  return found.gl_pathc;
}

Test(fast, only_a_large_world_starts_threads_and_they_end_with_it) {
  const char *source = "MOVI R1, 20\n loop: YIELD\n CDEC R1\n JNZ R1, loop";
  const size_t before = count_threads();
  cyto_config config = test_config(nullptr, 100, source);
  config.threads = 3;
  expect_agreement(config);
  cr_expect_eq(count_threads(), before);

  config.parameters = cyto_default_parameters(20000);
  cyto_world *large = expect_agreement(config);
  cr_expect_eq(count_threads(), before + 2);
  cyto_destroy(large);
  // A thread is listed for a moment after it has been joined.
  for (int tries = 0; tries < 1000 && count_threads() > before; tries++) usleep(1000);
  cr_expect_eq(count_threads(), before);
}

/// Whether the world ran to its end. It must otherwise have failed cleanly.
static bool runs_within(cyto_config config, uint64_t limit, cyto_digest *digest) {
  cyto_world *handle;
  cyto_error error;
  config.memory_limit = limit;
  cyto_result result = cyto_create(&config, &handle, &error);
  if (result == CYTO_OK) result = cyto_run(handle, CYTO_NO_TICK_LIMIT, nullptr, &error);
  if (result == CYTO_OK) result = cyto_compute_digest(handle, digest, &error);
  if (result != CYTO_OK) {
    cr_assert_eq(result, CYTO_ERROR_MEMORY, "%s", error.message);
    EXPECT_CONTAINS(error.message, "memory");
  }
  cyto_destroy(handle);
  return result == CYTO_OK;
}

Test(fast, every_memory_limit_gives_the_right_result_or_an_error) {
  const char *source =
      "SELF R1\n MOVI R2, 6\n MOVI R4, 0\n MOVI R5, SHARED\n"
      "loop: CALL work\n CDEC R2\n JNZ R2, loop\n"
      "ASK R4, R1\n HALT\n"
      "work: DROP R1, 100\n PUSH R1\n MALLOC R3, 40\n STORE R1, R3\n"
      "MOVI R6, work\n GENE_EXPR R6, R2\n TELL R4, R1\n BROADCAST R1\n"
      "STORE R1, R5\n DEBUG R1\n ATOMIC_ADD R6, R5\n JNZ R1, back\n HALT\n back: RET";
  for (uint32_t bits = 32; bits <= 512; bits *= 16) {
    cyto_config config = test_config("ref", 20, source);
    config.parameters.memory = 1024;
    config.parameters.shared = 64;
    cyto_digest expected, actual;
    cr_assert(runs_within(config, UINT64_MAX, &expected));

    config.engine = "fast";
    config.threads = 2;
    config.eager = true;
    config.vector_bits = bits;
    uint64_t limit = 1;
    for (; !runs_within(config, limit, &actual); limit += 211) cr_assert_lt(limit, 1 << 22);
    cr_expect_gt(limit, 1);
    cr_expect_str_eq(actual.text, expected.text);
  }
}
