// Letters are the messages with one recipient. Each agent holds its letters in a queue, and all
// queues are chains through one pool, since credit bounds their total but not any one of them.
// An agent's letters are numbered from 0 in the order of their arrival.
//
// Only this file stores int64_t, so the provers see that no other write disturbs a chain.
#ifndef CYTO_REF_QUEUE_H
#define CYTO_REF_QUEUE_H

#include "spec/acsl/stored.h"

#include <stdbool.h>

enum { REF_SPARE = -1 }; // the owner of a place that is free again

typedef struct ref_letter {
  int64_t owner, number;
  int64_t next;               // the place of the owner's next letter, or the next spare place
  uint64_t broadcasts_before; // how many its recipient's group had made when it arrived
  cyto_message message;
} ref_letter;

typedef struct ref_queue {
  int64_t removed, count;
  int64_t first, last; // places in the pool, unless the queue is empty
} ref_queue;

typedef struct ref_pool_use {
  int64_t touched; // places from here on have never been used
  int64_t spare;   // the start of the chain of spare places, which ends at `touched`
} ref_pool_use;

typedef struct ref_pool {
  int64_t capacity; // the last place is never used, so that every link is a place
  int64_t owners;
  ref_letter *letters;
  ref_queue *queues;
  ref_pool_use *use;
} ref_pool;

// No quantifier here follows a link, since the provers would then follow it for ever.
/*@
  predicate PoolLaidOut{L}(ref_pool s) =
    \valid(s.letters + (0 .. s.capacity - 1)) && \valid(s.queues + (0 .. s.owners - 1)) &&
    \valid(s.use) && \base_addr(s.letters) != \base_addr(s.queues) &&
    \base_addr(s.letters) != \base_addr(s.use) && \base_addr(s.queues) != \base_addr(s.use);

  // The number that an agent's next letter will have.
  logic integer Arrived{L}(ref_pool s, integer id) = s.queues[id].removed + s.queues[id].count;

  predicate IsSpare{L}(ref_pool s, integer p) =
    0 <= p < s.use->touched && s.letters[p].owner == REF_SPARE;
  predicate InUse{L}(ref_pool s, integer p) =
    0 <= p < s.use->touched && s.letters[p].owner != REF_SPARE;

  // Letter number n of agent `id` is at place p.
  predicate IsAt{L}(ref_pool s, integer id, integer n, integer p) =
    InUse(s, p) && s.letters[p].owner == id && s.letters[p].number == n;
  predicate Held{L}(ref_pool s, integer id, integer n) =
    \exists integer p;
      0 <= p < s.use->touched && s.letters[p].owner == id && s.letters[p].number == n;

  predicate Linked{L}(ref_letter *letters, integer capacity) =
    \forall integer p; 0 <= p < capacity ==> 0 <= letters[p].next < capacity;

  predicate Bounded{L}(ref_pool s) =
    0 <= s.use->spare <= s.use->touched < s.capacity && Linked(s.letters, s.capacity) &&
    \forall integer id; 0 <= id < s.owners ==>
      0 <= s.queues[id].removed <= Arrived(s, id) <= INT64_MAX &&
      0 <= s.queues[id].first < s.capacity && 0 <= s.queues[id].last < s.capacity;

  predicate SparesChained{L}(ref_pool s) =
    !InUse(s, s.use->spare) &&
    (\forall integer p; IsSpare(s, p) ==>
       s.letters[p].next != s.use->spare && s.letters[p].next <= s.use->touched) &&
    (\forall integer p, q; IsSpare(s, p) && InUse(s, q) ==>
       s.letters[p].next < q || s.letters[p].next > q) &&
    (\forall integer p, q; IsSpare(s, p) && IsSpare(s, q) && p < q ==>
       s.letters[p].next != s.letters[q].next);

  // Names reads no memory, so the provers can use it to carry an instance from state to state.
  predicate Names(ref_pool s, integer id, integer n) = 0 <= id < s.owners && 0 <= n;
  predicate Complete{L}(ref_pool s) =
    \forall integer id, n; Names(s, id, n) && s.queues[id].removed <= n < Arrived(s, id) ==>
      Held(s, id, n);

  predicate Numbered{L}(ref_pool s) =
    \forall integer p; InUse(s, p) ==>
      \let id = s.letters[p].owner; \let n = s.letters[p].number;
      0 <= id < s.owners && s.queues[id].removed <= n < Arrived(s, id) &&
      (n == s.queues[id].removed ==> p == s.queues[id].first) &&
      (n == Arrived(s, id) - 1 ==> p == s.queues[id].last);

  predicate InOrder{L}(ref_pool s) =
    \forall integer p, q; InUse(s, p) && InUse(s, q) && s.letters[p].owner == s.letters[q].owner ==>
      (s.letters[q].number == s.letters[p].number ==> q == p) &&
      (s.letters[q].number == s.letters[p].number + 1 ==> q == s.letters[p].next);

  // Each queue holds the numbers from `removed` up to Arrived, once each, and links them in order.
  predicate Chained{L}(ref_pool s) =
    Bounded(s) && SparesChained(s) && Complete(s) && Numbered(s) && InOrder(s);

  // Every letter but the one at place p keeps its owner and its number, and no other appears.
  predicate OthersStay{A, B}(ref_pool s, integer p) =
    \forall integer q; q != p ==> (InUse{B}(s, q) <==> InUse{A}(s, q)) &&
      (InUse{A}(s, q) ==> IsAt{B}(s, \at(s.letters[q].owner, A), \at(s.letters[q].number, A), q));

  logic boolean HasRoom{L}(ref_pool s, integer id) =
    s.use->spare < s.capacity - 1 && Arrived(s, id) < INT64_MAX;
*/

/*@ requires PoolLaidOut(s) && Chained(s) && id < s.owners;
    assigns \nothing;
    ensures \result == (HasRoom(s, id) ? 1 : 0); */
bool ref_queue_has_room(ref_pool s, uint32_t id);

/// Appends a letter to an agent's queue.
/*@ requires PoolLaidOut(s) && Chained(s) && id < s.owners && HasRoom(s, id);
    assigns s.letters[s.use->spare], s.letters[s.queues[id].last].next, s.queues[id].count,
            s.queues[id].first, s.queues[id].last, *s.use;
    ensures Chained(s);
    ensures OthersStay{Pre, Post}(s, \old(s.use->spare));
    ensures \let p = \old(s.use->spare);
      0 <= p < s.capacity && !InUse{Pre}(s, p) && IsAt(s, id, Arrived{Pre}(s, id), p) &&
      s.queues[id].count == \old(s.queues[id].count) + 1;
    ensures \let p = \old(s.use->spare);
      Reads(&s.letters[p].message, message.kind, message.sender, message.cell.value,
            message.cell.doubt) &&
      s.letters[p].broadcasts_before == broadcasts_before; */
void ref_queue_push(ref_pool s, uint32_t id, cyto_message message, uint64_t broadcasts_before);

/// Removes an agent's oldest letter, and returns its sender.
/*@ requires PoolLaidOut(s) && Chained(s) && id < s.owners && s.queues[id].count > 0;
    assigns s.letters[s.queues[id].first].owner, s.letters[s.queues[id].first].next,
            s.queues[id].removed, s.queues[id].count, s.queues[id].first, s.use->spare;
    ensures Chained(s);
    ensures OthersStay{Pre, Post}(s, \old(s.queues[id].first));
    ensures \let p = \old(s.queues[id].first);
      IsAt{Pre}(s, id, \old(s.queues[id].removed), p) && !InUse(s, p) && p < s.capacity &&
      \result == s.letters[p].message.sender &&
      s.queues[id].removed == \old(s.queues[id].removed) + 1 &&
      s.queues[id].count == \old(s.queues[id].count) - 1; */
uint32_t ref_queue_pop(ref_pool s, uint32_t id);

#endif
