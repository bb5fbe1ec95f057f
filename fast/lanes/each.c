// The instructions that are no vector arithmetic, expanded from their one definition into a loop
// over the lanes. The machine below lives in host registers, and only what an instruction uses of
// it is ever loaded.
#include "fast/lanes/gang.h"
#include "fast/world/tray.h"

typedef struct machine {
  columns rows; // from the block on
  size_t lane;
  vitals self;
  uint32_t id, effects;
  uint64_t tick;
  cyto_program program;
  cyto_parameters parameters;
  REACH_FIELDS
} machine;

CYTO_INLINE seat seat_of_lane(const machine *m) { return (seat){&m->rows, m->lane}; }

CYTO_INLINE cyto_cell get_cell(machine *m, uint32_t reg) {
  return read_register(seat_of_lane(m), reg);
}
CYTO_INLINE void set_cell(machine *m, uint32_t reg, cyto_cell cell) {
  write_register(&m->home->memory, seat_of_lane(m), reg, cell);
}
CYTO_INLINE storage *storage_of(machine *m) {
  if (LIKELY(m->rows.blocks->owned)) return &m->rows.blocks->owned[m->lane];
  storage *opened = fast_open_storage(&m->home->memory, m->rows.blocks, m->lane);
  return opened ? opened : &m->part->spare_storage;
}
CYTO_INLINE tray *tray_of(machine *) { return nullptr; }

#include "fast/reach.h"

typedef verdict instruction_body(machine *m, cyto_instruction i);

/// The lanes with each verdict but STEP_NEXT. Those that an instruction never has cost nothing.
typedef struct tally {
  lane_set jumped, checkpoint, yielded, need_outbox;
  stops stopped;
} tally;

CYTO_INLINE void count_verdict(tally *seen, lane_set lane, verdict outcome, uint32_t status) {
  if (outcome == STEP_JUMPED || outcome == STEP_CHECKPOINT) seen->jumped |= lane;
  if (outcome == STEP_CHECKPOINT) seen->checkpoint |= lane;
  if (outcome == STEP_YIELDED) seen->yielded |= lane;
  if (outcome == STEP_NEEDS_OUTBOX) seen->need_outbox |= lane;
  if (outcome == STEP_NEEDS_CREDIT) seen->stopped.need_credit |= lane;
  if (outcome == STEP_NEEDS_MESSAGE) seen->stopped.need_message |= lane;
  note_status(&seen->stopped, lane, status);
}

CYTO_INLINE void report(gang *g, const tally *seen, lane_set lanes, lane_outcomes *went) {
  const stops *more = &seen->stopped;
  stops *stopped = &g->slices->stopped;
  stopped->asking |= more->asking;
  stopped->at_barrier |= more->at_barrier;
  stopped->ended |= more->ended;
  stopped->faulted |= more->faulted;
  stopped->need_message |= more->need_message;
  stopped->need_credit |= more->need_credit;
  const lane_set completed =
      lanes & ~(more->faulted | more->need_message | more->need_credit | seen->need_outbox);
  const lane_set past = completed & ~(seen->jumped | more->ended);
  went->completed |= completed;
  went->past |= past;
  went->next |= past & ~seen->yielded;
  went->jumped |= seen->jumped;
  went->checkpoint |= seen->checkpoint;
}

CYTO_INLINE void for_each_lane(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went,
                               instruction_body *body) {
  progress *slices = g->slices;
  shard *s = slices->part;
  world *w = s->home;
  machine m = {.rows = columns_from(&s->agents, slices->first_place / LANES),
               .tick = w->tick,
               .program = g->program,
               .parameters = w->parameters,
               .home = w,
               .part = s,
               .shared = w->shared,
               .stores = &g->bench->stores,
               .routes = s->routes,
               .shard_bits = w->shard_bits,
               .has_broadcasts = w->broadcasts != 0};
  const cyto_instruction i = code->then;
  const uint32_t first_id = g->first_id, pc = code->end;
  tally seen = {};
  bool made_effects = false;

  for (lane_set left = lanes; left; left &= left - 1) {
    m.lane = (size_t)__builtin_ctzll(left);
    if (m.lane >= LANES) unreachable();
    m.id = first_id + (uint32_t)m.lane;
    m.place = slices->first_place + m.lane;
    const uint32_t effects = m.effects = slices->effects[m.lane];
    vitals before = read_vitals(seat_of_lane(&m));
    before.pc = pc;
    before.status = CYTO_READY;
    before.fault = CYTO_NO_FAULT;
    m.self = before;
    const verdict outcome = body(&m, i);
    if (outcome == STEP_JUMPED || outcome == STEP_CHECKPOINT) m.rows.pc[m.lane] = m.self.pc;
    m.self.pc = pc;
    update_vitals(seat_of_lane(&m), &before, &m.self);
    if (m.effects != effects) {
      slices->effects[m.lane] = m.effects;
      made_effects = true;
    }
    if (outcome != STEP_NEXT) count_verdict(&seen, left & -left, outcome, m.self.status);
  }
  g->effect_rounds += made_effects;
  report(g, &seen, lanes, went);
}

typedef void lane_loop(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went);

#define DEFINE_LOOP(number, NAME, form)                                                        \
  static void each_##NAME(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went) { \
    for_each_lane(g, code, lanes, went, do_##NAME);                                            \
  }
CYTO_OPCODES(DEFINE_LOOP)
CYTO_SERVICES(DEFINE_LOOP)
DEFINE_LOOP(0, INVALID, NONE)

static bool uses_stacks(uint32_t operation) {
  switch (operation) {
  case CYTO_PUSH:
  case CYTO_POP:
  case CYTO_DUP:
  case CYTO_SWAP:
  case CYTO_CALL:
  case CYTO_CALLR:
  case CYTO_PROTEIN_FOLD:
  case CYTO_RET: return true;
  default: return false;
  }
}

void fast_step_each_lane(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went) {
#define LOOP_ENTRY(number, NAME, form) [CYTO_##NAME] = each_##NAME,
  static lane_loop *const loops[CYTO_OPERATION_LIMIT] = {
      CYTO_OPCODES(LOOP_ENTRY) CYTO_SERVICES(LOOP_ENTRY) LOOP_ENTRY(0, INVALID, NONE)};
  if (has_tops(g) && uses_stacks(code->then.operation)) fast_store_tops(g, lanes);
  if (is_mail(code->then.operation)) give_up_volleys(g);
  loops[code->then.operation](g, code, lanes, went);
}
