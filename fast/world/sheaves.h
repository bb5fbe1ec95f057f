// The pieces that the queues of a shard's inboxes are made of, and their pool.
#ifndef CYTO_FAST_WORLD_SHEAVES_H
#define CYTO_FAST_WORLD_SHEAVES_H

#include "fast/allocator.h"
#include "spec/encoding.h"

/// A queued letter, or what does not fit in the entry before: see inbox.h.
typedef struct entry {
  uint32_t origin, value;
} entry;

enum { SHEAF_ENTRIES = 7, RUN_LETTERS = 2 * SHEAF_ENTRIES - 1 };

/// Part of the queue of one inbox, in one cache line. The senders of a volley follow one another, so
/// they need not be listed. Such a sheaf is a run, and is never added to.
typedef struct sheaf {
  union {
    entry entries[SHEAF_ENTRIES];
    struct {
      uint32_t run_values[RUN_LETTERS];
      uint32_t run_length; // at least SHEAF_ENTRIES
    };
  };
  uint32_t run_origin; // of a run's first letter; else 0
  uint32_t next;       // in the queue, or among the free sheaves; 0 at the end
} sheaf;
static_assert(sizeof(sheaf) == CACHE_LINE);

enum { SHEAF_INDEX_BITS = 28, PAGE_SHEAVES = 64 };

/// Sheaves by index, of which 0 is unused. It grows by pieces, and never moves a sheaf:
/// to copy a large pool would cost more than to fill it.
typedef struct sheaf_pool {
  LIST(sheaf *) pages;
  LIST(dense_memory) pieces;
  uint32_t count; // in use or on the free list, and sheaf 0
  uint32_t first_free, in_use;
} sheaf_pool;

CYTO_INLINE sheaf *sheaf_in(const sheaf_pool *pool, uint32_t index) {
  return &pool->pages.items[index / PAGE_SHEAVES][index % PAGE_SHEAVES];
}

/// False if memory ran out.
bool fast_grow_pool(allocator *memory, sheaf_pool *pool);
void fast_free_pool(const sheaf_pool *pool);

/// 0 if memory ran out.
CYTO_INLINE uint32_t claim_sheaf(allocator *memory, sheaf_pool *pool) {
  uint32_t index = pool->first_free;
  if (index) {
    pool->first_free = sheaf_in(pool, index)->next;
    __builtin_prefetch(sheaf_in(pool, pool->first_free), 1);
  } else {
    index = pool->count ? pool->count : 1;
    if (UNLIKELY(index / PAGE_SHEAVES == pool->pages.count) && !fast_grow_pool(memory, pool))
      return 0;
    pool->count = index + 1;
    __builtin_prefetch(sheaf_in(pool, index) + 32, 1);
  }
  pool->in_use++;
  return index;
}

/// Frees a chain of `count` sheaves.
CYTO_INLINE void free_sheaves(sheaf_pool *pool, uint32_t first, uint32_t last, uint32_t count) {
  sheaf_in(pool, last)->next = pool->first_free;
  pool->first_free = first;
  pool->in_use -= count;
}

/// Starting afresh makes the sheaves of one tick's letters neighbours again.
static inline void restart_if_unused(sheaf_pool *pool) {
  if (pool->in_use == 0) pool->count = pool->first_free = 0;
}

#endif
