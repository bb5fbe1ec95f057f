// WP: -wp-prover Z3-lazy,cvc4
#include "ref/queue.h"
#include "proofs/chains.h"

bool ref_queue_has_room(ref_pool s, uint32_t id) {
  return s.use->spare < s.capacity - 1 && s.queues[id].removed + s.queues[id].count < INT64_MAX;
}

/*@ ghost
  /@ requires Complete(s) && Numbered(s) && id < s.owners && s.queues[id].removed >= 0;
     assigns \nothing;
     ensures EndsKnown(s, id); @/
  static void find_ends(ref_pool s, uint32_t id) {
    /@ assert s.queues[id].count > 0 ==> Held(s, id, s.queues[id].removed); @/
    /@ assert s.queues[id].count > 0 ==> Held(s, id, Arrived(s, id) - 1); @/
  }
*/

/*@ requires PoolLaidOut(s) && id < s.owners && HasRoom(s, id) && s.use->spare >= 0;
    requires 0 <= s.queues[id].removed && 0 <= s.queues[id].count &&
             0 <= s.queues[id].last < s.capacity && s.use->spare <= s.use->touched;
    assigns s.letters[s.use->spare].owner, s.letters[s.use->spare].number,
            s.letters[s.queues[id].last].next, s.queues[id].count, s.queues[id].first,
            s.queues[id].last, s.use->spare, s.use->touched;
    ensures PushedPlaces{Pre, Post}(s, id);
    ensures PushedQueues{Pre, Post}(s, id);
    ensures PushedUse{Pre, Post}(s); */
static void link_last(ref_pool s, uint32_t id) {
  const ref_queue queue = s.queues[id];
  const int64_t place = s.use->spare;
  s.use->spare = place == s.use->touched ? ++s.use->touched : s.letters[place].next;
  s.letters[place].owner = id;
  s.letters[place].number = queue.removed + queue.count;
  if (queue.count == 0)
    s.queues[id].first = place;
  else
    s.letters[queue.last].next = place;
  s.queues[id].last = place;
  s.queues[id].count = queue.count + 1;
}

void ref_queue_push(ref_pool s, uint32_t id, cyto_message message, uint64_t broadcasts_before) {
  //@ ghost find_ends(s, id);
  ref_letter *letter = &s.letters[s.use->spare];
  letter->message.kind = message.kind;
  letter->message.sender = message.sender;
  letter->message.cell = message.cell;
  letter->broadcasts_before = broadcasts_before;
  link_last(s, id);
  //@ assert Pushed{Pre, Here}(s, id);
}

/*@ requires PoolLaidOut(s) && id < s.owners && 0 <= s.queues[id].first < s.capacity;
    requires s.queues[id].count > 0 && Arrived(s, id) <= INT64_MAX;
    assigns s.letters[s.queues[id].first].owner, s.letters[s.queues[id].first].next,
            s.queues[id].removed, s.queues[id].count, s.queues[id].first, s.use->spare;
    ensures PoppedPlaces{Pre, Post}(s, id);
    ensures PoppedQueues{Pre, Post}(s, id);
    ensures PoppedUse{Pre, Post}(s, id); */
static void unlink_first(ref_pool s, uint32_t id) {
  const ref_queue queue = s.queues[id];
  const int64_t next = s.letters[queue.first].next, spare = s.use->spare;
  s.queues[id].first = next;
  s.queues[id].removed = queue.removed + 1;
  s.queues[id].count = queue.count - 1;
  s.letters[queue.first].owner = REF_SPARE;
  s.letters[queue.first].next = spare;
  s.use->spare = queue.first;
}

uint32_t ref_queue_pop(ref_pool s, uint32_t id) {
  //@ ghost find_ends(s, id);
  const uint32_t sender = s.letters[s.queues[id].first].message.sender;
  unlink_first(s, id);
  //@ assert Popped{Pre, Here}(s, id);
  return sender;
}
