// WP: -wp-prover Z3-lazy
#include "ref/world.h"
#include "proofs/settled.h"
#include "ref/slice.h"

/*@ requires CYTO_WELL_FORMED(w) && IsId(w, id) && w.agents[id].status == CYTO_READY;
    assigns w.agents[id], w.atp[id], w.bookmarks[id], w.pending[id], CYTO_PRIVATE(w);
    ensures AgentsOk(w); ensures SendersOk(w); ensures LogsOk(w); ensures BookmarksOk(w);
    ensures OutboxesOk(w); ensures PendingOk(w) && EnergyOk(w); ensures RosterOk(w);
    ensures LivingListed(w);
    ensures *w.listed == \old(*w.listed); */
static uint32_t run_agent(ref_world w, uint32_t id, uint64_t tick) {
  const uint32_t steps = ref_slice(ref_self_of(w, id, tick));
  /*@ assert \forall integer a; IsId(w, a) ==> ProgramOf(w, a) == ProgramOf{Pre}(w, a) &&
        ProgramOf(w, a)->length == \at(ProgramOf(w, a)->length, Pre); */
  /*@ assert \forall integer a; IsId(w, a) && (a < id || a > id) ==>
        AgentOk(w.agents + a, w.parameters, \at(ProgramOf(w, a)->length, Pre)); */
  //@ assert AgentOk(w.agents + id, w.parameters, \at(ProgramOf(w, id)->length, Pre));
  return steps;
}

void ref_exchange(ref_world w, uint64_t tick) {
  ref_apply_outboxes(w, tick);
  //@ ghost sorted:;
  ref_serve_requests(w);
  //@ assert SameLives{Pre, Here}(w) && LivingListed(w);
  ref_settle(w);
  //@ assert SameLetters{sorted, Here}(w);
  //@ assert OnlyTaken{sorted, Here}(w) && SameLives{sorted, Here}(w);
  //@ assert !*w.overflowed ==> Settles{Pre, sorted, Here}(w, \at(*w.listed, Pre));
}

ref_report ref_tick(ref_world w, uint64_t tick) {
  ref_report report = {0, 0};
  /*@ loop invariant 0 <= i <= *w.listed && CYTO_WELL_FORMED(w);
      loop assigns i, report, CYTO_AGENTS_OF(w, agents), CYTO_AGENTS_OF(w, atp),
                   CYTO_AGENTS_OF(w, bookmarks), CYTO_AGENTS_OF(w, pending), CYTO_PRIVATE(w);
      loop variant *w.listed - i; */
  for (int32_t i = 0; i < *w.listed; i++) {
    const uint32_t id = ref_listed_id(w, i);
    if (w.agents[id].status != CYTO_READY) continue;
    report.steps += run_agent(w, id, tick);
    if (w.agents[id].status == CYTO_FAULTED) report.faults++;
  }
  ref_exchange(w, tick);
  return report;
}
