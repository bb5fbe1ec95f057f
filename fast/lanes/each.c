// The instructions that are no vector arithmetic, expanded from their one definition into a loop
// over the lanes. The machine below lives in host registers, and only what an instruction uses of
// it is ever loaded.
#include "fast/lanes/gang.h"

typedef struct machine {
  seat at;
  vitals self;
  uint32_t id, effects;
  uint64_t tick;
  cyto_program program;
  cyto_parameters parameters;
  uint32_t *shared;
  world *home;
  shard *part;
} machine;

CYTO_INLINE cyto_cell get_cell(machine *m, uint32_t reg) { return read_register(m->at, reg); }
CYTO_INLINE void set_cell(machine *m, uint32_t reg, cyto_cell cell) {
  write_register(&m->home->memory, m->at, reg, cell);
}
CYTO_INLINE storage *storage_of(machine *m) {
  if (LIKELY(m->at.in->owned)) return &m->at.in->owned[m->at.lane];
  storage *opened = fast_open_storage(&m->home->memory, m->at);
  return opened ? opened : &m->part->spare_storage;
}

#include "fast/reach.h"

typedef verdict instruction_body(machine *m, cyto_instruction i);

CYTO_INLINE lane_outcomes for_each_lane(gang *g, cyto_instruction i, strand at,
                                        instruction_body *body) {
  progress *slices = g->slices;
  world *w = g->part->home;
  const uint32_t first_id = slices->first_id;
  machine m = {.at.in = slices->agents,
               .tick = w->tick,
               .program = g->program,
               .parameters = w->parameters,
               .shared = w->shared,
               .home = w,
               .part = g->part};
  lane_outcomes went = {.next = at.lanes};
  bool made_effects = false;

  FOR_EACH_BIT(lane, at.lanes) {
    m.at.lane = (uint32_t)lane;
    m.id = first_id + m.at.lane;
    const uint32_t effects = m.effects = slices->effects[lane];
    vitals before = read_vitals(m.at);
    before.pc = at.pc;
    m.self = before;
    const verdict outcome = body(&m, i);
    update_vitals(m.at, &before, &m.self);
    if (m.effects != effects) {
      slices->effects[lane] = m.effects;
      made_effects = true;
    }
    if (outcome == STEP_NEXT) continue;

    const lane_set bit = 1ull << lane;
    went.next &= ~bit;
    m.at.in->pc[lane] = outcome == STEP_YIELDED ? at.pc + i.size : m.self.pc;
    slices->steps[lane] += completed(outcome);
    if (outcome == STEP_JUMPED || outcome == STEP_CHECKPOINT) went.jumped |= bit;
    if (outcome == STEP_CHECKPOINT) went.checkpoint |= bit;
    if (outcome == STEP_NEEDS_MESSAGE) slices->deferred_on_message |= bit;
    if (outcome == STEP_NEEDS_CREDIT) slices->deferred_on_credit |= bit;
  }
  g->effect_rounds += made_effects;
  return went;
}

#define DEFINE_LOOP(number, NAME, form)                                      \
  static lane_outcomes each_##NAME(gang *g, cyto_instruction i, strand at) { \
    return for_each_lane(g, i, at, do_##NAME);                               \
  }
CYTO_OPCODES(DEFINE_LOOP)
CYTO_SERVICES(DEFINE_LOOP)
DEFINE_LOOP(0, INVALID, NONE)

lane_outcomes fast_step_each_lane(gang *g, cyto_instruction i, strand at) {
#define LOOP_ENTRY(number, NAME, form) [CYTO_##NAME] = each_##NAME,
  static lane_outcomes (*const loops[CYTO_OPERATION_LIMIT])(gang *, cyto_instruction, strand) = {
      CYTO_OPCODES(LOOP_ENTRY) CYTO_SERVICES(LOOP_ENTRY) LOOP_ENTRY(0, INVALID, NONE)};
  return loops[i.operation](g, i, at);
}
