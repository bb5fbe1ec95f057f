#include "ref/slice.h"
#include "ref/execute.h"

/// Tries the instruction at pc, and returns its cyto_flow.
static uint32_t step(ref_self self) {
  const cyto_decoded instruction = ref_decode(self.program, self.agent->pc);
  const cyto_change change = ref_execute(ref_gather(self, instruction));
  ref_commit(self, instruction, change);
  return change.flow;
}

// It ends because, once `slice` steps are done, every further one moves pc forward.
static uint32_t run(ref_self self) {
  uint32_t steps = 0;
  for (;;) {
    const uint32_t flow = step(self);
    if (flow == CYTO_DEFERS || flow == CYTO_FAILS) return steps;
    steps++;
    if (flow == CYTO_ENDS_SLICE) return steps;
    if (flow == CYTO_CHECKPOINT && steps >= self.parameters.slice) return steps;
  }
}

static void metabolise(cyto_agent *agent, int32_t *atp, int64_t owed) {
  if (owed == 0 || agent->status >= CYTO_HALTED) return;
  if (*atp >= owed) {
    *atp = (int32_t)(*atp - owed);
    if (agent->hunger > 0) agent->hunger--;
    return;
  }
  *atp = 0;
  if (++agent->hunger < CYTO_FATAL_HUNGER) return;
  agent->status = CYTO_DEAD;
  agent->asked = 0;
  agent->answer_register = 0;
}

uint32_t ref_slice(ref_self self) {
  const uint32_t steps = run(self);
  metabolise(self.agent, self.atp, ((int64_t)steps * self.parameters.metabolism + 1023) / 1024);
  return steps;
}
