// Lanes send regular letters as rows. Whole rows and long queues need larger worlds than the fuzzer's.
#include "fast/world/world.h"
#include "host/world.h"
#include "tests/support.h"

#include <stdio.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define ANY(seed, first, ...)                                      \
  ({                                                               \
    const typeof((void)0, first) choices[] = {first, __VA_ARGS__}; \
    choices[test_random(seed) % COUNT(choices)];                   \
  })

// In these programs R1 is the agent's id, R2 the number of agents, and R0 a hash of what it has read.

/// Leaves R5 zero in the agents that are to skip a step.
static const char *const conditions[] = {
    "MOVI R5, 7\n AND R5, R1",
    "MOVI R5, 100\n ULT R5, R1",
    "MOV R5, R1",
};

/// Each spoils volleys in a way of its own.
static const char *const disturbances[] = {
    "DROP R0, 100",
    "SURE R0",
    "BROADCAST R1",
    "MOVI R4, 70\n ATP_TRANSFER R4, R1",
    "RAND R4\n MULHU R4, R2\n TELL R4, R0",
    "MOVI R4, 71\n MOVI R5, 5\n CMP R1, R5\n JNE unasked\n ASK R4, R1\n unasked:",
    "RAND R4\n MOVI R5, 255\n AND R4, R5\n CINC R4\n spin: CDEC R4\n JNZ R4, spin",
    "RAND R4\n MOVI R5, 1023\n AND R4, R5\n JNZ R4, alive\n HALT\n alive:",
};

static void write_send(FILE *text, unsigned step, uint64_t *seed) {
  if (test_random(seed) % 3 == 0) {
    fprintf(text, "MOVI R4, %d\n", ANY(seed, 0, 0, 70, 129));
  } else {
    fprintf(text, "MOVI R4, %d\n CADD R4, R1\n", ANY(seed, 0, 1, 1, -1, 3, 64, -64, -100));
    fprintf(text, "MOV R5, R4\n ULT R5, R2\n JZ R5, after%u\n", step);
  }
  fprintf(text, "%s R4, R0\n", ANY(seed, (const char *)"TELL", "TELL", "TELL", "DELEGATE"));
}

static const char *write_program(uint64_t *seed) {
  char *source;
  size_t size;
  FILE *text = open_memstream(&source, &size);
  cr_assert_not_null(text);
  fputs("SELF R1\n AGENTS R2\n MOV R0, R1\n MOVI R10, 31\n round:\n", text);
  const unsigned steps = ANY(seed, 1u, 1, 2, 2, 3, 4, 19), odd = test_random(seed) % (2 * steps);
  for (unsigned step = 0; step < steps; step++) {
    if (step == odd) fprintf(text, "%s\n", disturbances[test_random(seed) % COUNT(disturbances)]);
    if (test_random(seed) % 4 == 0)
      fprintf(text, "%s\n JZ R5, after%u\n", conditions[test_random(seed) % COUNT(conditions)],
              step);
    write_send(text, step, seed);
    fprintf(text, "after%u:\n", step);
  }
  fprintf(text, "CINC R0\n MOVI R3, %d\n %s\n", ANY(seed, 1, 30, 100000, 100000),
          ANY(seed, (const char *)"YIELD", "YIELD", "JMP read"));
  fputs("poll: POLL R4\n JZ R4, round\n CADD R0, R4\n"
        "read: LISTEN R4, R5\n CMUL R0, R10\n CADD R0, R4\n XOR R0, R5\n CDEC R3\n JNZ R3, poll\n"
        "JMP round",
        text);
  cr_assert_eq(fclose(text), 0);
  return source;
}

static bool has_sent_volleys(const cyto_world *handle) {
  const world *w = handle->state;
  FOR_EACH_SHARD(s, w) {
    for (size_t k = 0; k < w->route_count; k++)
      if (s->routes[k].volley_values.capacity) return true;
  }
  return false;
}

Test(fast_volleys, one_volley_wakes_its_listeners_in_a_large_world) {
  const char *source = "SELF R1\n MOVI R2, 64\n ULT R2, R1\n JZ R2, send\n LISTEN R0, R3\n HALT\n"
                       "send: YIELD\n ADDI R1, 1000\n TELL R1, R1";
  cyto_config config = test_config("fast", 5000, source);
  config.threads = 1;
  cyto_world *fast = test_create(&config);
  cr_expect_eq(test_run(fast, CYTO_NO_TICK_LIMIT).living, 5000 - 2 * 65);
  cr_expect(has_sent_volleys(fast));
  for (uint32_t id = 1000; id <= 1064; id++)
    cr_expect_eq(test_agent(fast, id).registers[0].value, id);
}

Test(fast_volleys, regular_mail_agrees_with_the_reference_after_every_tick) {
  enum { WORLDS = 300, TICKS = 8 };
  unsigned with_volleys = 0;
  for (uint64_t number = 1; number <= WORLDS; number++) {
    uint64_t seed = number;
    const char *source = write_program(&seed);
    cyto_config config = test_config("ref", ANY(&seed, 130u, 256, 333, 700), source);
    config.parameters.credit = ANY(&seed, 1u, 2, 3, 64, 64);
    config.parameters.outbox = ANY(&seed, 2u, 32, 32);
    config.parameters.slice = ANY(&seed, 50u, 1000, 1000, 9000);
    config.parameters.memory = config.parameters.shared = 0;
    cyto_world *reference = test_create(&config);
    config.engine = "fast";
    config.threads = ANY(&seed, 1u, 1, 2, 3);
    config.eager = test_random(&seed) % 2;
    config.vector_bits = ANY(&seed, 128u, 256, 512);
    cyto_world *fast = test_create(&config);
    for (unsigned tick = 0; tick < TICKS; tick++) {
      test_run(reference, 1);
      test_run(fast, 1);
      cyto_difference difference;
      cr_assert_eq(cyto_compare(fast, reference, &difference, nullptr), CYTO_OK);
      cr_assert_not(difference.found, "world %u, tick %u: agent %u differs in %s\n%s",
                    (unsigned)number, tick, difference.agent, difference.field, source);
    }
    with_volleys += has_sent_volleys(fast);
    cyto_destroy(fast);
    cyto_destroy(reference);
  }
  cr_expect_gt(with_volleys, WORLDS / 3, "only %u worlds sent volleys", with_volleys);
}
