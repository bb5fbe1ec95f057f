// Why adding and removing a letter keep the queues Chained. ref/queue.c proves that its stores make
// the changes described here, so these lemmas need no reasoning about addresses.
#ifndef CYTO_PROOFS_CHAINS_H
#define CYTO_PROOFS_CHAINS_H

#include "ref/queue.h"

/*@
  predicate EndsKnown{L}(ref_pool s, integer id) = s.queues[id].count > 0 ==>
    IsAt(s, id, s.queues[id].removed, s.queues[id].first) &&
    IsAt(s, id, Arrived(s, id) - 1, s.queues[id].last);

  predicate PushedPlaces{A, B}(ref_pool s, integer id) = \let p = \at(s.use->spare, A);
    \forall integer q;
      \at(s.letters[q].owner, B) == \at(q == p ? id : s.letters[q].owner, A) &&
      \at(s.letters[q].number, B) == \at(q == p ? Arrived(s, id) : s.letters[q].number, A) &&
      \at(s.letters[q].next, B) ==
        \at(s.queues[id].count > 0 && q == s.queues[id].last ? p : s.letters[q].next, A);
  predicate PushedQueues{A, B}(ref_pool s, integer id) = \let p = \at(s.use->spare, A);
    \forall integer a;
      \at(s.queues[a].removed, B) == \at(s.queues[a].removed, A) &&
      \at(s.queues[a].count, B) == \at(s.queues[a].count, A) + (a == id ? 1 : 0) &&
      \at(s.queues[a].first, B) ==
        \at(a == id && s.queues[a].count == 0 ? p : s.queues[a].first, A) &&
      \at(s.queues[a].last, B) == \at(a == id ? p : s.queues[a].last, A);
  predicate PushedUse{A, B}(ref_pool s) = \let p = \at(s.use->spare, A);
    \at(s.use->touched, B) == \max(\at(s.use->touched, A), p + 1) &&
    \at(s.use->spare, B) == \at(p == s.use->touched ? p + 1 : s.letters[p].next, A);

  predicate PoppedPlaces{A, B}(ref_pool s, integer id) = \let p = \at(s.queues[id].first, A);
    \forall integer q;
      \at(s.letters[q].owner, B) == \at(q == p ? REF_SPARE : s.letters[q].owner, A) &&
      \at(s.letters[q].number, B) == \at(s.letters[q].number, A) &&
      \at(s.letters[q].next, B) == \at(q == p ? s.use->spare : s.letters[q].next, A);
  predicate PoppedQueues{A, B}(ref_pool s, integer id) = \let p = \at(s.queues[id].first, A);
    \forall integer a;
      \at(s.queues[a].removed, B) == \at(s.queues[a].removed, A) + (a == id ? 1 : 0) &&
      \at(s.queues[a].count, B) == \at(s.queues[a].count, A) - (a == id ? 1 : 0) &&
      \at(s.queues[a].first, B) == \at(a == id ? s.letters[p].next : s.queues[a].first, A) &&
      \at(s.queues[a].last, B) == \at(s.queues[a].last, A);
  predicate PoppedUse{A, B}(ref_pool s, integer id) =
    \at(s.use->touched, B) == \at(s.use->touched, A) &&
    \at(s.use->spare, B) == \at(s.queues[id].first, A);

  // A block shows its lemmas only to the goals that name one of its predicates.
  axiomatic Pushing {
  predicate Pushed{A, B}(ref_pool s, integer id) =
    Bounded{A}(s) && 0 <= id < s.owners && HasRoom{A}(s, id) && EndsKnown{A}(s, id) &&
    !InUse{A}(s, \at(s.use->spare, A)) &&
    PushedPlaces{A, B}(s, id) && PushedQueues{A, B}(s, id) && PushedUse{A, B}(s);
  lemma push_bounded{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) && SparesChained{A}(s) ==> Bounded{B}(s);
  lemma push_spares{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) && SparesChained{A}(s) ==> SparesChained{B}(s);
  lemma push_complete{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) && Complete{A}(s) ==> Complete{B}(s);
  lemma push_numbered{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) && Numbered{A}(s) ==> Numbered{B}(s);
  lemma push_in_order{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) && Numbered{A}(s) && InOrder{A}(s) ==> InOrder{B}(s);
  lemma push_others{A, B}: \forall ref_pool s, integer id;
    Pushed{A, B}(s, id) ==> OthersStay{A, B}(s, \at(s.use->spare, A));
  }

  axiomatic Popping {
  predicate Popped{A, B}(ref_pool s, integer id) =
    Bounded{A}(s) && 0 <= id < s.owners && \at(s.queues[id].count, A) > 0 && EndsKnown{A}(s, id) &&
    PoppedPlaces{A, B}(s, id) && PoppedQueues{A, B}(s, id) && PoppedUse{A, B}(s, id);
  lemma pop_bounded{A, B}: \forall ref_pool s, integer id; Popped{A, B}(s, id) ==> Bounded{B}(s);
  lemma pop_spares{A, B}: \forall ref_pool s, integer id;
    Popped{A, B}(s, id) && SparesChained{A}(s) ==> SparesChained{B}(s);
  lemma pop_complete{A, B}: \forall ref_pool s, integer id;
    Popped{A, B}(s, id) && Complete{A}(s) ==> Complete{B}(s);
  lemma pop_numbered{A, B}: \forall ref_pool s, integer id;
    Popped{A, B}(s, id) && Numbered{A}(s) && InOrder{A}(s) ==> Numbered{B}(s);
  lemma pop_in_order{A, B}: \forall ref_pool s, integer id;
    Popped{A, B}(s, id) && InOrder{A}(s) ==> InOrder{B}(s);
  lemma pop_others{A, B}: \forall ref_pool s, integer id;
    Popped{A, B}(s, id) ==> OthersStay{A, B}(s, \at(s.queues[id].first, A));
  }
*/

#endif
