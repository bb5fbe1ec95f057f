#include "ref/world.h"
#include "ref/values.h"

void ref_start(ref_world world) {
  const cyto_parameters p = world.parameters;
  for (uint32_t id = 0; id < p.agents; id++) {
    world.agents[id].shift = CYTO_NOON;
    world.atp[id] = (int32_t)p.atp;
    world.roster[id] = id;
  }
  world.census->listed = p.agents;
  for (uint32_t first = 0; first < p.agents; first += p.group) {
    ref_log *log = &world.logs[first / p.group];
    log->start = (uint64_t)first * p.credit;
    log->capacity = (uint64_t)ref_min(p.group, p.agents - first) * p.credit;
  }
}

ref_self ref_self_of(ref_world world, uint32_t id, uint64_t tick) {
  const cyto_parameters p = world.parameters;
  const uint64_t part = id;
  const ref_self self = {.parameters = p,
                         .tick = tick,
                         .id = id,
                         .program = world.programs[world.program_of ? world.program_of[id] : 0],
                         .has_host_call = world.has_host_call,
                         .shared = world.shared,
                         .inbox = {world.pool.letters, world.queues[id], world.broadcasts,
                                   world.logs[id / p.group], world.pool.capacity},
                         .agent = world.agents + id,
                         .atp = world.atp + id,
                         .stack = world.stacks + part * p.stack,
                         .calls = world.calls + part * p.stack,
                         .memory = world.memories + part * (p.memory / 4),
                         .heap = world.heaps + part * ref_heap_blocks(p.memory),
                         .bookmark = world.bookmarks + id,
                         .outbox = world.outboxes + part * p.outbox,
                         .pending = world.pending + id};
  return self;
}

void ref_answer(cyto_agent *agent, cyto_cell answer) {
  agent->registers[agent->answer_register] = answer;
  agent->status = CYTO_READY;
  agent->asked = 0;
  agent->answer_register = 0;
}

ref_report ref_tick(ref_world world, uint64_t tick) {
  ref_report report = {0, 0};
  for (uint32_t i = 0; i < world.census->listed; i++) {
    const uint32_t id = world.roster[i];
    if (world.agents[id].status != CYTO_READY) continue;
    report.steps += ref_slice(ref_self_of(world, id, tick));
    if (world.agents[id].status == CYTO_FAULTED) report.faults++;
  }
  ref_apply_effects(world, tick);
  ref_settle(world);
  return report;
}
