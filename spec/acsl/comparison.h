// Opcodes 32 to 37: signed comparisons.
#ifndef CYTO_SPEC_ACSL_COMPARISON_H
#define CYTO_SPEC_ACSL_COMPARISON_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change CMP(cyto_window w) = {Done(w) \with .equal = (uint32_t)Truth(w.rd == w.rs)};
  logic cyto_change CLT(cyto_window w) = Binary(w, Truth(Signed(w.rd) < Signed(w.rs)));
  logic cyto_change CLE(cyto_window w) = Binary(w, Truth(Signed(w.rd) <= Signed(w.rs)));
  logic cyto_change CEQ(cyto_window w) = Binary(w, Truth(w.rd == w.rs));
  logic cyto_change CGT(cyto_window w) = Binary(w, Truth(Signed(w.rd) > Signed(w.rs)));
  logic cyto_change CGE(cyto_window w) = Binary(w, Truth(Signed(w.rd) >= Signed(w.rs)));

  logic cyto_change Comparison(cyto_window w) =
    w.operation == CYTO_CMP ? CMP(w) :
    w.operation == CYTO_CLT ? CLT(w) :
    w.operation == CYTO_CLE ? CLE(w) :
    w.operation == CYTO_CEQ ? CEQ(w) :
    w.operation == CYTO_CGT ? CGT(w) :
    w.operation == CYTO_CGE ? CGE(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
