// The parallel part of the exchange: each shard takes in what was sent to its agents.
#include "fast/world/world.h"

// How far ahead to fetch the mailbox of a recipient, who may be anywhere.
enum { LOOKAHEAD = 16 };

/// Free entries of the pool, all in one word of `taken`, where they are already marked.
typedef struct gaps {
  uint32_t word;
  uint64_t entries;
} gaps;

/// The lowest gaps there are; none if memory ran out.
static gaps claim_gaps(shard *s) {
  allocator *memory = &s->home->memory;
  uint32_t word = s->first_gap;
  while (word < s->taken.count && s->taken.items[word] == UINT64_MAX) word++;
  if (word == s->taken.count && LIST_RESERVE(memory, s->letters, (word + 1) * 64))
    LIST_APPEND(memory, s->taken, word == 0);
  if (word == s->taken.count) return (gaps){0};
  const gaps claimed = {word, ~s->taken.items[word]};
  s->taken.items[word] = UINT64_MAX;
  s->first_gap = word;
  return claimed;
}

/// Delivers what does not simply go into an inbox. Returns false for what does.
static bool deliver_otherwise(shard *s, const parcel *sent) {
  world *w = s->home;
  const uint32_t id = sent->what.target, state = w->mailboxes[id].state;
  const seat at = seat_in(s, id);
  if (sent->what.operation == CYTO_ATP_TRANSFER) {
    vitals recipient = {.atp = at.in->atp[at.lane]};
    if (state != ENDED) gain_energy(&recipient, sent->what.cell.value);
    at.in->atp[at.lane] = recipient.atp;
    return true;
  }
  if (state == AWAITS_ANSWER) {
    if (sent->what.operation != CYTO_TELL || at.in->asked[at.lane] != sent->sender) return false;
    write_register(&w->memory, at, at.in->answer_register[at.lane], sent->what.cell);
    LIST_APPEND(&w->memory, s->answered, id);
    wake(s, id, AWAITS_ANSWER);
  }
  send_receipt(s, sent->sender);
  return true;
}

static void deliver(shard *s, const parcel *sent, const parcel *end) {
  mailbox *mailboxes = s->home->mailboxes;
  const uint64_t first_stamp = make_stamp(s->home->tick, 0);
  gaps room = {0};
  for (; sent < end; sent++) {
    if (end - sent > LOOKAHEAD) __builtin_prefetch(&mailboxes[sent[LOOKAHEAD].what.target], 1);
    const uint32_t id = sent->what.target, operation = sent->what.operation;
    mailbox *box = &mailboxes[id];
    const uint32_t state = box->state, first = box->first;
    if (UNLIKELY(operation == CYTO_ATP_TRANSFER || state == AWAITS_ANSWER || state == ENDED) &&
        deliver_otherwise(s, sent))
      continue;

    if (UNLIKELY(!room.entries)) room = claim_gaps(s);
    if (UNLIKELY(!room.entries)) return;
    const uint32_t index = room.word * 64 + (uint32_t)__builtin_ctzll(room.entries);
    room.entries &= room.entries - 1;
    letter *pool = s->letters.items;
    pool[index] = (letter){first_stamp + sent->outbox_index, sent->what.cell, sent->sender,
                           message_kind(operation), 0};
    // A branch here would be as unpredictable as the recipients.
    pool[first ? box->last : 0].next = index;
    box->first = first ? first : index;
    box->last = index;
    if (state == LISTENING) wake(s, id, LISTENING);
  }
  if (room.entries) s->taken.items[room.word] &= ~room.entries;
}

void fast_deliver_mail(shard *s) {
  world *w = s->home;
  for (const shard *from = w->shards; from < w->shards + w->shard_count; from++) {
    if (from->effects == 0) continue;
    parcel_list *mail = &from->routes[s - w->shards].mail;
    if (mail->count) deliver(s, mail->items, mail->items + mail->count);
    mail->count = 0;
  }
}

void fast_apply_receipts(shard *s) {
  world *w = s->home;
  for (const shard *from = w->shards; from < w->shards + w->shard_count; from++) {
    if (!from->has_receipts) continue;
    id_list *receipts = &from->routes[s - w->shards].receipts;
    const uint32_t *senders = receipts->items;
    for (uint32_t k = 0, count = receipts->count; k < count; k++) return_credit(s, senders[k]);
    receipts->count = 0;
  }
}
