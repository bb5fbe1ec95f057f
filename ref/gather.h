// From an agent's state to an instruction's window.
#ifndef CYTO_REF_GATHER_H
#define CYTO_REF_GATHER_H

#include "spec/acsl/gather.h"

/*@ requires WellFormed(self) && Fits(instruction, self.program.length - self.agent->pc);
    assigns \nothing;
    ensures Copies(self, instruction, \result);
    ensures Sound(\result);
    ensures Oldest(self.inbox, *self.bookmark, \result.oldest);
    ensures FindsInMemory(self, instruction, \result.rd, \result.rs, \result.found);
    ensures FindsInGenome(self.agent, instruction, \result.rs, \result.found); */
cyto_window ref_gather(ref_self self, cyto_decoded instruction);

#endif
