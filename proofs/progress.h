// The induction behind proofs/order.c: how far the mail has come before effect (i, k).
// A is the start of the exchange.
#ifndef CYTO_PROOFS_PROGRESS_H
#define CYTO_PROOFS_PROGRESS_H

#include "spec/acsl/delivery.h"

/*@
  predicate StillAsking{A, B}(ref_world w, integer i, integer k) =
    \forall integer to; IsId(w, to) ==>
    0 <= Replies{A}(w, to, i, k) <= Mail{A}(w, to, i, k) &&
    (Replies{A}(w, to, i, k) > 0 ? Living{A}(w, to) && \at(w.agents[to].status, B) == CYTO_READY :
     \at(w.agents[to].status, B) == \at(w.agents[to].status, A) &&
     \at(w.agents[to].asked, B) == \at(w.agents[to].asked, A));

  predicate Progress{A, B}(ref_world w, integer i, integer k) =
    StillAsking{A, B}(w, i, k) && (!\at(*w.overflowed, B) ==> Sorted{A, B}(w, i, k));

  predicate SameEffects{A, B}(ref_world w) =
    \forall integer id, k; \let e = Outbox(w, id) + k;
      \at(e->kind, B) == \at(e->kind, A) && \at(e->target, B) == \at(e->target, A) &&
      \at(e->cell.value, B) == \at(e->cell.value, A) &&
      \at(e->cell.doubt, B) == \at(e->cell.doubt, A);

  // In B, effect (i, k) and what decides its fate are still as in A.
  predicate IsNext{A, B}(ref_world w, integer i, integer k, integer id, ref_effect e) =
    \at(0 <= i && id == w.roster[i] && 0 <= k < w.pending[id] && e.kind == Sent(w, i, k)->kind &&
        e.target == Sent(w, i, k)->target && e.cell.value == Sent(w, i, k)->cell.value &&
        e.cell.doubt == Sent(w, i, k)->cell.doubt, A) &&
    w.pool.owners == w.parameters.agents && (IsLetterKind(e.kind) ==> IsId(w, e.target)) &&
    EndsWith{B}(w, e.target, CYTO_MESSAGE_QUESTION) ==
      EndsWith{A}(w, e.target, CYTO_MESSAGE_QUESTION);

  // What one effect does to the queues, and to those who wait.
  predicate Mailed{B, C}(ref_world w, integer id, ref_effect e) =
    AllStay{B, C}(w.pool) && Unaltered{B, C}(w) &&
    Woke{B, C}(w, Woken{B}(w, e.target, e.kind, id)) &&
    (!\at(*w.overflowed, C) ==> !\at(*w.overflowed, B) &&
      Posted{B, C}(w, Keeper{B}(w, e.target, e.kind, id), e.kind, id, e.cell.value, e.cell.doubt));

  // A block shows its lemmas only to the goals that name one of its predicates.
  axiomatic Reading {
  predicate IsRead{A, B}(ref_world w, integer i, integer k, integer id, ref_effect e) =
    SameEffects{A, B}(w) && (\forall integer a; \at(w.pending[a], B) == \at(w.pending[a], A)) &&
    w.pool.owners == w.parameters.agents && Deliverable(w.parameters, e.kind, e.target) &&
    \at(0 <= i && id == w.roster[i] && 0 <= k < w.pending[id], A) && e.target >= 0 &&
    \let sent = Outbox(w, id) + k;
    \at(e.kind == sent->kind && e.target == sent->target && e.cell.value == sent->cell.value &&
        e.cell.doubt == sent->cell.doubt, B);
  lemma read_is_next{A, B}: \forall ref_world w, integer i, k, id, ref_effect e;
    IsRead{A, B}(w, i, k, id, e) ==> IsNext{A, B}(w, i, k, id, e);
  }

  axiomatic Advancing {
  predicate Advances{A, B, C}(ref_world w, integer i, integer k, integer id, ref_effect e) =
    Progress{A, B}(w, i, k) && IsNext{A, B}(w, i, k, id, e) && Mailed{B, C}(w, id, e);
  lemma next_asking{A, B, C}: \forall ref_world w, integer i, k, id, ref_effect e;
    Advances{A, B, C}(w, i, k, id, e) ==> StillAsking{A, C}(w, i, k + 1);
  lemma next_untouched{A, B, C}: \forall ref_world w, integer i, k, id, ref_effect e;
    Advances{A, B, C}(w, i, k, id, e) && !\at(*w.overflowed, C) ==> Untouched{A, C}(w);
  lemma next_counted{A, B, C}: \forall ref_world w, integer i, k, id, ref_effect e;
    Advances{A, B, C}(w, i, k, id, e) && !\at(*w.overflowed, C) ==> NoneInvented{A, C}(w, i, k + 1);
  lemma next_delivered{A, B, C}: \forall ref_world w, integer i, k, id, ref_effect e;
    Advances{A, B, C}(w, i, k, id, e) && !\at(*w.overflowed, C) ==> Delivered{A, C}(w, i, k + 1);
  }

  axiomatic Finishing {
  predicate Finished{A, B}(ref_world w, integer i) =
    0 <= i && Progress{A, B}(w, i, \at(w.pending[w.roster[i]], A));
  lemma next_outbox{A, B}: \forall ref_world w, integer i;
    Finished{A, B}(w, i) ==> Progress{A, B}(w, i + 1, 0);
  }
*/

#endif
