#include "ref/decode.h"

#include <stdbool.h>

// Each table of spec/opcodes.h becomes a chain of conditions.
#define FORM_IF(number, name, form) opcode == (number) ? CYTO_FORM_##form:
#define SIZE_IF(name, size) form == CYTO_FORM_##name ? (size):
#define SERVICE_OR(number, name, form) service == (number) ||

// NOLINTBEGIN(bugprone-branch-clone)
static uint32_t form_of(uint32_t opcode) { return CYTO_OPCODES(FORM_IF) CYTO_FORM_UNKNOWN; }

static uint32_t size_of(uint32_t form) { return CYTO_FORMS(SIZE_IF) 0; }
// NOLINTEND(bugprone-branch-clone)

static bool is_built_in(uint32_t service) { return CYTO_SERVICES(SERVICE_OR) false; }

static uint32_t byte_at(cyto_program program, int64_t offset) {
  return offset < program.length ? program.code[offset] : 0;
}

uint32_t ref_program_word(cyto_program program, uint32_t offset) {
  const int64_t at = offset;
  return byte_at(program, at) + 0x100 * byte_at(program, at + 1) +
         0x10000 * byte_at(program, at + 2) + 0x1000000 * byte_at(program, at + 3);
}

static ref_instruction invalid(void) {
  const ref_instruction instruction = {.operation = CYTO_INVALID};
  return instruction;
}

static ref_instruction decode_service(uint32_t service, uint32_t registers) {
  ref_instruction instruction = {CYTO_SYSCALL, registers / 16, registers % 16, service,
                                 CYTO_SIZE_S};
  if (service >= CYTO_FIRST_HOST_CALL) return instruction;
  if (!is_built_in(service)) return invalid();
  instruction.operation = CYTO_SERVICE_BASE + service;
  return instruction;
}

ref_instruction ref_decode(cyto_program program, uint32_t pc) {
  ref_instruction instruction = {.operation = CYTO_HALT};
  if (pc >= program.length) return instruction;

  const uint8_t *bytes = program.code + pc;
  const uint32_t form = form_of(bytes[0]);
  const uint32_t size = size_of(form);
  if (form == CYTO_FORM_UNKNOWN || size > program.length - pc) return invalid();
  if (form == CYTO_FORM_S) return decode_service(bytes[1], bytes[2]);

  instruction.operation = bytes[0];
  instruction.size = size;
  if (size >= 2) instruction.rd = bytes[1];
  if (size == 3) instruction.rs = bytes[2];
  if (size == 4) instruction.immediate = bytes[2] + 0x100u * bytes[3];
  if (instruction.rd >= CYTO_REGISTERS || instruction.rs >= CYTO_REGISTERS) return invalid();
  if (form == CYTO_FORM_J && instruction.rd != 0) return invalid();
  if (form == CYTO_FORM_B && instruction.immediate != 0) return invalid();
  return instruction;
}
