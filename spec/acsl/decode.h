// The manual's "Encoding": which instruction the bytes at an offset are.
#ifndef CYTO_SPEC_ACSL_DECODE_H
#define CYTO_SPEC_ACSL_DECODE_H

#include "spec/machine.h"
#include "spec/opcodes.h"

typedef struct cyto_decoded {
  uint32_t operation; // a cyto_operation
  uint32_t rd, rs;    // register numbers; 0 where the form has none
  uint32_t immediate; // the 16 bits of an immediate or offset, or a service's number
  uint32_t size;      // in bytes; 0 for CYTO_INVALID and for the HALT at the program's end
} cyto_decoded;

// The tables of spec/opcodes.h, as chains of conditions.
#define CYTO_FORM_IF(number, name, form) opcode == (number) ? CYTO_FORM_##form:
#define CYTO_SIZE_IF(name, size) form == CYTO_FORM_##name ? (size):
#define CYTO_SERVICE_IF(number, name, form) service == (number) ? 1:

/*@
  predicate IsProgram(cyto_program p) =
    p.length <= CYTO_PROGRAM_LIMIT && \valid_read(p.code + (0 .. p.length - 1));

  logic integer Form(integer opcode) = CYTO_OPCODES(CYTO_FORM_IF) CYTO_FORM_UNKNOWN;
  logic integer Size(integer form) = CYTO_FORMS(CYTO_SIZE_IF) 0;
  logic integer BuiltIn(integer service) = CYTO_SERVICES(CYTO_SERVICE_IF) 0;

  logic integer Byte(cyto_program p, integer at) = at < p.length ? p.code[at] : 0;
  logic integer Half(cyto_program p, integer at) = Byte(p, at) + 0x100 * Byte(p, at + 1);
  logic integer Word(cyto_program p, integer at) = Half(p, at) + 0x10000 * Half(p, at + 2);

  predicate Is(cyto_decoded i, integer operation, integer rd, integer rs, integer immediate,
               integer size) =
    i.operation == operation && i.rd == rd && i.rs == rs && i.immediate == immediate &&
    i.size == size;

  predicate Invalid(cyto_decoded i) = Is(i, CYTO_INVALID, 0, 0, 0, 0);

  // The bytes op, a, b and c, of which the form uses its size.
  predicate Encodes(integer form, integer op, integer a, integer b, integer c, cyto_decoded i) =
    form == CYTO_FORM_NONE ? Is(i, op, 0, 0, 0, 1) :
    form == CYTO_FORM_R && a < 16 ? Is(i, op, a, 0, 0, 2) :
    form == CYTO_FORM_RR && a < 16 && b < 16 ? Is(i, op, a, b, 0, 3) :
    form == CYTO_FORM_RI && a < 16 ? Is(i, op, a, 0, b + 256 * c, 4) :
    form == CYTO_FORM_J && a == 0 ? Is(i, op, 0, 0, b + 256 * c, 4) :
    form == CYTO_FORM_RJ && a < 16 ? Is(i, op, a, 0, b + 256 * c, 4) :
    form == CYTO_FORM_B && a < 16 && b == 0 && c == 0 ? Is(i, op, a, 0, 0, 4) :
    form == CYTO_FORM_S && a >= CYTO_FIRST_HOST_CALL ? Is(i, CYTO_SYSCALL, b / 16, b % 16, a, 3) :
    form == CYTO_FORM_S && BuiltIn(a) == 1 ? Is(i, CYTO_SERVICE_BASE + a, b / 16, b % 16, a, 3) :
    Invalid(i);

  predicate Decodes(cyto_program p, integer pc, cyto_decoded i) =
    \let op = Byte(p, pc);
    pc >= p.length ? Is(i, CYTO_HALT, 0, 0, 0, 0) :
    pc + Size(Form(op)) > p.length ? Invalid(i) :
    Encodes(Form(op), op, Byte(p, pc + 1), Byte(p, pc + 2), Byte(p, pc + 3), i);

  // What follows for any bytes, given how many are left.
  predicate Fits(cyto_decoded i, integer left) =
    i.rd < CYTO_REGISTERS && i.rs < CYTO_REGISTERS && i.immediate <= 0xFFFF && i.size <= left &&
    (i.size == 0 ==> i.operation == CYTO_HALT || i.operation == CYTO_INVALID) &&
    (i.operation == CYTO_SYSCALL ==> CYTO_FIRST_HOST_CALL <= i.immediate <= 0xFF);
*/

#endif
