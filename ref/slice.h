// One agent's turn. The definition adds to this contract what the turn does: see spec/acsl/slice.h.
#ifndef CYTO_REF_SLICE_H
#define CYTO_REF_SLICE_H

#include "spec/acsl/agent.h"

/// Runs a ready agent's slice, and its metabolism. Returns the steps completed.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self);
    ensures \result <= self.parameters.slice + self.program.length; */
uint32_t ref_slice(ref_self self);

#endif
