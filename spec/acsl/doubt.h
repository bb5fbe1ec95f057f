// Opcodes 80 to 89: doubt, and the two immediates.
#ifndef CYTO_SPEC_ACSL_DOUBT_H
#define CYTO_SPEC_ACSL_DOUBT_H

#include "spec/acsl/change.h"

/*@
  // Fusion of the estimates a and b, whose doubts are p and q. The weight is in 65536ths.
  logic integer Weight(integer p, integer q) = p + q == 0 ? 32768 : 65536 * p / (p + q);
  logic integer Between(integer a, integer b, integer weight) =
    a + FloorDivide((b - a) * weight + 32768, 65536);
  logic integer FusedDoubt(integer p, integer q) = p + q == 0 ? 0 : p * q / (p + q);

  logic cyto_change CONF(cyto_window w) = Set(w, w.rd, DoubtOf(Signed(w.rs)));
  logic cyto_change FUSE(cyto_window w) =
    Set(w, Between(Signed(w.rd), Signed(w.rs), Weight(w.rd_doubt, w.rs_doubt)),
        FusedDoubt(w.rd_doubt, w.rs_doubt));
  logic cyto_change DROP(cyto_window w) =
    Set(w, w.rd, AddDoubt(w.rd_doubt, DoubtOf(10000 - Signed16(w.immediate))));
  logic cyto_change TRUST(cyto_window w) =
    Set(w, w.rd, AddDoubt(w.rd_doubt, DoubtOf(Signed(w.rs))));
  logic cyto_change GATE(cyto_window w) =
    Confidence(w.rd_doubt) < Signed(w.rs) ? Certain(w, 0) : Done(w);
  logic cyto_change MOVI(cyto_window w) = Certain(w, Signed16(w.immediate));
  logic cyto_change ADDI(cyto_window w) = Unary(w, Signed(w.rd) + Signed16(w.immediate));

  logic cyto_change Doubt(cyto_window w) =
    w.operation == CYTO_CONF ? CONF(w) :
    w.operation == CYTO_FUSE ? FUSE(w) :
    w.operation == CYTO_DROP ? DROP(w) :
    w.operation == CYTO_TRUST ? TRUST(w) :
    w.operation == CYTO_GATE ? GATE(w) :
    w.operation == CYTO_MOVI ? MOVI(w) :
    w.operation == CYTO_ADDI ? ADDI(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
