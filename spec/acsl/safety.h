// What every instruction may assume of its window, and what each one promises of its change. The
// promise is all that is needed to write the change back without leaving the bounds of the state.
#ifndef CYTO_SPEC_ACSL_SAFETY_H
#define CYTO_SPEC_ACSL_SAFETY_H

#include "spec/acsl/change.h"

/*@
  predicate Sound(cyto_window w) =
    w.pc <= w.next <= w.length <= CYTO_PROGRAM_LIMIT && w.immediate <= 0xFFFF &&
    w.id < 0x8000000 && w.equal <= 1 && w.atp <= CYTO_MAX_ATP && w.shift < CYTO_DAY &&
    w.parameters.memory % 4 == 0 && w.parameters.shared % 4 == 0 &&
    IsSlot(w.found.same_gene) && IsSlot(w.found.empty_gene) && w.found.agreement <= 32;

  predicate IsAtomic(integer effect) = CYTO_ATOMIC_ADD <= effect <= CYTO_ATOMIC_CAS;
  predicate IsMessage(integer effect) = CYTO_MESSAGE_TELL <= effect <= CYTO_MESSAGE_TASK;

  // The exchange can apply this effect.
  predicate Deliverable(cyto_parameters p, integer effect, integer target) =
    ((IsMessage(effect) && effect != CYTO_MESSAGE_BROADCAST) || effect == CYTO_EFFECT_TRANSFER
       ==> target < p.agents) &&
    (effect == CYTO_EFFECT_STORE || IsAtomic(effect) ==> target < p.shared / 4);

  predicate SafeEffect(cyto_window w, cyto_change c) =
    w.pending < w.parameters.outbox && Deliverable(w.parameters, c.effect, c.target) &&
    (CYTO_MESSAGE_TELL <= c.effect <= CYTO_EFFECT_HOST_CALL || IsAtomic(c.effect)) &&
    (IsMessage(c.effect) ==> w.outstanding < w.parameters.credit) &&
    (c.effect == CYTO_EFFECT_TRANSFER ==> c.atp + c.value == w.atp) &&
    (c.effect == CYTO_EFFECT_HOST_CALL || IsAtomic(c.effect) ==> c.flow == CYTO_ENDS_SLICE);

  predicate SafeAction(cyto_window w, cyto_change c) =
    c.action <= CYTO_DO_EMIT &&
    (c.action == CYTO_DO_PUSH ==> w.stack_depth < w.parameters.stack) &&
    (c.action == CYTO_DO_POP ==> w.stack_depth >= 1) &&
    (c.action == CYTO_DO_SWAP ==> w.stack_depth >= 2) &&
    (c.action == CYTO_DO_CALL ==> w.call_depth < w.parameters.stack) &&
    (c.action == CYTO_DO_RETURN ==> w.call_depth >= 1) &&
    (c.action == CYTO_DO_STORE ==> c.target < w.parameters.memory / 4) &&
    (c.action == CYTO_DO_ALLOCATE ==>
       c.target == w.found.free_run && c.target != CYTO_NONE &&
       c.value == Blocks(w.operation == CYTO_MALLOC ? w.immediate : w.rs)) &&
    (c.action == CYTO_DO_FREE ==> c.target == w.found.used_run && c.target != CYTO_NONE) &&
    (c.action == CYTO_DO_TAKE ==> w.oldest.kind != CYTO_MESSAGE_NONE) &&
    (c.action == CYTO_DO_INSTALL ==> c.target < CYTO_GENES) &&
    (c.action == CYTO_DO_QUARANTINE ==> IsSlot(c.target)) &&
    (c.action == CYTO_DO_EMIT ==> SafeEffect(w, c));

  predicate Completes(cyto_change c) = c.flow <= CYTO_ENDS_SLICE;

  predicate Safe(cyto_window w, cyto_change c) =
    c.flow <= CYTO_FAILS &&
    (c.flow == CYTO_FAILS ==> CYTO_BAD_INSTRUCTION <= c.fault <= CYTO_NO_SERVICE) &&
    (Completes(c) ==>
       c.pc <= w.length && c.equal <= 1 && c.atp <= CYTO_MAX_ATP && c.shift < CYTO_DAY &&
       c.status < CYTO_FAULTED && (c.status != CYTO_READY ==> c.flow == CYTO_ENDS_SLICE) &&
       (c.flow == CYTO_GOES_ON ==> c.pc == w.next || c.pc > w.pc) &&
       (c.status == CYTO_ASKING <==>
          c.action == CYTO_DO_EMIT && c.effect == CYTO_MESSAGE_QUESTION) &&
       SafeAction(w, c));

  // The contract of every instruction: it makes exactly this change, which is safe.
  predicate Means(cyto_window w, cyto_change c, cyto_change meaning) = c == meaning && Safe(w, c);
*/

#endif
