// An inbox as its agent sees it in a slice: its letters and its group's broadcasts, merged in the
// order of arrival. Taking a message only moves the agent's own bookmark; the exchange then removes
// what was taken.
#ifndef CYTO_REF_INBOX_H
#define CYTO_REF_INBOX_H

#include "ref/log.h"
#include "ref/queue.h"

typedef struct ref_bookmark {
  uint64_t taken;     // letters, in this tick
  uint64_t letter;    // the place of the next letter, if any was taken
  uint64_t broadcast; // the number of the next broadcast, which is never the agent's own
} ref_bookmark;

typedef struct ref_inbox {
  const ref_letter *letters;
  ref_queue queue;
  const cyto_message *broadcasts;
  ref_log log;
  int64_t capacity; // of `letters`
} ref_inbox;

/*@
  predicate IsInbox(ref_inbox in) =
    \valid_read(in.letters + (0 .. in.capacity - 1)) && Linked(in.letters, in.capacity) &&
    0 <= in.queue.first < in.capacity && Ring(in.broadcasts, in.log);

  predicate IsBookmark(ref_inbox in, integer taken, integer letter) =
    taken <= in.queue.count && (taken > 0 ==> letter < in.capacity);

  logic integer NextLetter(ref_inbox in, ref_bookmark b) = b.taken == 0 ? in.queue.first : b.letter;

  // A letter is left, and no broadcast that is left came before it.
  predicate LetterIsOldest(ref_inbox in, ref_bookmark b) =
    b.taken < in.queue.count && in.letters[NextLetter(in, b)].broadcasts_before <= b.broadcast;

  predicate Oldest(ref_inbox in, ref_bookmark b, cyto_message m) =
    LetterIsOldest(in, b) ? m == in.letters[NextLetter(in, b)].message :
    LogHolds(in.log, b.broadcast) ? m == in.broadcasts[Entry(in.log, b.broadcast)] :
    m.kind == CYTO_MESSAGE_NONE;

  // Agent `id` takes the oldest message, and its bookmark b becomes `after`.
  predicate Takes(ref_inbox in, integer id, ref_bookmark b, ref_bookmark after) =
    LetterIsOldest(in, b) ?
      after.taken == b.taken + 1 && after.letter == in.letters[NextLetter(in, b)].next &&
      after.broadcast == b.broadcast :
      after.taken == b.taken && after.letter == b.letter &&
      SkipsOwn(in.broadcasts, in.log, id, (uint64_t)(b.broadcast + 1), after.broadcast);
*/

/// The oldest message, or one of kind CYTO_MESSAGE_NONE.
/*@ requires IsInbox(inbox) && IsBookmark(inbox, bookmark.taken, bookmark.letter);
    assigns \nothing;
    ensures Oldest(inbox, bookmark, \result); */
cyto_message ref_inbox_oldest(ref_inbox inbox, ref_bookmark bookmark);

/*@ requires IsInbox(inbox) && IsBookmark(inbox, bookmark.taken, bookmark.letter);
    assigns \nothing;
    ensures Takes(inbox, id, bookmark, \result);
    ensures IsBookmark(inbox, \result.taken, \result.letter); */
ref_bookmark ref_inbox_take(ref_inbox inbox, ref_bookmark bookmark, uint32_t id);

#endif
