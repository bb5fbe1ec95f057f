// Theorem: the exchange never creates energy.
// WP: -wp-prover Z3-lazy
#include "ref/world.h"

/// Afterwards the agents have at most what they had, plus what their transfers carried. That has
/// already left the senders: see ATP_TRANSFER in spec/acsl/energy.h.
/*@ requires CYTO_WELL_FORMED(w);
    assigns CYTO_EXCHANGED(w);
    ensures Total(w.atp, w.parameters.agents) <=
      \old(Total(w.atp, w.parameters.agents) + InTransit(w, *w.listed)); */
void the_exchange_never_creates_energy(ref_world w, uint64_t tick) { ref_exchange(w, tick); }
