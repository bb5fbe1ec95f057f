// The data stack.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, PUSH(w)); */
static cyto_change op_push(cyto_window w) {
  if (w.stack_depth >= w.parameters.stack) return ref_fault(w, CYTO_STACK_OVERFLOW);
  return ref_act(ref_done(w), CYTO_DO_PUSH, 0, w.rd, w.rd_doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, POP(w)); */
static cyto_change op_pop(cyto_window w) {
  if (w.stack_depth == 0) return ref_fault(w, CYTO_STACK_UNDERFLOW);
  return ref_act(ref_set(w, w.top.value, w.top.doubt), CYTO_DO_POP, 0, 0, 0);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, DUP(w)); */
static cyto_change op_dup(cyto_window w) {
  if (w.stack_depth == 0) return ref_fault(w, CYTO_STACK_UNDERFLOW);
  if (w.stack_depth >= w.parameters.stack) return ref_fault(w, CYTO_STACK_OVERFLOW);
  return ref_act(ref_set(w, w.top.value, w.top.doubt), CYTO_DO_PUSH, 0, w.top.value, w.top.doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, SWAP(w)); */
static cyto_change op_swap(cyto_window w) {
  if (w.stack_depth < 2) return ref_fault(w, CYTO_STACK_UNDERFLOW);
  return ref_act(ref_done(w), CYTO_DO_SWAP, 0, 0, 0);
}

cyto_change ref_stack(cyto_window w) {
  switch (w.operation) {
  case CYTO_PUSH: return op_push(w);
  case CYTO_POP: return op_pop(w);
  case CYTO_DUP: return op_dup(w);
  case CYTO_SWAP: return op_swap(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
