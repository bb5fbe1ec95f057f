// The benchmark kernels. Each is written in C, in Lua and in assembly, takes a size and returns a
// 31-bit checksum.
#ifndef CYTO_TESTS_BENCH_KERNELS_H
#define CYTO_TESTS_BENCH_KERNELS_H

#include <stdint.h>

// X(name, size for timing, size for testing)
#define BENCH_TUNING_KERNELS(X) \
  X(hash, 30000, 20)            \
  X(collatz, 262144, 300)       \
  X(sieve, 2000, 2)             \
  X(fib, 36, 18)                \
  X(mandel, 262144, 20000)      \
  X(matmul, 150, 1)             \
  X(crc, 4000, 3)               \
  X(isort, 150, 2)

// These were written after the engine was tuned on the others, and are reported apart.
#define BENCH_HELD_OUT_KERNELS(X) \
  X(table, 300, 2) X(nbody, 10000, 50) X(stack, 300000, 500) X(large, 1500, 3)

#define BENCH_KERNELS(X) BENCH_TUNING_KERNELS(X) BENCH_HELD_OUT_KERNELS(X)

#define BENCH_DECLARE_KERNEL(name, ...) uint32_t bench_##name(uint32_t n);
BENCH_KERNELS(BENCH_DECLARE_KERNEL)
uint32_t bench_primes(uint32_t n); // only for populations, so not in Lua

// Where make puts what it builds, and the kernels in assembly: as they are, and with doubt.
#ifndef BUILD_FOLDER
#define BUILD_FOLDER "build"
#endif
#define KERNEL_FOLDER BUILD_FOLDER "/bench/kernels"
#define DOUBT_FOLDER BUILD_FOLDER "/bench/doubt"

#define BENCH_CHECKSUM(sum) ((sum) & 0x7FFFFFFF)

#ifndef REAL
#define REAL float // -DREAL=double gives the answers that the Lua versions compute
#endif
#define SQUARE_ROOT(x) _Generic(x, float: __builtin_sqrtf(x), double: __builtin_sqrt(x))

#endif
