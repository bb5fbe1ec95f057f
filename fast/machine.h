// The agent that a shard is running, copied to one place for its slice, and the functions through
// which the instructions of fast/define/ reach it.
#ifndef CYTO_FAST_MACHINE_H
#define CYTO_FAST_MACHINE_H

#include "fast/define/heap.h"
#include "fast/threaded/code.h"
#include "fast/world/world.h"

enum { STORE_BUCKETS = 512 };

struct machine {
  // Threaded code reaches these by slot number, in this order.
  uint32_t values[CYTO_REGISTERS];
  uint32_t doubts[CYTO_REGISTERS]; // all zero between slices
  vitals self;
  uint32_t scratch;

  uint32_t id;
  storage owned;
  bool doubted, stack_doubted; // there may be doubt in a register, on the stack
  bool owned_changed;
  uint32_t *shared;

  uint64_t tick;
  cyto_program program;
  uint32_t program_index;
  cyto_parameters parameters;
  world *home;
  shard *part;
  mailbox *box;
  const broadcast_log *log; // of its group, or NULL
  uint32_t cursor;

  uint32_t effects;
  uint32_t first_post;                  // where this slice's posts begin
  uint32_t newest_store[STORE_BUCKETS]; // a post, by word % STORE_BUCKETS; often stale

  uint32_t *heat; // steps that each program has run on this shard, until it is hot
  struct code_cache *code;

  // They stand in for what could not be allocated, until the tick fails.
  genome spare_genes;
  uint32_t spare_heap_map[CYTO_HEAP_LIMIT / CYTO_HEAP_BLOCK / 32 * 2];

  threaded_state threaded;
};

machine *fast_make_machine(shard *s);
void fast_free_machine(machine *m);
void fast_free_storage(storage *owned);

// The rare halves of the functions below. Those that grow an array return false if they could not.
bool fast_grow_stack(machine *m);
bool fast_grow_calls(machine *m);
bool fast_grow_memory(machine *m, uint32_t word);
genome *fast_make_genome(machine *m);
uint32_t *fast_make_heap_map(machine *m);
uint32_t fast_search_stores(machine *m, uint32_t word);

// Registers, stacks and private memory

CYTO_INLINE cyto_cell get_cell(machine *m, uint32_t reg) {
  return cell_of(m->values[reg], m->doubts[reg]);
}
CYTO_INLINE void set_cell(machine *m, uint32_t reg, cyto_cell cell) {
  m->values[reg] = cell.value;
  m->doubts[reg] = cell.doubt;
  if (UNLIKELY(cell.doubt)) m->doubted = true;
}

// A depth can pass the capacity only after a failed allocation.
CYTO_INLINE cyto_cell read_stack(machine *m, uint32_t index) {
  return LIKELY(index < m->owned.stack_capacity) ? m->owned.stack[index] : cell_of(0, 0);
}
CYTO_INLINE void write_stack(machine *m, uint32_t index, cyto_cell cell) {
  if (LIKELY(index < m->owned.stack_capacity) || fast_grow_stack(m)) m->owned.stack[index] = cell;
  if (UNLIKELY(cell.doubt)) m->stack_doubted = true;
}
CYTO_INLINE uint32_t read_call(machine *m, uint32_t index) {
  return LIKELY(index < m->owned.call_capacity) ? m->owned.calls[index] : 0;
}
CYTO_INLINE void write_call(machine *m, uint32_t index, uint32_t address) {
  if (LIKELY(index < m->owned.call_capacity) || fast_grow_calls(m)) m->owned.calls[index] = address;
}

CYTO_INLINE uint32_t read_private(machine *m, uint32_t word) {
  return word < m->owned.memory_words ? m->owned.memory[word] : 0;
}
CYTO_INLINE void write_private(machine *m, uint32_t word, uint32_t value) {
  if (LIKELY(word < m->owned.memory_words) || fast_grow_memory(m, word))
    m->owned.memory[word] = value;
}

CYTO_INLINE genome *genome_of(machine *m) {
  return m->owned.genes ? m->owned.genes : fast_make_genome(m);
}
CYTO_INLINE uint32_t *heap_map_of(machine *m) {
  return m->owned.heap_map ? m->owned.heap_map : fast_make_heap_map(m);
}

// Effects

/// Whether this slice may have stored to a shared word.
CYTO_INLINE bool may_have_stored(const machine *m, uint32_t word) {
  return m->effects && m->newest_store[word % STORE_BUCKETS] - m->first_post <
                           m->part->posts.count - m->first_post;
}
CYTO_INLINE uint32_t read_shared(machine *m, uint32_t word) {
  return UNLIKELY(may_have_stored(m, word)) ? fast_search_stores(m, word) : m->shared[word];
}

CYTO_INLINE parcel_list *list_for(shard *s, effect what) {
  switch (what.operation) {
  case CYTO_TELL:
  case CYTO_ASK:
  case CYTO_DELEGATE:
  case CYTO_ATP_TRANSFER: return &route_to(s, what.target)->mail;
  case CYTO_STORE:
  case CYTO_BROADCAST:
  case CYTO_DEBUG:
  case CYTO_PUTF:
  case CYTO_PUTC: return &s->posts;
  default: return &s->requests;
  }
}
CYTO_INLINE void put_effect(machine *m, effect what) {
  parcel_list *list = list_for(m->part, what);
  if (what.operation == CYTO_STORE) m->newest_store[what.target % STORE_BUCKETS] = list->count;
  const parcel sent = {what, m->id, m->part->effects++};
  LIST_APPEND(&m->home->memory, *list, sent);
}

CYTO_INLINE bool has_host_call(machine *m, uint32_t service) {
  return m->home->setup->has_host_call[service - CYTO_FIRST_HOST_CALL];
}

// The inbox: its letters merged with its group's log

CYTO_INLINE uint32_t oldest_message_kind(machine *m) {
  const letter *oldest = m->box->first ? &m->part->letters.items[m->box->first] : NULL;
  if (m->log && m->cursor != m->log->end &&
      (!oldest || log_at(m->log, m->cursor)->stamp < oldest->stamp))
    return CYTO_MESSAGE_BROADCAST;
  return oldest ? oldest->kind : CYTO_MESSAGE_NONE;
}

CYTO_INLINE cyto_cell take_message(machine *m, uint32_t *sender) {
  if (!m->log || oldest_message_kind(m) != CYTO_MESSAGE_BROADCAST) {
    const letter *taken = take_letter(m->part, m->box);
    *sender = taken->sender;
    return taken->cell;
  }
  const cyto_broadcast taken = log_at(m->log, m->cursor++)->message;
  while (m->cursor != m->log->end && log_at(m->log, m->cursor)->message.sender == m->id)
    m->cursor++;
  *sender = taken.sender;
  return taken.cell;
}

#include "fast/define/instructions.h"

// The ways to run it. The last two add the instructions that they complete to `steps`.

/// The plain interpreter, for one instruction.
verdict fast_step(machine *m);
/// The plain interpreter, up to and including the next checkpoint.
verdict fast_interpret(machine *m, uint32_t *steps);
/// Threaded code, to the slice's end or to some checkpoint before it.
verdict fast_run_threaded(machine *m, uint32_t *steps);

#endif
