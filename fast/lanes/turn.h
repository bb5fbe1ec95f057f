// What the common cases of common.h, letters.h and stacks.h share.
#ifndef CYTO_FAST_LANES_TURN_H
#define CYTO_FAST_LANES_TURN_H

#include "fast/lanes/arithmetic.h"

/// An instruction and the lanes that are at it.
typedef struct turn {
  gang *g;
  shard *part;
  size_t first_place;
  lane_set lanes;
  cyto_instruction i;
  uint32_t *rd, *rs; // rows
  lane_set as_rows;  // for lane_outcomes
} turn;

// A whole row needs no search for its lanes, and may become vectors.
#define EACH_LANE(lane, lanes, ...)                 \
  do {                                              \
    if (~(lanes)) {                                 \
      FOR_EACH_BIT(lane, lanes) { __VA_ARGS__; }    \
    } else {                                        \
      for (size_t lane = 0; lane < LANES; lane++) { \
        __VA_ARGS__;                                \
      }                                             \
    }                                               \
  } while (0)

/// Does what follows for each of the lanes, with its storage as `own`, if `condition` holds there.
/// Gives the others.
#define IN_STORAGE(lanes, condition, ...)                                      \
  ({                                                                           \
    storage *const owned_ = t->g->agents->owned;                               \
    lane_set others_ = owned_ ? 0 : (lanes);                                   \
    EACH_LANE(                                                                 \
        lane, (lanes) & ~others_, storage *own = &owned_[lane];                \
        if (LIKELY(condition)) { __VA_ARGS__; } else others_ |= 1ull << lane); \
    others_;                                                                   \
  })

CYTO_INLINE void make_certain(const turn *t, uint32_t reg, lane_set lanes) {
  if (UNLIKELY(t->g->agents->doubtful >> reg & 1))
    combine_doubts(
        t->g->agents,
        &(lane_op){.result = (uint8_t)reg, .doubt_from = {CYTO_REGISTERS, CYTO_REGISTERS}}, lanes);
}

CYTO_INLINE bool has_room_in_outboxes(const turn *t) {
  const uint32_t *effects = t->g->slices->effects, outbox = t->g->home->parameters.outbox;
  return !IN_ANY_LANE(t->lanes, v, vector_at(effects, v) == outbox);
}

CYTO_INLINE void count_effect(const turn *t) {
  add_to_lanes(t->g->slices->effects, t->lanes, 1);
  t->g->effect_rounds++;
}

CYTO_INLINE bool are_consecutive(const uint32_t *words) {
  return !~LANES_EQUAL(v, vector_at(words, v), lane_numbers(v) + words[0]);
}

#endif
