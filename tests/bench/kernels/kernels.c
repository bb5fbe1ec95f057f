// The kernels in C. They need no library, so they also build for WebAssembly.
#include "tests/bench/kernels/kernels.h"

// n items, 1000 xorshift rounds each.
uint32_t bench_hash(uint32_t n) {
  uint32_t sum = 0;
  for (uint32_t a = 1; a <= n; a++) {
    uint32_t x = a, h = 0;
    for (uint32_t i = 0; i < 1000; i++) {
      x ^= x << 13;
      x ^= x >> 17;
      x ^= x << 5;
      h = h * 31 + x;
    }
    sum += h;
  }
  return BENCH_CHECKSUM(sum);
}

// n items; start values stay in 1..65536 so that every term fits in 31 bits.
// Compilers turn the parity test into a select; -DKEEP_BRANCH prevents that.
uint32_t bench_collatz(uint32_t n) {
  uint32_t sum = 0;
  for (uint32_t a = 1; a <= n; a++)
    for (uint32_t x = (a & 65535) + 1; x != 1; sum++) {
      if (x & 1) {
#ifdef KEEP_BRANCH
        __asm__ volatile("");
#endif
        x = 3 * x + 1;
      } else
        x >>= 1;
    }
  return BENCH_CHECKSUM(sum);
}

static uint32_t memory[16384];

// The primes below n, by a sieve.
static inline uint32_t count_primes(uint32_t n) {
  uint32_t count = 0;
  for (uint32_t i = 0; i < n; i++) memory[i] = 1;
  for (uint32_t i = 2; i < n; i++)
    if (memory[i]) {
      count++;
      for (uint32_t j = i + i; j < n; j += i) memory[j] = 0;
    }
  return count;
}

uint32_t bench_primes(uint32_t n) { return count_primes(n); }

// n sieves over 8192 words.
uint32_t bench_sieve(uint32_t n) {
  uint32_t count = 0;
  while (n--) count += count_primes(8192);
  return BENCH_CHECKSUM(count);
}

__attribute__((noinline)) uint32_t bench_fib(uint32_t n) {
  return n < 2 ? n : bench_fib(n - 1) + bench_fib(n - 2);
}

// n items, one pixel of a 512 x 512 image each, at most 200 iterations.
uint32_t bench_mandel(uint32_t n) {
  uint32_t sum = 0;
  for (uint32_t a = 1; a <= n; a++) {
    REAL cr = (REAL)(int)(a & 511) * (REAL)(3.0 / 512) - 2;
    REAL ci = (REAL)(int)(a >> 9 & 511) * (REAL)(1.0 / 256) - 1, x = 0, y = 0;
    uint32_t i = 0;
    for (; i < 200; i++) {
      REAL xx = x * x, yy = y * y;
      if (xx + yy > 4) break;
      y = (x + x) * y + ci;
      x = xx - yy + cr;
    }
    sum += i;
  }
  return BENCH_CHECKSUM(sum);
}

// n products of two 64 x 64 integer matrices.
uint32_t bench_matmul(uint32_t n) {
  uint32_t sum = 0;
  for (uint32_t i = 0; i < 8192; i++) memory[i] = i * 7 & 15;
  while (n--)
    for (uint32_t i = 0; i < 64; i++)
      for (uint32_t j = 0; j < 64; j++) {
        uint32_t s = 0;
        for (uint32_t k = 0; k < 64; k++) s += memory[i * 64 + k] * memory[4096 + k * 64 + j];
        memory[8192 + i * 64 + j] = s;
        sum += s;
      }
  return BENCH_CHECKSUM(sum);
}

// n table-driven CRC-32 passes over 8192 words, low byte of each.
uint32_t bench_crc(uint32_t n) {
  for (uint32_t i = 0; i < 256; i++) {
    uint32_t c = i;
    for (int k = 0; k < 8; k++) c = c & 1 ? c >> 1 ^ 0xedb88320 : c >> 1;
    memory[i] = c;
  }
  for (uint32_t i = 256; i < 8448; i++) memory[i] = i * 7;
  uint32_t c = ~0u;
  while (n--)
    for (uint32_t i = 256; i < 8448; i++) c = memory[(c ^ memory[i]) & 255] ^ c >> 8;
  return BENCH_CHECKSUM(c);
}

// n insertion sorts of 1024 words; word 0 is the sentinel. Counts moves.
uint32_t bench_isort(uint32_t n) {
  uint32_t x = 1, moves = 0;
  memory[0] = 0;
  while (n--)
    for (uint32_t i = 1; i <= 1024; i++) {
      uint32_t j = i;
      x = (x * 75 + 73) & 65535;
      for (; memory[j - 1] > x; j--, moves++) memory[j] = memory[j - 1];
      memory[j] = x;
    }
  return BENCH_CHECKSUM(moves);
}
