// The common cases of TELL, DELEGATE, POLL and LISTEN, as common.h describes them.
#ifndef CYTO_FAST_LANES_LETTERS_H
#define CYTO_FAST_LANES_LETTERS_H

#include "fast/lanes/turn.h"
#include "fast/world/inbox.h"

/// The shard in which all these agents are, or NO_ADDRESS.
CYTO_INLINE uint32_t common_shard(const turn *t, const uint32_t *ids) {
  const uint32_t bits = t->g->home->shard_bits, index = ids[__builtin_ctzll(t->lanes)] >> bits;
  return IN_ANY_LANE(t->lanes, v, vector_at(ids, v) >> bits != index) ? NO_ADDRESS : index;
}

/// Lists that grow by turns are too many for the processor to fetch ahead by itself.
#define APPEND_AMONG_MANY(memory, list, item)                                       \
  do {                                                                              \
    if (!LIST_RESERVE(memory, list, (list).count + 1)) break;                       \
    (list).items[(list).count++] = item;                                            \
    __builtin_prefetch((char *)((list).items + (list).count) + 2L * CACHE_LINE, 1); \
  } while (0)

CYTO_INLINE void seal_envelopes(const turn *t, envelope *restrict sealed) {
  const uint32_t origin = make_origin(message_kind(t->i.operation), t->g->first_id);
  const uint32_t *recipients = t->rd, *values = t->rs, *effects = t->g->slices->effects;
  const uint32_t *doubts = doubts_of(t->g->agents, t->i.rs), bits = t->g->home->shard_bits;
  for (uint32_t lane = 0; lane < LANES; lane++)
    sealed[lane] = (envelope){address_of(recipients[lane], bits, effects[lane]),
                              {origin + lane, {values[lane], doubts[lane]}}};
}

/// `index` is that of the recipients' shard, or NO_ADDRESS.
CYTO_INLINE void send_envelopes(const turn *t, uint32_t index) {
  world *w = t->g->home;
  const uint32_t bits = w->shard_bits, *recipients = t->rd;
  route *routes = t->part->routes;
  envelope_list *mail = index == NO_ADDRESS ? nullptr : &routes[index].mail;
  if (mail && LIST_RESERVE(&w->memory, *mail, mail->count + LANES)) {
    envelope *sealed = mail->items + mail->count, *next = sealed;
    seal_envelopes(t, sealed);
    prefetch_row(sealed + 2L * LANES, sizeof *sealed);
    FOR_EACH_BIT(lane, ~t->lanes ? t->lanes : 0) *next++ = sealed[lane];
    mail->count += count_lanes(t->lanes);
  } else {
    alignas(CACHE_LINE) envelope sealed[LANES];
    seal_envelopes(t, sealed);
    FOR_EACH_BIT(lane, t->lanes) {
      mail = &routes[recipients[lane] >> bits].mail;
      APPEND_AMONG_MANY(&w->memory, *mail, sealed[lane]);
    }
  }
}

/// Has the gang hold letters to one shard as a volley, or returns false if they are none.
CYTO_INLINE bool hold_as_volley(const turn *t) {
  gang *g = t->g;
  if (!g->may_hold_volleys || g->agents->doubtful >> t->i.rs & 1 ||
      count_lanes(t->lanes) < fewest_in_volley(g->home))
    return false;
  const uint32_t first = (uint32_t)__builtin_ctzll(t->lanes), *effects = g->slices->effects;
  const bool is_to_one = !(t->lanes & ~lanes_equal_to(t->rd, t->rd[first]));
  const uint32_t recipient = t->rd[first] - (is_to_one ? 0 : first);
  const lane_set in_step = LANES_EQUAL(v, vector_at(t->rd, v), lane_numbers(v) + recipient);
  if (!is_to_one && t->lanes & ~in_step) return false;
  if (t->lanes & ~lanes_equal_to(effects, effects[first])) return false;

  volley *held = &g->bench->volleys[g->volley_count];
  EACH_VECTOR(v)((vector *)held->values)[v] = vector_at(t->rs, v);
  held->lanes = t->lanes;
  held->is_to_one = is_to_one;
  held->recipient = (int32_t)recipient;
  held->origin = make_origin(message_kind(t->i.operation), g->first_id);
  held->outbox_index = effects[first];
  return fast_hold_volley(g);
}

static lane_set send_letters(const turn *t) {
  world *w = t->g->home;
  uint32_t *outstanding = &t->part->agents.outstanding[t->first_place];
  const bool some_cannot = IN_ANY_LANE(t->lanes, v,
                                       (vector_at(t->rd, v) >= w->parameters.agents) |
                                           (vector_at(outstanding, v) == w->parameters.credit));
  if (some_cannot || !has_room_in_outboxes(t)) return t->lanes;

  const uint32_t index = common_shard(t, t->rd);
  if (index == NO_ADDRESS || !hold_as_volley(t)) {
    give_up_volleys(t->g);
    send_envelopes(t, index);
  }
  add_to_lanes(outstanding, t->lanes, 1);
  count_effect(t);
  return 0;
}

/// The row of mail heads if each lane's oldest message, if any, could be put in its mailbox; or nullptr.
static uint32_t *open_mailboxes(const turn *t) {
  uint32_t *heads = &t->part->agents.mail_head[t->first_place];
  if (t->g->home->broadcasts) return nullptr;
  if (t->part->sheaves.in_use == 0) return heads;
  FOR_EACH_BIT(lane, t->lanes & lanes_equal_to(heads, QUEUED)) {
    if (!refill_mailbox(t->part, t->first_place + lane)) return nullptr;
  }
  return heads;
}

static lane_set poll_mailboxes(const turn *t) {
  const uint32_t *heads = open_mailboxes(t);
  if (!heads) return t->lanes;
  SET_LANES(t->rd, t->lanes, v, OF_ONE(kind_in, vector_at(heads, v)));
  make_certain(t, t->i.rd, t->lanes);
  return 0;
}

static void send_receipts(const turn *t, const uint32_t *senders) {
  world *w = t->g->home;
  route *routes = t->part->routes;
  const uint32_t bits = w->shard_bits, index = common_shard(t, senders);
  id_list *receipts = index == NO_ADDRESS ? nullptr : &routes[index].receipts;
  if (receipts && !~t->lanes && are_consecutive(senders)) {
    for (size_t lane = 0; lane < LANES; lane += RECEIPT_SENDERS)
      LIST_APPEND(&w->memory, *receipts, make_receipt(senders[lane], RECEIPT_SENDERS));
  } else if (receipts && LIST_RESERVE(&w->memory, *receipts, receipts->count + LANES)) {
    uint32_t *restrict next = receipts->items + receipts->count;
    prefetch_row(next + 4L * LANES, sizeof *next);
    EACH_LANE(lane, t->lanes, *next++ = senders[lane]);
    receipts->count += count_lanes(t->lanes);
  } else {
    FOR_EACH_BIT(lane, t->lanes) {
      receipts = &routes[senders[lane] >> bits].receipts;
      APPEND_AMONG_MANY(&w->memory, *receipts, senders[lane]);
    }
  }
}

/// Leaves in `t` the lanes that had a letter.
static lane_set take_letters(turn *t) {
  uint32_t *heads = open_mailboxes(t);
  if (!heads) return t->lanes;
  const lane_set empty = t->lanes & lanes_equal_to(heads, 0);
  t->g->slices->stopped.need_message |= empty;
  t->lanes &= ~empty;
  if (!t->lanes) return 0;

  const uint32_t *values = &t->part->agents.mail_value[t->first_place];
  SET_LANES(t->rs, t->lanes, v, OF_ONE(sender_in, vector_at(heads, v)));
  send_receipts(t, t->rs);
  SET_LANES(t->rd, t->lanes, v, vector_at(values, v));
  SET_LANES(heads, t->lanes, v, vector_at(heads, v) & ~ORIGIN_MASK);
  make_certain(t, t->i.rs, t->lanes);
  make_certain(t, t->i.rd, t->lanes);
  return 0;
}

#endif
