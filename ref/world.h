// A tick: the slices, and then the steps of the exchange.
#ifndef CYTO_REF_WORLD_H
#define CYTO_REF_WORLD_H

#include "ref/parts.h"
#include "spec/acsl/delivery.h"
#include "spec/acsl/settling.h"

// What each part of a tick may write.
// clang-format off
#define CYTO_AGENTS_OF(w, array) w.array[0 .. w.parameters.agents - 1]
#define CYTO_PARTS_OF(w, array, size) w.array[0 .. Part(w.parameters.agents, size) - 1]
#define CYTO_POOL_OF(w) \
  w.pool.letters[0 .. w.pool.capacity - 1], CYTO_AGENTS_OF(w, pool.queues), *w.pool.use
#define CYTO_SERVED(w) CYTO_AGENTS_OF(w, agents), w.shared[0 .. w.parameters.shared / 4 - 1]
#define CYTO_EFFECTED(w)                                                                \
  CYTO_SERVED(w), CYTO_AGENTS_OF(w, atp), CYTO_POOL_OF(w), w.logs[0 .. Groups(w) - 1], \
  w.broadcasts[0 .. w.pool.capacity - 1], *w.overflowed
#define CYTO_CLEARED(w) CYTO_AGENTS_OF(w, agents), CYTO_AGENTS_OF(w, bookmarks), \
  CYTO_AGENTS_OF(w, pending), CYTO_POOL_OF(w)
#define CYTO_EXCHANGED(w) CYTO_EFFECTED(w), CYTO_AGENTS_OF(w, bookmarks), \
  CYTO_AGENTS_OF(w, pending), CYTO_AGENTS_OF(w, roster), *w.listed
#define CYTO_PRIVATE(w)                                                                       \
  CYTO_PARTS_OF(w, stacks, w.parameters.stack), CYTO_PARTS_OF(w, calls, w.parameters.stack), \
  CYTO_PARTS_OF(w, memories, w.parameters.memory / 4),                                       \
  CYTO_PARTS_OF(w, heaps, HeapBlocks(w.parameters.memory)),                                  \
  CYTO_PARTS_OF(w, outboxes, w.parameters.outbox)
// clang-format on

typedef struct ref_report {
  uint64_t steps;
  uint32_t faults;
} ref_report;

/// Turns zeroed arrays into the state before tick 0.
/*@ requires Allocated(w) && Housed(w) && Zeroed(w);
    requires \forall integer id; IsId(w, id) ==> HasProgram(w, id);
    requires w.parameters.atp <= CYTO_MAX_ATP;
    assigns CYTO_AGENTS_OF(w, agents), CYTO_AGENTS_OF(w, atp), CYTO_AGENTS_OF(w, roster), *w.listed,
            w.logs[0 .. Groups(w) - 1];
    ensures AgentsOk(w) && LogsOk(w) && RosterOk(w);
    ensures SendersOk(w); ensures BookmarksOk(w) && PendingOk(w); ensures Chained(w.pool);
    ensures OutboxesOk(w); ensures EnergyOk(w) && LivingListed(w);
    ensures \forall integer id; IsId(w, id) ==> w.agents[id].status == CYTO_READY &&
      w.agents[id].shift == CYTO_NOON && w.atp[id] == w.parameters.atp; */
void ref_start(ref_world w);

/*@ requires CYTO_WELL_FORMED(w) && IsId(w, id);
    assigns \nothing;
    ensures IsSelf(w, id, \result) && \result.tick == tick;
    ensures WellFormed(\result); */
ref_self ref_self_of(ref_world w, uint32_t id, uint64_t tick);

/*@ requires Allocated(w) && LogsOk(w) && IsId(w, id);
    assigns \nothing;
    ensures NextBroadcast(w, id, \result); */
uint64_t ref_next_broadcast(ref_world w, uint32_t id);

/*@ requires CYTO_WELL_FORMED(w);
    assigns CYTO_EXCHANGED(w), CYTO_PRIVATE(w);
    ensures CYTO_WELL_FORMED(w); */
ref_report ref_tick(ref_world w, uint64_t tick);

/*@ requires CYTO_WELL_FORMED(w);
    assigns CYTO_EXCHANGED(w);
    ensures CYTO_EXCHANGE_OK(w) && LivingListed(w);
    ensures SameLives{Pre, Post}(w);
    ensures !*w.overflowed ==> NoneLost{Pre, Post}(w) &&
      Delivered{Pre, Post}(w, \old(*w.listed), 0) &&
      NoneInvented{Pre, Post}(w, \old(*w.listed), 0);
    ensures Total(w.atp, w.parameters.agents) <=
      \old(Total(w.atp, w.parameters.agents) + InTransit(w, *w.listed)); */
void ref_exchange(ref_world w, uint64_t tick);

/// Step 1 of the exchange.
/*@ requires CYTO_EXCHANGE_OK(w);
    assigns CYTO_EFFECTED(w);
    ensures CYTO_EXCHANGE_OK(w) && SameLives{Pre, Post}(w);
    ensures SameTaken{Pre, Post}(w);
    ensures !*w.overflowed ==> Sorted{Pre, Post}(w, \old(*w.listed), 0);
    ensures Total(w.atp, w.parameters.agents) <=
      \old(Total(w.atp, w.parameters.agents) + InTransit(w, *w.listed)); */
void ref_apply_outboxes(ref_world w, uint64_t tick);

/// Steps 2 and 3.
/*@ requires CYTO_EXCHANGE_OK(w);
    assigns CYTO_SERVED(w);
    ensures SendersOk(w) && LogsOk(w) && BookmarksOk(w);
    ensures SameLetters{Pre, Post}(w) && SameTaken{Pre, Post}(w);
    ensures AgentsOk(w) && OutboxesOk(w) && Woke{Pre, Post}(w, -1); */
void ref_serve_requests(ref_world w);

/// Steps 4 to 6. It also takes the ended agents off the roster.
/*@ requires CYTO_EXCHANGE_OK(w) && LivingListed(w);
    assigns CYTO_CLEARED(w), w.logs[0 .. Groups(w) - 1], CYTO_AGENTS_OF(w, roster), *w.listed;
    ensures CYTO_MAIL_OK(w) && PendingOk(w) && RosterOk(w) && LivingListed(w);
    ensures OutboxesOk(w); ensures EnergyOk(w);
    ensures SameLives{Pre, Post}(w) && Stay{Pre, Post}(w.pool);
    ensures SameLetters{Pre, Post}(w); ensures OnlyTaken{Pre, Post}(w); ensures NoneTaken(w);
    ensures \forall integer i; 0 <= i < *w.listed ==> Living(w, w.roster[i]);
    ensures Total(w.atp, w.parameters.agents) == Total{Pre}(w.atp, w.parameters.agents); */
void ref_settle(ref_world w);

// The host's side, in ref/engine.c. Neither touches the world.
/*@ assigns \nothing; */
void ref_host_output(const struct cyto_setup *host, cyto_output output);
/*@ assigns \nothing; */
cyto_cell ref_host_call(const struct cyto_setup *host, uint32_t service, uint32_t id, cyto_cell rd,
                        cyto_cell rs);

#endif
