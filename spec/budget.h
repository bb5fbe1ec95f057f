// Counted allocation. A world that outgrows the machine must fail with an error, which it cannot
// do once the kernel has overcommitted memory and kills the process.
#ifndef CYTO_SPEC_BUDGET_H
#define CYTO_SPEC_BUDGET_H

#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

/// One world's host memory, in bytes. Threads may share it.
typedef struct cyto_budget {
  uint64_t limit;
  uint64_t used;
  uint64_t needed; // the total that the last refused request would have made
} cyto_budget;

static inline void cyto_refund(cyto_budget *budget, uint64_t bytes) {
  __atomic_fetch_sub(&budget->used, bytes, __ATOMIC_RELAXED);
}

/// Takes back a request that was counted but cannot be met, and notes what it would have needed.
static inline void cyto_refuse(cyto_budget *budget, uint64_t bytes) {
  uint64_t needed = __atomic_fetch_sub(&budget->used, bytes, __ATOMIC_RELAXED);
  __atomic_store_n(&budget->needed, needed, __ATOMIC_RELAXED);
}

/// Counts `bytes` against the limit, or returns false.
static inline bool cyto_charge(cyto_budget *budget, uint64_t bytes) {
  if (__atomic_add_fetch(&budget->used, bytes, __ATOMIC_RELAXED) <= budget->limit) return true;
  cyto_refuse(budget, bytes);
  return false;
}

/// Zeroed memory, or NULL. Pages that are never touched take no room.
static inline void *cyto_allocate(cyto_budget *budget, uint64_t bytes) {
  if (!cyto_charge(budget, bytes)) return NULL;
  void *block = calloc(bytes ? bytes : 1, 1);
  if (!block) cyto_refuse(budget, bytes);
  return block;
}

/// Frees a block of `bytes`, or NULL. When the whole world goes, plain free() does as well.
static inline void cyto_release(cyto_budget *budget, void *block, uint64_t bytes) {
  if (block) cyto_refund(budget, bytes);
  free(block);
}

/// Moves a block, or NULL, to a larger one whose new part is zero. On failure it returns NULL and
/// the old block stays.
static inline void *cyto_enlarge(cyto_budget *budget, void *block, uint64_t bytes,
                                 uint64_t new_bytes) {
  void *larger = cyto_allocate(budget, new_bytes);
  if (!larger || !block) return larger;
  memcpy(larger, block, bytes);
  cyto_release(budget, block, bytes);
  return larger;
}

#endif
