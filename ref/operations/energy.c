// Instincts, energy, apoptosis and the day's rhythm.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures \result == Phase(w) && \result < CYTO_DAY; */
static uint32_t phase(cyto_window w) {
  return ((uint32_t)(w.tick % CYTO_DAY) + w.shift) % CYTO_DAY;
}

/*@ requires Sound(w) && peak < CYTO_DAY; assigns \nothing; ensures \result == Curve(w, peak); */
static uint16_t curve(cyto_window w, uint32_t peak) {
  const int64_t now = phase(w);
  const int64_t apart = ref_max(now - peak, peak - now);
  return cyto_curve[ref_min(apart, CYTO_DAY - apart)];
}

/*@ assigns \nothing; ensures \result == WithAtp(c, atp); */
static cyto_change with_atp(cyto_change c, uint32_t atp) {
  c.atp = atp;
  return c;
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Earn(w, amount, result)); */
static cyto_change earn(cyto_window w, uint32_t amount, uint32_t result) {
  return ref_end_slice(with_atp(ref_certain(w, result), ref_gain(w.atp, amount)), CYTO_READY);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Spend(w, amount, result)); */
static cyto_change spend(cyto_window w, uint32_t amount, uint32_t result) {
  return w.atp < amount ? ref_certain(w, 0) : with_atp(ref_certain(w, result), w.atp - amount);
}

/*@ assigns \nothing; ensures \result == Effort(base, strength); */
static uint32_t effort(uint16_t base, uint16_t strength) {
  return (uint32_t)(base * (10000 + (int64_t)strength) / 20000);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, INSTINCT_ACT(w)); */
static cyto_change op_instinct_act(cyto_window w) {
  if (w.rs >= CYTO_INSTINCTS) return ref_fault(w, CYTO_BAD_OPERAND);
  const uint16_t strength = curve(w, cyto_instinct_peaks[w.rs]);
  const uint32_t amount = effort(cyto_instinct_bases[w.rs], strength);
  return w.rs == CYTO_INSTINCT_REST ? earn(w, amount, strength) : spend(w, amount, strength);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, INSTINCT_Q(w)); */
static cyto_change op_instinct_q(cyto_window w) {
  if (w.rd >= CYTO_INSTINCTS) return ref_fault(w, CYTO_BAD_OPERAND);
  return ref_certain(w, curve(w, cyto_instinct_peaks[w.rd]));
}

cyto_change ref_instincts(cyto_window w) {
  switch (w.operation) {
  case CYTO_INSTINCT_ACT: return op_instinct_act(w);
  case CYTO_INSTINCT_Q: return op_instinct_q(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ATP_GEN(w)); */
static cyto_change op_atp_gen(cyto_window w) {
  const uint32_t amount = (uint32_t)ref_min(w.rs, curve(w, CYTO_NOON) / 10);
  return earn(w, amount, amount);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ATP_CONSUME(w)); */
static cyto_change op_atp_consume(cyto_window w) { return spend(w, w.rs, 1); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ATP_Q(w)); */
static cyto_change op_atp_q(cyto_window w) { return ref_certain(w, w.atp); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ATP_TRANSFER(w)); */
static cyto_change op_atp_transfer(cyto_window w) {
  if (w.rd >= w.parameters.agents) return ref_fault(w, CYTO_BAD_AGENT);
  const uint32_t amount = (uint32_t)ref_min(w.rs, w.atp);
  return ref_emit(w, with_atp(ref_done(w), w.atp - amount), CYTO_EFFECT_TRANSFER, w.rd, amount, 0);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, APOPTOSIS_CHK(w)); */
static cyto_change op_apoptosis_chk(cyto_window w) { return ref_certain(w, w.hunger); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, APOPTOSIS_TRIGGER(w)); */
static cyto_change op_apoptosis_trigger(cyto_window w) {
  cyto_change c = ref_done(w);
  c.pc = w.pc;
  c.rs = w.rd; // the form has no rs, so this is R0
  c.rs_doubt = w.rd_doubt;
  return ref_end_slice(c, CYTO_DEAD);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CIRCADIAN_SET(w)); */
static cyto_change op_circadian_set(cyto_window w) {
  cyto_change c = ref_certain(w, phase(w));
  c.shift = (w.rs % CYTO_DAY + CYTO_DAY - (uint32_t)(w.tick % CYTO_DAY)) % CYTO_DAY;
  return c;
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CIRCADIAN_GET(w)); */
static cyto_change op_circadian_get(cyto_window w) { return ref_certain(w, phase(w)); }

cyto_change ref_energy(cyto_window w) {
  switch (w.operation) {
  case CYTO_ATP_GEN: return op_atp_gen(w);
  case CYTO_ATP_CONSUME: return op_atp_consume(w);
  case CYTO_ATP_Q: return op_atp_q(w);
  case CYTO_ATP_TRANSFER: return op_atp_transfer(w);
  case CYTO_APOPTOSIS_CHK: return op_apoptosis_chk(w);
  case CYTO_APOPTOSIS_TRIGGER: return op_apoptosis_trigger(w);
  case CYTO_CIRCADIAN_SET: return op_circadian_set(w);
  case CYTO_CIRCADIAN_GET: return op_circadian_get(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
