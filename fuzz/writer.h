// Writes bytecode: single instructions, jumps, and operands that keep a program running.
#ifndef CYTO_FUZZ_WRITER_H
#define CYTO_FUZZ_WRITER_H

#include "fuzz/random.h"
#include "spec/encoding.h"

enum { FUZZ_DATA_REGISTERS = 12, FUZZ_DEPTH = 3 };

typedef struct fuzz_writer {
  fuzz_random *random;
  cyto_parameters parameters;
  fuzz_code *code; // what does not fit is dropped
  uint32_t origin; // the address that the first byte will have

  // Few registers, so that operands alias and results feed later instructions.
  uint8_t registers[FUZZ_DATA_REGISTERS];
  uint32_t register_count;
  uint8_t spares[FUZZ_DEPTH + 1]; // for each depth, one that nested blocks leave alone
  uint32_t depth;

  uint32_t caution; // one choice in this many risks a fault; 0 for none
  uint64_t kinds;   // a bit for each kind of fragment that it uses
} fuzz_writer;

/// A writer with a random style. Leaving features out lets the others run deep.
fuzz_writer fuzz_new_writer(fuzz_random *random, cyto_parameters parameters, fuzz_code *code);

uint8_t fuzz_register(fuzz_writer *writer);
/// A register from the same few, other than this one.
uint8_t fuzz_other_register(fuzz_writer *writer, uint8_t taken);
bool fuzz_dares(fuzz_writer *writer);

/// Any opcode or service from the table, or CYTO_SYSCALL for a host call.
cyto_operation fuzz_operation(fuzz_random *random);
/// Mostly values at which integers, floats and confidences change their behaviour.
uint32_t fuzz_constant(fuzz_random *random);
uint32_t fuzz_float(fuzz_random *random);

/// Encodes into at most 4 bytes, and returns their number. `size` is not read.
uint32_t fuzz_encode(cyto_instruction instruction, uint8_t *bytes);

/// `operand` is rs or the immediate, whichever the operation has.
void fuzz_emit(fuzz_writer *writer, cyto_operation operation, uint8_t rd, uint32_t operand);
void fuzz_emit_instruction(fuzz_writer *writer, cyto_instruction instruction);

uint32_t fuzz_here(const fuzz_writer *writer);
void fuzz_jump(fuzz_writer *writer, cyto_operation jump, uint8_t rd, uint32_t target);
/// Emits a jump whose target fuzz_land() sets to the address then reached.
uint32_t fuzz_jump_ahead(fuzz_writer *writer, cyto_operation jump, uint8_t rd);
void fuzz_land(fuzz_writer *writer, uint32_t jump);

// These set `reg`, and may overwrite another of the few registers.

void fuzz_load_constant(fuzz_writer *writer, uint8_t reg, uint32_t value);
void fuzz_load_address(fuzz_writer *writer, uint8_t reg, bool shared);
void fuzz_load_agent(fuzz_writer *writer, uint8_t reg);
void fuzz_load_pattern(fuzz_writer *writer, uint8_t reg);

#endif
