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

/// Adds up the slices' steps and effects, takes their energy, and leaves those rows clear.
static void settle_slices(shard *s, progress *slices, lane_set lanes) {
  block *agents = slices->agents;
  const uint32_t metabolism = s->home->parameters.metabolism;
  uint64_t steps = 0;
  uint32_t effects = 0;
  FOR_EACH_BIT(lane, lanes) {
    const seat at = {agents, (uint32_t)lane};
    const uint32_t taken = slices->steps[lane];
    if (UNLIKELY(metabolism)) {
      const vitals before = read_vitals(at);
      vitals self = before;
      settle_slice(&self, taken, metabolism);
      update_vitals(at, &before, &self);
    } else {
      agents->steps[lane] += taken;
    }
    steps += taken;
    effects += slices->effects[lane];
    slices->steps[lane] = slices->effects[lane] = 0;
    if (UNLIKELY(agents->status[lane] != CYTO_READY)) slices->not_ready |= 1ull << lane;
  }
  s->report.steps += steps;
  s->effects += effects;
}

/// For an agent that has ended, or waits for others. Returns whether that is at a barrier.
static bool set_aside(shard *s, uint32_t id, uint32_t status) {
  mailbox *box = &s->home->mailboxes[id];
  box->state = status == CYTO_ASKING ? JUST_ASKED : is_living(status) ? AWAITS_BARRIER : ENDED;
  s->report.faults += status == CYTO_FAULTED;
  while (box->state == ENDED && box->first) take_letter(s, box);
  return status == CYTO_AT_BARRIER;
}

/// Takes the agents that cannot go on off the run queue, and tells the exchange what it must know.
static void file_agents(shard *s, progress *slices, lane_set lanes) {
  world *w = s->home;
  const uint32_t first_id = slices->first_id, word = (first_id - s->first) / LANES;
  const lane_set not_ready = slices->not_ready,
                 listening = slices->deferred_on_message & ~not_ready;
  const lane_set stopped = not_ready | listening | slices->deferred_on_credit;
  lane_set changed = not_ready, at_barrier = 0;
  FOR_EACH_BIT(lane, w->has_logs ? lanes : 0) {
    const cursor reader = w->cursors[first_id + lane];
    changed |= (lane_set)(reader.position != reader.counted) << lane;
  }
  FOR_EACH_BIT(lane, changed) { LIST_APPEND(&w->memory, s->changed, first_id + (uint32_t)lane); }
  if (!stopped) return;

  mailbox *boxes = &w->mailboxes[first_id];
  FOR_EACH_BIT(lane, listening) { boxes[lane].state = LISTENING; }
  FOR_EACH_BIT(lane, slices->deferred_on_credit) { boxes[lane].state = OUT_OF_CREDIT; }
  FOR_EACH_BIT(lane, not_ready) {
    at_barrier |= (lane_set)set_aside(s, first_id + (uint32_t)lane, slices->agents->status[lane])
                  << lane;
  }
  id_set_remove_all(s->runnable, word, stopped);
  id_set_add_all(s->listening, word, listening);
  id_set_add_all(s->at_barrier, word, at_barrier);
  s->runnable_count -= (uint32_t)__builtin_popcountll(stopped);
  slices->not_ready = slices->deferred_on_message = slices->deferred_on_credit = 0;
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
    settle_slices(s, slices, lanes);
    file_agents(s, slices, lanes);
    if (shuffled && s->effects != effects_before) fast_sort_effects(s, slices->first_id);
  }
}
