#include "fast/world/tray.h"

#include "fast/lanes/rows.h"
#include "fast/world/inbox.h"

enum { SHEAVES_AHEAD = TRAY_LETTERS / RUN_LETTERS }; // are fetched early

/// Widens the last receipt if it can, since each takes about as long to apply.
static void send_receipt_for_run(shard *s, uint32_t first, uint32_t count) {
  id_list *receipts = &s->routes[first >> s->home->shard_bits].receipts;
  if (receipts->count) {
    uint32_t *last = &receipts->items[receipts->count - 1];
    if (sender_in(*last) + senders_in(*last) == first &&
        senders_in(*last) + count <= RECEIPT_SENDERS) {
      *last = make_receipt(sender_in(*last), senders_in(*last) + count);
      return;
    }
  }
  LIST_APPEND(&s->home->memory, *receipts, make_receipt(first, count));
}

/// For the first `count` letters of a sheaf.
static void send_receipts(shard *s, const sheaf *some, uint32_t count) {
  if (some->run_origin) return send_receipt_for_run(s, sender_in(some->run_origin), count);
  for (size_t k = 0; k < count; k++)
    send_receipt(s->home, s->routes, s->home->shard_bits, sender_in(some->entries[k].origin));
}

void fast_empty_tray(tray *held, shard *s, size_t place) {
  const sheaf_pool *pool = &s->sheaves;
  uint32_t index = held->first_sheaf, last_read = 0, read = 0, slot = held->taken;
  while (slot) {
    const sheaf *some = sheaf_in(pool, index);
    send_receipts(s, some, value_CMIN(slot, slots_in(some)));
    if (slot < slots_in(some)) break;
    slot -= slots_in(some);
    last_read = index;
    index = some->next;
    read++;
  }
  if (held->taken < held->count) s->agents.queues[place].first = index << SLOT_BITS | slot;
  if (read) free_sheaves(&s->sheaves, held->first_sheaf, last_read, read);
  held->taken = held->count = 0;
}

/// Returns false if its letters may not lie on a tray.
static bool unpack(const sheaf *some, uint32_t *restrict origins, uint32_t *restrict values) {
  if (some->run_origin) {
    UNROLLED for (uint32_t k = 0; k < RUN_LETTERS; k++) origins[k] = some->run_origin + k;
    memcpy(values, some->run_values, sizeof some->run_values);
    return true;
  }
  uint32_t flags = 0;
  UNROLLED for (size_t k = 0; k < SHEAF_ENTRIES; k++) {
    flags |= origins[k] = some->entries[k].origin;
    values[k] = some->entries[k].value;
  }
  return !(flags & (STAMPED | DOUBTED));
}

void fast_fill_tray(tray *held, shard *s, size_t place) {
  const uint32_t wanted = value_CMIN(2 * held->count + 1, TRAY_LETTERS - RUN_LETTERS);
  fast_empty_tray(held, s, place);
  queue *rest = &s->agents.queues[place];
  const sheaf_pool *pool = &s->sheaves;
  const uint32_t last = rest->end >> SLOT_BITS;
  uint32_t index = held->first_sheaf = rest->first >> SLOT_BITS, count = 0;
  while (count < wanted && index != last) {
    const sheaf *some = sheaf_in(pool, index);
    __builtin_prefetch(some + SHEAVES_AHEAD); // a long queue is mostly in order
    if (!unpack(some, held->origins + count, held->values + count)) break;
    count += slots_in(some);
    index = some->next;
  }
  rest->first = index << SLOT_BITS;
  held->count = count;
}
