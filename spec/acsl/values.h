// The numbers of the manual. ACSL integers are exact; a cast to uint32_t reduces modulo 2^32, and
// `/` and `%` truncate, so on what is not negative they round down.
#ifndef CYTO_SPEC_ACSL_VALUES_H
#define CYTO_SPEC_ACSL_VALUES_H

#include "spec/acsl/window.h"

/*@
  logic integer Signed(integer word) = word < 0x80000000 ? word : word - 0x100000000;
  logic integer Signed16(integer half) = half < 0x8000 ? half : half - 0x10000;
  logic integer Clamp(integer x, integer least, integer most) = \max(least, \min(x, most));
  logic integer FloorDivide(integer n, integer d) = n >= 0 ? n / d : -((d - 1 - n) / d);

  // Of the low `bits` bits: how many are 1, and how many it takes to write them.
  logic integer Ones(integer x, integer bits) = bits <= 0 ? 0 : x % 2 + Ones(x / 2, bits - 1);
  logic integer Width(integer x, integer bits) =
    bits <= 0 || x == 0 ? 0 : 1 + Width(x / 2, bits - 1);

  logic integer AddDoubt(integer p, integer q) = \min(p + q, CYTO_MAX_DOUBT);
  logic integer DoubtOf(integer confidence) =
    \let c = Clamp(confidence, 0, 10000);
    c == 0 ? CYTO_MAX_DOUBT : (65536 * (10000 - c) + c / 2) / c;
  logic integer Confidence(integer d) = (10000 * 65536 + (65536 + d) / 2) / (65536 + d);

  logic integer Gain(integer atp, integer amount) = \min(atp + amount, CYTO_MAX_ATP);

  logic boolean IsNan(integer bits) = bits % 0x80000000 > 0x7F800000;
  logic integer Canonical(integer bits) = IsNan(bits) ? CYTO_NAN : bits;

  // Whether a word has this address, given the size of that memory.
  logic boolean IsPrivate(integer address, integer memory) = address % 4 == 0 && address < memory;
  logic boolean IsShared(integer address, integer shared) =
    address % 4 == 0 && CYTO_SHARED_BASE <= address && address < CYTO_SHARED_BASE + shared;
  logic integer SharedWord(integer address) = (address - CYTO_SHARED_BASE) / 4;

  logic integer HeapBlocks(integer memory) = \min(memory / 2, 65536) / 16;
  logic integer HeapStart(integer memory) = memory - 16 * HeapBlocks(memory);
  logic integer Blocks(integer bytes) = (bytes + 15) / 16;

  predicate IsSlot(integer slot) = 0 <= slot < CYTO_GENES || slot == CYTO_NONE;
*/

#endif
