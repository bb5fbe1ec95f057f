// Float opcodes and services. All but the rounding is done on the bits.
#include "ref/ieee.h"
#include "ref/operations/groups.h"

/*@ assigns \nothing; ensures \result == Rank(bits); */
static int64_t rank(uint32_t bits) {
  return bits < 0x80000000u ? (int64_t)bits : 0x80000000 - (int64_t)bits;
}

/*@ assigns \nothing; ensures \result == (Ordered(w) ? 1 : 0); */
static bool ordered(cyto_window w) { return !ref_is_nan(w.rd) && !ref_is_nan(w.rs); }

/*@ assigns \nothing; ensures \result == ToInteger(bits, least, most); */
static int64_t to_integer(uint32_t bits, int64_t least, int64_t most) {
  return ref_is_nan(bits) ? 0 : ref_max(least, ref_min(ref_ieee_truncate(bits), most));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FCVT(w)); */
static cyto_change op_fcvt(cyto_window w) {
  return ref_map(w, ref_ieee_from_integer(ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FNEG(w)); */
static cyto_change op_fneg(cyto_window w) {
  return ref_map(w, w.rs < 0x80000000u ? w.rs + 0x80000000u : w.rs - 0x80000000u);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FADD(w)); */
static cyto_change op_fadd(cyto_window w) {
  return ref_binary(w, ref_canonical(ref_ieee_add(w.rd, w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FSUB(w)); */
static cyto_change op_fsub(cyto_window w) {
  return ref_binary(w, ref_canonical(ref_ieee_subtract(w.rd, w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FMUL(w)); */
static cyto_change op_fmul(cyto_window w) {
  return ref_binary(w, ref_canonical(ref_ieee_multiply(w.rd, w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FDIV(w)); */
static cyto_change op_fdiv(cyto_window w) {
  return ref_binary(w, ref_canonical(ref_ieee_divide(w.rd, w.rs)));
}

cyto_change ref_floats(cyto_window w) {
  switch (w.operation) {
  case CYTO_FCVT: return op_fcvt(w);
  case CYTO_FNEG: return op_fneg(w);
  case CYTO_FADD: return op_fadd(w);
  case CYTO_FSUB: return op_fsub(w);
  case CYTO_FMUL: return op_fmul(w);
  case CYTO_FDIV: return op_fdiv(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FLT(w)); */
static cyto_change op_flt(cyto_window w) {
  return ref_binary(w, ordered(w) && rank(w.rd) < rank(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FLE(w)); */
static cyto_change op_fle(cyto_window w) {
  return ref_binary(w, ordered(w) && rank(w.rd) <= rank(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FEQ(w)); */
static cyto_change op_feq(cyto_window w) {
  return ref_binary(w, ordered(w) && rank(w.rd) == rank(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FTOI(w)); */
static cyto_change op_ftoi(cyto_window w) {
  return ref_map(w, (uint32_t)to_integer(w.rs, INT32_MIN, INT32_MAX));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FTOU(w)); */
static cyto_change op_ftou(cyto_window w) {
  return ref_map(w, (uint32_t)to_integer(w.rs, 0, UINT32_MAX));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, UTOF(w)); */
static cyto_change op_utof(cyto_window w) { return ref_map(w, ref_ieee_from_integer(w.rs)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FSQRT(w)); */
static cyto_change op_fsqrt(cyto_window w) {
  return ref_map(w, ref_canonical(ref_ieee_root(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FFLOOR(w)); */
static cyto_change op_ffloor(cyto_window w) {
  return ref_map(w, ref_canonical(ref_ieee_floor(w.rs)));
}

cyto_change ref_float_services(cyto_window w) {
  switch (w.operation) {
  case CYTO_FLT: return op_flt(w);
  case CYTO_FLE: return op_fle(w);
  case CYTO_FEQ: return op_feq(w);
  case CYTO_FTOI: return op_ftoi(w);
  case CYTO_FTOU: return op_ftou(w);
  case CYTO_UTOF: return op_utof(w);
  case CYTO_FSQRT: return op_fsqrt(w);
  case CYTO_FFLOOR: return op_ffloor(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
