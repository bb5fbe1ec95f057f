// The state before tick 0.
// WP: -wp-prover Z3-lazy,cvc4
#include "ref/world.h"

/*@ requires Allocated(w) && w.parameters.atp <= CYTO_MAX_ATP;
    requires \forall integer a; IsId(w, a) ==> IsBlank(w.agents + a);
    assigns CYTO_AGENTS_OF(w, agents), CYTO_AGENTS_OF(w, atp), CYTO_AGENTS_OF(w, roster);
    ensures \forall integer a; IsId(w, a) ==> IsBlank(w.agents + a) &&
      w.agents[a].shift == CYTO_NOON && w.atp[a] == w.parameters.atp && w.roster[a] == a; */
static void start_agents(ref_world w) {
  /*@ loop invariant id <= w.parameters.agents;
      loop invariant \forall integer a; IsId(w, a) ==> IsBlank(w.agents + a);
      loop invariant \forall integer a; 0 <= a < id ==>
        w.agents[a].shift == CYTO_NOON && w.atp[a] == w.parameters.atp && w.roster[a] == a;
      loop assigns id, CYTO_AGENTS_OF(w, agents), CYTO_AGENTS_OF(w, atp), CYTO_AGENTS_OF(w, roster);
      loop variant w.parameters.agents - id; */
  for (uint32_t id = 0; id < w.parameters.agents; id++) {
    w.agents[id].shift = CYTO_NOON;
    w.atp[id] = (int32_t)w.parameters.atp;
    w.roster[id] = (int32_t)id;
  }
}

/// Each group's ring has a place for all the credit of its members. The last group may be short.
/*@ requires Allocated(w);
    assigns w.logs[0 .. Groups(w) - 1];
    ensures LogsOk(w); */
static void start_logs(ref_world w) {
  const uint64_t whole = ref_part(w.parameters.group, w.parameters.credit);
  const uint32_t last = (w.parameters.agents - 1) / w.parameters.group;
  uint64_t start = 0;
  /*@ loop invariant group <= Groups(w) && start < w.pool.capacity;
      loop invariant \forall integer g; 0 <= g < group ==> IsRing(w.logs + g, w.pool.capacity);
      loop assigns group, start, w.logs[0 .. Groups(w) - 1];
      loop variant last - group; */
  for (uint32_t group = 0; group <= last; group++) {
    const uint64_t left = (uint64_t)w.pool.capacity - 1 - start;
    const uint64_t capacity = whole < left ? whole : left;
    ref_log *log = &w.logs[group];
    log->start = start;
    log->capacity = capacity;
    log->head = log->first = log->count = 0;
    start += capacity;
  }
}

void ref_start(ref_world w) {
  start_agents(w);
  start_logs(w);
  *w.listed = (int32_t)w.parameters.agents;
  //@ assert \forall integer id; IsId(w, id) ==> w.roster[id] == id && w.agents[id].status == 0;
}
