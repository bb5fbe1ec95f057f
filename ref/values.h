// Pure functions on numbers. Each equals a definition in spec/acsl/values.h.
#ifndef CYTO_REF_VALUES_H
#define CYTO_REF_VALUES_H

#include "spec/acsl/values.h"

#include <stdbool.h>

// Signed values are made by widening, never by a cast, whose result C leaves to the compiler.

/*@ assigns \nothing; ensures \result == Signed(word); */
int64_t ref_signed(uint32_t word);

/*@ assigns \nothing; ensures \result == Signed16(half); */
int64_t ref_signed16(uint32_t half);

/*@ assigns \nothing; ensures \result == \min(a, b); */
int64_t ref_min(int64_t a, int64_t b);

/*@ assigns \nothing; ensures \result == \max(a, b); */
int64_t ref_max(int64_t a, int64_t b);

/*@ assigns \nothing; ensures \result == AddDoubt(p, q); */
uint32_t ref_add_doubt(uint32_t p, uint32_t q);

/*@ assigns \nothing; ensures \result == DoubtOf(confidence); */
uint32_t ref_doubt_of(int64_t confidence);

/*@ assigns \nothing; ensures \result == Confidence(doubt); */
uint32_t ref_confidence(uint32_t doubt);

/*@ assigns \nothing; ensures \result == Gain(atp, amount); */
uint32_t ref_gain(uint32_t atp, uint32_t amount);

/*@ assigns \nothing; ensures \result == Ones(word, 32) && \result <= 32; */
uint32_t ref_ones(uint32_t word);

/*@ assigns \nothing; ensures \result == Width(word, 32) && \result <= 32; */
uint32_t ref_width(uint32_t word);

/*@ assigns \nothing; ensures \result == (IsNan(bits) ? 1 : 0); */
bool ref_is_nan(uint32_t bits);

/*@ assigns \nothing; ensures \result == Canonical(bits); */
uint32_t ref_canonical(uint32_t bits);

/*@ assigns \nothing; ensures \result == (IsPrivate(address, memory) ? 1 : 0); */
bool ref_is_private(uint32_t address, uint32_t memory);

/*@ assigns \nothing; ensures \result == (IsShared(address, shared) ? 1 : 0); */
bool ref_is_shared(uint32_t address, uint32_t shared);

/*@ assigns \nothing; ensures \result == HeapBlocks(memory); */
uint32_t ref_heap_blocks(uint32_t memory);

/*@ assigns \nothing; ensures \result == HeapStart(memory); */
uint32_t ref_heap_start(uint32_t memory);

/*@ assigns \nothing; ensures \result == Blocks(bytes); */
uint32_t ref_blocks(uint32_t bytes);

#endif
