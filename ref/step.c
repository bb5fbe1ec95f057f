// WP: -wp-prover memory
#define CYTO_ANY_EXECUTE
#include "ref/step.h"
#include "ref/commit.h"
#include "ref/execute.h"
#include "ref/gather.h"

/*@ predicate CanFollow(ref_self s, cyto_decoded i, cyto_change c) =
      c.flow <= CYTO_FAILS &&
      (Completes(c) ==> CanAct(s, c) && CanWriteBack(s, i, c)) &&
      (c.flow <= CYTO_CHECKPOINT ==> c.status == CYTO_READY) &&
      (c.flow == CYTO_GOES_ON ==> c.pc > s.agent->pc); */

/*@ requires WellFormed(self) && Decodes(self.program, self.agent->pc, instruction);
    requires Fits(instruction, self.program.length - self.agent->pc);
    assigns \nothing;
    ensures Next(self, instruction, \result);
    ensures CanFollow(self, instruction, \result); */
static cyto_change meaning(ref_self self, cyto_decoded instruction) {
  const cyto_window window = ref_gather(self, instruction);
  //@ assert Gathers(self, instruction, window);
  return ref_execute(window);
}

/*@ requires WellFormed(self);
    assigns self.agent->status, self.agent->fault;
    ensures WellFormed(self);
    ensures OnlyFaults{Pre, Post}(self.agent) && self.agent->fault == fault; */
static void fail(ref_self self, uint32_t fault) {
  self.agent->status = CYTO_FAULTED;
  self.agent->fault = fault;
}

/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    requires CanFollow(self, instruction, change);
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self);
    ensures Follows{Pre, Post}(self, instruction, change);
    ensures Completes(change) ==> Holds(self, instruction, change); */
static void follow(ref_self self, cyto_decoded instruction, cyto_change change) {
  switch (change.flow) {
  case CYTO_FAILS: fail(self, change.fault); break;
  case CYTO_DEFERS: break;
  default: ref_commit(self, instruction, change);
  }
}

uint32_t ref_step(ref_self self) {
  const cyto_decoded instruction = ref_decode(self.program, self.agent->pc);
  const cyto_change change = meaning(self, instruction);
  follow(self, instruction, change);
  return change.flow;
}
