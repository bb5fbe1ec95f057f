#include "lang/mnemonics.h"

#define MNEMONIC(number, name, form) [CYTO_##name] = {#name, CYTO_FORM_##form},

const lang_mnemonic lang_mnemonics[CYTO_OPERATION_LIMIT] = {CYTO_OPCODES(MNEMONIC)
                                                                CYTO_SERVICES(MNEMONIC)};
