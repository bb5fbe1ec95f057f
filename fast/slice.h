// How a block's slices are run: in lanes as far as that pays, and each agent alone from there.
#ifndef CYTO_FAST_SLICE_H
#define CYTO_FAST_SLICE_H

#include "fast/world/world.h"

/// The slices of one block's agents in one tick, as far as they have come.
typedef struct progress {
  block *agents;
  uint32_t first_id; // of lane 0
  lane_set unfinished;
  // The rest is zero when a block starts.
  lane_set deferred_on_message, deferred_on_credit, not_ready;
  row steps, effects;
} progress;

/// Runs the rest of one agent's slice.
void fast_run_alone(struct machine *m, progress *slices, uint32_t lane);

/// Runs the slices of `lanes`, which share a program, for as long as that is faster than running
/// each alone. Returns whether it may have listed their effects out of order.
bool fast_run_in_lanes(shard *s, progress *slices, lane_set lanes, uint32_t program_index);

/// Restores the order of the effects that a block has just listed.
void fast_sort_effects(shard *s, uint32_t first_id);

#endif
