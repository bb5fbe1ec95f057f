// Where each letter of a tick ends up. Effect (i, k) is number k in the outbox of the agent at
// place i of the roster. The roster rises, so effects come by sender, and then in program order.
#ifndef CYTO_SPEC_ACSL_DELIVERY_H
#define CYTO_SPEC_ACSL_DELIVERY_H

#include "spec/acsl/exchange.h"

/*@
  logic ref_effect *Sent{L}(ref_world w, integer i, integer k) = Outbox(w, w.roster[i]) + k;

  logic boolean IsFor{L}(ref_world w, integer to, integer i, integer k) =
    Sent(w, i, k)->target == to && IsLetterKind(Sent(w, i, k)->kind);
  logic boolean IsReply{L}(ref_world w, integer to, integer i, integer k) =
    Sent(w, i, k)->target == to && Answers(w, to, Sent(w, i, k)->kind, w.roster[i]);

  // How many effects before (i, k) are messages for agent `to`, and how many could answer it.
  logic integer Mail{L}(ref_world w, integer to, integer i, integer k) =
    k > 0 ? Mail(w, to, i, k - 1) + (IsFor(w, to, i, k - 1) ? 1 : 0) :
    i > 0 ? Mail(w, to, i - 1, w.pending[w.roster[i - 1]]) : 0;
  logic integer Replies{L}(ref_world w, integer to, integer i, integer k) =
    k > 0 ? Replies(w, to, i, k - 1) + (IsReply(w, to, i, k - 1) ? 1 : 0) :
    i > 0 ? Replies(w, to, i - 1, w.pending[w.roster[i - 1]]) : 0;

  // The first reply is the answer. All other mail for a living agent is for its inbox.
  predicate IsLetter{L}(ref_world w, integer i, integer k) = \let to = Sent(w, i, k)->target;
    0 <= i && 0 <= k < w.pending[w.roster[i]] && IsId(w, to) && IsFor(w, to, i, k) &&
    Living(w, to) && !(IsReply(w, to, i, k) && Replies(w, to, i, k) == 0);

  // How many letters agent `to` gets before effect (i, k).
  logic integer Ahead{L}(ref_world w, integer to, integer i, integer k) =
    Mail(w, to, i, k) - (Replies(w, to, i, k) > 0 ? 1 : 0);

  // In B, the letter that was effect (i, k) in A is in its recipient's queue, at its turn.
  predicate InTurn{A, B}(ref_world w, integer i, integer k) =
    \let e = Sent{A}(w, i, k); \let to = \at(e->target, A);
    Ahead{A}(w, to, i, k) >= 0 &&
    Holds{B}(w, to, Arrived{A}(w.pool, to) + Ahead{A}(w, to, i, k), \at(e->kind, A),
             \at(w.roster[i], A), \at(e->cell.value, A), \at(e->cell.doubt, A));

  // So are all the letters before effect (i, k).
  predicate Delivered{A, B}(ref_world w, integer i, integer k) = \forall integer j, l;
    (j < i || (j == i && l < k)) && IsLetter{A}(w, j, l) ==> InTurn{A, B}(w, j, l);

  // And living agents got no others.
  predicate NoneInvented{A, B}(ref_world w, integer i, integer k) =
    \forall integer to; IsId(w, to) && Living{A}(w, to) ==>
      Arrived{B}(w.pool, to) == Arrived{A}(w.pool, to) + Ahead{A}(w, to, i, k);

  // All that step 1 does to the queues, up to effect (i, k).
  predicate Untouched{A, B}(ref_world w) =
    AllStay{A, B}(w.pool) && Unaltered{A, B}(w) && \forall integer id; IsId(w, id) ==>
      \at(w.pool.queues[id].removed, B) == \at(w.pool.queues[id].removed, A);
  predicate Sorted{A, B}(ref_world w, integer i, integer k) =
    Untouched{A, B}(w) && NoneInvented{A, B}(w, i, k) && Delivered{A, B}(w, i, k);

  // Of its older letters, a living agent loses those that it has taken, which are the oldest. The
  // others keep their numbers and their words.
  predicate NoneLost{A, B}(ref_world w) =
    (\forall integer id; IsId(w, id) && Living{A}(w, id) ==> \at(w.pool.queues[id].removed, B) ==
       \at(w.pool.queues[id].removed + w.bookmarks[id].taken, A)) &&
    (\forall integer id, n, p; IsAt{A}(w.pool, id, n, p) && IsId(w, id) && Living{A}(w, id) &&
       n >= \at(w.pool.queues[id].removed, B) ==>
       IsAt{B}(w.pool, id, n, p) && SameLetter{A, B}(w.pool.letters + p));
*/

#endif
