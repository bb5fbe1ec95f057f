// Not proved: WP's model of floats is too weak, and cannot see a float's bits.
#include "ref/ieee.h"

#include <math.h>
#include <string.h>

static float number(uint32_t pattern) {
  float x;
  memcpy(&x, &pattern, sizeof x);
  return x;
}

static uint32_t bits(float x) {
  uint32_t pattern;
  memcpy(&pattern, &x, sizeof pattern);
  return pattern;
}

uint32_t ref_ieee_add(uint32_t a, uint32_t b) { return bits(number(a) + number(b)); }
uint32_t ref_ieee_subtract(uint32_t a, uint32_t b) { return bits(number(a) - number(b)); }
uint32_t ref_ieee_multiply(uint32_t a, uint32_t b) { return bits(number(a) * number(b)); }
uint32_t ref_ieee_divide(uint32_t a, uint32_t b) { return bits(number(a) / number(b)); }
uint32_t ref_ieee_root(uint32_t a) { return bits(sqrtf(number(a))); }
uint32_t ref_ieee_floor(uint32_t a) { return bits(floorf(number(a))); }
uint32_t ref_ieee_from_integer(int64_t n) { return bits((float)n); }
int64_t ref_ieee_truncate(uint32_t a) {
  return (int64_t)fmaxf(-0x1p32f, fminf(number(a), 0x1p32f));
}
