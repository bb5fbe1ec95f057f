// What the exchange does once the effects are applied. A is the state before, and B after.
// A range from `first` up to `end` is of places on the roster.
#ifndef CYTO_SPEC_ACSL_SETTLING_H
#define CYTO_SPEC_ACSL_SETTLING_H

#include "spec/acsl/exchange.h"

/*@
  predicate SameLetters{A, B}(ref_world w) =
    \forall integer p; 0 <= p < w.pool.capacity ==> SameLetter{A, B}(w.pool.letters + p);

  predicate SameTaken{A, B}(ref_world w) =
    \forall integer id; \at(w.bookmarks[id].taken, B) == \at(w.bookmarks[id].taken, A);

  predicate NoneTaken{L}(ref_world w) =
    \forall integer id; IsId(w, id) && Living(w, id) ==> w.bookmarks[id].taken == 0;

  // No queue gets a letter, and that of a living agent loses only those that it has taken.
  predicate OnlyTaken{A, B}(ref_world w) = \forall integer id; IsId(w, id) ==>
    Arrived{B}(w.pool, id) == Arrived{A}(w.pool, id) &&
    \at(w.pool.queues[id].removed, B) >= \at(w.pool.queues[id].removed, A) &&
    (Living{A}(w, id) ==> \at(w.pool.queues[id].removed + w.bookmarks[id].taken, B) ==
                          \at(w.pool.queues[id].removed + w.bookmarks[id].taken, A));

  // Step 4: the outboxes are empty, the letters taken are gone, and ended agents hold none.
  predicate Cleared{L}(ref_world w, integer end) = \forall integer i; 0 <= i < end ==>
    \let id = w.roster[i];
    w.pending[id] == 0 && w.bookmarks[id].taken == 0 &&
    (!Living(w, id) ==> w.pool.queues[id].count == 0);

  // Step 5, for the agents below `limit`. The others wait as they did.
  logic boolean AsksInVain{L}(ref_world w, integer id) =
    w.agents[id].status == CYTO_ASKING && !Living(w, w.agents[id].asked);
  predicate GivesUp{A, B}(ref_world w, integer id, boolean does) =
    does ? Answered{A, B}(w.agents + id, 0, CYTO_MAX_DOUBT) :
    \at(w.agents[id].status, B) == \at(w.agents[id].status, A) &&
    \at(w.agents[id].asked, B) == \at(w.agents[id].asked, A) &&
    \at(w.agents[id].answer_register, B) == \at(w.agents[id].answer_register, A);
  predicate GaveUp{A, B}(ref_world w, integer limit) = \forall integer id; IsId(w, id) ==>
    GivesUp{A, B}(w, id, id < limit && AsksInVain{A}(w, id));

  // From its bookmark on, `next` is the first broadcast that the agent did not make itself.
  predicate NextBroadcast{L}(ref_world w, integer id, integer next) =
    \forall ref_log log; IsCopy(log, w.logs + GroupOf(w, id)) ==>
      SkipsOwn(w.broadcasts, log, id, w.bookmarks[id].broadcast, next);

  predicate OneGroup{L}(ref_world w, integer first, integer end) = \forall integer i;
    first <= i < end ==> GroupOf(w, w.roster[i]) == GroupOf(w, w.roster[first]);

  // No living agent of the range has yet to take a broadcast that is numbered below n.
  predicate NoneNeeds{L}(ref_world w, integer first, integer end, integer n) = \forall integer i;
    first <= i < end && Living(w, w.roster[i]) ==> n <= w.bookmarks[w.roster[i]].broadcast;

  // Step 6: if every living agent of the range is at the barrier, then they are released.
  predicate AllArrived{L}(ref_world w, integer first, integer end) = \forall integer i;
    first <= i < end && Living(w, w.roster[i]) ==> w.agents[w.roster[i]].status == CYTO_AT_BARRIER;
  predicate Released{A, B}(ref_world w, integer first, integer end) =
    \forall integer id; IsId(w, id) ==>
      (Among{A}(w, first, end, id) && \at(w.agents[id].status, A) == CYTO_AT_BARRIER ?
         \at(w.agents[id].status, B) == CYTO_READY :
         \at(w.agents[id].status, B) == \at(w.agents[id].status, A));
*/

#endif
