// An agent's letters. Most inboxes hold at most one, so the oldest can lie in two columns, its mailbox,
// if it is certain and no broadcast can be older. The others are in a queue of sheaves.
#ifndef CYTO_FAST_WORLD_INBOX_H
#define CYTO_FAST_WORLD_INBOX_H

#include "fast/world/world.h"

// `mail_head` is the origin of the mailbox's letter, or 0, with these flags.
#define QUEUED (1u << 30)  // the queue is not empty
#define UNUSUAL (1u << 31) // the agent has ended, or awaits an answer

// In the origin of a queued letter. Each says that one more entry follows, in this order.
#define STAMPED (1u << 30) // a letter without a stamp is older than every broadcast
#define DOUBTED (1u << 31)
enum { NO_STAMP = 0 };

// A position in a queue is a sheaf's index and then a slot. Only its end may be past a sheaf's last.
enum { SLOT_BITS = 32 - SHEAF_INDEX_BITS, SLOT_MASK = (1 << SLOT_BITS) - 1 };

CYTO_INLINE sheaf *sheaf_at(const shard *s, uint32_t position) {
  return sheaf_in(&s->sheaves, position >> SLOT_BITS);
}

CYTO_INLINE uint32_t slots_in(const sheaf *some) {
  return some->run_origin ? some->run_length : SHEAF_ENTRIES;
}

CYTO_INLINE entry entry_at(const shard *s, uint32_t position) {
  const sheaf *some = sheaf_at(s, position);
  const uint32_t slot = position & SLOT_MASK;
  if (UNLIKELY(some->run_origin)) return (entry){some->run_origin + slot, some->run_values[slot]};
  return some->entries[slot];
}

/// For an entry that is not its queue's last.
CYTO_INLINE uint32_t position_after(const shard *s, uint32_t position) {
  const sheaf *some = sheaf_at(s, position);
  return (position & SLOT_MASK) + 1 < slots_in(some) ? position + 1 : some->next << SLOT_BITS;
}

static inline uint64_t stamp_at(const shard *s, uint32_t position) {
  if (!(entry_at(s, position).origin & STAMPED)) return NO_STAMP;
  const entry halves = entry_at(s, position_after(s, position));
  return (uint64_t)halves.origin << 32 | halves.value;
}

// Adding

/// Whether an instruction's effect travels in an envelope.
CYTO_INLINE bool is_mail(uint32_t operation) {
  return operation == CYTO_TELL || operation == CYTO_ASK || operation == CYTO_DELEGATE ||
         operation == CYTO_ATP_TRANSFER;
}

/// An envelope's `address`.
CYTO_INLINE uint32_t address_of(uint32_t recipient, uint32_t shard_bits, uint32_t outbox_index) {
  return (recipient & ((1u << shard_bits) - 1)) << OUTBOX_BITS | outbox_index;
}

enum { ENVELOPES_AHEAD = 128 }; // are fetched early

CYTO_INLINE size_t place_of(const envelope *sent) { return sent->address >> OUTBOX_BITS; }

/// And not energy or a volley.
CYTO_INLINE bool is_letter(const envelope *sent) {
  return sent->content.origin - (SENDER_MASK + 1) < ORIGIN_MASK - SENDER_MASK;
}

CYTO_INLINE bool ends_sheaf(uint32_t end) { return (end & SLOT_MASK) >= SHEAF_ENTRIES; }

CYTO_INLINE void append_entry(shard *s, size_t place, entry added) {
  queue *held = &s->agents.queues[place];
  uint32_t *head = &s->agents.mail_head[place], end = *head & QUEUED ? held->end : SHEAF_ENTRIES;
  if (ends_sheaf(end)) {
    const uint32_t index = claim_sheaf(&s->home->memory, &s->sheaves);
    if (UNLIKELY(!index)) return;
    if (*head & QUEUED)
      sheaf_at(s, end)->next = index;
    else
      held->first = index << SLOT_BITS;
    *head |= QUEUED;
    end = index << SLOT_BITS;
    sheaf_at(s, end)->run_origin = 0;
  }
  sheaf_at(s, end)->entries[end & SLOT_MASK] = added;
  held->end = end + 1;
}

/// Puts a letter last in an inbox's queue.
CYTO_INLINE void enqueue(shard *s, size_t place, letter sent, uint64_t stamp) {
  const uint32_t flags = (stamp != NO_STAMP ? STAMPED : 0) | (sent.cell.doubt ? DOUBTED : 0);
  append_entry(s, place, (entry){sent.origin | flags, sent.cell.value});
  if (flags & STAMPED) append_entry(s, place, (entry){(uint32_t)(stamp >> 32), (uint32_t)stamp});
  if (UNLIKELY(flags & DOUBTED)) append_entry(s, place, (entry){.value = sent.cell.doubt});
}

// Many letters for one living agent that awaits no answer, when none needs a stamp.

/// While letters keep coming for an agent whose last sheaf is full, adds them a sheaf at a time.
/// Returns the first that is left.
const envelope *fast_enqueue_sheaves(shard *s, size_t place, const envelope *sent,
                                     const envelope *end);
/// Adds a volley of all lanes.
void fast_enqueue_volley(shard *s, size_t place, uint32_t origin, const uint32_t values[LANES]);

// Taking

CYTO_INLINE bool has_letters(uint32_t head) { return head & ~UNUSUAL; }

CYTO_INLINE entry first_in_queue(const shard *s, size_t place) {
  return entry_at(s, s->agents.queues[place].first);
}

/// CYTO_MESSAGE_NONE if there are no letters.
CYTO_INLINE uint32_t oldest_letter_kind(const shard *s, size_t place) {
  const uint32_t head = s->agents.mail_head[place];
  if (!has_letters(head)) return CYTO_MESSAGE_NONE;
  const uint32_t kind = kind_in(head & ORIGIN_MASK ? head : first_in_queue(s, place).origin);
  if (kind == CYTO_MESSAGE_NONE) unreachable();
  return kind;
}

CYTO_INLINE void drop_entry(shard *s, size_t place) {
  queue *held = &s->agents.queues[place];
  const uint32_t first = held->first++;
  if (held->first == held->end)
    s->agents.mail_head[place] &= ~QUEUED;
  else if ((held->first & SLOT_MASK) == slots_in(sheaf_at(s, first)))
    held->first = position_after(s, first);
  else
    return;
  free_sheaves(&s->sheaves, first >> SLOT_BITS, first >> SLOT_BITS, 1);
}

/// Moves the first letter of a queue into the empty mailbox, or returns false if it cannot lie there.
CYTO_INLINE bool refill_mailbox(shard *s, size_t place) {
  const entry oldest = first_in_queue(s, place);
  if (UNLIKELY(oldest.origin & (STAMPED | DOUBTED))) return false;
  s->agents.mail_head[place] |= oldest.origin;
  s->agents.mail_value[place] = oldest.value;
  drop_entry(s, place);
  return true;
}

/// Removes the oldest letter from an inbox that has one.
CYTO_INLINE letter take_letter(shard *s, size_t place) {
  const uint32_t head = s->agents.mail_head[place];
  if (head & ORIGIN_MASK) {
    s->agents.mail_head[place] = head & ~ORIGIN_MASK;
    return (letter){head, {s->agents.mail_value[place], 0}};
  }
  const entry oldest = first_in_queue(s, place);
  if (UNLIKELY(oldest.origin & STAMPED)) drop_entry(s, place);
  if (UNLIKELY(oldest.origin & DOUBTED)) drop_entry(s, place);
  const uint32_t doubt = UNLIKELY(oldest.origin & DOUBTED) ? first_in_queue(s, place).value : 0;
  drop_entry(s, place);
  return (letter){oldest.origin, {oldest.value, doubt}};
}

/// Has the credit of a message freed at the end of this tick.
CYTO_INLINE void send_receipt(world *w, route *routes, uint32_t shard_bits, uint32_t sender) {
  LIST_APPEND(&w->memory, routes[sender >> shard_bits].receipts, sender);
}

/// Empties the inbox of an agent that has ended, and keeps later mail out.
CYTO_INLINE void close_inbox(shard *s, size_t place) {
  while (UNLIKELY(has_letters(s->agents.mail_head[place])))
    send_receipt(s->home, s->routes, s->home->shard_bits, sender_in(take_letter(s, place).origin));
  s->agents.mail_head[place] = UNUSUAL;
}

#endif
