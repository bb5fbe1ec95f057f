// Host calls, output, and the general services.
#include "ref/operations/groups.h"

/*@ assigns \nothing; ensures \result == Mix(z); */
static uint64_t mix(uint64_t z) {
  z = (z ^ (z >> 30)) * 0xBF58476D1CE4E5B9;
  z = (z ^ (z >> 27)) * 0x94D049BB133111EB;
  return z ^ (z >> 31);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Output(w, kind)); */
static cyto_change output(cyto_window w, uint32_t kind) {
  return ref_emit(w, ref_done(w), CYTO_EFFECT_OUTPUT, kind, w.rd, w.rd_doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SYSCALL(w)); */
static cyto_change op_syscall(cyto_window w) {
  if (!w.has_service) return ref_fault(w, CYTO_NO_SERVICE);
  const cyto_change c = ref_end_slice(ref_done(w), CYTO_READY);
  return ref_emit(w, c, CYTO_EFFECT_HOST_CALL, w.immediate, w.rs, w.rs_doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, DEBUG(w)); */
static cyto_change op_debug(cyto_window w) { return output(w, CYTO_OUTPUT_INT); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, YIELD(w)); */
static cyto_change op_yield(cyto_window w) { return ref_end_slice(ref_done(w), CYTO_READY); }

cyto_change ref_system(cyto_window w) {
  switch (w.operation) {
  case CYTO_SYSCALL: return op_syscall(w);
  case CYTO_DEBUG: return op_debug(w);
  case CYTO_YIELD: return op_yield(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, MOV(w)); */
static cyto_change op_mov(cyto_window w) { return ref_map(w, w.rs); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SELF(w)); */
static cyto_change op_self(cyto_window w) { return ref_certain(w, w.id); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, AGENTS(w)); */
static cyto_change op_agents(cyto_window w) { return ref_certain(w, w.parameters.agents); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, GROUP(w)); */
static cyto_change op_group(cyto_window w) { return ref_certain(w, w.parameters.group); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, TICK(w)); */
static cyto_change op_tick(cyto_window w) { return ref_certain(w, (uint32_t)w.tick); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, RAND(w)); */
static cyto_change op_rand(cyto_window w) {
  const uint64_t draw = (uint64_t)((int64_t)w.id * 0x100000000 + w.draws + 1);
  const uint64_t mixed = mix(w.parameters.seed + 0x9E3779B97F4A7C15 * draw);
  cyto_change c = ref_certain(w, (uint32_t)(mixed / 0x100000000));
  c.draws = w.draws + 1;
  return c;
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CONF_Q(w)); */
static cyto_change op_conf_q(cyto_window w) { return ref_certain(w, ref_confidence(w.rs_doubt)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SURE(w)); */
static cyto_change op_sure(cyto_window w) { return ref_certain(w, w.rd); }

cyto_change ref_value_services(cyto_window w) {
  switch (w.operation) {
  case CYTO_MOV: return op_mov(w);
  case CYTO_SELF: return op_self(w);
  case CYTO_AGENTS: return op_agents(w);
  case CYTO_GROUP: return op_group(w);
  case CYTO_TICK: return op_tick(w);
  case CYTO_RAND: return op_rand(w);
  case CYTO_CONF_Q: return op_conf_q(w);
  case CYTO_SURE: return op_sure(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, POLL(w)); */
static cyto_change op_poll(cyto_window w) { return ref_certain(w, w.oldest.kind); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, BARRIER(w)); */
static cyto_change op_barrier(cyto_window w) { return ref_end_slice(ref_done(w), CYTO_AT_BARRIER); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, PUTF(w)); */
static cyto_change op_putf(cyto_window w) { return output(w, CYTO_OUTPUT_FLOAT); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, PUTC(w)); */
static cyto_change op_putc(cyto_window w) { return output(w, CYTO_OUTPUT_CHAR); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JMPR(w)); */
static cyto_change op_jmpr(cyto_window w) {
  return ref_jump(w, ref_done(w), w.rd, CYTO_CHECKPOINT);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CALLR(w)); */
static cyto_change op_callr(cyto_window w) { return ref_call(w, ref_done(w), w.rd); }

/*@ requires Sound(w) && w.operation == CYTO_ALLOC;
    assigns \nothing; ensures Means(w, \result, ALLOC(w)); */
static cyto_change op_alloc(cyto_window w) { return ref_allocate(w, w.rs); }

cyto_change ref_control_services(cyto_window w) {
  switch (w.operation) {
  case CYTO_POLL: return op_poll(w);
  case CYTO_BARRIER: return op_barrier(w);
  case CYTO_PUTF: return op_putf(w);
  case CYTO_PUTC: return op_putc(w);
  case CYTO_JMPR: return op_jmpr(w);
  case CYTO_CALLR: return op_callr(w);
  case CYTO_ALLOC: return op_alloc(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
