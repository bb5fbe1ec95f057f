// Opcodes 56 to 61, and services 32 to 39. A float is its 32 bits.
#ifndef CYTO_SPEC_ACSL_FLOATS_H
#define CYTO_SPEC_ACSL_FLOATS_H

#include "spec/acsl/change.h"

/*@
  // The operations of IEEE 754 binary32, rounded to nearest even, with subnormals. They are only
  // named: no axiom says what they compute, and a NaN that they give may be any NaN.
  axiomatic Ieee {
    logic uint32_t IeeeAdd(integer a, integer b);
    logic uint32_t IeeeSubtract(integer a, integer b);
    logic uint32_t IeeeMultiply(integer a, integer b);
    logic uint32_t IeeeDivide(integer a, integer b);
    logic uint32_t IeeeRoot(integer a);
    logic uint32_t IeeeFloor(integer a);
    logic uint32_t IeeeFromInteger(integer n);
    logic integer IeeeTruncate(integer a); // toward zero, and clamped to -2^32..2^32
  }

  // Floats that are not NaN compare as their sign and magnitude do, so the two zeros are equal.
  logic integer Rank(integer bits) = bits < 0x80000000 ? bits : -(bits - 0x80000000);
  logic boolean Ordered(cyto_window w) = !IsNan(w.rd) && !IsNan(w.rs);
  logic integer ToInteger(integer bits, integer least, integer most) =
    IsNan(bits) ? 0 : Clamp(IeeeTruncate(bits), least, most);

  logic cyto_change FCVT(cyto_window w) = Map(w, IeeeFromInteger(Signed(w.rs)));
  logic cyto_change FNEG(cyto_window w) = Map(w, (w.rs + 0x80000000) % 0x100000000);
  logic cyto_change FADD(cyto_window w) = Binary(w, Canonical(IeeeAdd(w.rd, w.rs)));
  logic cyto_change FSUB(cyto_window w) = Binary(w, Canonical(IeeeSubtract(w.rd, w.rs)));
  logic cyto_change FMUL(cyto_window w) = Binary(w, Canonical(IeeeMultiply(w.rd, w.rs)));
  logic cyto_change FDIV(cyto_window w) = Binary(w, Canonical(IeeeDivide(w.rd, w.rs)));

  logic cyto_change Floats(cyto_window w) =
    w.operation == CYTO_FCVT ? FCVT(w) :
    w.operation == CYTO_FNEG ? FNEG(w) :
    w.operation == CYTO_FADD ? FADD(w) :
    w.operation == CYTO_FSUB ? FSUB(w) :
    w.operation == CYTO_FMUL ? FMUL(w) :
    w.operation == CYTO_FDIV ? FDIV(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change FLT(cyto_window w) = Binary(w, Truth(Ordered(w) && Rank(w.rd) < Rank(w.rs)));
  logic cyto_change FLE(cyto_window w) = Binary(w, Truth(Ordered(w) && Rank(w.rd) <= Rank(w.rs)));
  logic cyto_change FEQ(cyto_window w) = Binary(w, Truth(Ordered(w) && Rank(w.rd) == Rank(w.rs)));
  logic cyto_change FTOI(cyto_window w) = Map(w, ToInteger(w.rs, -0x80000000, 0x7FFFFFFF));
  logic cyto_change FTOU(cyto_window w) = Map(w, ToInteger(w.rs, 0, 0xFFFFFFFF));
  logic cyto_change UTOF(cyto_window w) = Map(w, IeeeFromInteger(w.rs));
  logic cyto_change FSQRT(cyto_window w) = Map(w, Canonical(IeeeRoot(w.rs)));
  logic cyto_change FFLOOR(cyto_window w) = Map(w, Canonical(IeeeFloor(w.rs)));

  logic cyto_change FloatServices(cyto_window w) =
    w.operation == CYTO_FLT ? FLT(w) :
    w.operation == CYTO_FLE ? FLE(w) :
    w.operation == CYTO_FEQ ? FEQ(w) :
    w.operation == CYTO_FTOI ? FTOI(w) :
    w.operation == CYTO_FTOU ? FTOU(w) :
    w.operation == CYTO_UTOF ? UTOF(w) :
    w.operation == CYTO_FSQRT ? FSQRT(w) :
    w.operation == CYTO_FFLOOR ? FFLOOR(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
