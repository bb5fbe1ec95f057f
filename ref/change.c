#include "ref/change.h"

cyto_change ref_done(cyto_window w) {
  const cyto_change c = {.flow = CYTO_GOES_ON,
                         .status = CYTO_READY,
                         .pc = w.next,
                         .rd = w.rd,
                         .rd_doubt = w.rd_doubt,
                         .rs = w.rs,
                         .rs_doubt = w.rs_doubt,
                         .equal = w.equal,
                         .atp = w.atp,
                         .shift = w.shift,
                         .draws = w.draws};
  return c;
}

cyto_change ref_fault(cyto_window w, uint32_t fault) {
  cyto_change c = ref_done(w);
  c.flow = CYTO_FAILS;
  c.fault = fault;
  return c;
}

cyto_change ref_defer(cyto_window w) {
  cyto_change c = ref_done(w);
  c.flow = CYTO_DEFERS;
  return c;
}

cyto_change ref_set(cyto_window w, uint32_t value, uint32_t doubt) {
  cyto_change c = ref_done(w);
  c.rd = value;
  c.rd_doubt = doubt;
  return c;
}

cyto_change ref_certain(cyto_window w, uint32_t value) { return ref_set(w, value, 0); }

cyto_change ref_binary(cyto_window w, uint32_t value) {
  return ref_set(w, value, ref_add_doubt(w.rd_doubt, w.rs_doubt));
}

cyto_change ref_unary(cyto_window w, uint32_t value) { return ref_set(w, value, w.rd_doubt); }

cyto_change ref_map(cyto_window w, uint32_t value) { return ref_set(w, value, w.rs_doubt); }

cyto_change ref_end_slice(cyto_change c, uint32_t status) {
  c.flow = CYTO_ENDS_SLICE;
  c.status = status;
  return c;
}

cyto_change ref_act(cyto_change c, uint32_t action, uint32_t target, uint32_t value,
                    uint32_t doubt) {
  c.action = action;
  c.target = target;
  c.value = value;
  c.doubt = doubt;
  return c;
}

cyto_change ref_emit(cyto_window w, cyto_change c, uint32_t effect, uint32_t target, uint32_t value,
                     uint32_t doubt) {
  if (w.pending >= w.parameters.outbox) return ref_defer(w);
  c.effect = effect;
  return ref_act(c, CYTO_DO_EMIT, target, value, doubt);
}

cyto_change ref_jump(cyto_window w, cyto_change c, int64_t target, uint32_t flow) {
  if (target < 0 || target > w.length) return ref_fault(w, CYTO_BAD_JUMP);
  c.pc = (uint32_t)target;
  c.flow = flow;
  return c;
}

cyto_change ref_call(cyto_window w, cyto_change c, int64_t target) {
  if (target < 0 || target > w.length) return ref_fault(w, CYTO_BAD_JUMP);
  if (w.call_depth >= w.parameters.stack) return ref_fault(w, CYTO_STACK_OVERFLOW);
  return ref_jump(w, ref_act(c, CYTO_DO_CALL, 0, w.next, 0), target, CYTO_CHECKPOINT);
}

cyto_change ref_allocate(cyto_window w, uint32_t bytes) {
  const uint32_t run = w.found.free_run;
  if (bytes == 0 || run == CYTO_NONE) return ref_certain(w, CYTO_NONE);
  const int64_t address = ref_heap_start(w.parameters.memory) + (int64_t)run * CYTO_HEAP_BLOCK;
  return ref_act(ref_certain(w, (uint32_t)address), CYTO_DO_ALLOCATE, run, ref_blocks(bytes), 0);
}
