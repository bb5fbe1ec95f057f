#include "fast/allocator.h"

#include <sys/mman.h>
#include <unistd.h>

enum { WORTH_HUGE_PAGES = 4 << 20 };

static void *checked(allocator *memory, void *block) {
  if (!block) __atomic_store_n(&memory->failed, true, __ATOMIC_RELAXED);
  return block;
}

// One failure is enough, and keeps the figure in the error that of the first refusal.
static bool has_failed(allocator *memory) {
  return __atomic_load_n(&memory->failed, __ATOMIC_RELAXED);
}

void *fast_allocate(allocator *memory, uint64_t bytes) {
  if (has_failed(memory)) return NULL;
  return checked(memory, cyto_allocate(memory->budget, bytes));
}

/// Page faults and misses in the address cache are most of what a large world costs to start, and
/// much of what its random messages cost. This is advice, so it may fail.
static void *in_huge_pages(void *block, uint64_t bytes) {
  if (!block || bytes < WORTH_HUGE_PAGES) return block;
  const uintptr_t into_page = (uintptr_t)block % (uintptr_t)sysconf(_SC_PAGESIZE);
  madvise((char *)block - into_page, bytes + into_page, MADV_HUGEPAGE);
  return block;
}

void *fast_allocate_dense(allocator *memory, uint64_t bytes) {
  return in_huge_pages(fast_allocate(memory, bytes), bytes);
}

static uint32_t capacity_for(uint32_t needed, uint32_t most) {
  uint64_t capacity = 4;
  while (capacity < needed) capacity *= 2;
  return capacity < most ? (uint32_t)capacity : most;
}

void *fast_grow(allocator *memory, void *items, uint32_t *capacity, size_t item_size,
                uint32_t needed, uint32_t most) {
  if (has_failed(memory)) return items;
  const uint32_t larger = capacity_for(needed, most);
  void *moved = cyto_enlarge(memory->budget, items, *capacity * item_size, larger * item_size);
  if (!checked(memory, moved)) return items;
  *capacity = larger;
  return moved;
}

bool fast_grow_list(allocator *memory, any_list *list, size_t item_size, uint32_t needed) {
  if (has_failed(memory)) return false;
  const uint32_t larger = capacity_for(needed, UINT32_MAX);
  const uint64_t more = (larger - list->capacity) * item_size;
  const bool allowed = cyto_charge(memory->budget, more);
  void *moved = allowed ? realloc(list->items, larger * item_size) : NULL;
  if (allowed && !moved) cyto_refuse(memory->budget, more);
  if (!checked(memory, moved)) return false;
  list->items = in_huge_pages(moved, larger * item_size);
  list->capacity = larger;
  return true;
}
