// What no program can do in its slice. Each theorem is the contract of a function that only calls
// the interpreter.
// WP: -wp-prover memory
#define CYTO_ANY_EXECUTE
#include "ref/slice.h"
#include "ref/step.h"

/// Nothing is asked of the bytes but that they can be read.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    requires IsProgram(bytes) && self.agent->pc <= bytes.length;
    requires \base_addr(bytes.code) != \base_addr(self.heap);
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed({self \with .program = bytes}); */
void any_bytes_leave_a_well_formed_state(ref_self self, cyto_program bytes) {
  self.program = bytes;
  ref_slice(self);
}

/// The `assigns` clause is the theorem. The rest spells it out for what agents have in common.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures \forall integer k; self.shared[k] == \old(self.shared[k]);
    ensures \forall integer k; self.program.code[k] == \old(self.program.code[k]); */
void a_slice_writes_only_its_own_agent(ref_self self) { ref_slice(self); }

/// Both predicates speak of all of memory; see spec/acsl/commit.h and slice.h.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    assigns CYTO_OWN_STATE(self);
    ensures \result == CYTO_FAILS ==> OnlyFaults{Pre, Post}(self.agent);
    ensures \result == CYTO_DEFERS ==> NothingChanges{Pre, Post}; */
uint32_t a_fault_or_a_defer_changes_nothing_else(ref_self self) { return ref_step(self); }

/// It ends, and the result is the number of its steps; see Turn in spec/acsl/slice.h.
/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    terminates \true;
    assigns CYTO_OWN_STATE(self);
    ensures \result <= self.parameters.slice + self.program.length; */
uint32_t a_slice_is_bounded(ref_self self) { return ref_slice(self); }
