// Seeded random choices. C leaves the order of a call's arguments open, so no call makes two.
#ifndef CYTO_FUZZ_RANDOM_H
#define CYTO_FUZZ_RANDOM_H

#include "fuzz/input.h"

#include <xxhash.h>

typedef struct fuzz_random {
  uint64_t seed, draws;
} fuzz_random;

static inline uint32_t fuzz_bits(fuzz_random *random) {
  random->draws++;
  return (uint32_t)XXH64(&random->draws, sizeof random->draws, random->seed);
}

/// From 0 to limit - 1, or 0 if the limit is 0.
static inline uint32_t fuzz_below(fuzz_random *random, uint32_t limit) {
  return (uint32_t)((uint64_t)fuzz_bits(random) * limit >> 32);
}

static inline bool fuzz_one_in(fuzz_random *random, uint32_t odds) {
  return fuzz_below(random, odds) == 0;
}

/// One of the values, which draw nothing themselves.
#define FUZZ_ANY(random, ...)                                                                   \
  ((const uint32_t[]){__VA_ARGS__}[fuzz_below(random, sizeof((const uint32_t[]){__VA_ARGS__}) / \
                                                          sizeof(uint32_t))])

#endif
