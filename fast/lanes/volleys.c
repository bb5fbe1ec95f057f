// A recipient must get its letters in the order of their senders, which envelopes are sorted for.
// Volleys can only be ordered as wholes. So a gang holds them until its block's slices have ended, and
// breaks them up into envelopes if the block sends other mail too.
#include "fast/lanes/gang.h"
#include "fast/world/inbox.h"

static uint32_t recipient_of(const volley *held, size_t lane) {
  return (uint32_t)held->recipient + (held->is_to_one ? 0 : (uint32_t)lane);
}
static uint32_t first_recipient(const volley *held) {
  return recipient_of(held, (size_t)__builtin_ctzll(held->lanes));
}
static uint32_t last_recipient(const volley *held) {
  return recipient_of(held, LANES - 1 - (size_t)__builtin_clzll(held->lanes));
}

/// One agent's letters from the two might have to alternate.
static bool interleave(const volley *a, const volley *b) {
  return (a->is_to_one || b->is_to_one) && first_recipient(a) <= last_recipient(b) &&
         first_recipient(b) <= last_recipient(a);
}

bool fast_hold_volley(gang *g) {
  const volley *added = &g->bench->volleys[g->volley_count];
  for (const volley *held = g->bench->volleys; held < added; held++)
    if (interleave(held, added)) return false;
  g->may_hold_volleys = ++g->volley_count < MOST_VOLLEYS;
  return true;
}

static route *route_for(const gang *g, const volley *held) {
  return &g->slices->part->routes[first_recipient(held) >> g->home->shard_bits];
}

static void post(const gang *g, const volley *held) {
  route *way = route_for(g, held);
  id_list *values = &way->volley_values;
  if (!LIST_RESERVE(&g->home->memory, *values, values->count + LANES)) return;
  prefetch_row(values->items + values->count + 4L * LANES, sizeof *values->items);
  memcpy(values->items + values->count, held->values, sizeof held->values);
  values->count += LANES;
  const letter content = {held->origin | VOLLEY | (held->is_to_one ? TO_ONE : 0),
                          {(uint32_t)held->lanes, (uint32_t)(held->lanes >> 32)}};
  LIST_APPEND(
      &g->home->memory, way->mail,
      ((envelope){address_of(first_recipient(held), g->home->shard_bits, held->outbox_index),
                  content}));
}

/// The further ahead a volley goes, the lower the sender from which an agent gets its letter.
void fast_post_volleys(gang *g) {
  const volley *held = g->bench->volleys;
  for (lane_set left = first_lanes(g->volley_count); left;) {
    size_t furthest = (size_t)__builtin_ctzll(left);
    FOR_EACH_BIT(index, left) {
      if (held[index].recipient > held[furthest].recipient) furthest = index;
    }
    post(g, &held[furthest]);
    left &= ~(1ull << furthest);
  }
  g->effect_rounds -= g->volley_count;
  g->volley_count = 0;
}

void fast_break_up_volleys(gang *g) {
  for (const volley *held = g->bench->volleys; g->volley_count; held++, g->volley_count--) {
    envelope_list *mail = &route_for(g, held)->mail;
    FOR_EACH_BIT(lane, held->lanes) {
      const letter content = {held->origin + (uint32_t)lane, {held->values[lane], 0}};
      const uint32_t address =
          address_of(recipient_of(held, lane), g->home->shard_bits, held->outbox_index);
      LIST_APPEND(&g->home->memory, *mail, ((envelope){address, content}));
    }
  }
}
