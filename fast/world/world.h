// The CPU engine's world. Its agents are split into shards of consecutive ids. A shard runs its own
// agents' slices and delivers their mail, and shards meet only through lists that one fills in one
// phase of a tick and another reads in the next.
#ifndef CYTO_FAST_WORLD_WORLD_H
#define CYTO_FAST_WORLD_WORLD_H

#include "fast/allocator.h"
#include "fast/define/state.h"
#include "fast/world/id_set.h"
#include "spec/engine.h"

/// What an agent allocates on first use. An array that is NULL, or the part past its capacity, is zero.
typedef struct storage {
  uint32_t *memory;
  cyto_cell *stack;
  uint32_t *calls;
  uint32_t memory_words, stack_capacity, call_capacity;
  uint32_t *doubts; // of the registers
  uint32_t *heap_map;
  genome *genes;
} storage;

/// What only the agent's slice needs: two cache lines.
typedef struct agent {
  uint32_t values[CYTO_REGISTERS];
  vitals self;
  storage *owned;     // or NULL
  bool doubted;       // a register may have doubt
  bool stack_doubted; // a cell on the stack may
} agent;

typedef enum {
  RUNNABLE,
  LISTENING,     // deferred on an empty inbox
  OUT_OF_CREDIT, // deferred on sending
  JUST_ASKED,    // in this tick, so that no TELL answers it yet
  AWAITS_ANSWER,
  AWAITS_BARRIER,
  ENDED,
} activity;

/// What the exchange needs of an agent, kept apart so that it touches little memory. It has the
/// last word: a RUNNABLE agent is ready, whatever status its last slice left.
typedef struct mailbox {
  uint32_t first, last; // letters in its shard's pool; first is 0 if there are none
  uint32_t returned;    // credit freed since its last slice
  uint32_t state;       // an activity
} mailbox;

/// A message other than a broadcast, in an inbox.
typedef struct letter {
  uint64_t stamp; // orders all the messages of a world, broadcasts too
  cyto_cell cell;
  uint32_t sender : 28;
  uint32_t kind : 4;
  uint32_t next; // 0 at the end
} letter;

/// An effect on its way through the exchange.
typedef struct parcel {
  effect what;
  uint32_t sender;
  uint32_t serial; // its place among the effects of its shard in this tick
} parcel;
typedef LIST(parcel) parcel_list;
typedef LIST(uint32_t) id_list;

/// What one shard hands another.
typedef struct route {
  parcel_list mail; // letters and energy, by recipient's shard
  id_list receipts; // senders whose message no inbox holds any more
} route;

/// An agent that ended, began to wait for others, or read broadcasts in this tick.
typedef struct change {
  uint32_t id;
  uint32_t old_cursor;
} change;

typedef struct log_entry {
  uint64_t stamp;
  cyto_broadcast message;
  uint32_t readers; // living agents whose cursor is here
} log_entry;

/// A group's outstanding broadcasts. Positions count all that were ever sent, and wrap.
typedef struct broadcast_log {
  log_entry *ring;
  uint32_t capacity; // a power of two
  uint32_t start, end;
  uint32_t behind;      // the sum of `readers`
  uint64_t woken_until; // the tick after the last that woke the group's listeners
} broadcast_log;

typedef struct group {
  uint32_t living, at_barrier;
  broadcast_log *log; // NULL until the first broadcast
} group;

/// The agents that wait for an answer from one agent form a list. Links are ids + 1, or 0.
typedef struct ask_links {
  uint32_t first_asker;
  uint32_t previous, next;
} ask_links;

typedef struct world world;
typedef struct machine machine;

typedef struct shard {
  world *home;
  uint32_t first, size; // its agents
  machine *runner;
  id_set runnable, listening, at_barrier; // by id - first
  uint32_t runnable_count;

  LIST(letter) letters; // the pool; entry 0 is unused
  uint32_t free_letter;

  // Filled during a tick, in id order, and empty between ticks.
  route *routes;        // one for each shard
  parcel_list posts;    // shared stores, broadcasts and output
  parcel_list requests; // atomics and host calls
  LIST(change) changes;
  id_list answered;
  uint32_t effects;     // all of them, which numbers the next
  uint32_t receipts;    // on all routes
  uint64_t first_stamp; // of effect 0
  cyto_tick_report report;

  char apart[CACHE_LINE]; // from the next shard's thread
} shard;

struct world {
  const cyto_setup *setup;
  cyto_parameters parameters;
  allocator memory;
  uint64_t tick;
  uint64_t stamps;
  uint32_t living;
  uint32_t recent_slice; // the mean steps of a slice in the last tick

  agent *agents; // aligned within `agent_block`
  void *agent_block;
  mailbox *mailboxes;
  uint32_t *cursors; // each agent's next position in its group's log, never at one of its own
  ask_links *asks;
  group *groups;
  uint32_t *shared;
  bool has_logs;

  shard *shards;
  uint32_t shard_count, shard_size;
  struct crew *threads; // NULL until a tick is worth them

  LIST(cyto_output) outputs;
  void *shown; // backs the last view
  uint64_t shown_bytes;
};

static inline shard *shard_of(const world *w, uint32_t id) {
  return w->shard_count == 1 ? w->shards : &w->shards[id / w->shard_size];
}
static inline group *group_of(const world *w, uint32_t id) {
  return &w->groups[id / w->parameters.group];
}
static inline uint32_t group_count(const cyto_parameters *parameters) {
  return (parameters->agents - 1) / parameters->group + 1;
}
static inline log_entry *log_at(const broadcast_log *log, uint32_t position) {
  return &log->ring[position & (log->capacity - 1)];
}

/// Lets a living agent of this shard, which is not RUNNABLE, run in the next tick.
static inline void wake(shard *s, uint32_t id) {
  mailbox *box = &s->home->mailboxes[id];
  if (box->state == LISTENING) id_set_remove(s->listening, id - s->first);
  if (box->state == AWAITS_BARRIER) id_set_remove(s->at_barrier, id - s->first);
  box->state = RUNNABLE;
  id_set_add(s->runnable, id - s->first);
  s->runnable_count++;
}

/// Frees the credit of a message from one of this shard's agents.
static inline void return_credit(shard *s, uint32_t sender) {
  mailbox *box = &s->home->mailboxes[sender];
  box->returned++;
  if (box->state == OUT_OF_CREDIT) wake(s, sender);
}

static inline route *route_to(shard *s, uint32_t id) {
  return &s->routes[shard_of(s->home, id) - s->home->shards];
}

/// Has the credit of a message freed at the end of this tick.
static inline void send_receipt(shard *s, uint32_t sender) {
  route *way = route_to(s, sender);
  LIST_APPEND(&s->home->memory, way->receipts, sender);
  s->receipts++;
}

/// Removes the oldest letter from an inbox that has one. It can be read until the next delivery.
static inline const letter *take_letter(shard *s, mailbox *box) {
  const uint32_t index = box->first;
  letter *taken = &s->letters.items[index];
  box->first = taken->next;
  taken->next = s->free_letter;
  s->free_letter = index;
  send_receipt(s, taken->sender);
  return taken;
}

// The phases of a tick, in order. The first three run on all shards at once.
void fast_run_slices(shard *s);
void fast_deliver_mail(shard *s);
void fast_apply_receipts(shard *s);
void fast_apply_changes(world *w);
void fast_apply_posts(world *w);
void fast_apply_requests(world *w);
cyto_result fast_tick(void *handle, uint64_t tick, cyto_tick_report *report, cyto_error *error);

void fast_append_broadcast(world *w, uint32_t sender, cyto_cell cell, uint64_t stamp);

// An agent's state, outside its slice.
cyto_cell fast_get_register(const agent *a, uint32_t reg);
void fast_set_register(world *w, agent *a, uint32_t reg, cyto_cell cell);
cyto_result fast_view_agent(void *handle, uint32_t id, cyto_agent_view *view, cyto_error *error);
cyto_result fast_view_broadcasts(void *handle, uint32_t index, const cyto_broadcast **messages,
                                 uint32_t *count, cyto_error *error);

static inline cyto_result memory_result(const world *w) {
  return w->memory.failed ? CYTO_ERROR_MEMORY : CYTO_OK;
}

#endif
