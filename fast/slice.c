// The first phase of a tick: a slice for each of a shard's runnable agents, block by block.
#include "fast/slice.h"

#include "fast/lanes/regroup.h"
#include "fast/lanes/rows.h"
#include "fast/world/inbox.h"

static uint32_t first_id_of(const progress *slices) {
  return slices->part->first + (uint32_t)slices->first_place;
}

static lane_set sharing_program(const world *w, uint32_t first_id, lane_set lanes, uint32_t index) {
  if (!w->setup->program_of) return lanes;
  FOR_EACH_BIT(lane, lanes) {
    if (program_index_of(w, first_id + lane) != index) lanes &= ~(1ull << lane);
  }
  return lanes;
}

/// Runs a block's slices to their ends, or until it has stragglers.
static void advance(worker *hands, progress *slices) {
  const world *w = slices->part->home;
  const uint32_t first_id = first_id_of(slices), fewest = fewest_lanes(w);
  uint32_t gangs = 0;
  for (lane_set left = slices->unfinished; left & (left - 1) && w->run_lanes; gangs++) {
    const uint32_t index = program_index_of(w, first_id + __builtin_ctzll(left));
    const lane_set lanes = sharing_program(w, first_id, left, index);
    if (~lanes && count_lanes(lanes) < fewest) break;
    fast_run_in_lanes(hands, slices, lanes, index);
    if (slices->stragglers) return;
    left &= ~lanes;
  }
  hands->bench->is_shuffled |= gangs > 1 || (gangs && slices->unfinished);
  if (slices->unfinished) fast_run_alone(hands, slices, slices->unfinished);
}

static bool are_many(lane_set lanes) {
  return lanes & (lanes - 1) && (!~lanes || count_lanes(lanes) >= LANES / 8);
}

static void settle_lane(progress *slices, size_t lane) {
  shard *s = slices->part;
  const seat at = {&s->agents, slices->first_place + lane};
  const vitals before = read_vitals(at);
  vitals self = before;
  settle_slice(&self, slices->steps[lane], s->home->parameters.metabolism);
  update_vitals(at, &before, &self);
  if (self.status != before.status) note_status(&slices->stopped, 1ull << lane, self.status);
  s->report.steps += slices->steps[lane];
  slices->steps[lane] = slices->effects[lane] = 0;
}

/// Adds up the slices' steps, takes their energy, and leaves the rows of `slices` clear.
static void settle_slices(progress *slices) {
  shard *s = slices->part;
  if (!are_many(slices->lanes) || s->home->parameters.metabolism) {
    FOR_EACH_BIT(lane, slices->lanes) settle_lane(slices, lane);
    return;
  }
  // Agents in lockstep leave their column of steps alone, which spares a wide one in every tick.
  if (!~lanes_equal_to(slices->steps, slices->steps[0])) {
    s->agents.blocks[slices->first_place / LANES].common_steps += slices->steps[0];
    s->report.steps += (uint64_t)LANES * slices->steps[0];
    set_lanes(slices->steps, UINT64_MAX, 0);
    set_lanes(slices->effects, UINT64_MAX, 0);
    return;
  }
  prefetch_row(&s->agents.steps[slices->first_place] + 2L * LANES, sizeof *s->agents.steps);
  uint64_t *restrict totals = &s->agents.steps[slices->first_place];
  uint32_t steps = 0; // a slice has fewer than 2^25
  for (size_t lane = 0; lane < LANES; lane++) {
    totals[lane] += slices->steps[lane];
    steps += slices->steps[lane];
    slices->steps[lane] = slices->effects[lane] = 0;
  }
  s->report.steps += steps;
}

static lane_set readers_of_broadcasts(const world *w, uint32_t first_id, lane_set lanes) {
  lane_set readers = 0;
  FOR_EACH_BIT(lane, w->broadcasts ? lanes : 0) {
    const cursor reader = *cursor_of(w, first_id + lane);
    readers |= (lane_set)(reader.position != reader.counted) << lane;
  }
  return readers;
}

static void close_inboxes(shard *s, size_t first_place, lane_set lanes) {
  uint32_t *heads = &s->agents.mail_head[first_place];
  const lane_set empty = are_many(lanes) ? lanes & lanes_equal_to(heads, 0) : 0;
  if (empty) set_lanes(heads, empty, UNUSUAL);
  FOR_EACH_BIT(lane, lanes & ~empty) close_inbox(s, first_place + lane);
}

/// Takes the agents that cannot go on off the run queue, and tells the exchange what it must know.
static void file_agents(progress *slices) {
  shard *s = slices->part;
  const size_t index = slices->first_place / LANES;
  const stops *stopped = &slices->stopped;
  // An agent may have starved after it stopped for another reason.
  const lane_set ended = stopped->ended;
  const change changed = {first_id_of(slices), ended, stopped->asking & ~ended,
                          stopped->at_barrier & ~ended,
                          readers_of_broadcasts(s->home, first_id_of(slices), slices->lanes)};
  const lane_set not_ready = ended | changed.asking | changed.at_barrier;
  if (not_ready | changed.read_broadcasts) LIST_APPEND(&s->home->memory, s->changes, changed);

  const lane_set leaving = not_ready | stopped->need_message | stopped->need_credit;
  if (!leaving) return;
  id_set_remove_all(s->runnable, index, leaving);
  s->runnable_count -= count_lanes(leaving);
  id_set_add_all(s->listening, index, stopped->need_message & ~ended);
  id_set_add_all(s->at_barrier, index, changed.at_barrier);
  if (stopped->need_credit) s->agents.blocks[index].out_of_credit |= stopped->need_credit & ~ended;
  if (stopped->faulted) s->report.faults += count_lanes(stopped->faulted);
  close_inboxes(s, slices->first_place, ended);
  slices->stopped = (stops){};
}

/// Sheaves lie in the order in which they were filled, so their readers would each wait for memory.
static void prefetch_queues(const shard *s, size_t first_place) {
  const queue *queues = &s->agents.queues[first_place];
  // Many are stale, but a branch on that would cost more.
  for (size_t lane = 0; lane < LANES; lane++) __builtin_prefetch(sheaf_at(s, queues[lane].first));
}

/// Agents that run alone, far from others, would each wait for a line of every column.
static void prefetch_if_sparse(const shard *s, uint32_t place) {
  if (place >= s->size || are_many(s->runnable.bits[place / LANES])) return;
  FOR_EACH_BIT(lane, s->runnable.bits[place / LANES]) {
    const seat at = {&s->agents, place - place % LANES + lane};
    for (size_t reg = 0; reg < CYTO_REGISTERS; reg++) __builtin_prefetch(value_at(at, reg));
#define PREFETCH_COLUMN(type, name) __builtin_prefetch(&at.in->name[at.place]);
    FAST_COLUMNS(PREFETCH_COLUMN)
  }
}

static void finish_batch(worker *hands) {
  workbench *bench = hands->bench;
  progress *const end = bench->blocks + bench->block_count;
  // A batch goes on past its first block only if that has stragglers.
  for (bool waits = bench->blocks->stragglers; waits;) {
    fast_run_stragglers(hands);
    bench->is_shuffled = true;
    waits = false;
    for (progress *slices = bench->blocks; slices < end; slices++) {
      if (slices->unfinished) advance(hands, slices);
      waits |= slices->stragglers != 0;
    }
  }
  if (bench->is_shuffled) fast_sort_effects(bench);
  for (progress *slices = bench->blocks; slices < end; slices++) {
    settle_slices(slices);
    file_agents(slices);
  }
  bench->block_count = 0;
  bench->is_shuffled = false;
}

static void run_block(shard *s, worker *hands, size_t first_place) {
  workbench *bench = hands->bench;
  if (bench->block_count &&
      first_place - bench->blocks->first_place >= (size_t)BATCH_BLOCKS * LANES)
    finish_batch(hands);
  if (bench->block_count == 0) forget_stores(&bench->stores, s);

  progress *slices = &bench->blocks[bench->block_count++];
  slices->part = s;
  slices->first_place = first_place;
  slices->lanes = slices->unfinished = s->runnable.bits[first_place / LANES];
  if (s->sheaves.in_use * LANES > s->size && are_many(slices->lanes))
    prefetch_queues(s, first_place);
  advance(hands, slices);
  if (!bench->blocks->stragglers) finish_batch(hands);
}

static bool has_bench(worker *hands, world *w) {
  if (hands->bench) return true;
  hands->bench_memory = fast_allocate(&w->memory, sizeof(workbench) + CACHE_LINE);
  if (hands->bench_memory) hands->bench = next_cache_line(hands->bench_memory);
  return hands->bench != nullptr;
}

void fast_run_slices(shard *s, worker *hands) {
  s->report = (cyto_tick_report){};
  s->mail_count = s->receipt_count = 0;
  s->has_broadcast = false;
  if (s->runnable_count == 0 || !has_bench(hands, s->home)) return;

  for (uint32_t k = id_set_next(s->runnable, 0, s->size), next; k < s->size; k = next) {
    k -= k % LANES;
    next = id_set_next(s->runnable, k + LANES, s->size);
    prefetch_if_sparse(s, next);
    run_block(s, hands, k);
  }
  if (hands->bench->block_count) finish_batch(hands);
  for (const route *way = s->routes; way < s->routes + s->home->route_count; way++) {
    s->mail_count += letters_on(way);
    s->receipt_count += way->receipts.count;
  }
}
