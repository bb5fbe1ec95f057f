// Whole inputs: new ones, and changes that keep a program's jumps on their targets.
#include "fuzz/generate.h"

#include <string.h>

// The bytes of a header that pick from lists.
enum { CHOICES = offsetof(fuzz_header, unused) };

static fuzz_write random_write(fuzz_random *random) {
  fuzz_write write = {.tick = (uint8_t)FUZZ_ANY(random, 0, 0, 1, 1, 2, 3, 5, 7)};
  write.target = (uint8_t)fuzz_below(random, CYTO_REGISTERS + 6);
  write.first = (uint8_t)FUZZ_ANY(random, 0, 0, 1, 2, 255);
  write.spared = (uint8_t)FUZZ_ANY(random, 0, 0, 1, 255);
  write.cell.value = fuzz_constant(random);
  write.cell.doubt = FUZZ_ANY(random, 0, 0, 1, 7282, 65536, 0x80000000, CYTO_MAX_DOUBT);
  write.step = FUZZ_ANY(random, 0, 1, 4, 0x9E3779B9);
  return write;
}

static void write_new_program(fuzz_random *random, fuzz_input *input, uint32_t index) {
  input->code[index].length = 0;
  fuzz_writer writer =
      fuzz_new_writer(random, fuzz_plan_of(&input->header).parameters, &input->code[index]);
  fuzz_write_program(&writer);
  // The host's writes matter most in registers that a program uses.
  fuzz_write *write = &input->header.write[index % FUZZ_WRITES];
  if (write->target < CYTO_REGISTERS) write->target = fuzz_register(&writer);
}

static void write_missing_programs(fuzz_random *random, fuzz_input *input) {
  for (uint32_t i = 0; i < fuzz_plan_of(&input->header).program_count; i++)
    if (input->code[i].length == 0) write_new_program(random, input, i);
}

void fuzz_generate(fuzz_random *random, fuzz_input *input) {
  fuzz_header *header = &input->header;
  *header = (fuzz_header){0};
  for (size_t i = 0; i < CHOICES; i++) ((uint8_t *)header)[i] = (uint8_t)fuzz_bits(random);
  if (!fuzz_one_in(random, 6)) header->host_calls = UINT8_MAX;
  for (size_t i = 0; i < FUZZ_WRITES; i++) header->write[i] = random_write(random);
  for (size_t i = 0; i < FUZZ_PROGRAMS; i++) input->code[i].length = 0;
  write_missing_programs(random, input);
}

// Changes to a program

static cyto_instruction instruction_at(const fuzz_code *code, uint32_t pc) {
  return cyto_decode((cyto_program){code->bytes, code->length}, pc);
}

/// The address that many instructions on, where a bad byte counts as one.
static uint32_t advance(const fuzz_code *code, uint32_t pc, uint32_t instructions) {
  for (; instructions && pc < code->length; instructions--) {
    const uint32_t size = instruction_at(code, pc).size;
    pc += size ? size : 1;
  }
  return pc;
}

/// The address of a random instruction, or the program's end.
static uint32_t random_place(fuzz_random *random, const fuzz_code *code) {
  const uint32_t wanted = fuzz_below(random, code->length + 1);
  uint32_t pc = 0;
  while (pc < wanted) pc = advance(code, pc, 1);
  return pc;
}

static bool is_jump(cyto_instruction instruction) {
  const cyto_form form = cyto_opcode_form(instruction.operation);
  return form == CYTO_FORM_J || form == CYTO_FORM_RJ;
}

/// Replaces the bytes from `start` to `end`, if the result fits.
static void splice(fuzz_code *code, uint32_t start, uint32_t end, const uint8_t *bytes,
                   uint32_t size) {
  const uint32_t growth = size - (end - start);
  if (code->length + growth > FUZZ_PROGRAM_BYTES) return;
  for (uint32_t pc = 0; pc < code->length; pc = advance(code, pc, 1)) {
    cyto_instruction jump = instruction_at(code, pc);
    if (!is_jump(jump)) continue;
    uint32_t target = cyto_jump_target(jump, pc);
    if (target > start) target = target >= end ? target + growth : start;
    jump.immediate = (int32_t)(target - (pc >= end ? pc + growth : pc) - CYTO_JUMP_BIAS);
    fuzz_encode(jump, code->bytes + pc);
  }
  memmove(code->bytes + start + size, code->bytes + end, code->length - end);
  memcpy(code->bytes + start, bytes, size);
  code->length += growth;
}

/// Makes the writer use the registers of the code around `place`.
static void adopt_registers(fuzz_writer *writer, const fuzz_code *code, uint32_t place) {
  uint32_t count = 0;
  for (uint32_t pc = 0; pc < code->length && pc < place + 12; pc = advance(code, pc, 1))
    writer->registers[count++ % writer->register_count] = instruction_at(code, pc).rd;
}

static void write_changed(fuzz_writer *writer, const fuzz_code *code, cyto_instruction old) {
  fuzz_random *random = writer->random;
  cyto_instruction changed = old;
  switch (fuzz_below(random, 5)) {
  case 0: changed.rd = fuzz_register(writer); break;
  case 1: changed.rs = fuzz_register(writer); break;
  case 2: changed.immediate += (int32_t)FUZZ_ANY(random, 1, -1u, 2, -2u, 4, -4u); break;
  case 3:
    if (is_jump(old))
      changed.immediate = (int32_t)(random_place(random, code) - writer->origin - CYTO_JUMP_BIAS);
    else
      changed.immediate = (int16_t)fuzz_constant(random);
    break;
  default:
    do changed.operation = fuzz_operation(random);
    while (is_jump(changed) != is_jump(old));
    if (changed.operation == CYTO_SYSCALL) changed.immediate |= CYTO_FIRST_HOST_CALL;
  }
  fuzz_emit_instruction(writer, changed);
}

/// Inserts, deletes, copies or changes instructions.
static void mutate_instructions(fuzz_random *random, cyto_parameters parameters, fuzz_code *code) {
  fuzz_code patch;
  patch.length = 0;
  fuzz_writer writer = fuzz_new_writer(random, parameters, &patch);
  const uint32_t start = random_place(random, code);
  uint32_t end = start;
  writer.origin = start;
  writer.depth = fuzz_below(random, FUZZ_DEPTH + 1);
  adopt_registers(&writer, code, start);

  switch (fuzz_below(random, 8)) {
  case 0: fuzz_write_operation(&writer, fuzz_operation(random)); break;
  case 1:
  case 2: fuzz_write_fragment(&writer); break;
  case 3:
  case 4: end = advance(code, start, FUZZ_ANY(random, 1, 1, 2, 3, 8, 30)); break;
  case 5: {
    const uint32_t from = random_place(random, code);
    patch.length = advance(code, from, FUZZ_ANY(random, 1, 2, 3, 6)) - from;
    memcpy(patch.bytes, code->bytes + from, patch.length);
    break;
  }
  default: end = advance(code, start, 1); write_changed(&writer, code, instruction_at(code, start));
  }
  splice(code, start, end, patch.bytes, patch.length);
}

/// Reaches what no instruction encodes: bad opcodes, reserved bits and a cut-off end.
static void mutate_bytes(fuzz_random *random, fuzz_code *code) {
  const uint32_t place = fuzz_below(random, code->length);
  switch (fuzz_below(random, 3)) {
  case 0: code->length = place; break;
  case 1: code->bytes[place] ^= (uint8_t)(1 << fuzz_below(random, 8)); break;
  default: code->bytes[place] = (uint8_t)fuzz_bits(random);
  }
}

void fuzz_mutate(fuzz_random *random, fuzz_input *input) {
  const fuzz_plan plan = fuzz_plan_of(&input->header);
  const uint32_t index = fuzz_below(random, plan.program_count);
  const uint32_t choice = fuzz_below(random, CHOICES), write = fuzz_below(random, FUZZ_WRITES);
  switch (fuzz_below(random, 20)) {
  case 0: write_new_program(random, input, index); break;
  case 1: input->header.write[write] = random_write(random); break;
  case 2 ... 5:
    ((uint8_t *)&input->header)[choice] = (uint8_t)fuzz_bits(random);
    write_missing_programs(random, input);
    break;
  case 6 ... 7: mutate_bytes(random, &input->code[index]); break;
  default: mutate_instructions(random, plan.parameters, &input->code[index]);
  }
}
