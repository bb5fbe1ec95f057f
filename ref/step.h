// A step decodes an instruction, gathers its window, executes it and commits the change; only the
// last of these writes.
#ifndef CYTO_REF_STEP_H
#define CYTO_REF_STEP_H

#include "spec/acsl/slice.h"

/// Tries the instruction at pc, and returns its cyto_flow.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self);
    ensures Step{Pre, Post}(self, \result);
    ensures \result == CYTO_FAILS ==> OnlyFaults{Pre, Post}(self.agent);
    ensures \result == CYTO_DEFERS ==> NothingChanges{Pre, Post};
    ensures \result <= CYTO_FAILS && self.agent->pc <= self.program.length &&
      (\result <= CYTO_CHECKPOINT ==> self.agent->status == CYTO_READY) &&
      (\result == CYTO_GOES_ON ==> self.agent->pc > \old(self.agent->pc)); */
uint32_t ref_step(ref_self self);

#endif
