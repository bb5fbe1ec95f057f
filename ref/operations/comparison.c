// Signed comparisons.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CMP(w)); */
static cyto_change op_cmp(cyto_window w) {
  cyto_change c = ref_done(w);
  c.equal = w.rd == w.rs;
  return c;
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CLT(w)); */
static cyto_change op_clt(cyto_window w) {
  return ref_binary(w, ref_signed(w.rd) < ref_signed(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CLE(w)); */
static cyto_change op_cle(cyto_window w) {
  return ref_binary(w, ref_signed(w.rd) <= ref_signed(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CEQ(w)); */
static cyto_change op_ceq(cyto_window w) { return ref_binary(w, w.rd == w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CGT(w)); */
static cyto_change op_cgt(cyto_window w) {
  return ref_binary(w, ref_signed(w.rd) > ref_signed(w.rs));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CGE(w)); */
static cyto_change op_cge(cyto_window w) {
  return ref_binary(w, ref_signed(w.rd) >= ref_signed(w.rs));
}

cyto_change ref_comparison(cyto_window w) {
  switch (w.operation) {
  case CYTO_CMP: return op_cmp(w);
  case CYTO_CLT: return op_clt(w);
  case CYTO_CLE: return op_cle(w);
  case CYTO_CEQ: return op_ceq(w);
  case CYTO_CGT: return op_cgt(w);
  case CYTO_CGE: return op_cge(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
