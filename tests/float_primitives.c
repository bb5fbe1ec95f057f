// The float primitives against MPFR. `make check-all-floats` tries every input of the unary ones.
#include "tests/bench/random.h"
#include "tests/float_oracle.h"

#include <criterion/criterion.h>

// Subnormals, 2^-24, one half, 1, and where floats stop having fractions or fitting 32 bits.
static const uint32_t exponents[] = {0,   1,   2,   24,  63,  64,  103, 104, 125, 126, 127, 128,
                                     149, 150, 151, 157, 158, 159, 190, 191, 253, 254, 255};
static const uint32_t fractions[] = {0, 1, 2, 3, 0x3FFFFF, 0x400000, 0x400001, 0x7FFFFE, 0x7FFFFF};

enum {
  EXPONENTS = sizeof exponents / sizeof *exponents,
  FRACTIONS = sizeof fractions / sizeof *fractions,
  EDGES = 2 * EXPONENTS * FRACTIONS,
  DRAWS = 200000
};

static uint32_t edge(uint32_t i) {
  return i % 2 << 31 | exponents[i / 2 % EXPONENTS] << 23 | fractions[i / 2 / EXPONENTS];
}

// Criterion reports even an assertion that holds, which would cost more than the check.
static void check_one(uint32_t bits) {
  const char *wrong = float_check_one(bits);
  if (wrong) cr_assert_fail("%s of 0x%08X differs from MPFR", wrong, bits);
}

static void check_pair(uint32_t a, uint32_t b) {
  const char *wrong = float_check_pair(a, b);
  if (wrong) cr_assert_fail("%s of 0x%08X and 0x%08X differs from MPFR", wrong, a, b);
}

Test(floats, edge_values) {
  for (uint32_t i = 0; i < EDGES; i++) {
    check_one(edge(i));
    for (uint32_t j = 0; j < EDGES; j++) check_pair(edge(i), edge(j));
  }
}

Test(floats, integers_around_each_tie) {
  for (uint32_t shift = 0; shift < 8; shift++)
    for (uint32_t odd = 1; odd < 8; odd += 2)
      for (uint32_t near = 0; near < 3; near++) {
        const uint32_t integer = ((0x1000000 + odd) << shift) + near - 1;
        check_one(integer);
        check_one(0 - integer);
      }
}

Test(floats, random_values) {
  for (uint32_t i = 0; i < DRAWS; i++) {
    check_one(bench_draw(0, i));
    check_pair(bench_draw(0, i), bench_draw(1, i));
  }
}

// Most random pairs are too far apart to cancel, and too long to round to a tie.
Test(floats, random_pairs_that_are_close_or_short) {
  for (uint32_t i = 0; i < DRAWS; i++) {
    const uint32_t a = bench_draw(2, i), b = bench_draw(3, i);
    check_pair(a, a ^ (b & 0x80000000) ^ b >> (4 + i % 28));
    check_pair(a & 0xFFFFF800, b & 0xFFFFF800);
  }
}
