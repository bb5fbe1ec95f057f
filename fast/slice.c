// The first phase of a tick: a slice for each of a shard's runnable agents, block by block.
#include "fast/slice.h"

#include "fast/machine.h"

enum { FEWEST_LANES = 8, FEWEST_LANES_WHEN_TESTING = 2 };

static lane_set sharing_program(const world *w, const progress *slices, lane_set lanes,
                                uint32_t index) {
  if (!w->setup->program_of) return lanes;
  FOR_EACH_BIT(lane, lanes) {
    if (w->setup->program_of[slices->first_id + lane] != index) lanes &= ~(1ull << lane);
  }
  return lanes;
}

/// Returns whether effects may be out of order.
static bool try_lanes(shard *s, progress *slices) {
  const world *w = s->home;
  const int fewest = w->setup->eager ? FEWEST_LANES_WHEN_TESTING : FEWEST_LANES;
  uint32_t gangs = 0;
  bool shuffled = false;
  for (lane_set left = slices->unfinished; __builtin_popcountll(left) >= fewest; gangs++) {
    const uint32_t index = program_index_of(w, slices->first_id + __builtin_ctzll(left));
    const lane_set lanes = sharing_program(w, slices, left, index);
    if (__builtin_popcountll(lanes) < fewest) break;
    shuffled |= fast_run_in_lanes(s, slices, lanes, index);
    left &= ~lanes;
  }
  return shuffled || gangs > 1 || (gangs && slices->unfinished);
}

static activity activity_of(const progress *slices, uint32_t lane, uint32_t status) {
  if (LIKELY(status == CYTO_READY)) {
    if (slices->deferred_on_message >> lane & 1) return LISTENING;
    return slices->deferred_on_credit >> lane & 1 ? OUT_OF_CREDIT : RUNNABLE;
  }
  if (status == CYTO_ASKING) return JUST_ASKED;
  return status == CYTO_AT_BARRIER ? AWAITS_BARRIER : ENDED;
}

/// Settles the slices, takes the agents that cannot go on off the run queue, and tells the exchange
/// what it must know. It leaves `slices` clear for the next block.
static void finish_slices(shard *s, progress *slices, lane_set lanes) {
  world *w = s->home;
  const uint32_t metabolism = w->parameters.metabolism;
  const bool has_logs = w->has_logs;
  lane_set stopped = 0, listening = 0, at_barrier = 0;
  uint64_t steps = 0;
  uint32_t effects = 0;
  FOR_EACH_BIT(lane, lanes) {
    const seat at = {slices->agents, (uint32_t)lane};
    const uint32_t id = slices->first_id + at.lane;
    if (metabolism) {
      const vitals before = read_vitals(at);
      vitals self = before;
      settle_slice(&self, slices->steps[lane], metabolism);
      update_vitals(at, &before, &self);
    } else {
      at.in->steps[lane] += slices->steps[lane];
    }
    steps += slices->steps[lane];
    effects += slices->effects[lane];
    slices->steps[lane] = slices->effects[lane] = 0;

    const activity state = activity_of(slices, at.lane, at.in->status[lane]);
    if (state >= JUST_ASKED || (has_logs && w->cursors[id].position != w->cursors[id].counted))
      LIST_APPEND(&w->memory, s->changed, id);
    if (state == RUNNABLE) continue;
    mailbox *box = &w->mailboxes[id];
    box->state = state;
    stopped |= 1ull << lane;
    listening |= (lane_set)(state == LISTENING) << lane;
    at_barrier |= (lane_set)(state == AWAITS_BARRIER) << lane;
    if (state != ENDED) continue;
    s->report.faults += at.in->status[lane] == CYTO_FAULTED;
    while (box->first) take_letter(s, box);
  }
  s->report.steps += steps;
  s->effects += effects;
  if (!stopped) return;

  const uint32_t word = (slices->first_id - s->first) / LANES;
  id_set_remove_all(s->runnable, word, stopped);
  id_set_add_all(s->listening, word, listening);
  id_set_add_all(s->at_barrier, word, at_barrier);
  s->runnable_count -= (uint32_t)__builtin_popcountll(stopped);
  slices->deferred_on_message = slices->deferred_on_credit = 0;
}

/// Letters lie in the order in which they were sent, so their readers would each wait for memory.
static void prefetch_letters(const shard *s, uint32_t first_id, lane_set lanes) {
  const mailbox *boxes = &s->home->mailboxes[first_id];
  FOR_EACH_BIT(lane, s->taken.count ? lanes : 0) {
    __builtin_prefetch(&s->letters.items[boxes[lane].first]);
  }
}

void fast_run_slices(shard *s) {
  progress *slices = &s->runner->slices;
  s->runner->tick = s->home->tick;
  s->report = (cyto_tick_report){0};
  for (uint32_t k = 0; (k = id_set_next(s->runnable, k, s->size)) < s->size; k += LANES) {
    k -= k % LANES;
    const lane_set lanes = s->runnable.bits[k / LANES];
    slices->agents = &s->blocks[k / LANES];
    slices->first_id = s->first + k;
    slices->unfinished = lanes;
    s->first_post = s->posts.count;
    prefetch_letters(s, slices->first_id, lanes);

    const bool shuffled = lanes & (lanes - 1) && s->home->run_lanes && try_lanes(s, slices);
    FOR_EACH_BIT(lane, slices->unfinished) { fast_run_alone(s->runner, slices, (uint32_t)lane); }
    const uint32_t effects_before = s->effects;
    finish_slices(s, slices, lanes);
    if (shuffled && s->effects != effects_before) fast_sort_effects(s, slices->first_id);
  }
}
