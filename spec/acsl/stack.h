// Opcodes 64 to 67: the data stack.
#ifndef CYTO_SPEC_ACSL_STACK_H
#define CYTO_SPEC_ACSL_STACK_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change PUSH(cyto_window w) =
    w.stack_depth >= w.parameters.stack ? Fault(w, CYTO_STACK_OVERFLOW) :
    Act(Done(w), CYTO_DO_PUSH, 0, w.rd, w.rd_doubt);
  logic cyto_change POP(cyto_window w) =
    w.stack_depth == 0 ? Fault(w, CYTO_STACK_UNDERFLOW) :
    Act(Set(w, w.top.value, w.top.doubt), CYTO_DO_POP, 0, 0, 0);
  logic cyto_change DUP(cyto_window w) =
    w.stack_depth == 0 ? Fault(w, CYTO_STACK_UNDERFLOW) :
    w.stack_depth >= w.parameters.stack ? Fault(w, CYTO_STACK_OVERFLOW) :
    Act(Set(w, w.top.value, w.top.doubt), CYTO_DO_PUSH, 0, w.top.value, w.top.doubt);
  logic cyto_change SWAP(cyto_window w) =
    w.stack_depth < 2 ? Fault(w, CYTO_STACK_UNDERFLOW) : Act(Done(w), CYTO_DO_SWAP, 0, 0, 0);

  logic cyto_change Stack(cyto_window w) =
    w.operation == CYTO_PUSH ? PUSH(w) :
    w.operation == CYTO_POP ? POP(w) :
    w.operation == CYTO_DUP ? DUP(w) :
    w.operation == CYTO_SWAP ? SWAP(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
