// One agent's slice, run alone: in the plain interpreter while its program is cold, and then in
// threaded code.
#include "fast/threaded/cache.h"

// The steps that a program must run before it is translated, so that translating costs about as
// much as has been lost by waiting.
enum { LEAST_HEAT = 1000, HEAT_A_BYTE = 16, MOST_HEAT = 100000 };

static bool has_room_for_heat(machine *m) {
  const uint32_t count = m->home->setup->program_count;
  if (m->heat_capacity < count)
    m->heat =
        fast_grow(&m->home->memory, m->heat, &m->heat_capacity, sizeof *m->heat, count, UINT32_MAX);
  return m->heat_capacity >= count;
}

static machine *make_machine(world *w) {
  machine *m = fast_allocate(&w->memory, sizeof *m);
  if (!m) return nullptr;
  m->home = w;
  m->shared = w->shared;
  m->parameters = w->parameters;
  m->shard_bits = w->shard_bits;
  return m;
}

void fast_forget_programs(machine *m, uint32_t first, uint32_t count) {
  for (uint32_t id = first; id < first + count; id++) {
    const uint32_t index = program_index_of(m->home, id);
    if (index >= m->heat_capacity) continue;
    if (m->code && (m->heat[index] >= LEAST_HEAT || m->home->setup->eager))
      m->code->is_stale = true;
    m->heat[index] = 0;
  }
  if (m->code && m->code->is_stale) fast_keep_cache(m);
}

void fast_free_machine(machine *m) {
  if (!m) return;
  fast_free_code(m);
  free(m->heat);
  free(m);
}

static void load_agent(machine *m, seat at) {
  m->program_index = program_index_of(m->home, m->id);
  m->program = m->home->setup->programs[m->program_index];
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++) m->values[reg] = *value_at(at, reg);
  m->doubted = false;
  FOR_EACH_BIT(reg, block_of(at)->doubtful) {
    m->doubts[reg] = doubt_row(block_of(at), reg)[at.place % LANES];
    m->doubted |= m->doubts[reg] != 0;
  }
  m->self = read_vitals(at);
  m->place = at.place;
  m->owned = read_storage(at);
  if (m->self.stack_depth == 0) m->owned.stack_doubted = false;
}

/// Writing only what has changed spares the cache lines, and the pages, of unused columns.
static void save_agent(machine *m, seat at) {
  allocator *memory = &m->home->memory;
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++)
    if (*value_at(at, reg) != m->values[reg]) *value_at(at, reg) = m->values[reg];
  if (m->doubted) {
    for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++)
      write_register(memory, at, reg, get_cell(m, reg));
    memset(m->doubts, 0, sizeof m->doubts);
  }
  const vitals before = read_vitals(at);
  update_vitals(at, &before, &m->self);
  if (m->mail.count) fast_empty_tray(&m->mail, m->part, at.place);

  const storage *owned = &m->owned;
  if (!owned->memory && !owned->stack && !owned->calls && !owned->genes && !owned->heap_map) return;
  storage *kept = fast_open_storage(memory, block_of(at), at.place % LANES);
  if (kept)
    *kept = *owned;
  else
    fast_free_storage(owned);
}

static uint32_t steps_to_get_hot(const machine *m) {
  const uint32_t steps = LEAST_HEAT + HEAT_A_BYTE * m->program.length;
  return m->home->setup->eager ? 0 : steps < MOST_HEAT ? steps : MOST_HEAT;
}

static verdict run_some(machine *m, uint32_t *steps) {
  uint32_t *heat = &m->heat[m->program_index];
  if (*heat >= steps_to_get_hot(m)) return fast_run_threaded(m, steps);
  const uint32_t before = *steps;
  const verdict outcome = fast_interpret(m, steps);
  *heat += *steps - before;
  return outcome;
}

static void run_slice(machine *m, progress *slices, size_t lane) {
  const seat at = {&m->part->agents, slices->first_place + lane};
  m->id = m->part->first + (uint32_t)at.place;
  m->effects = slices->effects[lane];
  load_agent(m, at);

  verdict outcome;
  do outcome = run_some(m, &slices->steps[lane]);
  while (outcome == STEP_CHECKPOINT && slices->steps[lane] < m->parameters.slice);

  save_agent(m, at);
  slices->effects[lane] = m->effects;
  if (m->self.status != CYTO_READY) note_status(&slices->stopped, 1ull << lane, m->self.status);
  if (outcome == STEP_NEEDS_MESSAGE) slices->stopped.need_message |= 1ull << lane;
  if (outcome == STEP_NEEDS_CREDIT) slices->stopped.need_credit |= 1ull << lane;
}

void fast_run_alone(worker *hands, progress *slices, lane_set lanes) {
  world *w = slices->part->home;
  if (!hands->runner) hands->runner = make_machine(w);
  machine *m = hands->runner;
  slices->unfinished &= ~lanes;
  if (!m || !has_room_for_heat(m)) return;
  m->part = slices->part;
  m->routes = slices->part->routes;
  m->stores = &hands->bench->stores;
  m->tick = w->tick;
  m->has_broadcasts = w->broadcasts != 0;
  FOR_EACH_BIT(lane, lanes) run_slice(m, slices, lane);
}
