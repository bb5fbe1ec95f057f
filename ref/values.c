#include "ref/values.h"

int64_t ref_signed(uint32_t word) {
  return word < 0x80000000u ? (int64_t)word : (int64_t)word - 0x100000000;
}

int64_t ref_signed16(uint32_t half) {
  return half < 0x8000 ? (int64_t)half : (int64_t)half - 0x10000;
}

int64_t ref_min(int64_t a, int64_t b) { return a < b ? a : b; }

int64_t ref_max(int64_t a, int64_t b) { return a > b ? a : b; }

uint32_t ref_add_doubt(uint32_t p, uint32_t q) {
  return p > CYTO_MAX_DOUBT - q ? CYTO_MAX_DOUBT : p + q;
}

uint32_t ref_doubt_of(int64_t confidence) {
  if (confidence <= 0) return CYTO_MAX_DOUBT;
  const int64_t c = ref_min(confidence, CYTO_CERTAIN);
  return (uint32_t)((65536 * (CYTO_CERTAIN - c) + c / 2) / c);
}

uint32_t ref_confidence(uint32_t doubt) {
  const int64_t spread = 65536 + (int64_t)doubt;
  return (uint32_t)(((int64_t)CYTO_CERTAIN * 65536 + spread / 2) / spread);
}

uint32_t ref_gain(uint32_t atp, uint32_t amount) {
  return (uint32_t)ref_min((int64_t)atp + amount, CYTO_MAX_ATP);
}

uint32_t ref_ones(uint32_t word) {
  uint32_t ones = 0;
  /*@ loop invariant 0 <= bits <= 32 && ones <= 32 - bits;
      loop invariant ones + Ones(word, bits) == Ones(\at(word, Pre), 32);
      loop assigns bits, word, ones;
      loop variant bits; */
  for (int bits = 32; bits > 0; bits--, word /= 2) ones += word % 2;
  return ones;
}

uint32_t ref_width(uint32_t word) {
  uint32_t width = 0;
  /*@ loop invariant width <= 32;
      loop invariant width + Width(word, 32 - width) == Width(\at(word, Pre), 32);
      loop assigns word, width;
      loop variant 32 - width; */
  for (; width < 32 && word != 0; word /= 2) width++;
  return width;
}

bool ref_is_nan(uint32_t bits) { return bits % 0x80000000u > 0x7F800000u; }

uint32_t ref_canonical(uint32_t bits) { return ref_is_nan(bits) ? CYTO_NAN : bits; }

bool ref_is_private(uint32_t address, uint32_t memory) {
  return address % 4 == 0 && address < memory;
}

bool ref_is_shared(uint32_t address, uint32_t shared) {
  return address % 4 == 0 && address >= CYTO_SHARED_BASE && address - CYTO_SHARED_BASE < shared;
}

uint32_t ref_heap_blocks(uint32_t memory) {
  return (uint32_t)ref_min(memory / 2, CYTO_HEAP_LIMIT) / CYTO_HEAP_BLOCK;
}

uint32_t ref_heap_start(uint32_t memory) {
  return memory - ref_heap_blocks(memory) * CYTO_HEAP_BLOCK;
}

uint32_t ref_blocks(uint32_t bytes) {
  return (uint32_t)(((int64_t)bytes + CYTO_HEAP_BLOCK - 1) / CYTO_HEAP_BLOCK);
}
