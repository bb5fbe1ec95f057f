// A world is flat arrays, sized for the worst case when it is made, so a tick never allocates.
// Pages that are never touched take no room.
#ifndef CYTO_REF_STATE_H
#define CYTO_REF_STATE_H

#include "ref/self.h"

struct cyto_setup; // of spec/engine.h, whose allocator the provers must not see

/// Sizes and addresses, which never change. It is passed by value, so the provers know that too.
typedef struct ref_world {
  cyto_parameters parameters;
  const cyto_program *programs;
  const uint32_t *program_of; // NULL if there is one program
  const uint8_t *has_host_call;
  const struct cyto_setup *host; // only passed on to the two functions that reach the host

  // One entry an agent.
  cyto_agent *agents; // but for their `atp`
  int32_t *atp;       // a type that few others have, so that their writes do not disturb its sum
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
  ref_log *logs;            // one a group
  cyto_message *broadcasts; // as many as the pool has places

  // The ids of the agents that were living when this tick began, rising. The others cost no time.
  int32_t *roster;
  int32_t *listed; // how many they are

  // A message found no room. Credit rules that out, so this is a fault of the engine.
  bool *overflowed;
} ref_world;

#endif
