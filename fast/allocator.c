#include "fast/allocator.h"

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

void *fast_grow(allocator *memory, void *items, uint32_t *capacity, size_t item_size,
                uint32_t needed, uint32_t most) {
  if (has_failed(memory)) return items;
  uint64_t larger = 4;
  while (larger < needed) larger *= 2;
  if (larger > most) larger = most;
  void *moved = cyto_enlarge(memory->budget, items, *capacity * item_size, larger * item_size);
  if (!checked(memory, moved)) return items;
  *capacity = (uint32_t)larger;
  return moved;
}
