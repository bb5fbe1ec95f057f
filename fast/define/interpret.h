// The plain interpreter: it decodes each instruction every time. The CPU engine runs cold code
// with it. Include it as instructions.h says.
#ifndef CYTO_FAST_DEFINE_INTERPRET_H
#define CYTO_FAST_DEFINE_INTERPRET_H

#include "fast/define/instructions.h"

/// Counts a completed instruction, and moves past it if it left that to its caller.
CYTO_INLINE verdict retire(machine *m, cyto_instruction i, verdict outcome, uint32_t *steps) {
  *steps += completed(outcome);
  if (outcome == STEP_NEXT || outcome == STEP_YIELDED) m->self.pc += i.size;
  return outcome;
}

// Each case decodes its own form, so an instruction costs one dispatch.
#define STEP_IN_FORM(NAME, form)                                             \
  case CYTO_##NAME: {                                                        \
    const cyto_instruction i = cyto_decode_form(form, bytes, left);          \
    return i.size ? retire(m, i, do_##NAME(m, i), steps) : do_INVALID(m, i); \
  }
#define STEP_OPCODE(number, NAME, form) STEP_IN_FORM(NAME, CYTO_FORM_##form)
#define STEP_SERVICE(number, NAME, registers) STEP_IN_FORM(NAME, CYTO_FORM_S)

/// Runs the instruction at pc, and adds 1 to `steps` if it completes.
CYTO_INLINE verdict step(machine *m, uint32_t *steps) {
  const cyto_instruction nothing = {CYTO_INVALID, 0, 0, 0, 0};
  const uint32_t left = m->program.length - m->self.pc;
  if (left == 0) return retire(m, nothing, do_HALT(m, nothing), steps);

  const uint8_t *bytes = m->program.code + m->self.pc;
  uint32_t operation = bytes[0] < CYTO_SERVICE_BASE ? bytes[0] : (uint32_t)CYTO_INVALID;
  if (operation == CYTO_SYSCALL && left > 1 && bytes[1] < CYTO_FIRST_HOST_CALL)
    operation = CYTO_SERVICE_BASE + bytes[1];
  switch (operation) {
    CYTO_OPCODES(STEP_OPCODE)
    CYTO_SERVICES(STEP_SERVICE)
  default: return do_INVALID(m, nothing);
  }
}

/// Runs up to and including the next checkpoint, or the instruction that ends the slice.
CYTO_INLINE verdict run_to_checkpoint(machine *m, uint32_t *steps) {
  for (;;) {
    const verdict outcome = step(m, steps);
    if (outcome >= STEP_CHECKPOINT) return outcome;
  }
}

#endif
