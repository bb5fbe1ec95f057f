// Source text to bytecode. docs/assembly.md describes the language.
#ifndef CYTO_LANG_ASSEMBLER_H
#define CYTO_LANG_ASSEMBLER_H

#include "spec/machine.h"

// Room for the disassembly of the largest program.
enum { LANG_SOURCE_LIMIT = 1 << 30 };

/// The bytes from `address` to the next origin's come from this source line.
typedef struct lang_origin {
  uint32_t address;
  uint32_t line;
} lang_origin;

typedef struct lang_assembly {
  uint8_t *code;
  lang_origin *origins;
  uint32_t length;
  uint32_t origin_count;
} lang_assembly;

/// Needs the default floating-point mode. A failure leaves nothing to free.
cyto_result lang_assemble(const char *source, size_t size, lang_assembly *assembly,
                          cyto_error *error);
/// The line that made the byte at `address`, or 0 past the end.
uint32_t lang_source_line(const lang_assembly *assembly, uint32_t address);
void lang_free_assembly(lang_assembly *assembly);

#endif
