// An agent, as its own slice sees it.
#ifndef CYTO_REF_SELF_H
#define CYTO_REF_SELF_H

#include "ref/decode.h"
#include "ref/inbox.h"

typedef struct ref_effect {
  uint32_t kind; // see cyto_effect_kind
  uint32_t target;
  cyto_cell cell;
  uint32_t rd; // the number of the register where a result lands
} ref_effect;

/// All that a slice can reach. It is passed by value, so the provers know that no write changes it.
typedef struct ref_self {
  // What it only reads.
  cyto_parameters parameters;
  uint64_t tick;
  uint32_t id;
  cyto_program program;
  const uint8_t *has_host_call;
  const uint32_t *shared;
  ref_inbox inbox;

  // The agent's own state.
  cyto_agent *agent; // but for its `atp`
  int32_t *atp;
  cyto_cell *stack;
  uint32_t *calls;
  uint32_t *memory;
  uint8_t *heap;
  ref_bookmark *bookmark;
  ref_effect *outbox;
  uint16_t *pending; // effects in the outbox
} ref_self;

#endif
