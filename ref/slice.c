// WP: -wp-prover memory -wp-split
#define CYTO_ANY_EXECUTE
#include "ref/slice.h"
#include "ref/step.h"

/*@ assigns \nothing; ensures \result != 0 <==> GoesOn(self, flow, steps); */
static bool goes_on(ref_self self, uint32_t flow, int64_t steps) {
  return flow == CYTO_GOES_ON || (flow == CYTO_CHECKPOINT && steps < self.parameters.slice);
}

/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self);
    ensures 0 <= \result <= self.parameters.slice + self.program.length;
    ensures Slice{Pre, Post}(self, \result); */
static int64_t run(ref_self self) {
  // It ends because, once `slice` steps are done, every further one moves pc forward.
  /*@ loop invariant WellFormed(self) && self.agent->status == CYTO_READY;
      loop invariant 0 <= steps < self.parameters.slice + self.agent->pc;
      loop invariant steps < self.parameters.slice + self.program.length <= UINT32_MAX;
      loop invariant Steps{Pre, Here}(self, steps);
      loop assigns steps, CYTO_OWN_STATE(self);
      loop variant self.parameters.slice + self.program.length - steps; */
  for (int64_t steps = 0;; steps++) {
    const uint32_t flow = ref_step(self);
    if (!goes_on(self, flow, steps + 1)) return flow <= CYTO_ENDS_SLICE ? steps + 1 : steps;
  }
}

/*@ requires WellFormed(self);
    assigns *self.atp, self.agent->hunger, self.agent->status, self.agent->asked,
      self.agent->answer_register;
    ensures WellFormed(self);
    ensures Metabolises{Pre, Post}(self, steps); */
static void metabolise(ref_self self, uint32_t steps) {
  cyto_agent *agent = self.agent;
  //@ assert 0 <= steps * self.parameters.metabolism <= 0xFFFFFFFF * 65535;
  const int64_t owed = ((int64_t)steps * self.parameters.metabolism + 1023) / 1024;
  if (owed == 0 || agent->status >= CYTO_HALTED) return;
  if (*self.atp >= owed) {
    *self.atp = (int32_t)(*self.atp - owed);
    if (agent->hunger > 0) agent->hunger--;
    return;
  }
  *self.atp = 0;
  if (++agent->hunger < CYTO_FATAL_HUNGER) return;
  agent->status = CYTO_DEAD;
  agent->asked = 0;
  agent->answer_register = 0;
}

/*@ ensures Turn{Pre, Post}(self, \result); */
uint32_t ref_slice(ref_self self) {
  const uint32_t steps = (uint32_t)run(self);
  metabolise(self, steps);
  return steps;
}
