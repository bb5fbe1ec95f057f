// Opcodes 0 to 8: jumps, calls and HALT.
#ifndef CYTO_SPEC_ACSL_CONTROL_H
#define CYTO_SPEC_ACSL_CONTROL_H

#include "spec/acsl/change.h"

/*@
  logic integer Target(cyto_window w) = w.pc + 6 + Signed16(w.immediate);

  logic cyto_change Branch(cyto_window w, boolean taken) =
    !taken ? Done(w) :
    Jump(w, Done(w), Target(w), Target(w) <= w.pc ? CYTO_CHECKPOINT : CYTO_GOES_ON);

  logic cyto_change NOP(cyto_window w) = Done(w);
  logic cyto_change HALT(cyto_window w) = EndSlice({Done(w) \with .pc = w.pc}, CYTO_HALTED);
  logic cyto_change JMP(cyto_window w) = Branch(w, \true);
  logic cyto_change JZ(cyto_window w) = Branch(w, w.rd == 0);
  logic cyto_change JNZ(cyto_window w) = Branch(w, w.rd != 0);
  logic cyto_change JE(cyto_window w) = Branch(w, w.equal != 0);
  logic cyto_change JNE(cyto_window w) = Branch(w, w.equal == 0);
  logic cyto_change CALL(cyto_window w) = CallTo(w, Done(w), Target(w));
  logic cyto_change RET(cyto_window w) =
    w.call_depth == 0 ? Fault(w, CYTO_STACK_UNDERFLOW) :
    Jump(w, Act(Done(w), CYTO_DO_RETURN, 0, 0, 0), w.return_address, CYTO_CHECKPOINT);

  logic cyto_change Control(cyto_window w) =
    w.operation == CYTO_NOP ? NOP(w) :
    w.operation == CYTO_HALT ? HALT(w) :
    w.operation == CYTO_JMP ? JMP(w) :
    w.operation == CYTO_JZ ? JZ(w) :
    w.operation == CYTO_JNZ ? JNZ(w) :
    w.operation == CYTO_JE ? JE(w) :
    w.operation == CYTO_JNE ? JNE(w) :
    w.operation == CYTO_CALL ? CALL(w) :
    w.operation == CYTO_RET ? RET(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
