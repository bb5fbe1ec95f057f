// The parallel part of the exchange: each shard takes in what was sent to its agents.
#include "fast/world/world.h"

// How far ahead to fetch the mailbox of a recipient or sender, who may be anywhere.
enum { LOOKAHEAD = 16 };

/// Adds a word's worth of entries to the pool.
static bool extend_pool(shard *s) {
  allocator *memory = &s->home->memory;
  const uint32_t words = s->taken.count;
  if (!LIST_RESERVE(memory, s->letters, (words + 1) * 64)) return false;
  LIST_APPEND(memory, s->taken, words == 0);
  return s->taken.count > words;
}

/// The lowest free entry of the pool, or 0 if memory ran out.
CYTO_INLINE uint32_t new_letter(shard *s) {
  uint32_t word = s->first_gap;
  while (word < s->taken.count && s->taken.items[word] == UINT64_MAX) word++;
  if (UNLIKELY(word == s->taken.count) && !extend_pool(s)) return 0;
  const uint64_t taken = s->taken.items[word];
  s->taken.items[word] = taken | (taken + 1);
  s->first_gap = word;
  return word * 64 + (uint32_t)__builtin_ctzll(~taken);
}

CYTO_INLINE void append_letter(shard *s, mailbox *box, const parcel *sent) {
  const uint32_t index = new_letter(s);
  if (!index) return;
  const uint64_t stamp = make_stamp(s->home->tick, sent->outbox_index);
  s->letters.items[index] =
      (letter){stamp, sent->what.cell, sent->sender, message_kind(sent->what.operation), 0};
  // A branch here would be as unpredictable as the recipients.
  s->letters.items[box->first ? box->last : 0].next = index;
  box->first = box->first ? box->first : index;
  box->last = index;
}

static void deliver(shard *s, const parcel *sent) {
  world *w = s->home;
  const uint32_t id = sent->what.target;
  mailbox *box = &w->mailboxes[id];
  const seat at = seat_in(s, id);

  if (sent->what.operation == CYTO_ATP_TRANSFER) {
    vitals recipient = {.atp = at.in->atp[at.lane]};
    if (box->state != ENDED) gain_energy(&recipient, sent->what.cell.value);
    at.in->atp[at.lane] = recipient.atp;
  } else if (box->state == ENDED) {
    send_receipt(s, sent->sender);
  } else if (box->state == AWAITS_ANSWER && sent->what.operation == CYTO_TELL &&
             at.in->asked[at.lane] == sent->sender) {
    write_register(&w->memory, at, at.in->answer_register[at.lane], sent->what.cell);
    LIST_APPEND(&w->memory, s->answered, id);
    send_receipt(s, sent->sender);
    wake(s, id);
  } else {
    append_letter(s, box, sent);
    if (box->state == LISTENING) wake(s, id);
  }
}

void fast_deliver_mail(shard *s) {
  world *w = s->home;
  for (const shard *from = w->shards; from < w->shards + w->shard_count; from++) {
    if (from->effects == 0) continue;
    parcel_list *mail = &from->routes[s - w->shards].mail;
    const parcel *parcels = mail->items;
    for (uint32_t k = 0, count = mail->count; k < count; k++) {
      if (k + LOOKAHEAD < count)
        __builtin_prefetch(&w->mailboxes[parcels[k + LOOKAHEAD].what.target], 1);
      deliver(s, &parcels[k]);
    }
    mail->count = 0;
  }
}

void fast_apply_receipts(shard *s) {
  world *w = s->home;
  for (const shard *from = w->shards; from < w->shards + w->shard_count; from++) {
    if (!from->has_receipts) continue;
    id_list *receipts = &from->routes[s - w->shards].receipts;
    const uint32_t *senders = receipts->items;
    for (uint32_t k = 0, count = receipts->count; k < count; k++) {
      const seat later = seat_in(s, senders[k + LOOKAHEAD < count ? k + LOOKAHEAD : k]);
      __builtin_prefetch(&later.in->outstanding[later.lane], 1);
      return_credit(s, senders[k]);
    }
    receipts->count = 0;
  }
}
