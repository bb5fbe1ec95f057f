// From bytes to an instruction.
#ifndef CYTO_REF_DECODE_H
#define CYTO_REF_DECODE_H

#include "spec/acsl/decode.h"

/*@ requires IsProgram(program) && pc <= program.length;
    assigns \nothing;
    ensures Decodes(program, pc, \result);
    ensures Fits(\result, program.length - pc); */
cyto_decoded ref_decode(cyto_program program, uint32_t pc);

/// The little-endian word at any offset of a program. Bytes past the end read 0.
/*@ requires IsProgram(program); assigns \nothing; ensures \result == Word(program, offset); */
uint32_t ref_program_word(cyto_program program, uint32_t offset);

#endif
