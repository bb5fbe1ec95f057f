// Sending and receiving.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures \result == Send(w, c, kind); */
static cyto_change send(cyto_window w, cyto_change c, uint32_t kind) {
  if (w.rd >= w.parameters.agents) return ref_fault(w, CYTO_BAD_AGENT);
  if (w.outstanding >= w.parameters.credit) return ref_defer(w);
  return ref_emit(w, c, kind, w.rd, w.rs, w.rs_doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, TELL(w)); */
static cyto_change op_tell(cyto_window w) { return send(w, ref_done(w), CYTO_MESSAGE_TELL); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ASK(w)); */
static cyto_change op_ask(cyto_window w) {
  return send(w, ref_end_slice(ref_done(w), CYTO_ASKING), CYTO_MESSAGE_QUESTION);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, BROADCAST(w)); */
static cyto_change op_broadcast(cyto_window w) {
  if (w.outstanding >= w.parameters.credit) return ref_defer(w);
  return ref_emit(w, ref_done(w), CYTO_MESSAGE_BROADCAST, 0, w.rd, w.rd_doubt);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, LISTEN(w)); */
static cyto_change op_listen(cyto_window w) {
  if (w.oldest.kind == CYTO_MESSAGE_NONE) return ref_defer(w);
  cyto_change c = ref_set(w, w.oldest.cell.value, w.oldest.cell.doubt);
  c.rs = w.oldest.sender;
  c.rs_doubt = 0;
  return ref_act(c, CYTO_DO_TAKE, 0, 0, 0);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, DELEGATE(w)); */
static cyto_change op_delegate(cyto_window w) { return send(w, ref_done(w), CYTO_MESSAGE_TASK); }

cyto_change ref_messages(cyto_window w) {
  switch (w.operation) {
  case CYTO_TELL: return op_tell(w);
  case CYTO_ASK: return op_ask(w);
  case CYTO_BROADCAST: return op_broadcast(w);
  case CYTO_LISTEN: return op_listen(w);
  case CYTO_DELEGATE: return op_delegate(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
