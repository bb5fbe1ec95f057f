// The CPU engine behind the engine interface: making and freeing a world.
#include "fast/lanes/gang.h"
#include "fast/machine.h"
#include "fast/world/crew.h"
#include "fast/world/state.h"

enum { SEATING_COST = 16 };

// A rank's share

static void take_share(world *w, const cyto_setup *setup, const fast_division *parts, uint32_t rank,
                       uint32_t ranks) {
  const uint32_t group_size = setup->parameters.group;
  w->parts = *parts;
  w->rank = rank;
  w->ranks = ranks;
  w->first = first_agent_of(parts, rank);
  w->size = first_agent_of(parts, rank + 1) - w->first;
  w->first_group = w->first / group_size;
  w->group_count = w->size ? (w->first + w->size - 1) / group_size + 1 - w->first_group : 0;
  w->first_shard = first_shard_of(parts, rank);
  w->shard_count = first_shard_of(parts, rank + 1) - w->first_shard;
  w->route_count = parts->shards;
  w->shard_bits = parts->shard_bits;
}

/// A shard starts a block, even if it is smaller than one.
static uint32_t count_blocks(const world *w) {
  return 1u << w->shard_bits < LANES ? w->shard_count : blocks_for(w->size);
}

static uint64_t dense_bytes(const world *w) {
  return fast_column_bytes(count_blocks(w)) + w->size * (sizeof(cursor) + sizeof(ask_links));
}

static uint64_t arrival_bytes(const world *w) {
  return (uint64_t)w->ranks * w->shard_count * sizeof(route);
}

uint64_t fast_bytes_for_rank(const cyto_setup *setup, const fast_division *parts, uint32_t rank,
                             uint32_t ranks) {
  world w = {};
  take_share(&w, setup, parts, rank, ranks);
  return sizeof(world) + sizeof(machine) + dense_bytes(&w) + w.group_count * sizeof(group) +
         3 * id_set_words(w.size) * sizeof(uint64_t) + setup->parameters.shared +
         (ranks > 1 ? fast_courier_bytes(ranks) + arrival_bytes(&w) : 0);
}

static uint64_t bytes_needed(const cyto_setup *setup) {
  const fast_division parts = fast_divide(setup, 1);
  return fast_bytes_for_rank(setup, &parts, 0, 1);
}

// Shards

/// Done on all threads, since most of the cost is the first touch of each page.
static void seat_agents(shard *s, worker *hands) {
  (void)hands;
  const world *w = s->home;
  // Threads that meet in a huge page would each clear it, so short columns are dealt out first.
  if (w->threads && s->agents.stride * sizeof(uint32_t) < HUGE_PAGE)
    fast_populate_dense(w->column_memory, fast_column_bytes(count_blocks(w)),
                        (uint32_t)(s - w->shards), w->shard_count);
  const vitals unset = {}, start = first_vitals(&w->parameters);
  const columns agents = s->agents;
  for (size_t place = 0, size = s->size; place < size; place++)
    update_vitals((seat){&agents, place}, &unset, &start);
  for (uint32_t index = 0; index < blocks_for(s->size); index++)
    id_set_add_all(s->runnable, index, first_lanes(s->size - index * LANES));
  s->runnable_count = s->size;
}

static void make_shard(world *w, uint32_t index, const columns *all) {
  shard *s = &w->shards[index];
  const uint32_t most = 1u << w->shard_bits;
  s->home = w;
  s->first = w->first + index * most;
  s->size = value_CMIN(w->parameters.agents - s->first, most);
  s->agents = columns_from(all, (size_t)index * blocks_for(most));

  // The padding keeps threads off each other's cache lines.
  const uint64_t words = id_set_words(s->size);
  uint64_t *sets = fast_allocate(&w->memory, 3 * words * sizeof *sets + CACHE_LINE);
  s->routes = fast_allocate(&w->memory, w->route_count * sizeof *s->routes + CACHE_LINE);
  if (!sets) return;
  s->runnable = id_set_in(sets, s->size);
  s->listening = id_set_in(sets + words, s->size);
  s->at_barrier = id_set_in(sets + 2 * words, s->size);
}

static void free_shard(const world *w, shard *s) {
  for (uint32_t index = 0; s->routes && index < w->route_count; index++) {
    free(s->routes[index].mail.items);
    free(s->routes[index].volley_values.items);
    free(s->routes[index].receipts.items);
  }
  for (uint32_t index = 0; index < blocks_for(s->size); index++)
    fast_free_block(&s->agents.blocks[index]);
  fast_free_pool(&s->sheaves);
  void *arrays[] = {s->routes,         s->runnable.bits, s->posts.items,
                    s->requests.items, s->changes.items, s->answered.items};
  for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
}

// The world

static void destroy(void *handle) {
  world *w = handle;
  fast_crew_stop(w->threads);
  for (uint32_t index = 0; w->groups && index < w->group_count; index++) {
    if (w->groups[index].log) free(w->groups[index].log->ring);
    free(w->groups[index].log);
  }
  for (uint32_t index = 0; w->shards && index < w->shard_count; index++)
    free_shard(w, &w->shards[index]);
  for (uint32_t index = 0; w->workers && index < w->worker_count; index++)
    fast_free_worker(&w->workers[index]);
  fast_free_dense(w->column_memory);
  fast_free_dense(w->shared_memory);
  fast_close_courier(&w->post);
  void *arrays[] = {w->groups, w->shards,   w->senders, w->workers, w->outputs.items,
                    w->shown,  w->arrivals, w->guests,  w};
  for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
}

static void form_groups(world *w) {
  const uint32_t size = w->parameters.group, end = w->first + w->size;
  uint32_t straddlers = 0;
  for (uint32_t k = 0; k < w->group_count; k++) {
    const uint32_t first = (w->first_group + k) * size;
    const uint32_t after = value_CMIN(first + size, w->parameters.agents);
    w->groups[k].living = value_CMIN(after, end) - value_CMAX(first, w->first);
    if (first < w->first || after > end) w->straddlers[straddlers++] = &w->groups[k];
  }
}

static void populate(world *w) {
  const uint32_t blocks = count_blocks(w);
  form_groups(w);
  const columns all = fast_lay_out_columns(w->column_memory.start, blocks);
  w->cursors = (cursor *)(all.blocks + blocks);
  w->asks = (ask_links *)(w->cursors + w->size);
  for (uint32_t index = 0; index < w->shard_count; index++) make_shard(w, index, &all);
  if (!w->memory.failed) fast_run_phase(w, seat_agents, (uint64_t)w->size * SEATING_COST);
}

cyto_result fast_create_rank(const cyto_setup *setup, const fast_division *parts,
                             fast_transport *transport, void **handle) {
  world *w = cyto_allocate(setup->budget, sizeof *w);
  if (!w) return CYTO_ERROR_MEMORY;
  take_share(w, setup, parts, transport ? transport->rank : 0, transport ? transport->ranks : 1);
  w->setup = setup;
  w->parameters = setup->parameters;
  w->memory.budget = setup->budget;
  w->living = w->size;
  w->recent_slice = w->parameters.slice / 16; // a guess, until the first tick has run
  w->worker_count = value_CMIN(threads_for(setup), w->shard_count);
  w->run_lanes = fast_choose_lanes(setup->vector_bits);

  w->column_memory = fast_allocate_dense(&w->memory, dense_bytes(w));
  w->groups = fast_allocate(&w->memory, w->group_count * sizeof *w->groups);
  w->shared_memory = fast_allocate_dense(&w->memory, w->parameters.shared);
  w->shared = w->shared_memory.start;
  w->shards = fast_allocate(&w->memory, w->shard_count * sizeof *w->shards);
  w->senders = fast_allocate(&w->memory, (w->shard_count + w->ranks - 1) * sizeof(route *));
  w->workers = fast_allocate(&w->memory, w->worker_count * sizeof *w->workers);
  if (w->ranks > 1) {
    fast_open_courier(&w->post, transport, &w->memory);
    w->arrivals = fast_allocate(&w->memory, arrival_bytes(w));
  }
  if (!w->memory.failed) populate(w);
  if (w->memory.failed) {
    destroy(w);
    return CYTO_ERROR_MEMORY;
  }
  *handle = w;
  return CYTO_OK;
}

void fast_fail_rank(void *handle) { ((world *)handle)->memory.failed = true; }

static cyto_result create(const cyto_setup *setup, void **handle, cyto_error *error) {
  (void)error;
  const fast_division parts = fast_divide(setup, 1);
  return fast_create_rank(setup, &parts, nullptr, handle);
}

const cyto_engine fast_engine = {
    .name = "fast",
    .bytes_needed = bytes_needed,
    .create = create,
    .destroy = destroy,
    .tick = fast_tick,
    .view_agent = fast_view_agent,
    .view_broadcasts = fast_view_broadcasts,
    .view_shared = fast_view_shared,
    .read_vitals = fast_read_vitals,
    .write_register = fast_write_register,
    .write_shared = fast_write_shared,
    .write_broadcasts = fast_write_broadcasts,
    .write_agent = fast_write_agent,
    .send_letter = fast_send_letter,
    .change_programs = fast_change_programs,
    .read_register = fast_read_register,
};
