// RAND as the manual defines it, for C programs that must draw what an agent draws.
#ifndef CYTO_TESTS_BENCH_RANDOM_H
#define CYTO_TESTS_BENCH_RANDOM_H

#include <stdint.h>

/// What agent `id` gets after `draws` earlier draws, in a world whose seed is 0.
static inline uint32_t bench_draw(uint32_t id, uint32_t draws) {
  uint64_t bits = 0x9E3779B97F4A7C15 * (((uint64_t)id << 32) + draws + 1);
  bits = (bits ^ bits >> 30) * 0xBF58476D1CE4E5B9;
  bits = (bits ^ bits >> 27) * 0x94D049BB133111EB;
  return (uint32_t)((bits ^ bits >> 31) >> 32);
}

#endif
