// The decoder for everything but the reference interpreter, which has its own, proved one.
#ifndef CYTO_SPEC_ENCODING_H
#define CYTO_SPEC_ENCODING_H

#include "spec/machine.h"
#include "spec/opcodes.h"

#include <stdbool.h>

// Marks a function that C, C++ and CUDA device code all expand in place.
#ifdef __CUDACC__
#define CYTO_INLINE static __host__ __device__ __forceinline__
#else
#define CYTO_INLINE static inline __attribute__((always_inline, unused))
#endif

typedef struct cyto_instruction {
  uint8_t operation; // a cyto_operation
  uint8_t rd, rs;    // 0 where the form has none
  uint8_t size;      // in bytes; 0 for CYTO_INVALID and for the HALT at the program's end
  int32_t immediate; // the sign-extended immediate or offset, or a service's number
} cyto_instruction;

#define CYTO_FORM_CASE(number, name, form) \
  case CYTO_##name: return CYTO_FORM_##form;

/// The encoding of an opcode, or CYTO_FORM_UNKNOWN.
CYTO_INLINE cyto_form cyto_opcode_form(uint32_t opcode) {
  switch (opcode) {
    CYTO_OPCODES(CYTO_FORM_CASE) // NOLINT(bugprone-branch-clone): a table
  default: return CYTO_FORM_UNKNOWN;
  }
}

/// The registers that a built-in service uses (form NONE, R or RR), or CYTO_FORM_UNKNOWN.
CYTO_INLINE cyto_form cyto_service_form(uint32_t service) {
  switch (CYTO_SERVICE_BASE + service) {
    CYTO_SERVICES(CYTO_FORM_CASE) // NOLINT(bugprone-branch-clone): a table
  default: return CYTO_FORM_UNKNOWN;
  }
}

#define CYTO_SIZE_CASE(form, size) \
  case CYTO_FORM_##form: return size;

CYTO_INLINE uint32_t cyto_form_size(cyto_form form) {
  switch (form) {
    CYTO_FORMS(CYTO_SIZE_CASE) // NOLINT(bugprone-branch-clone): a table
  default: return 0;
  }
}

/// Decodes `left` bytes that begin with an opcode of this form. A caller that already knows the
/// form passes a constant, and only that form's code remains.
CYTO_INLINE cyto_instruction cyto_decode_form(cyto_form form, const uint8_t *bytes, uint32_t left) {
  const cyto_instruction invalid = {CYTO_INVALID, 0, 0, 0, 0};
  const uint32_t size = cyto_form_size(form);
  if (size == 0 || size > left) return invalid;

  cyto_instruction decoded = {bytes[0], 0, 0, (uint8_t)size, 0};
  if (form == CYTO_FORM_S) {
    decoded.rd = bytes[2] >> 4;
    decoded.rs = bytes[2] & 15;
    decoded.immediate = bytes[1];
    if (bytes[1] >= CYTO_FIRST_HOST_CALL) return decoded;
    decoded.operation = (uint8_t)(CYTO_SERVICE_BASE + bytes[1]);
    return cyto_service_form(bytes[1]) == CYTO_FORM_UNKNOWN ? invalid : decoded;
  }
  if (size > 1) decoded.rd = bytes[1];
  if (size == 3) decoded.rs = bytes[2];
  if (size == 4) decoded.immediate = (int16_t)(bytes[2] | bytes[3] << 8);
  if ((decoded.rd | decoded.rs) >= CYTO_REGISTERS) return invalid;
  if (form == CYTO_FORM_J && decoded.rd != 0) return invalid;
  if (form == CYTO_FORM_B && decoded.immediate != 0) return invalid;
  return decoded;
}

/// The instruction at `pc`, which is at most the program's length.
CYTO_INLINE cyto_instruction cyto_decode(cyto_program program, uint32_t pc) {
  const cyto_instruction end = {CYTO_HALT, 0, 0, 0, 0};
  if (pc >= program.length) return end;
  const uint8_t *bytes = program.code + pc;
  return cyto_decode_form(cyto_opcode_form(bytes[0]), bytes, program.length - pc);
}

/// Where the jump or call at `pc` goes. A target before the program wraps to one far past its end.
CYTO_INLINE uint32_t cyto_jump_target(cyto_instruction jump, uint32_t pc) {
  return pc + CYTO_JUMP_BIAS + (uint32_t)jump.immediate;
}

#endif
