// Operations on all the lanes of a row, as plain loops that the compiler turns into vectors of
// whatever width it is building for. A mask has all bits set in the lanes that take part.
#ifndef CYTO_FAST_LANES_ROWS_H
#define CYTO_FAST_LANES_ROWS_H

#include "fast/world/block.h"

// Rows may be the same, but never overlap otherwise.
#ifdef __clang__
#pragma clang diagnostic ignored "-Wpass-failed" // sanitizers keep the loops scalar
#define EACH_LANE(l)                                                                               \
  _Pragma("clang loop vectorize(assume_safety) interleave_count(4)") for (size_t l = 0; l < LANES; \
                                                                          l++)
#else
#define EACH_LANE(l) \
  _Pragma("GCC ivdep") _Pragma("GCC unroll 16") for (size_t l = 0; l < LANES; l++)
#endif

CYTO_INLINE uint32_t blend(uint32_t mask, uint32_t chosen, uint32_t other) {
  return (int32_t)mask < 0 ? chosen : other;
}

/// d[l] = expression, in the lanes of `mask`, which is NULL for all.
#define SET_ROW(d, mask, l, expression)            \
  do {                                             \
    if (mask) {                                    \
      EACH_LANE(l) {                               \
        const uint32_t result = expression;        \
        (d)[l] = blend((mask)[l], result, (d)[l]); \
      }                                            \
    } else {                                       \
      EACH_LANE(l)(d)[l] = expression;             \
    }                                              \
  } while (0)

enum { HALF = LANES / 2 };
#define FOUR_BITS(n) 1u << (n), 2u << (n), 4u << (n), 8u << (n)
static const uint32_t lane_bits[HALF] = {FOUR_BITS(0),  FOUR_BITS(4),  FOUR_BITS(8),
                                         FOUR_BITS(12), FOUR_BITS(16), FOUR_BITS(20),
                                         FOUR_BITS(24), FOUR_BITS(28)};

CYTO_INLINE void make_mask(uint32_t *restrict mask, lane_set lanes) {
  const uint32_t low = (uint32_t)lanes, high = (uint32_t)(lanes >> HALF);
  for (size_t l = 0; l < HALF; l++) {
    mask[l] = (low & lane_bits[l]) == lane_bits[l] ? UINT32_MAX : 0;
    mask[HALF + l] = (high & lane_bits[l]) == lane_bits[l] ? UINT32_MAX : 0;
  }
}

/// Sets `lanes` to those in which `condition`, a macro of the lane, holds.
#define FIND_LANES(lanes, condition)                           \
  do {                                                         \
    uint32_t low = 0, high = 0;                                \
    for (size_t l = 0; l < HALF; l++) {                        \
      low |= lane_bits[l] & -(uint32_t)(condition(l));         \
      high |= lane_bits[l] & -(uint32_t)(condition(HALF + l)); \
    }                                                          \
    lanes = (lane_set)high << HALF | low;                      \
  } while (0)

CYTO_INLINE lane_set lanes_equal_to(const uint32_t *values, uint32_t wanted) {
  lane_set lanes;
#define IS_EQUAL(l) values[l] == wanted
  FIND_LANES(lanes, IS_EQUAL);
  return lanes;
}

/// For numbers below 2^31.
CYTO_INLINE lane_set lanes_below(const uint32_t *values, uint32_t limit) {
  lane_set lanes;
#define IS_BELOW(l) (int32_t)values[l] < (int32_t)limit
  FIND_LANES(lanes, IS_BELOW);
  return lanes;
}

#endif
