#include "ref/decode.h"

#define FORM_ENTRY(number, name, form) [number] = 1 + CYTO_FORM_##form,
#define SIZE_ENTRY(form, size) size,
static const uint8_t opcode_forms[256] = {CYTO_OPCODES(FORM_ENTRY)}; // 0, or 1 + the form
static const uint8_t service_forms[256] = {CYTO_SERVICES(FORM_ENTRY)};
static const uint8_t sizes[] = {CYTO_FORMS(SIZE_ENTRY) 0};

/*@ assigns \nothing;
    ensures \result == Form(opcode) && \result <= CYTO_FORM_UNKNOWN;
    ensures opcode == CYTO_SYSCALL ==> \result == CYTO_FORM_S; */
static uint32_t form_of(uint8_t opcode) {
  return opcode_forms[opcode] ? opcode_forms[opcode] - 1 : CYTO_FORM_UNKNOWN;
}

/*@ requires form <= CYTO_FORM_UNKNOWN; assigns \nothing; ensures \result == Size(form); */
static uint32_t size_of(uint32_t form) { return sizes[form]; }

/*@ assigns \nothing; ensures \result == BuiltIn(service); */
static uint32_t built_in(uint8_t service) { return service_forms[service] != 0; }

/*@ requires IsProgram(program) && offset >= 0;
    assigns \nothing; ensures \result == Byte(program, offset); */
static uint8_t byte_at(cyto_program program, int64_t offset) {
  return offset < program.length ? program.code[offset] : 0;
}

uint32_t ref_program_word(cyto_program program, uint32_t offset) {
  const int64_t at = offset;
  return byte_at(program, at) + 0x100u * byte_at(program, at + 1) +
         0x10000u * byte_at(program, at + 2) + 0x1000000u * byte_at(program, at + 3);
}

/*@ assigns \nothing; ensures Is(\result, operation, rd, rs, immediate, size); */
static cyto_decoded decoded(uint32_t operation, uint32_t rd, uint32_t rs, uint32_t immediate,
                            uint32_t size) {
  const cyto_decoded instruction = {operation, rd, rs, immediate, size};
  return instruction;
}

/*@ requires form <= CYTO_FORM_UNKNOWN && (op == CYTO_SYSCALL ==> form == CYTO_FORM_S);
    assigns \nothing;
    ensures Encodes(form, op, a, b, c, \result);
    ensures Fits(\result, Size(form)); */
static cyto_decoded decode_form(uint32_t form, uint8_t op, uint8_t a, uint8_t b, uint8_t c) {
  const uint32_t size = size_of(form);
  if (form == CYTO_FORM_S) {
    if (a >= CYTO_FIRST_HOST_CALL) return decoded(CYTO_SYSCALL, b / 16, b % 16, a, size);
    if (built_in(a)) return decoded(CYTO_SERVICE_BASE + a, b / 16, b % 16, a, size);
  } else if (size > 0) {
    const uint32_t rd = size >= 2 ? a : 0, rs = size == 3 ? b : 0;
    const uint32_t immediate = size == 4 ? b + 0x100 * c : 0;
    const uint32_t must_be_zero = form == CYTO_FORM_J ? rd : form == CYTO_FORM_B ? immediate : 0;
    if (rd < CYTO_REGISTERS && rs < CYTO_REGISTERS && must_be_zero == 0)
      return decoded(op, rd, rs, immediate, size);
  }
  return decoded(CYTO_INVALID, 0, 0, 0, 0);
}

cyto_decoded ref_decode(cyto_program program, uint32_t pc) {
  if (pc >= program.length) return decoded(CYTO_HALT, 0, 0, 0, 0);
  const int64_t at = pc;
  const uint8_t op = byte_at(program, at);
  const uint32_t form = form_of(op);
  if (at + size_of(form) > program.length) return decoded(CYTO_INVALID, 0, 0, 0, 0);
  return decode_form(form, op, byte_at(program, at + 1), byte_at(program, at + 2),
                     byte_at(program, at + 3));
}
