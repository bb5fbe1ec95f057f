// What the searches of the heap map, the genes and the antibodies find; see cyto_found.
#ifndef CYTO_SPEC_ACSL_SEARCHES_H
#define CYTO_SPEC_ACSL_SEARCHES_H

#include "spec/acsl/values.h"

/// A block of the heap is free, the first of an allocated run, or a later one.
typedef enum { CYTO_HEAP_FREE, CYTO_HEAP_FIRST, CYTO_HEAP_LATER } cyto_heap_mark;

/*@
  predicate FreeRun(uint8_t *heap, integer blocks, integer first, integer count) =
    0 <= first && first + count <= blocks &&
    \forall integer k; first <= k < first + count ==> heap[k] == CYTO_HEAP_FREE;

  predicate LowestFreeRun(uint8_t *heap, integer blocks, integer count, integer found) =
    (found != CYTO_NONE ==> FreeRun(heap, blocks, found, count)) &&
    \forall integer first; FreeRun(heap, blocks, first, count) ==> found <= first;

  predicate UsedRun(uint8_t *heap, integer memory, integer address, integer found) =
    \let block = (address - HeapStart(memory)) / 16;
    found == (0 <= block < HeapBlocks(memory) && address == HeapStart(memory) + 16 * block &&
              heap[block] == CYTO_HEAP_FIRST ? block : CYTO_NONE);

  // Block k belongs to the run that starts at `first`.
  predicate InRun(uint8_t *heap, integer first, integer k) =
    first <= k && \forall integer j; first < j <= k ==> heap[j] == CYTO_HEAP_LATER;

  // CYTO_NONE is above every slot, so "lowest" also says that it is found only if no slot fits.

  predicate SameGene(cyto_gene *genes, integer pattern, integer found) =
    IsSlot(found) &&
    (found != CYTO_NONE ==> genes[found].present != 0 && genes[found].pattern == pattern) &&
    \forall integer k; 0 <= k < CYTO_GENES && genes[k].present != 0 && genes[k].pattern == pattern
      ==> found <= k;

  predicate EmptyGene(cyto_gene *genes, integer found) =
    IsSlot(found) && (found != CYTO_NONE ==> genes[found].present == 0) &&
    \forall integer k; 0 <= k < CYTO_GENES && genes[k].present == 0 ==> found <= k;

  // The provers do not know that ^ commutes, and WP orders its operands by their names.
  logic integer Agreement(uint32_t b, uint32_t a) = 32 - Ones((uint32_t)(a ^ b), 32);

  // Among the first `slots`.
  predicate ClosestGene(cyto_gene *genes, integer slots, uint32_t signal, integer found) =
    (found != CYTO_NONE ==> 0 <= found < slots && genes[found].present != 0) &&
    \forall integer k; 0 <= k < slots && genes[k].present != 0 ==>
      found != CYTO_NONE &&
      (Agreement(genes[k].pattern, signal) < Agreement(genes[found].pattern, signal) ||
       (Agreement(genes[k].pattern, signal) == Agreement(genes[found].pattern, signal) &&
        found <= k));

  predicate IsAntibody(uint32_t *antibodies, integer count, integer pattern) =
    \exists integer k; 0 <= k < count && antibodies[k] == pattern;
*/

#endif
