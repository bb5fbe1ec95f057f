// The ways to fill a long queue a sheaf at a time.
#include "fast/world/inbox.h"

#include "fast/lanes/rows.h"

static bool fill_a_sheaf(const envelope *sent, size_t place) {
  UNROLLED for (size_t k = 0; k < SHEAF_ENTRIES; k++) {
    if (place_of(sent + k) != place || !is_letter(sent + k) || sent[k].content.cell.doubt)
      return false;
  }
  return true;
}

/// Puts a new sheaf after a queue's last, which is full, and counts `slots` of it as used. nullptr if
/// memory ran out.
CYTO_INLINE sheaf *extend_queue(shard *s, uint32_t *end, uint32_t slots) {
  const uint32_t index = claim_sheaf(&s->home->memory, &s->sheaves);
  if (!index) return nullptr;
  sheaf_at(s, *end)->next = index;
  *end = index << SLOT_BITS | slots;
  return sheaf_at(s, *end);
}

const envelope *fast_enqueue_sheaves(shard *s, size_t place, const envelope *sent,
                                     const envelope *end) {
  uint32_t *last = &s->agents.queues[place].end;
  for (; end - sent >= SHEAF_ENTRIES && fill_a_sheaf(sent, place); sent += SHEAF_ENTRIES) {
    __builtin_prefetch(sent + ENVELOPES_AHEAD);
    __builtin_prefetch((const char *)(sent + ENVELOPES_AHEAD) + CACHE_LINE);
    sheaf *added = extend_queue(s, last, SHEAF_ENTRIES);
    if (!added) break;
    UNROLLED for (size_t k = 0; k < SHEAF_ENTRIES; k++) added->entries[k] =
        (entry){sent[k].content.origin, sent[k].content.cell.value};
    added->run_origin = 0;
  }
  return sent;
}

void fast_enqueue_volley(shard *s, size_t place, uint32_t origin, const uint32_t values[LANES]) {
  uint32_t *last = &s->agents.queues[place].end;
  for (uint32_t lane = 0, count; lane < LANES; lane += count) {
    count = value_CMIN(LANES - lane, RUN_LETTERS);
    if (count < SHEAF_ENTRIES || !(s->agents.mail_head[place] & QUEUED) || !ends_sheaf(*last)) {
      append_entry(s, place, (entry){origin + lane, values[lane]});
      count = 1;
      continue;
    }
    sheaf *added = extend_queue(s, last, count);
    if (!added) return;
    // Two copies that may overlap are faster than one of any length.
    constexpr size_t piece = SHEAF_ENTRIES;
    memcpy(added->run_values, values + lane, piece * sizeof *values);
    memcpy(added->run_values + count - piece, values + lane + count - piece,
           piece * sizeof *values);
    added->run_length = count;
    added->run_origin = origin + lane;
  }
}
