// WP: -wp-prover Z3-lazy,cvc4,z3
#include "ref/parts.h"

/*@ lemma parts_rise: \forall integer a, b, size;
      0 <= a < b && 0 <= size ==> 0 <= Part(a, size) && Part(a, size) + size <= Part(b, size); */

uint64_t ref_part(uint32_t id, uint32_t size) {
  //@ assert 0 <= id * size <= 0xFFFFFFFE00000001;
  return (uint64_t)id * size;
}

/*@ requires group >= 1 && id <= last;
    assigns \nothing;
    ensures \result == id / group && \result <= last / group; */
static uint32_t group_of(uint32_t id, uint32_t group) /*@ ghost (uint32_t last) */ {
  //@ assert id / group * group <= id && last < last / group * group + group;
  return id / group;
}

uint32_t ref_group_of(ref_world w, uint32_t id) {
  return group_of(id, w.parameters.group) /*@ ghost (w.parameters.agents - 1) */;
}

uint32_t ref_listed_id(ref_world w, int32_t i) { return (uint32_t)w.roster[i]; }

/*@ requires Allocated(w) && IsId(w, id) && k < w.parameters.outbox;
    assigns \nothing;
    ensures \result == Outbox(w, id) + k && \valid_read(\result); */
static const ref_effect *find_effect(ref_world w, uint32_t id, uint32_t k) {
  const ref_effect *outbox = w.outboxes + ref_part(id, w.parameters.outbox);
  return outbox + k;
}

ref_effect ref_effect_of(ref_world w, uint32_t id, uint32_t k) { return *find_effect(w, id, k); }

bool ref_ends_with(ref_world w, uint32_t id, uint32_t kind) {
  return w.pending[id] > 0 && find_effect(w, id, w.pending[id] - 1u)->kind == kind;
}

void ref_set_register(ref_world w, uint32_t id, uint32_t rd, cyto_cell cell) {
  w.agents[id].registers[rd].value = cell.value;
  w.agents[id].registers[rd].doubt = cell.doubt;
}

void ref_wake(ref_world w, uint32_t id) {
  w.agents[id].status = CYTO_READY;
  w.agents[id].asked = 0;
  w.agents[id].answer_register = 0;
}

void ref_answer(ref_world w, uint32_t id, cyto_cell answer) {
  ref_set_register(w, id, w.agents[id].answer_register, answer);
  ref_wake(w, id);
}

void ref_free_credit(ref_world w, uint32_t id) { w.agents[id].outstanding--; }
