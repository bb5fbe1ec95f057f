// The parallel part of the exchange: each shard takes in what was sent to its agents.
#include "fast/lanes/rows.h"
#include "fast/world/inbox.h"
#include "fast/world/waiting.h"

// What is fetched early: for scattered letters, and along a column for neighbours'.
enum { MAILBOXES_AHEAD = 32, WORDS_AHEAD = 8 * LANES };

/// Delivers what does not simply go into an inbox. Returns false for what does.
static bool deliver_otherwise(shard *s, size_t place, const letter *sent) {
  world *w = s->home;
  const uint32_t status = s->agents.status[place], sender = sender_in(sent->origin);
  if (kind_in(sent->origin) == CYTO_MESSAGE_NONE) {
    vitals recipient = {.atp = s->agents.atp[place]};
    if (is_living(status)) gain_energy(&recipient, sent->cell.value);
    s->agents.atp[place] = recipient.atp;
    return true;
  }
  if (is_living(status)) {
    if (kind_in(sent->origin) != CYTO_MESSAGE_TELL || s->agents.asked[place] != sender)
      return false;
    LIST_APPEND(&w->memory, s->answered, s->first + (uint32_t)place);
    fast_answer(s, place, sent->cell);
  }
  send_receipt(w, s->routes, w->shard_bits, sender);
  s->receipt_count++;
  return true;
}

// In these, `epoch` is 0 if the letters need no stamps.

/// Puts a letter in an empty mailbox, or returns false if it cannot lie there.
CYTO_INLINE bool put_in_mailbox(uint32_t *heads, uint32_t *values, const envelope *sent,
                                uint64_t epoch) {
  const size_t place = place_of(sent);
  if (UNLIKELY(heads[place] | sent->content.cell.doubt || !is_letter(sent) || epoch)) return false;
  heads[place] = sent->content.origin;
  values[place] = sent->content.cell.value;
  return true;
}

/// Takes any envelope but a volley's.
CYTO_INLINE void put_in_queue(shard *s, const envelope *sent, uint64_t epoch) {
  const size_t place = place_of(sent);
  if (UNLIKELY(!is_letter(sent) || s->agents.mail_head[place] & UNUSUAL) &&
      deliver_otherwise(s, place, &sent->content))
    return;
  const uint32_t outbox_index = sent->address & ((1u << OUTBOX_BITS) - 1);
  enqueue(s, place, sent->content, epoch ? make_stamp(epoch, outbox_index) : NO_STAMP);
}

/// Puts a row of letters in consecutive mailboxes, or returns false unless all are empty.
static bool fill_mailboxes(uint32_t *restrict heads, uint32_t *restrict values, uint32_t origin,
                           const uint32_t *sent) {
  prefetch_row(heads + WORDS_AHEAD, sizeof *heads);
  prefetch_row(values + WORDS_AHEAD, sizeof *values);
  uint32_t any = 0;
  for (size_t lane = 0; lane < LANES; lane++) any |= heads[lane];
  if (any) return false;
  for (uint32_t lane = 0; lane < LANES; lane++) heads[lane] = origin + lane;
  memcpy(values, sent, sizeof(row));
  return true;
}

static lane_set lanes_in(const envelope *volley) {
  return (lane_set)volley->content.cell.doubt << 32 | volley->content.cell.value;
}

/// The place of the recipient of one of its lanes.
static size_t place_for(const envelope *volley, size_t lane) {
  return place_of(volley) +
         (volley->content.origin & TO_ONE ? 0 : lane - (size_t)__builtin_ctzll(lanes_in(volley)));
}

static void deliver_volley(shard *s, envelope volley, const uint32_t *sent, uint64_t epoch) {
  uint32_t *heads = s->agents.mail_head, *values = s->agents.mail_value;
  const uint32_t origin = volley.content.origin & ORIGIN_MASK;
  const size_t place = place_of(&volley);
  const bool is_plain = !~lanes_in(&volley) && !epoch;
  if (is_plain && volley.content.origin & TO_ONE) {
    if (!(heads[place] & UNUSUAL)) return fast_enqueue_volley(s, place, origin, sent);
  } else if (is_plain && fill_mailboxes(heads + place, values + place, origin, sent)) {
    return;
  }
  FOR_EACH_BIT(lane, lanes_in(&volley)) {
    const uint32_t further = (uint32_t)(place_for(&volley, lane) - place) << OUTBOX_BITS;
    const envelope one = {volley.address + further, {origin + (uint32_t)lane, {sent[lane], 0}}};
    if (!put_in_mailbox(heads, values, &one, epoch)) put_in_queue(s, &one, epoch);
  }
}

/// Delivers some of the certain letters that `sent` starts with, and returns the first that is left.
/// Whether a mailbox is taken cannot be predicted, so one pass fills them with no branch on that. It
/// leaves the other letters to a second, which can fetch their queues ahead. More than MAILBOXES_AHEAD
/// envelopes must be left.
static const envelope *scatter(shard *s, const envelope *sent, const envelope *end) {
  enum { MOST = 256 };
  uint32_t *restrict heads = s->agents.mail_head, *restrict values = s->agents.mail_value;
  const envelope *others[MOST];
  size_t count = 0;
  end = end - sent > MOST + MAILBOXES_AHEAD ? sent + MOST : end - MAILBOXES_AHEAD;
  for (; sent < end && is_letter(sent) && !sent->content.cell.doubt; sent++) {
    __builtin_prefetch(sent + ENVELOPES_AHEAD);
    __builtin_prefetch(&heads[place_of(sent + MAILBOXES_AHEAD)], 1);
    __builtin_prefetch(&values[place_of(sent + MAILBOXES_AHEAD)], 1);
    const size_t place = place_of(sent);
    const uint32_t is_free = -(uint32_t)(heads[place] == 0);
    heads[place] |= sent->content.origin & is_free;
    values[place] ^= (values[place] ^ sent->content.cell.value) & is_free;
    others[count] = sent;
    count += !is_free;
  }
  for (size_t k = 0; k < count; k++) __builtin_prefetch(&s->agents.queues[place_of(others[k])], 1);
  for (size_t k = 0; k < count; k++) put_in_queue(s, others[k], 0);
  return sent;
}

CYTO_INLINE void deliver(shard *s, const route *way, uint64_t epoch) {
  uint32_t *heads = s->agents.mail_head, *values = s->agents.mail_value;
  const uint32_t *volley_values = way->volley_values.items;
  for (const envelope *sent = way->mail.items, *end = sent + way->mail.count; sent < end; sent++) {
    // Letters that crowd to one agent are better added a sheaf at a time.
    if (!epoch && end - sent > MAILBOXES_AHEAD && is_letter(sent) &&
        place_of(sent) != place_of(sent + SHEAF_ENTRIES))
      sent = scatter(s, sent, end);
    __builtin_prefetch(sent + ENVELOPES_AHEAD);
    if (put_in_mailbox(heads, values, sent, epoch)) continue;
    if (UNLIKELY(sent->content.origin & VOLLEY)) {
      prefetch_row(volley_values + WORDS_AHEAD, sizeof *volley_values);
      deliver_volley(s, *sent, volley_values, epoch);
      volley_values += LANES;
      continue;
    }
    put_in_queue(s, sent, epoch);
    const size_t place = place_of(sent);
    if (UNLIKELY(ends_sheaf(s->agents.queues[place].end)) && !epoch &&
        (heads[place] & (QUEUED | UNUSUAL)) == QUEUED)
      sent = fast_enqueue_sheaves(s, place, sent + 1, end) - 1;
  }
}

static void wake_if_it_has_letters(shard *s, size_t place) {
  if (s->agents.mail_head[place]) wake_listeners(s, place / LANES, 1ull << place % LANES);
}

static void wake_recipients(shard *s, const envelope_list *mail) {
  for (const envelope *sent = mail->items; sent < mail->items + mail->count; sent++) {
    wake_if_it_has_letters(s, place_of(sent));
    if ((sent->content.origin & (VOLLEY | TO_ONE)) == VOLLEY)
      FOR_EACH_BIT(lane, lanes_in(sent)) wake_if_it_has_letters(s, place_for(sent, lane));
  }
}

static void wake_all_with_letters(shard *s) {
  for (uint32_t k = 0; (k = id_set_next(s->listening, k, s->size)) < s->size; k += LANES) {
    k -= k % LANES;
    wake_listeners(s, k / LANES, ~lanes_equal_to(&s->agents.mail_head[k], 0));
  }
}

static route *route_from(const shard *s, uint32_t sender) {
  const world *w = s->home;
  return &w->senders[sender][s - w->shards];
}

void fast_deliver_mail(shard *s, worker *hands) {
  (void)hands;
  world *w = s->home;
  uint64_t count = 0;
  for (uint32_t k = 0; k < w->sender_count; k++) count += letters_on(route_from(s, k));
  if (count == 0) return;
  // With this much mail, a pass over all the agents costs less than one more over the mail.
  const bool is_dense = count * 16 > s->size;
  restart_if_unused(&s->sheaves);

  for (uint32_t k = 0; k < w->sender_count; k++) {
    route *way = route_from(s, k);
    if (way->mail.count == 0) continue;
    if (w->needs_stamps)
      deliver(s, way, w->epoch);
    else
      deliver(s, way, 0);
    if (!is_dense) wake_recipients(s, &way->mail);
    way->mail.count = way->volley_values.count = 0;
  }
  if (is_dense) wake_all_with_letters(s);
}

/// The same as return_credit() for each of some neighbours.
static void return_credits(shard *s, size_t first_place, uint32_t count) {
  uint32_t *outstanding = &s->agents.outstanding[first_place];
  prefetch_row(outstanding + WORDS_AHEAD, sizeof *outstanding);
  for (size_t k = 0; k < count; k++) outstanding[k]--;
  const size_t index = first_place / LANES, lane = first_place % LANES;
  wake_senders(s, index, first_lanes(count) << lane);
  if (lane + count > LANES) wake_senders(s, index + 1, first_lanes(count) >> (LANES - lane));
}

void fast_apply_receipts(shard *s, worker *hands) {
  (void)hands;
  world *w = s->home;
  uint32_t *outstanding = s->agents.outstanding;
  const uint32_t first = s->first, credit = w->parameters.credit;
  for (uint32_t k = 0; k < w->sender_count; k++) {
    id_list *receipts = &route_from(s, k)->receipts;
    if (receipts->count == 0) continue;
    for (const uint32_t *next = receipts->items, *end = next + receipts->count; next < end;
         next++) {
      if (LIKELY(senders_in(*next) == 1))
        return_credit(s, outstanding, *next - first, credit);
      else
        return_credits(s, sender_in(*next) - first, senders_in(*next));
    }
    receipts->count = 0;
  }
}
