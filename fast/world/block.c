#include "fast/world/block.h"

bool fast_admit_doubt(allocator *memory, block *agents, uint32_t registers) {
  if (!agents->doubts) agents->doubts = fast_allocate(memory, sizeof agents->values);
  if (agents->doubts) agents->doubtful |= registers;
  return agents->doubts != NULL;
}

storage *fast_open_storage(allocator *memory, seat at) {
  if (!at.in->owned) at.in->owned = fast_allocate(memory, LANES * sizeof(storage));
  return at.in->owned ? &at.in->owned[at.lane] : NULL;
}

void fast_free_storage(const storage *owned) {
  free(owned->memory);
  free(owned->stack);
  free(owned->calls);
  free(owned->heap_map);
  free(owned->genes);
}

void fast_free_block(block *agents) {
  for (uint32_t lane = 0; agents->owned && lane < LANES; lane++)
    fast_free_storage(&agents->owned[lane]);
  free(agents->owned);
  free(agents->doubts);
}
