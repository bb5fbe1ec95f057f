// WP: -wp-prover memory -wp-split
#include "ref/inbox.h"

/*@ requires IsInbox(inbox) && IsBookmark(inbox, bookmark.taken, bookmark.letter);
    assigns \nothing;
    ensures \result == NextLetter(inbox, bookmark) && \result < inbox.capacity; */
static uint64_t next_letter(ref_inbox inbox, ref_bookmark bookmark) {
  return bookmark.taken == 0 ? (uint64_t)inbox.queue.first : bookmark.letter;
}

/*@ requires IsInbox(inbox) && IsBookmark(inbox, bookmark.taken, bookmark.letter);
    assigns \nothing;
    ensures \result != 0 <==> LetterIsOldest(inbox, bookmark); */
static bool letter_is_oldest(ref_inbox inbox, ref_bookmark bookmark) {
  return bookmark.taken < (uint64_t)inbox.queue.count &&
         inbox.letters[next_letter(inbox, bookmark)].broadcasts_before <= bookmark.broadcast;
}

cyto_message ref_inbox_oldest(ref_inbox inbox, ref_bookmark bookmark) {
  if (letter_is_oldest(inbox, bookmark)) return inbox.letters[next_letter(inbox, bookmark)].message;
  if (ref_log_holds(inbox.log, bookmark.broadcast))
    return ref_log_at(inbox.broadcasts, inbox.log, bookmark.broadcast);
  const cyto_message none = {.kind = CYTO_MESSAGE_NONE};
  return none;
}

ref_bookmark ref_inbox_take(ref_inbox inbox, ref_bookmark bookmark, uint32_t id) {
  if (letter_is_oldest(inbox, bookmark)) {
    bookmark.letter = (uint64_t)inbox.letters[next_letter(inbox, bookmark)].next;
    bookmark.taken++;
  } else {
    bookmark.broadcast = ref_log_skip_own(inbox.broadcasts, inbox.log, bookmark.broadcast + 1, id);
  }
  return bookmark;
}
