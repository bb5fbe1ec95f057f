// Signed integer arithmetic. It is done in 64 bits, where nothing overflows, and then wrapped.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CADD(w)); */
static cyto_change op_cadd(cyto_window w) {
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) + ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CSUB(w)); */
static cyto_change op_csub(cyto_window w) {
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) - ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CMUL(w)); */
static cyto_change op_cmul(cyto_window w) {
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) * ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CDIV(w)); */
static cyto_change op_cdiv(cyto_window w) {
  if (w.rs == 0) return ref_fault(w, CYTO_DIVIDE_BY_ZERO);
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) / ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CMOD(w)); */
static cyto_change op_cmod(cyto_window w) {
  if (w.rs == 0) return ref_fault(w, CYTO_DIVIDE_BY_ZERO);
  return ref_binary(w, (uint32_t)(ref_signed(w.rd) % ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CNEG(w)); */
static cyto_change op_cneg(cyto_window w) { return ref_unary(w, (uint32_t)-ref_signed(w.rd)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CINC(w)); */
static cyto_change op_cinc(cyto_window w) { return ref_unary(w, (uint32_t)(ref_signed(w.rd) + 1)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CDEC(w)); */
static cyto_change op_cdec(cyto_window w) { return ref_unary(w, (uint32_t)(ref_signed(w.rd) - 1)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CMIN(w)); */
static cyto_change op_cmin(cyto_window w) {
  return ref_binary(w, (uint32_t)ref_min(ref_signed(w.rd), ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CMAX(w)); */
static cyto_change op_cmax(cyto_window w) {
  return ref_binary(w, (uint32_t)ref_max(ref_signed(w.rd), ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CABS(w)); */
static cyto_change op_cabs(cyto_window w) {
  return ref_unary(w, (uint32_t)ref_max(ref_signed(w.rd), -ref_signed(w.rd)));
}

cyto_change ref_arithmetic(cyto_window w) {
  switch (w.operation) {
  case CYTO_CADD: return op_cadd(w);
  case CYTO_CSUB: return op_csub(w);
  case CYTO_CMUL: return op_cmul(w);
  case CYTO_CDIV: return op_cdiv(w);
  case CYTO_CMOD: return op_cmod(w);
  case CYTO_CNEG: return op_cneg(w);
  case CYTO_CINC: return op_cinc(w);
  case CYTO_CDEC: return op_cdec(w);
  case CYTO_CMIN: return op_cmin(w);
  case CYTO_CMAX: return op_cmax(w);
  case CYTO_CABS: return op_cabs(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
