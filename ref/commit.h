// Writes the change of an instruction that completes to the agent's state.
#ifndef CYTO_REF_COMMIT_H
#define CYTO_REF_COMMIT_H

#include "spec/acsl/commit.h"

/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    requires CanAct(self, change) && CanWriteBack(self, instruction, change);
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self) && Holds(self, instruction, change);
    ensures Commits{Pre, Post}(self, instruction, change); */
void ref_commit(ref_self self, cyto_decoded instruction, cyto_change change);

#endif
