// A well-formed world: what creation establishes, and each tick keeps. Here `w` is the world.
#ifndef CYTO_SPEC_ACSL_WORLD_H
#define CYTO_SPEC_ACSL_WORLD_H

#include "ref/state.h"
#include "spec/acsl/agent.h"

/*@
  // Block numbers the allocations in any way at all. Arrays with different numbers do not overlap.
  axiomatic Allocations { logic integer Block(char *base); }

  // Where the part of agent `id` begins. Why3 would inline a bare product, and lose the name.
  logic integer Part(integer id, integer size) = id <= 0 ? 0 : id * size;
  predicate Apart(integer id, integer size) = 0 <= Part(id, size) &&
    (\forall integer later; id < later ==> Part(id, size) + size <= Part(later, size)) &&
    (\forall integer earlier; 0 <= earlier < id ==> Part(earlier, size) + size <= Part(id, size));

  logic integer GroupOf(ref_world w, integer id) = id / w.parameters.group;
  logic integer Groups(ref_world w) = GroupOf(w, w.parameters.agents - 1) + 1;
  logic ref_effect *Outbox(ref_world w, integer id) = w.outboxes + Part(id, w.parameters.outbox);
  logic cyto_program *ProgramOf{L}(ref_world w, integer id) =
    w.programs + (w.program_of == \null ? 0 : w.program_of[id]);

  // The arrays that the exchange uses are there, each in an allocation of its own.
  predicate Allocated{L}(ref_world w) = \let n = w.parameters.agents;
    1 <= n <= 0x8000000 && w.parameters.group >= 1 && w.pool.owners == n &&
    1 <= w.pool.capacity <= CYTO_PRODUCT_LIMIT + 1 && PoolLaidOut(w.pool) &&
    \valid(w.agents + (0 .. n - 1)) && \valid(w.atp + (0 .. n - 1)) &&
    \valid(w.bookmarks + (0 .. n - 1)) && \valid(w.pending + (0 .. n - 1)) &&
    \valid(w.outboxes + (0 .. Part(n, w.parameters.outbox) - 1)) &&
    \valid(w.shared + (0 .. w.parameters.shared / 4 - 1)) &&
    \valid(w.logs + (0 .. Groups(w) - 1)) && \valid(w.broadcasts + (0 .. w.pool.capacity - 1)) &&
    \valid(w.roster + (0 .. n - 1)) && \valid(w.listed) && \valid(w.overflowed) &&
    Block(\base_addr(w.programs)) == 0 && Block(\base_addr(w.program_of)) == 0 &&
    Block(\base_addr(w.agents)) == 1 && Block(\base_addr(w.atp)) == 2 &&
    Block(\base_addr(w.bookmarks)) == 3 && Block(\base_addr(w.outboxes)) == 4 &&
    Block(\base_addr(w.shared)) == 5 && Block(\base_addr(w.pool.letters)) == 6 &&
    Block(\base_addr(w.logs)) == 7 && Block(\base_addr(w.broadcasts)) == 8 &&
    Block(\base_addr(w.roster)) == 9 && Block(\base_addr(w.listed)) == 10;

  // So are those that only slices use.
  predicate Housed{L}(ref_world w) = \let p = w.parameters;
    Sized(p) && \valid_read(w.has_host_call + (0 .. CYTO_HOST_CALLS - 1)) &&
    (w.program_of == \null || \valid_read(w.program_of + (0 .. p.agents - 1))) &&
    \valid(w.stacks + (0 .. Part(p.agents, p.stack) - 1)) &&
    \valid(w.calls + (0 .. Part(p.agents, p.stack) - 1)) &&
    \valid(w.memories + (0 .. Part(p.agents, p.memory / 4) - 1)) &&
    \valid(w.heaps + (0 .. Part(p.agents, HeapBlocks(p.memory)) - 1)) &&
    Block(\base_addr(w.has_host_call)) == 0 && Block(\base_addr(w.stacks)) == 11 &&
    Block(\base_addr(w.calls)) == 12 && Block(\base_addr(w.memories)) == 13 &&
    Block(\base_addr(w.heaps)) == 14;

  predicate IsId(ref_world w, integer id) = 0 <= id < w.parameters.agents;
  logic boolean Living{L}(ref_world w, integer id) = w.agents[id].status < CYTO_HALTED;

  predicate HasProgram{L}(ref_world w, integer id) = \let program = ProgramOf(w, id);
    \valid_read(program) && program->length <= CYTO_PROGRAM_LIMIT &&
    \valid_read(program->code + (0 .. program->length - 1)) &&
    Block(\base_addr(program->code)) == 0;

  predicate AgentsOk{L}(ref_world w) = \forall integer id; IsId(w, id) ==>
    HasProgram(w, id) && AgentOk(w.agents + id, w.parameters, ProgramOf(w, id)->length);

  predicate EnergyOk{L}(ref_world w) = \forall integer id; IsId(w, id) ==> w.atp[id] >= 0;

  predicate PendingOk{L}(ref_world w) =
    \forall integer id; IsId(w, id) ==> w.pending[id] <= w.parameters.outbox;

  predicate OutboxesOk{L}(ref_world w) =
    \forall integer id, k; IsId(w, id) && 0 <= k < w.parameters.outbox ==>
      EffectOk(Outbox(w, id) + k, w.parameters);

  predicate SendersOk{L}(ref_world w) = \forall integer p; 0 <= p < w.pool.capacity ==>
    w.pool.letters[p].message.sender < w.parameters.agents &&
    w.broadcasts[p].sender < w.parameters.agents;

  predicate LogsOk{L}(ref_world w) =
    \forall integer g; 0 <= g < Groups(w) ==> IsRing(w.logs + g, w.pool.capacity);

  predicate BookmarksOk{L}(ref_world w) = \forall integer id; IsId(w, id) ==>
    w.bookmarks[id].taken <= w.pool.queues[id].count &&
    (w.bookmarks[id].taken > 0 ==> w.bookmarks[id].letter < w.pool.capacity);

  predicate RosterOk{L}(ref_world w) =
    0 <= *w.listed <= w.parameters.agents &&
    (\forall integer i; 0 <= i < *w.listed ==> 0 <= w.roster[i] < w.parameters.agents) &&
    (\forall integer i, j; 0 <= i < j < *w.listed ==> w.roster[i] < w.roster[j]);

  predicate Among{L}(ref_world w, integer first, integer end, integer id) =
    \exists integer i; first <= i < end && w.roster[i] == id;
  predicate LivingListed{L}(ref_world w) =
    \forall integer id; IsId(w, id) && Living(w, id) ==> Among(w, 0, *w.listed, id);

  // What a slice of agent `id` is given.
  predicate IsSelf{L}(ref_world w, integer id, ref_self s) = \let p = w.parameters;
    s.parameters == p && s.id == id && s.has_host_call == w.has_host_call && s.shared == w.shared &&
    s.program.code == ProgramOf(w, id)->code && s.program.length == ProgramOf(w, id)->length &&
    s.inbox.letters == w.pool.letters && s.inbox.capacity == w.pool.capacity &&
    s.inbox.queue.count == w.pool.queues[id].count &&
    s.inbox.queue.first == w.pool.queues[id].first && s.inbox.broadcasts == w.broadcasts &&
    IsCopy(s.inbox.log, w.logs + GroupOf(w, id)) && s.agent == w.agents + id &&
    s.atp == w.atp + id && s.bookmark == w.bookmarks + id && s.pending == w.pending + id &&
    s.stack == w.stacks + Part(id, p.stack) && s.calls == w.calls + Part(id, p.stack) &&
    s.memory == w.memories + Part(id, p.memory / 4) &&
    s.heap == w.heaps + Part(id, HeapBlocks(p.memory)) && s.outbox == Outbox(w, id) &&
    Apart(id, p.stack) && Apart(id, p.memory / 4) && Apart(id, HeapBlocks(p.memory)) &&
    Apart(id, p.outbox);

  // Of a world fresh from the allocator, the zeros that the proofs use.
  predicate IsBlank{L}(cyto_agent *a) =
    a->status == 0 && a->pc == 0 && a->equal == 0 && a->stack_depth == 0 && a->call_depth == 0 &&
    a->antibody_count == 0 && a->hunger == 0 && a->asked == 0 && a->answer_register == 0;
  predicate Zeroed{L}(ref_world w) =
    w.pool.use->touched == 0 && w.pool.use->spare == 0 &&
    (\forall integer id; IsId(w, id) ==> IsBlank(w.agents + id) && w.pending[id] == 0 &&
       w.bookmarks[id].taken == 0 && w.pool.queues[id].removed == 0 &&
       w.pool.queues[id].count == 0 && w.pool.queues[id].first == 0 &&
       w.pool.queues[id].last == 0) &&
    (\forall integer id, k; IsId(w, id) && 0 <= k < w.parameters.outbox ==>
       Outbox(w, id)[k].kind == 0 && Outbox(w, id)[k].rd == 0) &&
    (\forall integer p; 0 <= p < w.pool.capacity ==> w.pool.letters[p].next == 0 &&
       w.pool.letters[p].message.sender == 0 && w.broadcasts[p].sender == 0);
*/

// These are macros, so that a part which a function leaves alone is recognised without a prover.
#define CYTO_MAIL_OK(w) \
  (AgentsOk(w) && SendersOk(w) && LogsOk(w) && BookmarksOk(w) && Chained(w.pool))
#define CYTO_EXCHANGE_OK(w) \
  (Allocated(w) && CYTO_MAIL_OK(w) && OutboxesOk(w) && PendingOk(w) && EnergyOk(w) && RosterOk(w))
#define CYTO_WELL_FORMED(w) (CYTO_EXCHANGE_OK(w) && Housed(w) && LivingListed(w))

#endif
