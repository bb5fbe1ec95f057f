// An agent's heap map: one cyto_heap_mark for each of its `blocks` blocks.
#ifndef CYTO_REF_HEAP_H
#define CYTO_REF_HEAP_H

#include "ref/values.h"
#include "spec/acsl/searches.h"

/// The first block of the lowest run of `count` free ones, or CYTO_NONE.
/*@ requires blocks <= 4096 && \valid_read(heap + (0 .. blocks - 1));
    assigns \nothing;
    ensures count > 0 ==> LowestFreeRun(heap, blocks, count, \result);
    ensures count == 0 ==> \result == CYTO_NONE; */
uint32_t ref_heap_find_free(const uint8_t *heap, uint32_t blocks, uint32_t count);

/// The first block of the run that was allocated at `address`, or CYTO_NONE.
/*@ requires \valid_read(heap + (0 .. HeapBlocks(memory) - 1));
    assigns \nothing;
    ensures UsedRun(heap, memory, address, \result); */
uint32_t ref_heap_find_used(const uint8_t *heap, uint32_t memory, uint32_t address);

/*@ requires first + count <= 4096 && \valid(heap + (first .. first + count - 1));
    assigns heap[first .. first + count - 1];
    ensures \forall integer k; first <= k < first + count ==>
      heap[k] == (k == first ? CYTO_HEAP_FIRST : CYTO_HEAP_LATER); */
void ref_heap_allocate(uint8_t *heap, uint32_t first, uint32_t count);

/*@ requires first < blocks && \valid(heap + (0 .. blocks - 1));
    assigns heap[first .. blocks - 1];
    ensures \forall integer k; first <= k < blocks ==>
      (InRun{Pre}(heap, first, k) ==> heap[k] == CYTO_HEAP_FREE) &&
      (!InRun{Pre}(heap, first, k) ==> heap[k] == \old(heap[k])); */
void ref_heap_free(uint8_t *heap, uint32_t blocks, uint32_t first);

#endif
