// The first phase of a tick: a slice for each of a shard's runnable agents, in id order.
#include "fast/machine.h"

static void load_agent(machine *m, uint32_t id) {
  world *w = m->home;
  const agent *a = &w->agents[id];
  m->id = id;
  m->box = &w->mailboxes[id];
  memcpy(m->values, a->values, sizeof m->values);
  m->self = a->self;
  m->self.status = CYTO_READY;
  m->self.outstanding -= m->box->returned;
  m->box->returned = 0;
  m->owned = a->owned ? *a->owned : (storage){0};
  m->stack_doubted = a->stack_doubted;
  m->doubted = a->doubted;
  if (a->doubted && m->owned.doubts) memcpy(m->doubts, m->owned.doubts, sizeof m->doubts);

  if (w->setup->program_of) {
    m->program_index = w->setup->program_of[id];
    m->program = w->setup->programs[m->program_index];
  }
  if (w->has_logs) {
    m->log = group_of(w, id)->log;
    m->cursor = w->cursors[id];
  }
  m->effects = 0;
  m->first_post = m->part->posts.count;
}

/// Returns whether any register has doubt.
static bool save_doubts(machine *m) {
  uint32_t any = 0;
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++) any |= m->doubts[reg];
  if (any && !m->owned.doubts) {
    m->owned.doubts = fast_allocate(&m->home->memory, sizeof m->doubts);
    m->owned_changed = true;
  }
  if (m->owned.doubts) memcpy(m->owned.doubts, m->doubts, sizeof m->doubts);
  memset(m->doubts, 0, sizeof m->doubts);
  return any;
}

static void save_agent(machine *m) {
  agent *a = &m->home->agents[m->id];
  memcpy(a->values, m->values, sizeof a->values);
  a->self = m->self;
  a->stack_doubted = m->stack_doubted && m->self.stack_depth;
  a->doubted = m->doubted && save_doubts(m);
  if (LIKELY(!m->owned_changed)) return;
  m->owned_changed = false;
  if (!a->owned) a->owned = fast_allocate(&m->home->memory, sizeof *a->owned);
  if (a->owned)
    *a->owned = m->owned;
  else
    fast_free_storage(&m->owned);
}

static activity activity_after(const machine *m, verdict outcome) {
  switch (m->self.status) {
  case CYTO_READY: break;
  case CYTO_ASKING: return JUST_ASKED;
  case CYTO_AT_BARRIER: return AWAITS_BARRIER;
  default: return ENDED;
  }
  if (outcome == STEP_NEEDS_MESSAGE) return LISTENING;
  return outcome == STEP_NEEDS_CREDIT ? OUT_OF_CREDIT : RUNNABLE;
}

/// Takes an agent that cannot go on off the run queue, and tells the exchange what it must know.
static void file_agent(machine *m, activity state) {
  shard *s = m->part;
  const uint32_t old_cursor = m->log ? m->home->cursors[m->id] : 0;
  const bool has_read = m->log && m->cursor != old_cursor;
  if (has_read) m->home->cursors[m->id] = m->cursor;
  if (has_read || state >= JUST_ASKED)
    LIST_APPEND(&m->home->memory, s->changes, ((change){m->id, old_cursor}));
  if (state == RUNNABLE) return;

  m->box->state = state;
  id_set_remove(s->runnable, m->id - s->first);
  s->runnable_count--;
  if (state == LISTENING) id_set_add(s->listening, m->id - s->first);
  if (state == AWAITS_BARRIER) id_set_add(s->at_barrier, m->id - s->first);
  while (state == ENDED && m->box->first) take_letter(s, m->box);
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

static verdict run_slice(machine *m, uint32_t *steps) {
  for (;;) {
    const verdict outcome = run_some(m, steps);
    if (outcome != STEP_CHECKPOINT || *steps >= m->parameters.slice) return outcome;
  }
}

void fast_run_slices(shard *s) {
  machine *m = s->runner;
  m->tick = s->home->tick;
  s->report = (cyto_tick_report){0};
  for (uint32_t k = 0, left = s->runnable_count; left; k++, left--) {
    k = id_set_next(s->runnable, k, s->size);
    load_agent(m, s->first + k);
    uint32_t steps = 0;
    const verdict outcome = run_slice(m, &steps);
    settle_slice(&m->self, steps, m->parameters.metabolism);
    save_agent(m);
    file_agent(m, activity_after(m, outcome));
    s->report.steps += steps;
    s->report.faults += outcome == STEP_FAULTED;
  }
}
