// Theorem: whatever bytes its agents run, and for however long, a world stays well formed, and no
// tick has a run-time error. spec/acsl/world.h has the definitions.
// WP: -wp-prover Z3-lazy
#include "ref/world.h"

/*@ requires Allocated(w) && Housed(w) && Zeroed(w) && w.parameters.atp <= CYTO_MAX_ATP;
    requires \forall integer id; IsId(w, id) ==> HasProgram(w, id);
    assigns CYTO_EXCHANGED(w), CYTO_PRIVATE(w);
    ensures CYTO_WELL_FORMED(w); */
void every_run_stays_well_formed(ref_world w, uint64_t ticks) {
  ref_start(w);
  /*@ loop invariant CYTO_WELL_FORMED(w);
      loop assigns tick, CYTO_EXCHANGED(w), CYTO_PRIVATE(w);
      loop variant ticks - tick; */
  for (uint64_t tick = 0; tick < ticks; tick++) ref_tick(w, tick);
}
