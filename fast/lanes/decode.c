// From instructions to the stretches that lanes run.
#include "fast/lanes/gang.h"

enum { NO_REGISTER = CYTO_REGISTERS };

static uint16_t row_of(uint32_t reg) { return offsetof(block, values) + reg * sizeof(row); }

#define CASE(NAME) case CYTO_##NAME:

/// Describes an instruction that finds its rd operand in register `a`. False if it is no vector
/// arithmetic.
static bool describe(cyto_instruction i, uint8_t a, lane_op *op) {
  *op = (lane_op){.operation = i.operation,
                  .doubt_from = {NO_REGISTER, NO_REGISTER},
                  .d = row_of(i.rd),
                  .a = row_of(a),
                  .b = row_of(i.rs),
                  .immediate = (uint32_t)i.immediate};
  // clang-format off
  switch (i.operation) {
  FAST_BINARIES(CASE)
    op->doubt_from[0] = a;
    op->doubt_from[1] = i.rs;
    return true;
  FAST_UNARIES(CASE) CASE(ADDI)
    op->doubt_from[0] = a;
    return true;
  FAST_MAPS(CASE)
    op->doubt_from[0] = i.rs;
    return true;
  CASE(CMP)
    op->operation = CYTO_CEQ;
    op->d = offsetof(block, equal);
    return true;
  CASE(MOVI) return true;
  default: return false;
  }
  // clang-format on
}

/// If `move` only feeds the arithmetic after it, describes the two as one and returns the second's size.
static uint32_t fuse(cyto_program program, uint32_t pc, cyto_instruction move, lane_op *op) {
  cyto_instruction next = cyto_decode(program, pc + move.size);
  if (next.rs == move.rd) next.rs = move.rs;
  lane_op fused;
  if (move.operation != CYTO_MOV || next.rd != move.rd || next.operation == CYTO_CMP ||
      !describe(next, move.rs, &fused))
    return 0;
  *op = fused;
  return next.size;
}

void fast_decode_stretch(const gang *g, uint32_t pc, stretch *decoded) {
  *decoded =
      (stretch){.tag = g->program_tag + pc, .then = {.operation = CYTO_NOP}, .target = NO_ADDRESS};
  uint32_t steps = 0, offset = 0;
  lane_op *op = decoded->ops;
  for (; op < decoded->ops + STRETCH_OPS; op++) {
    const cyto_instruction i = cyto_decode(g->program, pc + offset);
    if (!describe(i, i.rd, op)) {
      const uint32_t target = cyto_jump_target(i, pc + offset);
      const bool jumps = i.operation >= CYTO_JMP && i.operation <= CYTO_JNE;
      if (jumps && target <= g->program.length) decoded->target = target;
      decoded->then = i;
      break;
    }
    const uint32_t more = fuse(g->program, pc + offset, i, op);
    op->steps = (uint8_t)steps;
    op->offset = (uint8_t)offset;
    steps += more ? 2 : 1;
    offset += i.size + more;
    decoded->registers |= 1u << i.rd | 1u << op->doubt_from[0] | 1u << op->doubt_from[1];
  }
  *op = (lane_op){.operation = CYTO_INVALID, .steps = (uint8_t)steps, .offset = (uint8_t)offset};
}
