// The parallel part of the exchange: each shard takes in what was sent to its agents.
#include "fast/world/world.h"

// How far ahead to fetch the mailbox of a recipient or sender, who may be anywhere.
enum { LOOKAHEAD = 16 };

static void append_letter(shard *s, mailbox *box, const parcel *sent, uint64_t stamp) {
  uint32_t index = s->free_letter;
  if (index) {
    s->free_letter = s->letters.items[index].next;
  } else {
    if (!LIST_RESERVE(&s->home->memory, s->letters, s->letters.count + 1)) return;
    index = s->letters.count++;
  }
  s->letters.items[index] =
      (letter){stamp, sent->what.cell, sent->sender, message_kind(sent->what.operation), 0};
  if (box->first)
    s->letters.items[box->last].next = index;
  else
    box->first = index;
  box->last = index;
}

static void deliver(shard *s, const parcel *sent, uint64_t stamp) {
  world *w = s->home;
  const uint32_t id = sent->what.target;
  mailbox *box = &w->mailboxes[id];
  agent *recipient = &w->agents[id];

  if (sent->what.operation == CYTO_ATP_TRANSFER) {
    if (box->state != ENDED) gain_energy(&recipient->self, sent->what.cell.value);
  } else if (box->state == ENDED) {
    send_receipt(s, sent->sender);
  } else if (box->state == AWAITS_ANSWER && sent->what.operation == CYTO_TELL &&
             recipient->self.asked == sent->sender) {
    fast_set_register(w, recipient, recipient->self.answer_register, sent->what.cell);
    LIST_APPEND(&w->memory, s->answered, id);
    send_receipt(s, sent->sender);
    wake(s, id);
  } else {
    append_letter(s, box, sent, stamp);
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
      deliver(s, &parcels[k], from->first_stamp + parcels[k].serial);
    }
    mail->count = 0;
  }
}

void fast_apply_receipts(shard *s) {
  world *w = s->home;
  for (const shard *from = w->shards; from < w->shards + w->shard_count; from++) {
    if (from->receipts == 0) continue;
    id_list *receipts = &from->routes[s - w->shards].receipts;
    const uint32_t *senders = receipts->items;
    for (uint32_t k = 0, count = receipts->count; k < count; k++) {
      if (k + LOOKAHEAD < count) __builtin_prefetch(&w->mailboxes[senders[k + LOOKAHEAD]], 1);
      return_credit(s, senders[k]);
    }
    receipts->count = 0;
  }
}
