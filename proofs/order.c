// Theorem: letters to a living agent are neither lost nor reordered. The exchange numbers them in
// the order of their sending and keeps them until they are taken, and an agent takes them by
// number. spec/acsl/delivery.h has the definitions.
// WP: -wp-prover Z3-lazy,cvc4
#include "ref/world.h"

/// `overflowed` makes the tick fail with an error. That credit rules it out is not proved.
/*@ requires CYTO_WELL_FORMED(w);
    assigns CYTO_EXCHANGED(w);
    ensures earlier_letters_stay_until_taken: !*w.overflowed ==> NoneLost{Pre, Post}(w);
    ensures new_letters_follow_in_order: !*w.overflowed ==>
      Delivered{Pre, Post}(w, \old(*w.listed), 0);
    ensures no_others_arrive: !*w.overflowed ==> NoneInvented{Pre, Post}(w, \old(*w.listed), 0); */
void the_exchange_keeps_letters_in_order(ref_world w, uint64_t tick) { ref_exchange(w, tick); }

/*@
  predicate IsQueueOf{L}(ref_inbox in, ref_pool s, integer id) =
    Chained(s) && 0 <= id < s.owners && in.letters == s.letters &&
    in.queue.first == s.queues[id].first && in.queue.count == s.queues[id].count;

  // The bookmark is on the lowest-numbered letter that the agent has not taken, if there is one.
  predicate IsOnNext{L}(ref_inbox in, ref_pool s, integer id, ref_bookmark b) =
    b.taken < in.queue.count ==> IsAt(s, id, s.queues[id].removed + b.taken, NextLetter(in, b));
*/

/// The exchange leaves each living agent's `taken` at 0.
/*@ requires IsQueueOf(in, s, id) && b.taken == 0;
    assigns \nothing;
    ensures IsOnNext(in, s, id, b); */
void a_slice_starts_at_the_oldest_letter(ref_inbox in, ref_pool s, uint32_t id, ref_bookmark b) {
  //@ assert in.queue.count > 0 ==> Held(s, id, s.queues[id].removed);
}

/*@ requires IsInbox(in) && IsBookmark(in, b.taken, b.letter);
    requires IsQueueOf(in, s, id) && IsOnNext(in, s, id, b);
    assigns \nothing;
    ensures IsOnNext(in, s, id, \result) && b.taken <= \result.taken <= b.taken + 1; */
ref_bookmark letters_are_taken_by_number(ref_inbox in, ref_pool s, uint32_t id, ref_bookmark b) {
  //@ assert b.taken + 1 < in.queue.count ==> Held(s, id, s.queues[id].removed + b.taken + 1);
  (void)s; // only the contract speaks of it
  return ref_inbox_take(in, b, id);
}
