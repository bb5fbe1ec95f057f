// Jumps, calls and HALT.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures \result == Target(w); */
static int64_t target(cyto_window w) {
  return (int64_t)w.pc + CYTO_JUMP_BIAS + ref_signed16(w.immediate);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Branch(w, taken != 0)); */
static cyto_change branch(cyto_window w, bool taken) {
  if (!taken) return ref_done(w);
  return ref_jump(w, ref_done(w), target(w), target(w) <= w.pc ? CYTO_CHECKPOINT : CYTO_GOES_ON);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, NOP(w)); */
static cyto_change op_nop(cyto_window w) { return ref_done(w); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, HALT(w)); */
static cyto_change op_halt(cyto_window w) {
  cyto_change c = ref_done(w);
  c.pc = w.pc;
  return ref_end_slice(c, CYTO_HALTED);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JMP(w)); */
static cyto_change op_jmp(cyto_window w) { return branch(w, true); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JZ(w)); */
static cyto_change op_jz(cyto_window w) { return branch(w, w.rd == 0); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JNZ(w)); */
static cyto_change op_jnz(cyto_window w) { return branch(w, w.rd != 0); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JE(w)); */
static cyto_change op_je(cyto_window w) { return branch(w, w.equal != 0); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, JNE(w)); */
static cyto_change op_jne(cyto_window w) { return branch(w, w.equal == 0); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, CALL(w)); */
static cyto_change op_call(cyto_window w) { return ref_call(w, ref_done(w), target(w)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, RET(w)); */
static cyto_change op_ret(cyto_window w) {
  if (w.call_depth == 0) return ref_fault(w, CYTO_STACK_UNDERFLOW);
  const cyto_change c = ref_act(ref_done(w), CYTO_DO_RETURN, 0, 0, 0);
  return ref_jump(w, c, w.return_address, CYTO_CHECKPOINT);
}

cyto_change ref_control(cyto_window w) {
  switch (w.operation) {
  case CYTO_NOP: return op_nop(w);
  case CYTO_HALT: return op_halt(w);
  case CYTO_JMP: return op_jmp(w);
  case CYTO_JZ: return op_jz(w);
  case CYTO_JNZ: return op_jnz(w);
  case CYTO_JE: return op_je(w);
  case CYTO_JNE: return op_jne(w);
  case CYTO_CALL: return op_call(w);
  case CYTO_RET: return op_ret(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
