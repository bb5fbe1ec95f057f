// The opcodes that work on doubt, and the two with an immediate that follow them.
// WP: -wp-prover cvc4,z3
#include "ref/operations/groups.h"

/*@ assigns \nothing; ensures \result == Weight(p, q) && 0 <= \result <= 65536; */
static int64_t weight(uint32_t p, uint32_t q) {
  return p == 0 && q == 0 ? 32768 : 65536 * (int64_t)p / ((int64_t)p + q);
}

/*@ requires -0x80000000 <= a < 0x80000000 && -0x80000000 <= b < 0x80000000;
    requires 0 <= share <= 65536;
    assigns \nothing;
    ensures \result == Between(a, b, share); */
static int64_t between(int64_t a, int64_t b, int64_t share) {
  const int64_t scaled = (b - a) * share + 32768;
  return a + (scaled >= 0 ? scaled / 65536 : -((65535 - scaled) / 65536));
}

/*@ assigns \nothing; ensures \result == FusedDoubt(p, q); */
static uint32_t fused_doubt(uint32_t p, uint32_t q) {
  return p == 0 && q == 0 ? 0 : (uint32_t)((uint64_t)p * q / ((uint64_t)p + q));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CONF(w)); */
static cyto_change op_conf(cyto_window w) {
  return ref_set(w, w.rd, ref_doubt_of(ref_signed(w.rs)));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FUSE(w)); */
static cyto_change op_fuse(cyto_window w) {
  const int64_t value = between(ref_signed(w.rd), ref_signed(w.rs), weight(w.rd_doubt, w.rs_doubt));
  return ref_set(w, (uint32_t)value, fused_doubt(w.rd_doubt, w.rs_doubt));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, DROP(w)); */
static cyto_change op_drop(cyto_window w) {
  const uint32_t more = ref_doubt_of(CYTO_CERTAIN - ref_signed16(w.immediate));
  return ref_set(w, w.rd, ref_add_doubt(w.rd_doubt, more));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, TRUST(w)); */
static cyto_change op_trust(cyto_window w) {
  return ref_set(w, w.rd, ref_add_doubt(w.rd_doubt, ref_doubt_of(ref_signed(w.rs))));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, GATE(w)); */
static cyto_change op_gate(cyto_window w) {
  return ref_confidence(w.rd_doubt) < ref_signed(w.rs) ? ref_certain(w, 0) : ref_done(w);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, MOVI(w)); */
static cyto_change op_movi(cyto_window w) {
  return ref_certain(w, (uint32_t)ref_signed16(w.immediate));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ADDI(w)); */
static cyto_change op_addi(cyto_window w) {
  return ref_unary(w, (uint32_t)(ref_signed(w.rd) + ref_signed16(w.immediate)));
}

cyto_change ref_doubt(cyto_window w) {
  switch (w.operation) {
  case CYTO_CONF: return op_conf(w);
  case CYTO_FUSE: return op_fuse(w);
  case CYTO_DROP: return op_drop(w);
  case CYTO_TRUST: return op_trust(w);
  case CYTO_GATE: return op_gate(w);
  case CYTO_MOVI: return op_movi(w);
  case CYTO_ADDI: return op_addi(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
