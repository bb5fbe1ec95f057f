// The benchmark kernels. Each is written in C, in Lua and in assembly, takes a size and returns a
// 31-bit checksum.
#ifndef CYTO_TESTS_BENCH_KERNELS_H
#define CYTO_TESTS_BENCH_KERNELS_H

#include <stdint.h>

// X(name, size for timing, size for testing)
#define BENCH_KERNELS(X)   \
  X(hash, 30000, 20)       \
  X(collatz, 262144, 300)  \
  X(sieve, 2000, 2)        \
  X(fib, 36, 18)           \
  X(mandel, 262144, 20000) \
  X(matmul, 150, 1)        \
  X(crc, 4000, 3)          \
  X(isort, 150, 2)

#define BENCH_DECLARE_KERNEL(name, ...) uint32_t bench_##name(uint32_t n);
BENCH_KERNELS(BENCH_DECLARE_KERNEL)

#define BENCH_CHECKSUM(sum) ((sum) & 0x7FFFFFFF)

#endif
