// Opcodes 96 to 100: messages, as far as the slice takes them.
#ifndef CYTO_SPEC_ACSL_MESSAGES_H
#define CYTO_SPEC_ACSL_MESSAGES_H

#include "spec/acsl/change.h"

/*@
  // Sends the cell rs to agent rd.
  logic cyto_change Send(cyto_window w, cyto_change c, integer kind) =
    w.rd >= w.parameters.agents ? Fault(w, CYTO_BAD_AGENT) :
    w.outstanding >= w.parameters.credit ? Defer(w) :
    Emit(w, c, kind, w.rd, w.rs, w.rs_doubt);

  logic cyto_change TELL(cyto_window w) = Send(w, Done(w), CYTO_MESSAGE_TELL);
  logic cyto_change ASK(cyto_window w) =
    Send(w, EndSlice(Done(w), CYTO_ASKING), CYTO_MESSAGE_QUESTION);
  logic cyto_change BROADCAST(cyto_window w) =
    w.outstanding >= w.parameters.credit ? Defer(w) :
    Emit(w, Done(w), CYTO_MESSAGE_BROADCAST, 0, w.rd, w.rd_doubt);
  logic cyto_change LISTEN(cyto_window w) =
    w.oldest.kind == CYTO_MESSAGE_NONE ? Defer(w) :
    Act({{Set(w, w.oldest.cell.value, w.oldest.cell.doubt)
          \with .rs = w.oldest.sender} \with .rs_doubt = (uint32_t)0}, CYTO_DO_TAKE, 0, 0, 0);
  logic cyto_change DELEGATE(cyto_window w) = Send(w, Done(w), CYTO_MESSAGE_TASK);

  logic cyto_change Messages(cyto_window w) =
    w.operation == CYTO_TELL ? TELL(w) :
    w.operation == CYTO_ASK ? ASK(w) :
    w.operation == CYTO_BROADCAST ? BROADCAST(w) :
    w.operation == CYTO_LISTEN ? LISTEN(w) :
    w.operation == CYTO_DELEGATE ? DELEGATE(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
