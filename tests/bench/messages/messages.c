// Only the messages move here: in each tick a counting sort puts every message in its recipient's
// inbox, and each inbox is read. There are no agents to schedule, and no credit or doubt.
#include "tests/bench/messages/messages.h"

#include "tests/bench/kernels/kernels.h"
#include "tests/bench/random.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

typedef enum { RING, RANDOM, GATHER } pattern;

typedef struct message {
  uint32_t sender, value;
} message;

static inline uint32_t recipient_of(pattern way, uint32_t id, uint32_t agents, uint32_t tick) {
  if (way == RING) return id + 1 == agents ? 0 : id + 1;
  if (way == GATHER) return 0;
  return (uint32_t)((uint64_t)bench_draw(id, tick) * agents >> 32);
}

static inline __attribute__((always_inline)) uint32_t move_messages(pattern way, uint32_t agents,
                                                                    uint32_t ticks) {
  uint32_t *hashes = calloc(agents, sizeof *hashes);
  uint32_t *recipients = calloc(agents, sizeof *recipients);
  uint32_t *places = calloc(agents + 1, sizeof *places); // where each inbox's next message goes
  message *inboxes = calloc(agents, sizeof *inboxes);
  if (!hashes || !recipients || !places || !inboxes) err(2, "messages");

  for (uint32_t id = 0; id < agents; id++) hashes[id] = id;
  for (uint32_t tick = 0; tick < ticks; tick++) {
    memset(places, 0, (agents + 1) * sizeof *places);
    for (uint32_t id = 0; id < agents; id++) {
      recipients[id] = recipient_of(way, id, agents, tick);
      places[recipients[id] + 1]++;
    }
    for (uint32_t id = 0; id < agents; id++) places[id + 1] += places[id];
    for (uint32_t id = 0; id < agents; id++) inboxes[places[recipients[id]]++] = (message){id, id};
    for (uint32_t id = 0, next = 0; id < agents; id++)
      for (; next < places[id]; next++) hashes[id] = (hashes[id] ^ inboxes[next].value) * 31;
  }

  uint32_t sum = 0;
  for (uint32_t id = 0; id < agents; id++) sum += hashes[id];
  free(hashes);
  free(recipients);
  free(places);
  free(inboxes);
  return BENCH_CHECKSUM(sum);
}

uint32_t bench_ring(uint32_t agents, uint32_t ticks) { return move_messages(RING, agents, ticks); }

uint32_t bench_random(uint32_t agents, uint32_t ticks) {
  return move_messages(RANDOM, agents, ticks);
}

uint32_t bench_gather(uint32_t agents, uint32_t ticks) {
  return move_messages(GATHER, agents, ticks);
}

// Only the answer: waiting is no work.
uint32_t bench_waiting(uint32_t agents, uint32_t ticks) {
  uint32_t sum = 0;
  for (uint32_t id = 0; id < agents; id++) sum += ticks + id;
  return BENCH_CHECKSUM(sum);
}
