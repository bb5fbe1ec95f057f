// One agent's slice, run alone: in the plain interpreter while its program is cold, and then in
// threaded code.
#include "fast/threaded/cache.h"

machine *fast_make_machine(shard *s) {
  world *w = s->home;
  machine *m = fast_allocate(&w->memory, sizeof *m);
  if (!m) return NULL;
  m->home = w;
  m->part = s;
  m->shared = w->shared;
  m->parameters = w->parameters;
  m->heat = fast_allocate(&w->memory, w->setup->program_count * sizeof *m->heat);
  return m;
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
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++) m->values[reg] = at.in->values[reg][at.lane];
  m->doubted = false;
  FOR_EACH_BIT(reg, at.in->doubtful) {
    m->doubts[reg] = at.in->doubts[reg][at.lane];
    m->doubted |= m->doubts[reg] != 0;
  }
  m->self = read_vitals(at);
  m->owned = read_storage(at);
  if (m->self.stack_depth == 0) m->owned.stack_doubted = false;
}

static void save_agent(machine *m, seat at) {
  allocator *memory = &m->home->memory;
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++) at.in->values[reg][at.lane] = m->values[reg];
  if (m->doubted) {
    for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++)
      write_register(memory, at, reg, get_cell(m, reg));
    memset(m->doubts, 0, sizeof m->doubts);
  }
  write_vitals(at, &m->self);

  const storage *owned = &m->owned;
  if (!owned->memory && !owned->stack && !owned->calls && !owned->genes && !owned->heap_map) return;
  storage *kept = at.in->owned ? &at.in->owned[at.lane] : fast_open_storage(memory, at);
  if (kept)
    *kept = *owned;
  else
    fast_free_storage(owned);
}

/// The steps that a program must run before it is translated, so that translating costs about as
/// much as has been lost by waiting.
static uint32_t steps_to_get_hot(const machine *m) {
  const uint32_t least = 1000, per_byte = 16, most = 100000;
  const uint32_t steps = least + per_byte * m->program.length;
  return m->home->setup->eager ? 0 : steps < most ? steps : most;
}

static verdict run_some(machine *m, uint32_t *steps) {
  uint32_t *heat = &m->heat[m->program_index];
  if (*heat >= steps_to_get_hot(m)) return fast_run_threaded(m, steps);
  const uint32_t before = *steps;
  const verdict outcome = fast_interpret(m, steps);
  *heat += *steps - before;
  return outcome;
}

void fast_run_alone(machine *m, progress *slices, uint32_t lane) {
  const seat at = {slices->agents, lane};
  m->id = slices->first_id + lane;
  m->effects = slices->effects[lane];
  load_agent(m, at);

  verdict outcome;
  do outcome = run_some(m, &slices->steps[lane]);
  while (outcome == STEP_CHECKPOINT && slices->steps[lane] < m->parameters.slice);

  save_agent(m, at);
  slices->effects[lane] = m->effects;
  slices->deferred_on_message |= (lane_set)(outcome == STEP_NEEDS_MESSAGE) << lane;
  slices->deferred_on_credit |= (lane_set)(outcome == STEP_NEEDS_CREDIT) << lane;
}
