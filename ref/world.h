// A world is flat arrays, sized for the worst case when it is made, so a tick never allocates.
// Pages that are never touched take no room.
#ifndef CYTO_REF_WORLD_H
#define CYTO_REF_WORLD_H

#include "ref/slice.h"

struct cyto_setup; // of spec/engine.h, whose allocator the provers must not see

typedef struct ref_report {
  uint64_t steps;
  uint32_t faults;
} ref_report;

typedef struct ref_census {
  uint32_t listed; // entries of the roster
  // A message found no room. Credit rules that out, so this is a fault of the engine.
  bool overflowed;
} ref_census;

/// Sizes and addresses, which never change. It is passed by value, so the provers know that too.
typedef struct ref_world {
  cyto_parameters parameters;
  const cyto_program *programs;
  const uint32_t *program_of; // NULL if there is one program
  const uint8_t *has_host_call;
  const struct cyto_setup *host; // only passed on to the two functions that reach the host

  // One entry an agent.
  cyto_agent *agents; // but for their `atp`
  int32_t *atp;       // the only int32_t stored, so that no other write disturbs its sum
  ref_queue *queues;
  ref_bookmark *bookmarks;
  uint16_t *pending;

  // Equal parts, one an agent.
  cyto_cell *stacks;
  uint32_t *calls;
  uint32_t *memories;
  uint8_t *heaps;
  ref_effect *outboxes;

  uint32_t *shared;
  ref_pool pool;
  ref_log *logs; // one a group
  cyto_message *broadcasts;

  // The ids of the agents that were living when this tick began, rising. The others cost no time.
  uint32_t *roster;
  ref_census *census;
} ref_world;

/// Turns zeroed arrays into the state before tick 0.
void ref_start(ref_world world);

ref_self ref_self_of(ref_world world, uint32_t id, uint64_t tick);

ref_report ref_tick(ref_world world, uint64_t tick);

/// Steps 1 to 3 of the exchange: what is in the outboxes.
void ref_apply_effects(ref_world world, uint64_t tick);

/// Steps 4 to 6: frees credit, wakes agents, and takes the ended ones off the roster.
void ref_settle(ref_world world);

/// Makes an asking agent ready, with this answer.
void ref_answer(cyto_agent *agent, cyto_cell answer);

// The host's side, in ref/engine.c. Neither touches the world.
void ref_host_output(const struct cyto_setup *host, cyto_output output);
cyto_cell ref_host_call(const struct cyto_setup *host, uint32_t service, uint32_t id, cyto_cell rd,
                        cyto_cell rs);

#endif
