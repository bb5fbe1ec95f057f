// The CPU engine's world. Its agents are split into shards of consecutive ids. A shard runs its own
// agents' slices and delivers their mail, and shards meet only through lists that one fills in one
// phase of a tick and another reads in the next.
#ifndef CYTO_FAST_WORLD_WORLD_H
#define CYTO_FAST_WORLD_WORLD_H

#include "fast/world/block.h"
#include "fast/world/id_set.h"
#include "spec/engine.h"

typedef enum {
  RUNNABLE,
  LISTENING,     // deferred on an empty inbox
  OUT_OF_CREDIT, // deferred on sending
  JUST_ASKED,    // in this tick, so that no TELL answers it yet
  AWAITS_ANSWER,
  AWAITS_BARRIER,
  ENDED,
} activity;

/// What delivery needs of an agent, kept apart so that a message touches little memory.
typedef struct mailbox {
  uint32_t first, last; // letters in its shard's pool; first is 0 if there are none
  uint32_t state;       // an activity
} mailbox;

/// With its sender, a message's stamp gives its place in an inbox: by tick, sender and program order.
enum { OUTBOX_BITS = 10 };
static inline uint64_t make_stamp(uint64_t tick, uint32_t outbox_index) {
  return tick << OUTBOX_BITS | outbox_index;
}
static inline bool sent_before(uint64_t stamp, uint32_t sender, uint64_t other_stamp,
                               uint32_t other_sender) {
  const bool same_tick = (stamp ^ other_stamp) >> OUTBOX_BITS == 0;
  return same_tick && sender != other_sender ? sender < other_sender : stamp < other_stamp;
}

/// A message other than a broadcast, in an inbox.
typedef struct letter {
  uint64_t stamp;
  cyto_cell cell;
  uint32_t sender : 28;
  uint32_t kind : 4;
  uint32_t next; // 0 at the end
} letter;

/// An effect on its way through the exchange.
typedef struct parcel {
  effect what;
  uint32_t sender;
  uint32_t outbox_index;
} parcel;
typedef LIST(parcel) parcel_list;
typedef LIST(uint32_t) id_list;

/// What one shard hands another.
typedef struct route {
  parcel_list mail; // letters and energy, by recipient's shard
  id_list receipts; // senders whose message no inbox holds any more
} route;

/// An agent's next position in its group's log, which is never at a broadcast of its own.
typedef struct cursor {
  uint32_t position;
  uint32_t counted; // where the log's `readers` have it: the same, between ticks
} cursor;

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
enum { STORE_BUCKET_BITS = 10 };

typedef struct shard {
  world *home;
  uint32_t first, size; // its agents
  block *blocks;        // aligned within `block_memory`
  void *block_memory;
  // By id - first, so a word is a block's lane_set. `listening` also keeps those whom a letter woke.
  id_set runnable, listening, at_barrier;
  uint32_t runnable_count;
  struct machine *runner;
  struct gang *lanes; // NULL until a block runs in lanes

  // The pool, in which entry 0 is no letter, and a bit for each entry that is taken. Each delivery
  // fills the gaps from the lowest up, so that it writes to memory in order.
  LIST(letter) letters;
  LIST(uint64_t) taken;
  uint32_t first_gap; // no earlier word of `taken` has one

  // Filled during a tick, and empty between ticks. Parcels are in the order of their senders.
  route *routes;        // one for each shard
  parcel_list posts;    // shared stores, broadcasts and output
  parcel_list requests; // atomics and host calls
  id_list changed;      // agents that ended, began to wait for others, or read broadcasts
  id_list answered;
  bool has_receipts;
  uint32_t effects;
  cyto_tick_report report;

  // To find a slice's own pending stores.
  uint32_t first_post;                           // none of them is before this
  uint32_t newest_store[1 << STORE_BUCKET_BITS]; // a post, by store_bucket; often stale

  // They stand in for what could not be allocated, until the tick fails.
  storage spare_storage;
  genome spare_genes;
  uint32_t spare_heap_map[CYTO_HEAP_LIMIT / CYTO_HEAP_BLOCK / 32 * 2];
} shard;

typedef void lane_runner(struct gang *g, lane_set lanes);

struct world {
  const cyto_setup *setup;
  cyto_parameters parameters;
  allocator memory;
  uint64_t tick;
  uint32_t living;
  uint32_t recent_slice; // the mean steps of a slice in the last tick

  mailbox *mailboxes;
  cursor *cursors;
  ask_links *asks;
  group *groups;
  uint32_t *shared;
  bool has_logs, has_asks; // until then, `cursors` and `asks` are never touched

  shard *shards;
  uint32_t shard_count, shard_size;
  struct crew *threads;   // NULL until a tick is worth them
  lane_runner *run_lanes; // for this processor; NULL if lanes are turned off

  LIST(cyto_output) outputs;
  void *shown; // backs the last view
  uint64_t shown_bytes;
};

static inline shard *shard_of(const world *w, uint32_t id) {
  return w->shard_count == 1 ? w->shards : &w->shards[id / w->shard_size];
}
static inline seat seat_in(const shard *s, uint32_t id) {
  return (seat){&s->blocks[(id - s->first) / LANES], (id - s->first) % LANES};
}
static inline seat seat_of(const world *w, uint32_t id) { return seat_in(shard_of(w, id), id); }
static inline uint32_t program_index_of(const world *w, uint32_t id) {
  return w->setup->program_of ? w->setup->program_of[id] : 0;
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

/// Lets an agent of this shard, which is waiting in this way, run in the next tick.
CYTO_INLINE void wake(shard *s, uint32_t id, activity state) {
  const uint32_t k = id - s->first;
  if (state >= JUST_ASKED) s->blocks[k / LANES].status[k % LANES] = CYTO_READY;
  s->home->mailboxes[id].state = RUNNABLE;
  id_set_add(s->runnable, k);
  s->runnable_count++;
}

/// Frees the credit of a message from one of this shard's agents.
static inline void return_credit(shard *s, uint32_t sender) {
  const seat at = seat_in(s, sender);
  if (at.in->outstanding[at.lane]-- == s->home->parameters.credit &&
      s->home->mailboxes[sender].state == OUT_OF_CREDIT)
    wake(s, sender, OUT_OF_CREDIT);
}

static inline route *route_to(shard *s, uint32_t id) {
  return s->home->shard_count == 1 ? s->routes : &s->routes[id / s->home->shard_size];
}

/// Has the credit of a message freed at the end of this tick.
CYTO_INLINE void send_receipt(shard *s, uint32_t sender) {
  route *way = route_to(s, sender);
  LIST_APPEND(&s->home->memory, way->receipts, sender);
  s->has_receipts = true;
}

/// Removes the oldest letter from an inbox that has one. It can be read until the next delivery.
CYTO_INLINE const letter *take_letter(shard *s, mailbox *box) {
  const uint32_t index = box->first;
  const letter *taken = &s->letters.items[index];
  box->first = taken->next;
  __builtin_prefetch(&s->letters.items[taken->next]);
  s->taken.items[index / 64] &= ~(1ull << index % 64);
  if (index / 64 < s->first_gap) s->first_gap = index / 64;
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

void fast_append_broadcast(world *w, const parcel *sent);

cyto_result fast_view_agent(void *handle, uint32_t id, cyto_agent_view *view, cyto_error *error);
cyto_result fast_view_broadcasts(void *handle, uint32_t index, const cyto_broadcast **messages,
                                 uint32_t *count, cyto_error *error);

static inline cyto_result memory_result(const world *w) {
  return w->memory.failed ? CYTO_ERROR_MEMORY : CYTO_OK;
}

#endif
