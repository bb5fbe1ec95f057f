// What the assembler and the disassembler know of each operation, all from spec/opcodes.h.
#ifndef CYTO_LANG_MNEMONICS_H
#define CYTO_LANG_MNEMONICS_H

#include "spec/opcodes.h"

typedef struct lang_mnemonic {
  char name[20];  // empty for a number that is no operation
  cyto_form form; // for a service, the registers that it uses
} lang_mnemonic;

/// By cyto_operation.
extern const lang_mnemonic lang_mnemonics[CYTO_OPERATION_LIMIT];

#endif
