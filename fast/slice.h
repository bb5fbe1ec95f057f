// How a block's slices are run: in lanes as far as that pays, and each agent alone from there.
#ifndef CYTO_FAST_SLICE_H
#define CYTO_FAST_SLICE_H

#include "fast/world/stores.h"

/// The lanes whose agents cannot simply run again in the next tick.
typedef struct stops {
  lane_set asking, at_barrier, ended, faulted; // `faulted` is part of `ended`
  lane_set need_message, need_credit;
} stops;

CYTO_INLINE void note_status(stops *stopped, lane_set lane, uint32_t status) {
  if (status == CYTO_ASKING) stopped->asking |= lane;
  if (status == CYTO_AT_BARRIER) stopped->at_barrier |= lane;
  if (!is_living(status)) stopped->ended |= lane;
  if (status == CYTO_FAULTED) stopped->faulted |= lane;
}

/// Code from the target of a backward jump up to and including that jump.
typedef struct loop {
  uint32_t head, end;
  uint32_t program_index;
} loop;

/// The slices of one block's agents in one tick, as far as they have come.
typedef struct progress {
  row steps, effects; // zero when a block starts
  stops stopped;      // likewise
  shard *part;
  size_t first_place; // of lane 0
  lane_set lanes, unfinished;
  // Lanes at the head of a loop that most others have left. The block waits until they are through.
  lane_set stragglers;
  loop straggling;
} progress;

/// A volley (see world.h) that a gang has yet to post.
typedef struct volley {
  row values;
  lane_set lanes;
  bool is_to_one;
  int32_t recipient; // of lane 0, even if that takes no part
  uint32_t origin;   // likewise
  uint32_t outbox_index;
} volley;

enum { BATCH_BLOCKS = 32, MOST_VOLLEYS = 16, TOP_ROWS = 32 };

/// The certain words that a running gang has pushed, which lie above those of its agents' own stacks.
typedef struct stack_top {
  row words[TOP_ROWS];
  lane_set lanes_at[TOP_ROWS + 1]; // by height, which is the number of words that a lane has here
  uint64_t heights;                // a bit for each that has lanes; 0 before the first push
} stack_top;

/// A thread's slices: a batch of blocks whose effects are put in order together. Unless a block has
/// stragglers, it is a batch by itself.
typedef struct workbench {
  progress blocks[BATCH_BLOCKS];
  volley volleys[MOST_VOLLEYS];
  stack_top data_top, call_top;
  uint32_t block_count;
  bool is_shuffled; // effects may be out of order
  pending_stores stores;
  LIST(char) sorting;
} workbench;

/// What fast/reach.h needs of a machine. Most are copies, which a loop can keep in registers.
#define REACH_FIELDS      \
  world *home;            \
  shard *part;            \
  size_t place;           \
  uint32_t *shared;       \
  pending_stores *stores; \
  route *routes;          \
  uint32_t shard_bits;    \
  bool has_broadcasts;

/// Runs the rest of some lanes' slices, one after another.
void fast_run_alone(worker *hands, progress *slices, lane_set lanes);

/// Runs the slices of `lanes`, which share a program, for as long as that is faster than running
/// each alone, or until there are stragglers.
void fast_run_in_lanes(worker *hands, progress *slices, lane_set lanes, uint32_t program_index);

/// Puts the effects that a batch has listed in the order of their senders.
void fast_sort_effects(workbench *bench);

#endif
