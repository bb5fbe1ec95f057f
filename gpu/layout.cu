// Which arrays a world has, and what they hold at the start.
#include "gpu/engine.cuh"

#include <assert.h>

namespace GPU_NAMESPACE {

/// The operations that some program holds at some byte offset. No other can ever run.
struct repertoire {
  bool has[CYTO_OPERATION_LIMIT] = {};
  uint64_t code_bytes = 0;

  explicit repertoire(const cyto_setup &setup) {
    for (uint32_t index = 0; index < setup.program_count; index++) {
      const cyto_program program = setup.programs[index];
      for (uint32_t pc = 0; pc < program.length; pc++)
        has[cyto_decode(program, pc).operation] = true;
      code_bytes += program.length;
    }
  }
  template <class... Operations> bool any_of(Operations... operations) const {
    return (has[operations] || ...);
  }
};

/// Hands out a world's arrays or, with no engine, only adds up their sizes.
class planner {
public:
  planner(engine *owner, uint32_t agents)
      : owner(owner), agents(agents), width_bits(smaller(31 - value_CLZ(agents), 5u)) {}

  template <class T> void array(T *&items, uint64_t count) {
    bytes += count * sizeof(T);
    if (!owner) return;
    assert(taken < sizeof owner->arrays / sizeof *owner->arrays);
    items = (T *)owner->arrays[taken++].reserve(owner->gpu, count * sizeof(T));
  }
  template <class... T> void columns(T *&...items) { (array(items, agents), ...); }
  template <class T> void tiled(tiles<T> &table, uint32_t rows) {
    table.rows = rows;
    table.width_bits = width_bits;
    const uint64_t tile_count = ((agents - 1) >> width_bits) + 1;
    array(table.items, tile_count * rows << width_bits);
  }

  uint64_t bytes = 0;

private:
  engine *owner;
  uint32_t agents, width_bits, taken = 0;
};

static void plan_agents(planner &plan, world &w, const cyto_parameters &p, const repertoire &used) {
#define GPU_PLAN(name) plan.columns(w.name);
  GPU_VITALS(GPU_PLAN)
  plan.columns(w.memory_words, w.ended, w.parked, w.awaits, w.askers, w.first_letter, w.last_letter,
               w.letter_count, w.running, w.next, w.effect_ends);
  plan.tiled(w.registers, CYTO_REGISTERS);
  plan.tiled(w.outbox, p.outbox);
  if (used.any_of(CYTO_PUSH)) plan.tiled(w.stack, p.stack);
  if (used.any_of(CYTO_CALL, CYTO_CALLR, CYTO_PROTEIN_FOLD)) plan.tiled(w.calls, p.stack);
  if (used.any_of(CYTO_STORE, CYTO_STOREF)) plan.tiled(w.memory, p.memory / 4);
  if (used.any_of(CYTO_MALLOC, CYTO_ALLOC, CYTO_MFREE))
    plan.array(w.heap_maps, (uint64_t)p.agents * heap_map_words(p.memory));
  if (used.any_of(CYTO_GENE_EXPR, CYTO_ENZYME_BIND, CYTO_PROTEIN_FOLD, CYTO_MEMBRANE_CHK,
                  CYTO_QUARANTINE))
    plan.columns(w.genomes);
}

static uint64_t plan_world(engine *owner, const cyto_setup &setup, const repertoire &used) {
  const cyto_parameters &p = setup.parameters;
  world unowned = {}, &w = owner ? owner->w : unowned;
  planner plan(owner, p.agents);
  plan_agents(plan, w, p, used);
  plan.array(w.counts, 1);
  plan.array(w.shared, p.shared / 4);
  plan.array(w.programs, setup.program_count);
  if (setup.program_of) plan.columns(w.program_of);
  plan.array(w.groups, group_count(p));
  plan.array(w.assembled, group_count(p));
  plan.array(w.roll_calls, (uint64_t)group_count(p) * GROUP_WAITS);
  plan.columns(w.waiters[FOR_BARRIER]);
  if (used.any_of(CYTO_BROADCAST))
    plan.columns(w.waiters[FOR_MESSAGE], w.listening, w.cursor, w.held);
  return plan.bytes + used.code_bytes;
}

uint64_t device_bytes(const cyto_setup &setup) {
  return plan_world(nullptr, setup, repertoire(setup));
}

static void upload_programs(engine &e, uint64_t code_bytes) {
  const cyto_setup &setup = e.setup;
  buffer<uint8_t, ON_HOST> code;
  buffer<cyto_program, ON_HOST> programs;
  code.reserve(e.gpu, code_bytes);
  programs.reserve(e.gpu, setup.program_count);
  e.code.reserve(e.gpu, code_bytes);
  for (uint64_t index = 0, offset = 0; index < setup.program_count; index++) {
    const cyto_program program = setup.programs[index];
    if (program.length) memcpy(code.data() + offset, program.code, program.length);
    programs.data()[index] = {e.code.data() + offset, program.length};
    offset += program.length;
  }
  e.gpu.upload(e.code.data(), code.data(), code_bytes);
  e.gpu.upload(e.w.programs, programs.data(), setup.program_count);
  if (setup.program_of) e.gpu.upload(e.w.program_of, setup.program_of, setup.parameters.agents);
}

KERNEL(start_agent, const world &w, uint32_t id) {
  store_vitals(w, id, first_vitals(&w.parameters));
  w.parked[id] = NOT_PARKED;
  w.running[id] = id;
  schedule(w, id);
}

KERNEL(start_group, const world &w, uint32_t number) {
  const uint32_t size = w.parameters.group;
  const uint32_t members = smaller(size, w.parameters.agents - number * size);
  w.groups[number].busy = members;
  w.groups[number].first_held = NOBODY;
  if (w.log) log_at(w, number, 0).holders = members;
}

void populate(engine &e) {
  const cyto_parameters &p = e.setup.parameters;
  const repertoire used(e.setup);
  e.gpu.expect(plan_world(nullptr, e.setup, used));
  plan_world(&e, e.setup, used);
  e.w.parameters = p;
  memcpy(e.w.has_host_call, e.setup.has_host_call, sizeof e.w.has_host_call);
  if (used.any_of(CYTO_BROADCAST)) {
    e.w.log_capacity = 1;
    e.w.log = e.log.reserve(e.gpu, group_count(p));
  }
  upload_programs(e, used.code_bytes);
  e.launch<start_agent>(p.agents);
  e.launch<start_group>(group_count(p));
  e.read_counts();
  e.living = e.running_count = e.stayed = p.agents;
}

} // namespace GPU_NAMESPACE
