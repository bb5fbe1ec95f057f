#include "ref/heap.h"

uint32_t ref_heap_find_free(const uint8_t *heap, uint32_t blocks, uint32_t count) {
  uint32_t first = 0; // of the free run that reaches `block`
  /*@ loop invariant first <= block <= blocks && (count == 0 || block - first < count);
      loop invariant \forall integer k; first <= k < block ==> heap[k] == CYTO_HEAP_FREE;
      loop invariant \forall integer k; count > 0 && FreeRun(heap, blocks, k, count) ==> first <= k;
      loop assigns block, first;
      loop variant blocks - block; */
  for (uint32_t block = 0; block < blocks; block++) {
    if (heap[block] != CYTO_HEAP_FREE)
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
  return block < ref_heap_blocks(memory) && heap[block] == CYTO_HEAP_FIRST ? block : CYTO_NONE;
}

void ref_heap_allocate(uint8_t *heap, uint32_t first, uint32_t count) {
  /*@ loop invariant first <= block <= first + count;
      loop invariant \forall integer k; first <= k < block ==>
        heap[k] == (k == first ? CYTO_HEAP_FIRST : CYTO_HEAP_LATER);
      loop assigns block, heap[first .. first + count - 1];
      loop variant first + count - block; */
  for (uint32_t block = first; block < first + count; block++)
    heap[block] = block == first ? CYTO_HEAP_FIRST : CYTO_HEAP_LATER;
}

void ref_heap_free(uint8_t *heap, uint32_t blocks, uint32_t first) {
  heap[first] = CYTO_HEAP_FREE;
  /*@ loop invariant first < block <= blocks;
      loop invariant \forall integer k; first <= k < block ==> heap[k] == CYTO_HEAP_FREE;
      loop invariant \forall integer k; first < k < block ==> \at(heap[k], Pre) == CYTO_HEAP_LATER;
      loop invariant \forall integer k; block <= k < blocks ==> heap[k] == \at(heap[k], Pre);
      loop assigns block, heap[first .. blocks - 1];
      loop variant blocks - block; */
  for (uint32_t block = first + 1; block < blocks && heap[block] == CYTO_HEAP_LATER; block++)
    heap[block] = CYTO_HEAP_FREE;
}
