// The world as one agent sees it.
// WP: -wp-prover Z3-lazy,cvc4
#include "ref/values.h"
#include "ref/world.h"

ref_self ref_self_of(ref_world w, uint32_t id, uint64_t tick) {
  const cyto_parameters p = w.parameters;
  const ref_self self = {.parameters = p,
                         .tick = tick,
                         .id = id,
                         .program = w.programs[w.program_of ? w.program_of[id] : 0],
                         .has_host_call = w.has_host_call,
                         .shared = w.shared,
                         .inbox = {w.pool.letters, w.pool.queues[id], w.broadcasts,
                                   w.logs[ref_group_of(w, id)], w.pool.capacity},
                         .agent = w.agents + id,
                         .atp = w.atp + id,
                         .stack = w.stacks + ref_part(id, p.stack),
                         .calls = w.calls + ref_part(id, p.stack),
                         .memory = w.memories + ref_part(id, p.memory / 4),
                         .heap = w.heaps + ref_part(id, ref_heap_blocks(p.memory)),
                         .bookmark = w.bookmarks + id,
                         .outbox = w.outboxes + ref_part(id, p.outbox),
                         .pending = w.pending + id};
  //@ assert LaidOut(self) && self.outbox == Outbox(w, id);
  return self;
}

uint64_t ref_next_broadcast(ref_world w, uint32_t id) {
  return ref_log_skip_own(w.broadcasts, w.logs[ref_group_of(w, id)], w.bookmarks[id].broadcast, id);
}
