// The manual's "A slice" and "Metabolism", as relations between a state A and a later state B.
#ifndef CYTO_SPEC_ACSL_SLICE_H
#define CYTO_SPEC_ACSL_SLICE_H

#include "spec/acsl/commit.h"
#include "spec/acsl/execute.h"
#include "spec/acsl/gather.h"

/*@
  predicate OnlyFaults{A, B}(cyto_agent *a) =
    AFTER(a->status) == CYTO_FAULTED && ALL_STAYS(BUT(a->status) && BUT(a->fault));

  predicate Follows{A, B}(ref_self s, cyto_decoded i, cyto_change c) =
    c.flow == CYTO_FAILS ? OnlyFaults{A, B}(s.agent) && AFTER(s.agent->fault) == c.fault :
    c.flow == CYTO_DEFERS ? NothingChanges{A, B} : Commits{A, B}(s, i, c);

  // The instruction at pc is i, and it means the change c.
  inductive Next{A}(ref_self s, cyto_decoded i, cyto_change c) {
    case means{A}: \forall ref_self s, cyto_decoded i, cyto_window w;
      Decodes(s.program, s.agent->pc, i) && Gathers(s, i, w) ==> Next(s, i, Execute(w));
  }

  // The agent tries the instruction at pc, and `flow` is the result.
  inductive Step{A, B}(ref_self s, integer flow) {
    case tries{A, B}: \forall ref_self s, cyto_decoded i, cyto_change c;
      Next{A}(s, i, c) && Follows{A, B}(s, i, c) ==> Step{A, B}(s, c.flow);
  }

  // The slice goes on after its nth try.
  predicate GoesOn(ref_self s, integer flow, integer n) =
    flow == CYTO_GOES_ON || (flow == CYTO_CHECKPOINT && n < s.parameters.slice);

  // The first n steps of a slice that has more to try.
  inductive Steps{A, B}(ref_self s, integer n) {
    // Not Steps{A, A}: WP would drop the label A if no case read memory there.
    case none{A, B}: \forall ref_self s; NothingChanges{A, B} ==> Steps{A, B}(s, 0);
    case more{A, M, B}: \forall ref_self s, integer n, flow;
      Steps{A, M}(s, n) && Step{M, B}(s, flow) && GoesOn(s, flow, n + 1) ==> Steps{A, B}(s, n + 1);
  }

  // A whole slice, which completes n steps.
  inductive Slice{A, B}(ref_self s, integer n) {
    case ends{A, M, B}: \forall ref_self s, integer n, flow;
      Steps{A, M}(s, n) && Step{M, B}(s, flow) && flow <= CYTO_ENDS_SLICE &&
      !GoesOn(s, flow, n + 1) ==> Slice{A, B}(s, n + 1);
    case breaks_off{A, M, B}: \forall ref_self s, integer n, flow;
      Steps{A, M}(s, n) && Step{M, B}(s, flow) && flow >= CYTO_DEFERS ==> Slice{A, B}(s, n);
  }

  predicate Metabolises{A, B}(ref_self s, integer steps) =
    \let a = s.agent; \let atp = BEFORE(*s.atp); \let hunger = BEFORE(a->hunger);
    \let owed =
      BEFORE(a->status) < CYTO_HALTED ? (steps * s.parameters.metabolism + 1023) / 1024 : 0;
    AFTER(*s.atp) == \max(atp - owed, 0) &&
    AFTER(a->hunger) == (owed == 0 ? hunger : owed <= atp ? \max(hunger - 1, 0) : hunger + 1) &&
    (owed > atp && hunger + 1 == CYTO_FATAL_HUNGER ?
       AFTER(a->status == CYTO_DEAD && a->asked == 0 && a->answer_register == 0) :
       STAYS(a->status) && STAYS(a->asked) && STAYS(a->answer_register)) &&
    ALL_STAYS(BUT(*s.atp) && BUT(a->hunger) && BUT(a->status) && BUT(a->asked) &&
              BUT(a->answer_register));

  // An agent's part of a tick.
  inductive Turn{A, B}(ref_self s, integer n) {
    case pays{A, M, B}: \forall ref_self s, integer n;
      Slice{A, M}(s, n) && Metabolises{M, B}(s, n) ==> Turn{A, B}(s, n);
  }
*/

#endif
