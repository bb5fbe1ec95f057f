// From bytes to an instruction.
#ifndef CYTO_REF_DECODE_H
#define CYTO_REF_DECODE_H

#include "spec/machine.h"
#include "spec/opcodes.h"

typedef struct ref_instruction {
  uint32_t operation; // a cyto_operation
  uint32_t rd, rs;    // register numbers; 0 where the form has none
  uint32_t immediate; // the 16 bits of an immediate or offset, or a service's number
  uint32_t size;      // in bytes; 0 for CYTO_INVALID and for the HALT at the program's end
} ref_instruction;

ref_instruction ref_decode(cyto_program program, uint32_t pc);

/// The little-endian word at any offset of a program. Bytes past the end read 0.
uint32_t ref_program_word(cyto_program program, uint32_t offset);

#endif
