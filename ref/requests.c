// Steps 2 and 3 of the exchange: atomics and host calls, whose results land in a register.
// WP: -wp-prover Z3-lazy,cvc4
#include "ref/values.h"
#include "ref/world.h"

// The provers do not know that &, | and ^ commute, and WP orders their operands by name.
/*@ assigns \nothing; ensures \result == NewWord(atomic, held, operand, r0); */
static uint32_t new_word(uint32_t atomic, uint32_t held, uint32_t operand, uint32_t r0) {
  switch (atomic) {
  case CYTO_ATOMIC_ADD: return held + operand;
  case CYTO_ATOMIC_AND: return held & operand;
  case CYTO_ATOMIC_OR: return held | operand;
  case CYTO_ATOMIC_XOR: return held ^ operand;
  case CYTO_ATOMIC_MIN: return ref_signed(operand) < ref_signed(held) ? operand : held;
  case CYTO_ATOMIC_MAX: return ref_signed(operand) > ref_signed(held) ? operand : held;
  case CYTO_ATOMIC_UMIN: return operand < held ? operand : held;
  case CYTO_ATOMIC_UMAX: return operand > held ? operand : held;
  case CYTO_ATOMIC_SWAP: return operand;
  default: break;
  }
  return held == r0 ? operand : held;
}

/// The agent's registers are still as they were at the instruction.
/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id) && e.rd < CYTO_REGISTERS;
    requires e.kind == CYTO_EFFECT_HOST_CALL || e.target < w.parameters.shared / 4;
    assigns w.agents[id].registers[e.rd], w.shared[0 .. w.parameters.shared / 4 - 1];
    ensures AgentsOk(w);
    ensures Woke{Pre, Post}(w, -1);
    ensures e.kind != CYTO_EFFECT_HOST_CALL ==>
      w.agents[id].registers[e.rd].value == \old(w.shared[e.target]) &&
      w.agents[id].registers[e.rd].doubt == 0;
    ensures \forall integer word; w.shared[word] ==
      \old(e.kind == CYTO_EFFECT_HOST_CALL || word != e.target ? w.shared[word] :
           NewWord(e.kind, w.shared[word], e.cell.value, w.agents[id].registers[0].value)); */
static void serve(ref_world w, uint32_t id, ref_effect e) {
  cyto_cell *registers = w.agents[id].registers;
  cyto_cell result = {0, 0};
  if (e.kind == CYTO_EFFECT_HOST_CALL) {
    result = ref_host_call(w.host, e.target, id, registers[e.rd], e.cell);
  } else {
    result.value = w.shared[e.target];
    w.shared[e.target] = new_word(e.kind, result.value, e.cell.value, registers[0].value);
  }
  ref_set_register(w, id, e.rd, result);
}

/*@ requires Allocated(w) && AgentsOk(w) && OutboxesOk(w) && PendingOk(w) && RosterOk(w);
    requires IsAtomic(kind) || kind == CYTO_EFFECT_HOST_CALL;
    assigns CYTO_SERVED(w);
    ensures AgentsOk(w) && OutboxesOk(w) && Woke{Pre, Post}(w, -1); */
static void serve_all(ref_world w, uint32_t kind) {
  /*@ loop invariant 0 <= i <= *w.listed && AgentsOk(w);
      loop invariant OutboxesOk(w);
      loop invariant Woke{Pre, Here}(w, -1);
      loop assigns i, CYTO_SERVED(w);
      loop variant *w.listed - i; */
  for (int32_t i = 0; i < *w.listed; i++) {
    const uint32_t id = ref_listed_id(w, i);
    if (ref_ends_with(w, id, kind)) serve(w, id, ref_effect_of(w, id, w.pending[id] - 1u));
  }
}

void ref_serve_requests(ref_world w) {
  /*@ loop invariant CYTO_ATOMIC_ADD <= atomic && AgentsOk(w) && OutboxesOk(w);
      loop invariant Woke{Pre, Here}(w, -1);
      loop assigns atomic, CYTO_SERVED(w);
      loop variant CYTO_ATOMIC_CAS - atomic; */
  for (uint32_t atomic = CYTO_ATOMIC_ADD; atomic <= CYTO_ATOMIC_CAS; atomic++) serve_all(w, atomic);
  serve_all(w, CYTO_EFFECT_HOST_CALL);
}
