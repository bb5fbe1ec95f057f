#include "fast/world/sheaves.h"

/// Doubles the pool, but takes a huge page only once it has filled as much.
static uint32_t pages_to_add(uint32_t pages) {
  constexpr uint32_t huge = HUGE_PAGE / sizeof(sheaf) / PAGE_SHEAVES;
  if (pages == 0) return 1;
  return pages > huge / 4 && pages < huge ? huge / 4 : pages;
}

bool fast_grow_pool(allocator *memory, sheaf_pool *pool) {
  const uint32_t added = pages_to_add(pool->pages.count);
  const uint64_t bytes = (uint64_t)added * PAGE_SHEAVES * sizeof(sheaf);
  if (pool->count >> SHEAF_INDEX_BITS) {
    fast_refuse(memory, bytes);
    return false;
  }
  if (!LIST_RESERVE(memory, pool->pages, pool->pages.count + added) ||
      !LIST_RESERVE(memory, pool->pieces, pool->pieces.count + 1))
    return false;
  const dense_memory piece = fast_allocate_dense(memory, bytes);
  if (!piece.start) return false;
  pool->pieces.items[pool->pieces.count++] = piece;
  for (size_t page = 0; page < added; page++)
    pool->pages.items[pool->pages.count++] = (sheaf *)piece.start + page * PAGE_SHEAVES;
  return true;
}

void fast_free_pool(const sheaf_pool *pool) {
  for (size_t k = 0; k < pool->pieces.count; k++) fast_free_dense(pool->pieces.items[k]);
  free(pool->pieces.items);
  free(pool->pages.items);
}
