// The CPU engine's world. Its agents are split into shards of consecutive ids. A shard runs its own
// agents' slices and delivers their mail, and shards meet only through lists that one fills in one
// phase of a tick and another reads in the next. A process may hold only a run of the shards, as one
// of several ranks: see division.h.
#ifndef CYTO_FAST_WORLD_WORLD_H
#define CYTO_FAST_WORLD_WORLD_H

#include "fast/world/block.h"
#include "fast/world/courier.h"
#include "fast/world/division.h"
#include "fast/world/id_set.h"
#include "fast/world/sheaves.h"
#include "fast/world/worker.h"

enum {
  OUTBOX_BITS = 10,              // of an index in an outbox
  PLACE_BITS = 32 - OUTBOX_BITS, // of an agent's place in its shard
  SENDER_BITS = 27,
  KIND_BITS = 3,
  MOST_THREADS = 128,
};

// A letter's origin is its kind and its sender in one word, which leaves two bits for flags.
#define SENDER_MASK ((1u << SENDER_BITS) - 1)
#define ORIGIN_MASK ((1u << (SENDER_BITS + KIND_BITS)) - 1)
static inline uint32_t make_origin(uint32_t kind, uint32_t sender) {
  return kind << SENDER_BITS | sender;
}
static inline uint32_t kind_in(uint32_t origin) { return (origin & ORIGIN_MASK) >> SENDER_BITS; }
static inline uint32_t sender_in(uint32_t origin) { return origin & SENDER_MASK; }

/// A message other than a broadcast.
typedef struct letter {
  uint32_t origin;
  cyto_cell cell;
} letter;

/// A letter on its way to a shard, or energy, whose kind is CYTO_MESSAGE_NONE.
typedef struct envelope {
  uint32_t address; // the recipient's place, and then OUTBOX_BITS for the index in the outbox
  letter content;
} envelope;

// A volley is the certain letters that a block's lanes send with one instruction, all to one agent or
// each to the agent after the last lane's. It travels as one envelope and a row of values. That
// envelope has the first letter's address, the lanes for a cell, and lane 0's origin with these flags.
#define VOLLEY (1u << 31)
#define TO_ONE (1u << 30)

/// Any other effect on its way through the exchange.
typedef struct parcel {
  effect what;
  uint32_t sender;
  uint32_t outbox_index;
} parcel;

typedef LIST(envelope) envelope_list;
typedef LIST(parcel) parcel_list;
typedef LIST(uint32_t) id_list;

/// What one shard hands another.
typedef struct route {
  envelope_list mail;
  id_list volley_values; // a row for each volley in `mail`
  id_list receipts;      // see make_receipt()
} route;

/// Or a few more.
static inline uint32_t letters_on(const route *way) {
  return way->mail.count + way->volley_values.count;
}

/// Says that no inbox holds any more a message of each of `count` agents, which are in one shard.
static inline uint32_t make_receipt(uint32_t first_sender, uint32_t count) {
  return (count - 1) << SENDER_BITS | first_sender;
}
static inline uint32_t senders_in(uint32_t receipt) { return (receipt >> SENDER_BITS) + 1; }
enum { RECEIPT_SENDERS = 1 << (32 - SENDER_BITS) }; // at most

/// With its sender, a message's stamp gives its place in an inbox: by tick, sender and program order.
static inline uint64_t make_stamp(uint64_t epoch, uint32_t outbox_index) {
  return epoch << OUTBOX_BITS | outbox_index;
}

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
  uint32_t read;        // no entry before this has `readers`, though it may on another rank
  uint32_t behind;      // the sum of `readers`
  bool straddles;       // other ranks have a copy
  uint64_t woken_until; // the epoch after the last that woke the group's listeners
} broadcast_log;

/// As far as its members are on this rank.
typedef struct group {
  uint32_t living, at_barrier;
  broadcast_log *log; // nullptr until the first broadcast
} group;

/// The agents that wait for an answer from one agent form a list: see questions.c.
typedef struct ask_links {
  uint32_t first_asker;
  uint32_t previous, next;
} ask_links;

/// An agent of another rank that waits for an answer from one of this rank's.
typedef struct guest {
  ask_links links;
  uint32_t asker;
  uint32_t chain;  // the next guest in its bucket, or the next free one
  uint32_t bucket; // the first guest of the bucket that has this one's index
} guest;

/// What the slices of a block changed that concerns other agents.
typedef struct change {
  uint32_t first_id; // of lane 0
  lane_set ended, asking, at_barrier;
  lane_set read_broadcasts;
} change;

typedef struct world world;

typedef struct shard {
  world *home;
  uint32_t first, size; // its agents. An agent's place is its id - first.
  columns agents;
  id_set runnable, listening, at_barrier; // by place, so a word is a block's lane_set
  uint32_t runnable_count;

  sheaf_pool sheaves;

  // Filled during a tick, and empty between ticks. Effects are in the order of their senders.
  route *routes;        // one for each shard of the whole world
  parcel_list posts;    // shared stores, broadcasts and output
  parcel_list requests; // atomics and host calls
  LIST(change) changes;
  id_list answered;
  uint32_t mail_count, receipt_count; // on all its routes
  bool has_broadcast;
  cyto_tick_report report;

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
  uint64_t epoch;        // stands for the tick in stamps, and also counts the host's messages
  uint32_t recent_slice; // the mean steps of a slice in the last tick

  uint32_t first, size; // this rank's agents, which are all that the rest is about
  uint32_t living;
  dense_memory column_memory, shared_memory;
  cursor *cursors; // never touched in a group without a log
  ask_links *asks; // never touched before `has_asks`
  group *groups;
  uint32_t first_group, group_count;
  uint32_t *shared;
  uint32_t broadcasts; // in all the logs
  bool has_asks;

  shard *shards;
  uint32_t first_shard, shard_count;
  uint32_t route_count; // the shards of the whole world
  uint32_t shard_bits;  // each shard but the last has 2 to this many agents
  // During the exchange: the routes to these shards from each shard or other rank that has mail to
  // hand over, and then from each that has receipts.
  route **senders;
  uint32_t sender_count;
  bool needs_stamps; // this tick's letters may be younger than a broadcast
  worker *workers;
  uint32_t worker_count;
  struct crew *threads;   // nullptr until a tick is worth them
  lane_runner *run_lanes; // for this processor; nullptr if lanes are turned off

  LIST(cyto_output) outputs;
  void *shown; // backs the last view
  uint64_t shown_bytes;

  fast_division parts;
  uint32_t rank, ranks;
  // A single process has none of the rest.
  courier post;
  route *arrivals;      // from each rank to each shard here; their lists lie in `post`
  group *straddlers[2]; // the groups that other ranks have members of, or nullptr
  guest *guests;
  uint32_t guest_capacity, first_free_guest;
};

#define FOR_EACH_SHARD(s, w) for (shard *s = (w)->shards; s < (w)->shards + (w)->shard_count; s++)
#define FOR_EACH_EARLIER_RANK(other, w) for (uint32_t other = 0; other < (w)->rank; other++)
#define FOR_EACH_LATER_RANK(other, w) \
  for (uint32_t other = (w)->rank + 1; other < (w)->ranks; other++)

static inline uint32_t threads_for(const cyto_setup *setup) {
  return setup->threads < MOST_THREADS ? setup->threads : MOST_THREADS;
}

static inline bool is_here(const world *w, uint32_t id) { return id - w->first < w->size; }

// These take an agent that the rank holds.

static inline shard *shard_of(const world *w, uint32_t id) {
  return &w->shards[(id - w->first) >> w->shard_bits];
}
static inline seat seat_in(const shard *s, uint32_t id) {
  return (seat){&s->agents, id - s->first};
}
static inline seat seat_of(const world *w, uint32_t id) { return seat_in(shard_of(w, id), id); }
static inline uint32_t status_of(const world *w, uint32_t id) {
  const seat at = seat_of(w, id);
  return at.in->status[at.place];
}
static inline uint32_t program_index_of(const world *w, uint32_t id) {
  return w->setup->program_of ? w->setup->program_of[id - w->first] : 0;
}
static inline cursor *cursor_of(const world *w, uint32_t id) { return &w->cursors[id - w->first]; }

/// For a member of a group that has some on this rank.
static inline group *group_of(const world *w, uint32_t id) {
  return &w->groups[id / w->parameters.group - w->first_group];
}
static inline uint32_t index_of_group(const world *w, const group *members) {
  return w->first_group + (uint32_t)(members - w->groups);
}
static inline bool straddles(const world *w, const group *members) {
  return members == w->straddlers[0] || members == w->straddlers[1];
}
static inline rank_range holders_of(const world *w, const group *members) {
  if (!straddles(w, members)) return (rank_range){w->rank, w->rank};
  return holders_of_group(&w->parts, w->parameters.group, index_of_group(w, members));
}
static inline log_entry *log_at(const broadcast_log *log, uint32_t position) {
  return &log->ring[position & (log->capacity - 1)];
}

/// Lets these agents of a block, which were waiting, run in the next tick.
CYTO_INLINE void wake(shard *s, size_t block_index, lane_set lanes) {
  id_set_add_all(s->runnable, block_index, lanes);
  s->runnable_count += lanes & (lanes - 1) ? count_lanes(lanes) : lanes != 0;
}

/// Wakes those of them that have deferred on an empty inbox.
CYTO_INLINE void wake_listeners(shard *s, size_t block_index, lane_set lanes) {
  lanes &= s->listening.bits[block_index];
  if (!lanes) return;
  id_set_remove_all(s->listening, block_index, lanes);
  wake(s, block_index, lanes);
}

/// Wakes those of them that have deferred on sending.
static inline void wake_senders(shard *s, size_t block_index, lane_set lanes) {
  lane_set *waiting = &s->agents.blocks[block_index].out_of_credit;
  if (!(lanes & *waiting)) return;
  wake(s, block_index, lanes & *waiting);
  *waiting &= ~lanes;
}

/// Frees the credit of a message from the agent at this place. `outstanding` is the shard's column.
CYTO_INLINE void return_credit(shard *s, uint32_t *outstanding, size_t place, uint32_t credit) {
  if (UNLIKELY(outstanding[place]-- == credit))
    wake_senders(s, place / LANES, 1ull << place % LANES);
}

// The phases of a tick, in order. The first three run on all shards at once.
typedef void phase(shard *s, worker *hands);
phase fast_run_slices, fast_deliver_mail, fast_apply_receipts;
void fast_apply_changes(world *w);
void fast_apply_posts(world *w);
void fast_apply_requests(world *w);
cyto_result fast_tick(void *handle, uint64_t tick, cyto_tick_report *report, cyto_error *error);

static inline cyto_result memory_result(const world *w) {
  return w->memory.failed ? CYTO_ERROR_MEMORY : CYTO_OK;
}

#endif
