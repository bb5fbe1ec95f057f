// The populations that the benchmarks run through the library. Their programs are built in.
#ifndef CYTO_TESTS_BENCH_WORLDS_H
#define CYTO_TESTS_BENCH_WORLDS_H

#include "host/cyto.h"

typedef enum {
  BENCH_COMPUTING, // agent i does item i + 1 of a kernel
  BENCH_SOLVING,   // agent i runs a whole kernel, at size `size` + i % `spread`
  BENCH_MESSAGING, // the agents exchange messages for `size` ticks
  BENCH_PROGRAMS,  // each agent has a random program
  BENCH_KINDS
} bench_kind;

typedef struct bench_workload {
  const char *name;
  bench_kind kind;
  uint32_t agents;
  const char *source;
  uint32_t (*kernel)(uint32_t size);
  uint32_t (*exchange)(uint32_t agents, uint32_t ticks);
  uint32_t size, spread;
} bench_workload;

/// Exits if there is none of that name.
bench_workload bench_find_workload(const char *name);

/// All that a run needs and that is not timed.
typedef struct bench_population {
  bench_workload work;
  cyto_assembly *assembly;
  uint8_t *code;
  cyto_program *programs;
  uint32_t program_count;
  cyto_cell *r1, *r2;
} bench_population;

bench_population bench_prepare(bench_workload work);
void bench_release(bench_population *made);

typedef struct bench_setting {
  const char *engine;
  uint32_t threads, vector_bits;
} bench_setting;

typedef struct bench_result {
  double milliseconds; // from the making of the world to its last tick
  double bytes;        // by how much the process's peak of resident memory rose in that time
  cyto_digest answer;  // a checksum in decimal, or the world's digest
} bench_result;

bench_result bench_run_world(const bench_population *made, bench_setting setting);
/// Runs the workload's C function, or the reference engine if it has none.
bench_result bench_run_baseline(const bench_population *made);
/// Exits unless the answers are the same.
void bench_check_answer(const char *name, bench_setting setting, const bench_result *run,
                        const bench_result *baseline);

#endif
