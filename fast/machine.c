// A machine's life, and the paths that its instructions rarely take.
#include "fast/threaded/cache.h"

machine *fast_make_machine(shard *s) {
  world *w = s->home;
  machine *m = fast_allocate(&w->memory, sizeof *m);
  if (!m) return NULL;
  m->home = w;
  m->part = s;
  m->shared = w->shared;
  m->parameters = w->parameters;
  m->program = w->setup->programs[0];
  m->heat = fast_allocate(&w->memory, w->setup->program_count * sizeof *m->heat);
  return m;
}

void fast_free_machine(machine *m) {
  if (!m) return;
  fast_free_code(m->code);
  free(m->heat);
  free(m);
}

void fast_free_storage(storage *owned) {
  free(owned->memory);
  free(owned->stack);
  free(owned->calls);
  free(owned->doubts);
  free(owned->heap_map);
  free(owned->genes);
}

static allocator *allocator_for_storage(machine *m) {
  m->owned_changed = true;
  return &m->home->memory;
}

// A push has already counted its cell in the depth.
bool fast_grow_stack(machine *m) {
  storage *owned = &m->owned;
  owned->stack = fast_grow(allocator_for_storage(m), owned->stack, &owned->stack_capacity,
                           sizeof *owned->stack, m->self.stack_depth, m->parameters.stack);
  return m->self.stack_depth <= owned->stack_capacity;
}

bool fast_grow_calls(machine *m) {
  storage *owned = &m->owned;
  owned->calls = fast_grow(allocator_for_storage(m), owned->calls, &owned->call_capacity,
                           sizeof *owned->calls, m->self.call_depth, m->parameters.stack);
  return m->self.call_depth <= owned->call_capacity;
}

bool fast_grow_memory(machine *m, uint32_t word) {
  storage *owned = &m->owned;
  owned->memory = fast_grow(allocator_for_storage(m), owned->memory, &owned->memory_words,
                            sizeof *owned->memory, word + 1, m->parameters.memory / 4);
  return word < owned->memory_words;
}

genome *fast_make_genome(machine *m) {
  m->owned.genes = fast_allocate(allocator_for_storage(m), sizeof(genome));
  return m->owned.genes ? m->owned.genes : &m->spare_genes;
}

uint32_t *fast_make_heap_map(machine *m) {
  const uint64_t bytes = heap_map_words(m->parameters.memory) * sizeof(uint32_t);
  m->owned.heap_map = fast_allocate(allocator_for_storage(m), bytes);
  return m->owned.heap_map ? m->owned.heap_map : m->spare_heap_map;
}

uint32_t fast_search_stores(machine *m, uint32_t word) {
  const parcel *posts = m->part->posts.items;
  for (uint32_t k = m->newest_store[word % STORE_BUCKETS] + 1; k-- > m->first_post;)
    if (posts[k].what.operation == CYTO_STORE && posts[k].what.target == word)
      return posts[k].what.cell.value;
  return m->shared[word];
}
