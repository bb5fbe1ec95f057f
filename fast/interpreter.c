// The plain interpreter over the CPU engine's machine, for code too cold to be worth translating.
#include "fast/machine.h"

#include "fast/define/interpret.h"

verdict fast_interpret(machine *m, uint32_t *steps) {
  uint32_t count = *steps;
  const verdict outcome = run_to_checkpoint(m, &count);
  m->interpreted += count - *steps;
  *steps = count;
  return outcome;
}
