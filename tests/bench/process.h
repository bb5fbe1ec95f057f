// Times other programs, each as a whole process. Commands are run from the repository's root.
#ifndef CYTO_TESTS_BENCH_PROCESS_H
#define CYTO_TESTS_BENCH_PROCESS_H

#include "tests/bench/kernels/kernels.h"

/// How a command prints its answer.
typedef enum { BENCH_FIRST_NUMBER, BENCH_LAST_WORD, BENCH_JSON_R0 } bench_format;

typedef struct bench_command {
  const char *lines[2]; // of two, the faster counts; variables are expanded, but there is no shell
  bench_format format;
} bench_command;

#define BENCH_WASM_LINE(program, module) \
  program " bench_$KERNEL " BUILD_FOLDER "/bench/" module ".wasm $SIZE"
#define BENCH_WASM_LINES(program) \
  {BENCH_WASM_LINE(program, "selects"), BENCH_WASM_LINE(program, "branches")}
#define BENCH_WASM3_LINES BENCH_WASM_LINES("wasm3 --func")

/// Sets $KERNEL and $SIZE.
void bench_choose_kernel(const char *name, uint32_t size);

/// The number that a command line prints. Exits if there is none.
uint32_t bench_answer_of(const char *line);

/// Milliseconds for one run, or infinity if the program is not on PATH. Exits on a wrong answer.
double bench_time_command(const bench_command *command, uint32_t expected);

#endif
