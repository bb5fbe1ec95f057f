// Bitwise opcodes, and the services for unsigned arithmetic and bits.
// WP: -wp-prover cvc4,z3
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, AND(w)); */
static cyto_change op_and(cyto_window w) { return ref_binary(w, w.rd & w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, OR(w)); */
static cyto_change op_or(cyto_window w) { return ref_binary(w, w.rd | w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, XOR(w)); */
static cyto_change op_xor(cyto_window w) { return ref_binary(w, w.rd ^ w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, NOT(w)); */
static cyto_change op_not(cyto_window w) { return ref_unary(w, UINT32_MAX - w.rd); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SHL(w)); */
static cyto_change op_shl(cyto_window w) { return ref_binary(w, w.rd << (w.rs % 32)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SHR(w)); */
static cyto_change op_shr(cyto_window w) { return ref_binary(w, w.rd >> (w.rs % 32)); }

cyto_change ref_bits(cyto_window w) {
  switch (w.operation) {
  case CYTO_AND: return op_and(w);
  case CYTO_OR: return op_or(w);
  case CYTO_XOR: return op_xor(w);
  case CYTO_NOT: return op_not(w);
  case CYTO_SHL: return op_shl(w);
  case CYTO_SHR: return op_shr(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, UDIV(w)); */
static cyto_change op_udiv(cyto_window w) {
  if (w.rs == 0) return ref_fault(w, CYTO_DIVIDE_BY_ZERO);
  return ref_binary(w, w.rd / w.rs);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, UMOD(w)); */
static cyto_change op_umod(cyto_window w) {
  if (w.rs == 0) return ref_fault(w, CYTO_DIVIDE_BY_ZERO);
  return ref_binary(w, w.rd % w.rs);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ULT(w)); */
static cyto_change op_ult(cyto_window w) { return ref_binary(w, w.rd < w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SAR(w)); */
static cyto_change op_sar(cyto_window w) {
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) >> (w.rs % 32)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, MULHU(w)); */
static cyto_change op_mulhu(cyto_window w) {
  return ref_binary(w, (uint32_t)((uint64_t)w.rd * w.rs / 0x100000000));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CLZ(w)); */
static cyto_change op_clz(cyto_window w) { return ref_map(w, 32 - ref_width(w.rs)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, POPCNT(w)); */
static cyto_change op_popcnt(cyto_window w) { return ref_map(w, ref_ones(w.rs)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, UPPER(w)); */
static cyto_change op_upper(cyto_window w) { return ref_unary(w, w.rd * 0x10000); }

cyto_change ref_integer_services(cyto_window w) {
  switch (w.operation) {
  case CYTO_UDIV: return op_udiv(w);
  case CYTO_UMOD: return op_umod(w);
  case CYTO_ULT: return op_ult(w);
  case CYTO_SAR: return op_sar(w);
  case CYTO_MULHU: return op_mulhu(w);
  case CYTO_CLZ: return op_clz(w);
  case CYTO_POPCNT: return op_popcnt(w);
  case CYTO_UPPER: return op_upper(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
