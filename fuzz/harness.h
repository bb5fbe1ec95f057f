// Runs an input on the reference and on every other engine, and compares them after every tick.
#ifndef CYTO_FUZZ_HARNESS_H
#define CYTO_FUZZ_HARNESS_H

#include "fuzz/input.h"

#include <stdio.h>

enum { FUZZ_CONTENDERS = 8 };

/// An engine, and the way to run it.
typedef struct fuzz_contender {
  const char *engine;
  bool eager;
} fuzz_contender;

typedef struct fuzz_harness {
  fuzz_contender contenders[FUZZ_CONTENDERS]; // the reference first
  size_t count;
  uint64_t inputs, ticks, steps; // of the reference, so far
} fuzz_harness;

/// Compares with one engine, or with all if `engine` is NULL; of all, one that has no device is
/// named and left out. Exits if that leaves nothing to compare.
fuzz_harness fuzz_open(const char *engine);

/// Whether all engines agree. If not, standard error gets the input and the first difference.
bool fuzz_check(fuzz_harness *harness, const fuzz_input *input);

/// Prints the parameters, the host's part and the disassembled programs.
void fuzz_describe(const fuzz_input *input, FILE *stream);

#endif
