#include "ref/heap.h"

uint32_t ref_heap_find_free(const uint8_t *heap, uint32_t blocks, uint32_t count) {
  uint32_t first = 0; // of the free run that reaches `block`
  for (uint32_t block = 0; block < blocks; block++) {
    if (heap[block] != CYTO_BLOCK_FREE)
      first = block + 1;
    else if (block + 1 - first == count)
      return first;
  }
  return CYTO_NONE;
}

uint32_t ref_heap_find_used(const uint8_t *heap, uint32_t memory, uint32_t address) {
  const uint32_t start = ref_heap_start(memory);
  if (address < start || (address - start) % CYTO_HEAP_BLOCK != 0) return CYTO_NONE;
  const uint32_t block = (address - start) / CYTO_HEAP_BLOCK;
  return block < ref_heap_blocks(memory) && heap[block] == CYTO_BLOCK_FIRST ? block : CYTO_NONE;
}

void ref_heap_allocate(uint8_t *heap, uint32_t first, uint32_t count) {
  for (uint32_t block = first; block < first + count; block++)
    heap[block] = block == first ? CYTO_BLOCK_FIRST : CYTO_BLOCK_LATER;
}

void ref_heap_free(uint8_t *heap, uint32_t blocks, uint32_t first) {
  heap[first] = CYTO_BLOCK_FREE;
  for (uint32_t block = first + 1; block < blocks && heap[block] == CYTO_BLOCK_LATER; block++)
    heap[block] = CYTO_BLOCK_FREE;
}
