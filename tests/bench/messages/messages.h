// The message benchmarks in plain C. Each returns the checksum of its assembly version's R0s.
#ifndef CYTO_TESTS_BENCH_MESSAGES_H
#define CYTO_TESTS_BENCH_MESSAGES_H

#include <stdint.h>

uint32_t bench_ring(uint32_t agents, uint32_t ticks);
uint32_t bench_random(uint32_t agents, uint32_t ticks);
uint32_t bench_gather(uint32_t agents, uint32_t ticks);
uint32_t bench_waiting(uint32_t agents, uint32_t ticks);

#endif
