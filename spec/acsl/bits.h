// Opcodes 48 to 53, and services 16 to 23. In ACSL, x << n is x 2^n and x >> n is x / 2^n rounded
// down, also for a negative x.
#ifndef CYTO_SPEC_ACSL_BITS_H
#define CYTO_SPEC_ACSL_BITS_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change AND(cyto_window w) = Binary(w, w.rd & w.rs);
  logic cyto_change OR(cyto_window w) = Binary(w, w.rd | w.rs);
  logic cyto_change XOR(cyto_window w) = Binary(w, w.rd ^ w.rs);
  logic cyto_change NOT(cyto_window w) = Unary(w, 0xFFFFFFFF - w.rd);
  logic cyto_change SHL(cyto_window w) = Binary(w, w.rd << (w.rs % 32));
  logic cyto_change SHR(cyto_window w) = Binary(w, w.rd >> (w.rs % 32));

  logic cyto_change Bits(cyto_window w) =
    w.operation == CYTO_AND ? AND(w) :
    w.operation == CYTO_OR ? OR(w) :
    w.operation == CYTO_XOR ? XOR(w) :
    w.operation == CYTO_NOT ? NOT(w) :
    w.operation == CYTO_SHL ? SHL(w) :
    w.operation == CYTO_SHR ? SHR(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change UDIV(cyto_window w) =
    w.rs == 0 ? Fault(w, CYTO_DIVIDE_BY_ZERO) : Binary(w, w.rd / w.rs);
  logic cyto_change UMOD(cyto_window w) =
    w.rs == 0 ? Fault(w, CYTO_DIVIDE_BY_ZERO) : Binary(w, w.rd % w.rs);
  logic cyto_change ULT(cyto_window w) = Binary(w, Truth(w.rd < w.rs));
  logic cyto_change SAR(cyto_window w) = Binary(w, Signed(w.rd) >> (w.rs % 32));
  logic cyto_change MULHU(cyto_window w) = Binary(w, w.rd * w.rs / 0x100000000);
  logic cyto_change CLZ(cyto_window w) = Map(w, 32 - Width(w.rs, 32));
  logic cyto_change POPCNT(cyto_window w) = Map(w, Ones(w.rs, 32));
  logic cyto_change UPPER(cyto_window w) = Unary(w, w.rd * 0x10000);

  logic cyto_change IntegerServices(cyto_window w) =
    w.operation == CYTO_UDIV ? UDIV(w) :
    w.operation == CYTO_UMOD ? UMOD(w) :
    w.operation == CYTO_ULT ? ULT(w) :
    w.operation == CYTO_SAR ? SAR(w) :
    w.operation == CYTO_MULHU ? MULHU(w) :
    w.operation == CYTO_CLZ ? CLZ(w) :
    w.operation == CYTO_POPCNT ? POPCNT(w) :
    w.operation == CYTO_UPPER ? UPPER(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
