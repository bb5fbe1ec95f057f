// The harness and the mutator, as libFuzzer calls them.
#include "fuzz/generate.h"
#include "fuzz/harness.h"

#include <stdlib.h>

size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t room);

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
  static fuzz_harness harness;
  if (harness.count == 0) harness = fuzz_open(NULL);
  fuzz_input input;
  fuzz_unpack(bytes, size, &input);
  if (!fuzz_check(&harness, &input)) abort();
  return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t room, unsigned seed) {
  fuzz_random random = {.seed = seed};
  if (fuzz_one_in(&random, 16)) return LLVMFuzzerMutate(bytes, size, room);
  fuzz_input input;
  fuzz_unpack(bytes, size, &input);
  // Coverage says little of the values that meet in a handler, so new inputs never stop coming.
  if (size < sizeof input.header || fuzz_one_in(&random, 6))
    fuzz_generate(&random, &input);
  else
    fuzz_mutate(&random, &input);
  return fuzz_pack(&input, bytes, room);
}
