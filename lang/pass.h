// One pass over a source: what the statements share.
//
// The size of a MOVI depends on its value, which may be a label further on. So the assembler
// repeats the pass until no name changes its value. Only the last pass's error counts, and a
// statement keeps its size when its value is wrong, so that an error cannot unsettle the labels.
#ifndef CYTO_LANG_PASS_H
#define CYTO_LANG_PASS_H

#include "lang/assembler.h"
#include "lang/operands.h"
#include "spec/opcodes.h"

typedef struct lang_pass {
  lang_parser parser;
  lang_assembly output;
  size_t code_capacity, origin_capacity;
  uint8_t *wide_lines; // a bit for each line whose MOVI needs three instructions; never cleared
  bool widen_all;      // give three to every MOVI that depends on a label
  bool unsettled;      // a name has changed its value in this pass
  cyto_result fatal;   // a failure that no later pass can mend
} lang_pass;

void lang_emit(lang_pass *pass, const uint8_t *bytes, uint32_t count);

/// The operand's integer, after an error if it is a float or outside the range.
int64_t lang_integer_in(lang_pass *pass, lang_operand operand, int64_t least, int64_t most);
/// The bits of a float, or of an integer that fits in 32 of them, signed or not.
uint32_t lang_word_of(lang_pass *pass, lang_operand operand);

/// Reads the operands of an instruction, and emits it.
void lang_assemble_instruction(lang_pass *pass, cyto_operation operation);

#endif
