// The second half of the exchange: credit comes back, waiting agents wake, and the ended ones leave
// the roster. A group's members are neighbours on the roster, from `first` up to `end`.
#include "ref/world.h"

/// Removes the letters that the agent took, or all of them if it has ended.
static void remove_letters(ref_world world, uint32_t id) {
  ref_queue *queue = &world.queues[id];
  const uint64_t taken =
      world.agents[id].status < CYTO_HALTED ? world.bookmarks[id].taken : (uint64_t)queue->count;
  for (uint64_t i = 0; i < taken; i++)
    world.agents[ref_queue_pop(world.pool, queue).sender].outstanding--;
  world.bookmarks[id].taken = 0;
}

static void settle_agent(ref_world world, uint32_t id) {
  cyto_agent *agent = &world.agents[id];
  world.pending[id] = 0;
  remove_letters(world, id);

  const ref_log log = world.logs[id / world.parameters.group];
  ref_bookmark *bookmark = &world.bookmarks[id];
  bookmark->broadcast = ref_log_skip_own(world.broadcasts, log, bookmark->broadcast, id);

  const cyto_cell no_answer = {0, CYTO_MAX_DOUBT};
  if (agent->status == CYTO_ASKING && world.agents[agent->asked].status >= CYTO_HALTED)
    ref_answer(agent, no_answer);
}

/// Removes the broadcasts that are older than any that a living member has yet to take.
static void remove_broadcasts(ref_world world, ref_log *log, uint32_t first, uint32_t end) {
  uint64_t needed = ref_log_end(*log);
  for (uint32_t i = first; i < end; i++) {
    const uint32_t id = world.roster[i];
    if (world.agents[id].status < CYTO_HALTED && world.bookmarks[id].broadcast < needed)
      needed = world.bookmarks[id].broadcast;
  }
  while (log->first < needed) world.agents[ref_log_pop(world.broadcasts, log).sender].outstanding--;
}

static void open_barrier(ref_world world, uint32_t first, uint32_t end) {
  for (uint32_t i = first; i < end; i++)
    if (world.agents[world.roster[i]].status < CYTO_AT_BARRIER) return; // it is ready or asking
  for (uint32_t i = first; i < end; i++)
    if (world.agents[world.roster[i]].status == CYTO_AT_BARRIER)
      world.agents[world.roster[i]].status = CYTO_READY;
}

/// Settles the group that begins at `first`, and returns its end.
static uint32_t settle_group(ref_world world, uint32_t first) {
  const uint32_t group = world.roster[first] / world.parameters.group;
  uint32_t end = first + 1;
  while (end < world.census->listed && world.roster[end] / world.parameters.group == group) end++;
  remove_broadcasts(world, &world.logs[group], first, end);
  open_barrier(world, first, end);
  return end;
}

static void strike_ended(ref_world world) {
  uint32_t kept = 0;
  for (uint32_t i = 0; i < world.census->listed; i++)
    if (world.agents[world.roster[i]].status < CYTO_HALTED) world.roster[kept++] = world.roster[i];
  world.census->listed = kept;
}

void ref_settle(ref_world world) {
  for (uint32_t i = 0; i < world.census->listed; i++) settle_agent(world, world.roster[i]);
  for (uint32_t first = 0; first < world.census->listed;) first = settle_group(world, first);
  strike_ended(world);
}
