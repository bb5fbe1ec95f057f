// One agent's turn. A step decodes an instruction, gathers its window, executes it and commits the
// change; only the last of these writes.
#ifndef CYTO_REF_SLICE_H
#define CYTO_REF_SLICE_H

#include "spec/acsl/agent.h"

cyto_window ref_gather(ref_self self, cyto_decoded instruction);

void ref_commit(ref_self self, cyto_decoded instruction, cyto_change change);

/// Runs a ready agent's slice, and its metabolism. Returns the steps completed.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self);
    ensures \result <= self.parameters.slice + self.program.length; */
uint32_t ref_slice(ref_self self);

#endif
