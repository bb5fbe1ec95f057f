// An agent's heap map: one cyto_heap_block for each of its `blocks` blocks.
#ifndef CYTO_REF_HEAP_H
#define CYTO_REF_HEAP_H

#include "ref/values.h"

/// The first block of the lowest run of `count` free ones, or CYTO_NONE.
uint32_t ref_heap_find_free(const uint8_t *heap, uint32_t blocks, uint32_t count);

/// The first block of the run that was allocated at `address`, or CYTO_NONE.
uint32_t ref_heap_find_used(const uint8_t *heap, uint32_t memory, uint32_t address);

void ref_heap_allocate(uint8_t *heap, uint32_t first, uint32_t count);

void ref_heap_free(uint8_t *heap, uint32_t blocks, uint32_t first);

#endif
