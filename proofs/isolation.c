// In a world, one agent's slice leaves every other agent as it was.
// WP: -wp-prover Z3-lazy
#include "ref/slice.h"
#include "ref/world.h"

// clang-format off
#define SAME(term) ((term) == \old(term))
#define PART(array, size) ((array) + Part(other, size) + (0 .. (size) - 1))
#define KEPT(type, place) (\forall type *any; !\separated(any, place) ==> SAME(*any))
// clang-format on

/*@ requires CYTO_WELL_FORMED(w) && IsId(w, id) && w.agents[id].status == CYTO_READY;
    requires IsId(w, other) && other != id;
    ensures KEPT(uint32_t, w.agents + other) && KEPT(uint64_t, w.agents + other);
    ensures SAME(w.atp[other]) && SAME(w.pending[other]) && KEPT(uint64_t, w.bookmarks + other);
    ensures KEPT(uint32_t, PART(w.stacks, w.parameters.stack));
    ensures KEPT(uint32_t, PART(w.calls, w.parameters.stack));
    ensures KEPT(uint32_t, PART(w.memories, w.parameters.memory / 4));
    ensures KEPT(uint8_t, PART(w.heaps, HeapBlocks(w.parameters.memory)));
    ensures KEPT(uint32_t, PART(w.outboxes, w.parameters.outbox)); */
void a_slice_leaves_other_agents_alone(ref_world w, uint32_t id, uint32_t other, uint64_t tick) {
  (void)other;
  ref_slice(ref_self_of(w, id, tick));
}
