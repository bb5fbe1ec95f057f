// The CPU engine behind the engine interface: making and freeing a world.
#include "fast/lanes/gang.h"
#include "fast/machine.h"
#include "fast/world/crew.h"

enum { MOST_SHARDS = 64, FEWEST_AGENTS_A_SHARD = 16, SEATING_COST = 32 };

static uint32_t blocks_for(uint32_t agents) { return (agents + LANES - 1) / LANES; }

static uint64_t bytes_needed(const cyto_setup *setup) {
  const cyto_parameters *p = &setup->parameters;
  const uint64_t each = sizeof(mailbox) + sizeof(cursor) + sizeof(ask_links);
  return sizeof(world) + sizeof(machine) + blocks_for(p->agents) * sizeof(block) +
         p->agents * each + group_count(p) * sizeof(group) +
         3 * id_set_words(p->agents) * sizeof(uint64_t) + p->shared;
}

/// Whole blocks, unless that would leave threads without agents.
static uint32_t shard_size_for(const cyto_setup *setup) {
  const uint32_t shards = setup->threads < MOST_SHARDS ? setup->threads : MOST_SHARDS;
  const uint32_t size = (setup->parameters.agents - 1) / shards + 1;
  if (size > LANES) return blocks_for(size) * LANES;
  return size >= FEWEST_AGENTS_A_SHARD || setup->eager ? size : FEWEST_AGENTS_A_SHARD;
}

/// Done for each shard on its own thread, since most of the cost is the first touch of each page.
static void seat_agents(shard *s) {
  const vitals unset = {0}, start = first_vitals(&s->home->parameters);
  for (uint32_t index = 0; index < blocks_for(s->size); index++) {
    for (uint32_t lane = 0; lane < LANES; lane++)
      update_vitals((seat){&s->blocks[index], lane}, &unset, &start);
    const uint32_t left = s->size - index * LANES;
    id_set_add_all(s->runnable, index, left < LANES ? (1ull << left) - 1 : UINT64_MAX);
  }
  s->runnable_count = s->size;
}

static void make_shard(world *w, shard *s, uint32_t first) {
  const uint32_t left = w->parameters.agents - first;
  s->home = w;
  s->first = first;
  s->size = left < w->shard_size ? left : w->shard_size;

  // The padding keeps threads off each other's cache lines.
  const uint64_t words = id_set_words(s->size);
  uint64_t *sets = fast_allocate(&w->memory, 3 * words * sizeof *sets + CACHE_LINE);
  s->routes = fast_allocate(&w->memory, w->shard_count * sizeof *s->routes + CACHE_LINE);
  s->runner = fast_make_machine(s);
  s->block_memory =
      fast_allocate_dense(&w->memory, blocks_for(s->size) * sizeof(block) + CACHE_LINE);
  if (s->block_memory)
    s->blocks = (block *)((char *)s->block_memory + -(uintptr_t)s->block_memory % CACHE_LINE);
  if (!sets) return;
  s->runnable = id_set_in(sets, s->size);
  s->listening = id_set_in(sets + words, s->size);
  s->at_barrier = id_set_in(sets + 2 * words, s->size);
}

static void free_shard(world *w, shard *s) {
  for (uint32_t index = 0; s->routes && index < w->shard_count; index++) {
    free(s->routes[index].mail.items);
    free(s->routes[index].receipts.items);
  }
  for (uint32_t index = 0; s->blocks && index < blocks_for(s->size); index++)
    fast_free_block(&s->blocks[index]);
  fast_free_machine(s->runner);
  fast_free_gang(s->lanes);
  void *arrays[] = {s->block_memory,   s->routes,        s->runnable.bits,
                    s->letters.items,  s->taken.items,   s->posts.items,
                    s->requests.items, s->changed.items, s->answered.items};
  for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
}

static void destroy(void *handle) {
  world *w = handle;
  fast_crew_stop(w->threads);
  for (uint32_t index = 0; w->groups && index < group_count(&w->parameters); index++) {
    if (w->groups[index].log) free(w->groups[index].log->ring);
    free(w->groups[index].log);
  }
  for (uint32_t index = 0; w->shards && index < w->shard_count; index++)
    free_shard(w, &w->shards[index]);
  void *arrays[] = {w->mailboxes, w->cursors,       w->asks,  w->groups, w->shared,
                    w->shards,    w->outputs.items, w->shown, w};
  for (size_t k = 0; k < sizeof arrays / sizeof *arrays; k++) free(arrays[k]);
}

static void populate(world *w) {
  const cyto_parameters *p = &w->parameters;
  for (uint32_t first = 0; first < p->agents; first += p->group)
    group_of(w, first)->living = p->agents - first < p->group ? p->agents - first : p->group;
  for (uint32_t index = 0; index < w->shard_count; index++)
    make_shard(w, &w->shards[index], index * w->shard_size);
  if (!w->memory.failed) fast_run_phase(w, seat_agents, (uint64_t)p->agents * SEATING_COST);
}

static cyto_result create(const cyto_setup *setup, void **handle, cyto_error *error) {
  (void)error;
  world *w = cyto_allocate(setup->budget, sizeof *w);
  if (!w) return CYTO_ERROR_MEMORY;
  const uint64_t agents = setup->parameters.agents;
  w->setup = setup;
  w->parameters = setup->parameters;
  w->memory.budget = setup->budget;
  w->living = w->parameters.agents;
  w->recent_slice = w->parameters.slice / 16; // a guess, until the first tick has run
  w->shard_size = shard_size_for(setup);
  w->shard_count = (w->parameters.agents - 1) / w->shard_size + 1;

  w->run_lanes = fast_choose_lanes(setup->vector_bits);

  w->mailboxes = fast_allocate_dense(&w->memory, agents * sizeof *w->mailboxes);
  w->cursors = fast_allocate(&w->memory, agents * sizeof *w->cursors);
  w->asks = fast_allocate(&w->memory, agents * sizeof *w->asks);
  w->groups = fast_allocate(&w->memory, group_count(&w->parameters) * sizeof *w->groups);
  w->shared = fast_allocate(&w->memory, w->parameters.shared);
  w->shards = fast_allocate(&w->memory, w->shard_count * sizeof *w->shards);
  if (!w->memory.failed) populate(w);
  if (w->memory.failed) {
    destroy(w);
    return CYTO_ERROR_MEMORY;
  }
  *handle = w;
  return CYTO_OK;
}

static cyto_result view_shared(void *handle, const uint32_t **words, cyto_error *error) {
  (void)error;
  *words = ((const world *)handle)->shared;
  return CYTO_OK;
}

static cyto_result write_shared(void *handle, uint32_t first_word, uint32_t count,
                                const uint32_t *words, cyto_error *error) {
  (void)error;
  if (count) memcpy(((world *)handle)->shared + first_word, words, count * sizeof *words);
  return CYTO_OK;
}

static cyto_result write_registers(void *handle, uint32_t first, uint32_t count, uint32_t reg,
                                   const cyto_cell *cells, cyto_error *error) {
  (void)error;
  world *w = handle;
  shard *s = shard_of(w, first);
  for (uint32_t id = first; id < first + count; id++) {
    s += id == s->first + s->size;
    const seat at = seat_in(s, id);
    write_register(&w->memory, at, reg, cells[id - first]);
    // With another recipient, the send that it deferred on may fault instead.
    if (at.in->outstanding[at.lane] && w->mailboxes[id].state == OUT_OF_CREDIT)
      wake(s, id, OUT_OF_CREDIT);
  }
  return memory_result(w);
}

const cyto_engine fast_engine = {
    .name = "fast",
    .bytes_needed = bytes_needed,
    .create = create,
    .destroy = destroy,
    .tick = fast_tick,
    .view_agent = fast_view_agent,
    .view_broadcasts = fast_view_broadcasts,
    .view_shared = view_shared,
    .write_register = write_registers,
    .write_shared = write_shared,
};
