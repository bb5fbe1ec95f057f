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
} ref_inbox;

/// The oldest message, or one of kind CYTO_MESSAGE_NONE.
cyto_message ref_inbox_oldest(ref_inbox inbox, ref_bookmark bookmark);

/// Moves the bookmark of agent `id` past the oldest message, which exists.
ref_bookmark ref_inbox_take(ref_inbox inbox, ref_bookmark bookmark, uint32_t id);

#endif
