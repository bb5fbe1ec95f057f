// Opcodes 16 to 26: signed arithmetic. Each result is exact and then wraps, which is why
// INT_MIN / -1 and the absolute value of INT_MIN are INT_MIN.
#ifndef CYTO_SPEC_ACSL_ARITHMETIC_H
#define CYTO_SPEC_ACSL_ARITHMETIC_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change CADD(cyto_window w) = Binary(w, Signed(w.rd) + Signed(w.rs));
  logic cyto_change CSUB(cyto_window w) = Binary(w, Signed(w.rd) - Signed(w.rs));
  logic cyto_change CMUL(cyto_window w) = Binary(w, Signed(w.rd) * Signed(w.rs));
  logic cyto_change CDIV(cyto_window w) =
    w.rs == 0 ? Fault(w, CYTO_DIVIDE_BY_ZERO) : Binary(w, Signed(w.rd) / Signed(w.rs));
  logic cyto_change CMOD(cyto_window w) =
    w.rs == 0 ? Fault(w, CYTO_DIVIDE_BY_ZERO) : Binary(w, Signed(w.rd) % Signed(w.rs));
  logic cyto_change CNEG(cyto_window w) = Unary(w, -Signed(w.rd));
  logic cyto_change CINC(cyto_window w) = Unary(w, Signed(w.rd) + 1);
  logic cyto_change CDEC(cyto_window w) = Unary(w, Signed(w.rd) - 1);
  logic cyto_change CMIN(cyto_window w) = Binary(w, \min(Signed(w.rd), Signed(w.rs)));
  logic cyto_change CMAX(cyto_window w) = Binary(w, \max(Signed(w.rd), Signed(w.rs)));
  logic cyto_change CABS(cyto_window w) = Unary(w, \abs(Signed(w.rd)));

  logic cyto_change Arithmetic(cyto_window w) =
    w.operation == CYTO_CADD ? CADD(w) :
    w.operation == CYTO_CSUB ? CSUB(w) :
    w.operation == CYTO_CMUL ? CMUL(w) :
    w.operation == CYTO_CDIV ? CDIV(w) :
    w.operation == CYTO_CMOD ? CMOD(w) :
    w.operation == CYTO_CNEG ? CNEG(w) :
    w.operation == CYTO_CINC ? CINC(w) :
    w.operation == CYTO_CDEC ? CDEC(w) :
    w.operation == CYTO_CMIN ? CMIN(w) :
    w.operation == CYTO_CMAX ? CMAX(w) :
    w.operation == CYTO_CABS ? CABS(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
