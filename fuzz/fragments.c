// Programs are made of fragments: the idioms that a translator rewrites, control flow around
// further fragments, and conversations between agents.
#include "fuzz/generate.h"

#define ANY(...) FUZZ_ANY(writer->random, __VA_ARGS__)
#define COMPARISONS CYTO_CLT, CYTO_CLE, CYTO_CEQ, CYTO_CGT, CYTO_CGE, CYTO_ULT
#define FLOAT_COMPARISONS CYTO_FLT, CYTO_FLE, CYTO_FEQ
#define FLOAT_ARITHMETIC CYTO_FADD, CYTO_FSUB, CYTO_FMUL, CYTO_FDIV
#define INTEGER_ARITHMETIC \
  CYTO_CADD, CYTO_CSUB, CYTO_CMUL, CYTO_AND, CYTO_OR, CYTO_XOR, CYTO_SHL, CYTO_SHR

static bool one_in(fuzz_writer *writer, uint32_t odds) { return fuzz_one_in(writer->random, odds); }

/// One of the few registers, or now and then the counter of an enclosing loop.
static uint8_t source(fuzz_writer *writer) {
  if (writer->depth == 0 || !one_in(writer, 5)) return fuzz_register(writer);
  return writer->spares[fuzz_below(writer->random, writer->depth)];
}

static void write_block(fuzz_writer *writer) {
  writer->depth++;
  for (uint32_t count = ANY(1, 1, 2, 2, 3, 5); count--;) fuzz_write_fragment(writer);
  writer->depth--;
}

// Straight-line idioms

/// One operation that cannot fault, on rd.
static void write_step(fuzz_writer *writer, uint8_t rd, uint8_t rs) {
  if (one_in(writer, 6)) {
    const uint32_t any = fuzz_constant(writer->random); // or one at the edge of a narrower field
    fuzz_emit(writer, CYTO_ADDI, rd, ANY(any, any, any, any, 127, 128, -128u, -129u));
    return;
  }
  const cyto_operation rare =
      ANY(COMPARISONS, FLOAT_ARITHMETIC, CYTO_CNEG, CYTO_CINC, CYTO_CDEC, CYTO_CMIN, CYTO_CMAX,
          CYTO_CABS, CYTO_NOT, CYTO_SAR, CYTO_MULHU, CYTO_UPPER, CYTO_MOV, CYTO_FCVT, CYTO_CMP);
  fuzz_emit(writer, ANY(INTEGER_ARITHMETIC, CYTO_CADD, rare, rare, rare, rare), rd, rs);
}

static void write_steps(fuzz_writer *writer) {
  for (uint32_t count = ANY(1, 2, 2, 3, 6); count--;) {
    const uint8_t rd = fuzz_register(writer);
    write_step(writer, rd, source(writer));
  }
}

static void write_value(fuzz_writer *writer) {
  const uint8_t rd = fuzz_register(writer);
  if (one_in(writer, 4))
    fuzz_emit(writer, ANY(CYTO_SELF, CYTO_RAND, CYTO_TICK), rd, 0);
  else
    fuzz_load_constant(writer, rd, fuzz_constant(writer->random));
}

/// A copy or a constant in a temporary, an operation on it, and perhaps its use.
static void write_temporary(fuzz_writer *writer) {
  const uint8_t temporary = fuzz_register(writer), original = fuzz_register(writer);
  if (one_in(writer, 3))
    fuzz_load_constant(writer, temporary, fuzz_constant(writer->random));
  else
    fuzz_emit(writer, CYTO_MOV, temporary, original);
  if (one_in(writer, 5)) write_step(writer, original, source(writer)); // the copy must not follow
  if (!one_in(writer, 4)) write_step(writer, temporary, source(writer));
  if (!one_in(writer, 4)) write_step(writer, fuzz_register(writer), temporary);
}

static void write_rotation(fuzz_writer *writer) {
  const uint8_t first = fuzz_register(writer), second = fuzz_register(writer);
  const uint8_t temporary = fuzz_register(writer);
  fuzz_emit(writer, CYTO_MOV, temporary, first);
  fuzz_emit(writer, CYTO_MOV, first, second);
  fuzz_emit(writer, CYTO_MOV, second, temporary);
}

static void write_floats(fuzz_writer *writer) {
  uint8_t rd = fuzz_register(writer);
  for (uint32_t count = ANY(2, 3, 4, 8); count--;) {
    const uint8_t rs = fuzz_register(writer);
    if (one_in(writer, 3)) fuzz_load_constant(writer, rs, fuzz_float(writer->random));
    const cyto_operation rare = ANY(CYTO_FNEG, CYTO_FCVT, CYTO_UTOF, CYTO_FSQRT, CYTO_FFLOOR,
                                    CYTO_FTOI, CYTO_FTOU, FLOAT_COMPARISONS);
    fuzz_emit(writer, ANY(FLOAT_ARITHMETIC, CYTO_FADD, CYTO_FMUL, CYTO_MOV, rare, rare), rd, rs);
    if (one_in(writer, 3)) rd = fuzz_register(writer);
  }
}

/// Folds a result into a register that nothing else writes, so that a wrong one stays visible.
static void write_checksum(fuzz_writer *writer) {
  fuzz_emit(writer, CYTO_CADD, writer->spares[FUZZ_DEPTH], fuzz_register(writer));
}

/// Reads and writes one word several times, as in `a[i] += x`.
static void write_update(fuzz_writer *writer) {
  const bool shared = !writer->parameters.memory || one_in(writer, 3);
  if (shared && !writer->parameters.shared) return;
  const uint8_t address = fuzz_register(writer);
  fuzz_load_address(writer, address, shared);
  for (uint32_t count = ANY(2, 3, 4); count--;) {
    const uint8_t value = fuzz_other_register(writer, address);
    if (one_in(writer, 2)) write_step(writer, value, source(writer));
    fuzz_emit(writer, ANY(CYTO_LOAD, CYTO_LOAD, CYTO_STORE, CYTO_STORE, CYTO_LOADF, CYTO_STOREF),
              value, address);
  }
}

/// Stores to a few shared words, perhaps amid output, and loads the last in the same slice.
static void write_pending_stores(fuzz_writer *writer) {
  const uint32_t words = writer->parameters.shared / 4, count = ANY(2, 3);
  if (words < count) return;
  const uint8_t address = fuzz_register(writer), value = fuzz_other_register(writer, address);
  fuzz_load_constant(writer, address, CYTO_SHARED_BASE);
  for (uint32_t i = 0; i < count; i++) {
    fuzz_emit(writer, CYTO_RAND, value, 0);
    fuzz_emit(writer, one_in(writer, 5) ? CYTO_DEBUG : CYTO_STORE, value, address);
    fuzz_emit(writer, CYTO_ADDI, address, i + 1 < count ? ANY(0, 4, 4) : 0);
  }
  fuzz_emit(writer, CYTO_LOAD, value, address);
}

// Single operations, by family

static void write_any(fuzz_writer *writer) {
  const cyto_operation operation = fuzz_operation(writer->random);
  // A question that nobody answers would stop the agent, and host calls have their own turn.
  if (operation != CYTO_ASK && operation != CYTO_SYSCALL) fuzz_write_operation(writer, operation);
}

#define FAMILY(name, ...)                             \
  static void name(fuzz_writer *writer) {             \
    for (uint32_t count = ANY(1, 1, 2, 4); count--;)  \
      fuzz_write_operation(writer, ANY(__VA_ARGS__)); \
  }

FAMILY(write_memory, CYTO_LOAD, CYTO_LOAD, CYTO_STORE, CYTO_STORE, CYTO_LOADF, CYTO_STOREF)
FAMILY(write_divisions, CYTO_CDIV, CYTO_CMOD, CYTO_UDIV, CYTO_UMOD)
FAMILY(write_heap, CYTO_MALLOC, CYTO_ALLOC, CYTO_MFREE, CYTO_MFREE)
FAMILY(write_doubt, CYTO_CONF, CYTO_CONF, CYTO_DROP, CYTO_TRUST, CYTO_FUSE, CYTO_FUSE, CYTO_GATE,
       CYTO_CONF_Q, CYTO_SURE)
FAMILY(write_genes, CYTO_GENE_EXPR, CYTO_GENE_EXPR, CYTO_ENZYME_BIND, CYTO_PROTEIN_FOLD,
       CYTO_MEMBRANE_CHK, CYTO_QUARANTINE)
FAMILY(write_energy, CYTO_INSTINCT_ACT, CYTO_ATP_GEN, CYTO_ATP_CONSUME, CYTO_ATP_Q,
       CYTO_ATP_TRANSFER, CYTO_ATP_TRANSFER, CYTO_APOPTOSIS_CHK, CYTO_CIRCADIAN_SET)
FAMILY(write_messages, CYTO_TELL, CYTO_TELL, CYTO_DELEGATE, CYTO_BROADCAST, CYTO_BROADCAST,
       CYTO_LISTEN, CYTO_LISTEN, CYTO_YIELD)
FAMILY(write_output, CYTO_DEBUG, CYTO_PUTF, CYTO_PUTC)
FAMILY(write_host_calls, CYTO_SYSCALL)
FAMILY(write_pause, CYTO_YIELD, CYTO_BARRIER, CYTO_BARRIER)

/// One operation many times, which fills gene slots, antibodies, the heap, outbox or credit.
static void write_burst(fuzz_writer *writer) {
  const cyto_operation operation =
      ANY(CYTO_GENE_EXPR, CYTO_QUARANTINE, CYTO_MALLOC, CYTO_STORE, CYTO_TELL, CYTO_BROADCAST);
  for (uint32_t count = ANY(6, 10, 18); count--;) fuzz_write_operation(writer, operation);
}

/// Genes that compete for a signal.
static void write_rivals(fuzz_writer *writer) {
  for (uint32_t count = ANY(2, 3, 5); count--;) fuzz_write_operation(writer, CYTO_GENE_EXPR);
  fuzz_write_operation(writer, CYTO_ENZYME_BIND);
}

static cyto_operation any_atomic(fuzz_writer *writer) {
  return CYTO_ATOMIC_ADD + fuzz_below(writer->random, CYTO_ATOMIC_CAS - CYTO_ATOMIC_ADD + 1);
}

static void write_atomic(fuzz_writer *writer) { fuzz_write_operation(writer, any_atomic(writer)); }

/// Agents part ways, and meet at one word with different atomics in the same tick.
static void write_contention(fuzz_writer *writer) {
  if (!writer->parameters.shared) return;
  const uint8_t address = fuzz_register(writer), operand = fuzz_other_register(writer, address);
  fuzz_load_constant(writer, address, CYTO_SHARED_BASE);
  fuzz_emit(writer, ANY(CYTO_SELF, CYTO_RAND), operand, 0);
  if (one_in(writer, 2)) fuzz_emit(writer, CYTO_CDEC, operand, 0);
  const uint32_t other = fuzz_jump_ahead(writer, ANY(CYTO_JZ, CYTO_JNZ), operand);
  fuzz_emit(writer, any_atomic(writer), operand, address);
  fuzz_land(writer, other);
  fuzz_emit(writer, any_atomic(writer), operand, address);
}

// Control flow

typedef struct condition {
  cyto_operation jump;
  uint8_t reg;
} condition;

static condition write_condition(fuzz_writer *writer) {
  const uint8_t reg = fuzz_register(writer), other = fuzz_other_register(writer, reg);
  switch (fuzz_below(writer->random, 6)) {
  case 0: // the flag, which outlives a change of its operand
    if (one_in(writer, 2)) fuzz_load_constant(writer, other, ANY(0, 1, 2, -1u));
    if (!one_in(writer, 6)) fuzz_emit(writer, CYTO_CMP, source(writer), other);
    if (one_in(writer, 4)) write_step(writer, other, reg);
    return (condition){ANY(CYTO_JE, CYTO_JNE), reg};
  case 1: // agents part ways
    fuzz_emit(writer, ANY(CYTO_SELF, CYTO_RAND), reg, 0);
    fuzz_emit(writer, CYTO_MOVI, other, ANY(1, 2, 3, -1u));
    fuzz_emit(writer, CYTO_AND, reg, other);
    break;
  case 2: write_step(writer, reg, source(writer)); break;
  default: {
    if (one_in(writer, 3)) fuzz_load_constant(writer, other, fuzz_constant(writer->random));
    if (!one_in(writer, 3)) fuzz_emit(writer, CYTO_MOV, reg, source(writer));
    const uint8_t rs = one_in(writer, 2) ? other : source(writer);
    fuzz_emit(writer, ANY(COMPARISONS, FLOAT_COMPARISONS, CYTO_AND), reg, rs);
  }
  }
  if (!one_in(writer, 5)) return (condition){ANY(CYTO_JZ, CYTO_JNZ), reg};
  fuzz_emit(writer, CYTO_MOV, other, reg); // the result is also kept
  const uint8_t tested = ANY(reg, other);
  return (condition){ANY(CYTO_JZ, CYTO_JNZ), tested};
}

static uint32_t write_skip(fuzz_writer *writer) {
  const condition test = write_condition(writer);
  return fuzz_jump_ahead(writer, test.jump, test.reg);
}

static void write_branch(fuzz_writer *writer) {
  uint32_t pending = write_skip(writer);
  write_block(writer);
  if (one_in(writer, 2)) {
    const uint32_t end = fuzz_jump_ahead(writer, CYTO_JMP, 0);
    fuzz_land(writer, pending);
    write_block(writer);
    pending = end;
  }
  fuzz_land(writer, pending);
}

static uint32_t trip_count(fuzz_writer *writer) {
  return writer->depth ? ANY(1, 2, 3, 5, 12, 40) : ANY(2, 3, 10, 40, 100, 300, 1000);
}

static void write_countdown(fuzz_writer *writer) {
  const uint8_t counter = writer->spares[writer->depth];
  fuzz_emit(writer, CYTO_MOVI, counter, trip_count(writer));
  const uint32_t top = fuzz_here(writer);
  write_block(writer);
  const bool breaks = one_in(writer, 4);
  const uint32_t exit = breaks ? write_skip(writer) : 0;
  fuzz_emit(writer, ANY(CYTO_CDEC, CYTO_CDEC, CYTO_ADDI), counter, -1u);
  fuzz_jump(writer, CYTO_JNZ, counter, top);
  if (breaks) fuzz_land(writer, exit);
}

/// The jump that is taken while the counter is below the limit.
static condition write_limit_test(fuzz_writer *writer, uint8_t counter, uint32_t limit) {
  const uint8_t reg = fuzz_register(writer), bound = fuzz_other_register(writer, reg);
  fuzz_load_constant(writer, bound, limit);
  if (one_in(writer, 2)) {
    fuzz_emit(writer, CYTO_CMP, counter, bound);
    return (condition){CYTO_JNE, 0};
  }
  const cyto_operation test = ANY(CYTO_CLT, CYTO_CLE, CYTO_ULT, CYTO_CGE, CYTO_CGT, CYTO_CEQ);
  fuzz_emit(writer, CYTO_MOV, reg, counter);
  fuzz_emit(writer, test, reg, bound);
  const bool below = test == CYTO_CLT || test == CYTO_CLE || test == CYTO_ULT;
  return (condition){below ? CYTO_JNZ : CYTO_JZ, reg};
}

/// Counts up, and with a stride of 4 walks through memory, at times past its end.
static void write_count_up(fuzz_writer *writer) {
  const uint8_t counter = writer->spares[writer->depth];
  const uint32_t stride = ANY(1, 4), limit = stride * trip_count(writer);
  const bool walks = stride == 4 && (limit < writer->parameters.memory || writer->caution);
  const bool tests_first = one_in(writer, 3);
  fuzz_emit(writer, CYTO_MOVI, counter, 0);
  const uint32_t entry = tests_first ? fuzz_jump_ahead(writer, CYTO_JMP, 0) : 0;
  const uint32_t top = fuzz_here(writer);
  if (walks) fuzz_emit(writer, CYTO_LOAD, fuzz_register(writer), counter);
  write_block(writer);
  if (walks) fuzz_emit(writer, CYTO_STORE, fuzz_register(writer), counter);
  fuzz_emit(writer, stride == 1 ? CYTO_CINC : CYTO_ADDI, counter, stride);
  if (tests_first) fuzz_land(writer, entry);
  const condition again = write_limit_test(writer, counter, limit);
  fuzz_jump(writer, again.jump, again.reg, top);
}

/// A loop that tests at its top, and ends only if its data make it.
static void write_while(fuzz_writer *writer) {
  const uint32_t top = fuzz_here(writer), exit = write_skip(writer);
  write_block(writer);
  fuzz_jump(writer, CYTO_JMP, 0, top);
  fuzz_land(writer, exit);
}

static void write_function(fuzz_writer *writer) {
  const uint32_t skip = fuzz_jump_ahead(writer, CYTO_JMP, 0), entry = fuzz_here(writer);
  write_block(writer);
  fuzz_emit(writer, CYTO_RET, 0, 0);
  fuzz_land(writer, skip);
  for (uint32_t calls = ANY(1, 2, 3); calls--;) {
    const uint8_t reg = fuzz_register(writer);
    const cyto_operation call = ANY(CYTO_CALL, CYTO_CALL, CYTO_CALLR, CYTO_PROTEIN_FOLD);
    if (one_in(writer, 2)) write_temporary(writer);
    if (call == CYTO_CALL) {
      fuzz_jump(writer, call, 0, entry);
      continue;
    }
    fuzz_load_constant(writer, reg, entry);
    if (call == CYTO_PROTEIN_FOLD) fuzz_emit(writer, CYTO_GENE_EXPR, reg, reg);
    fuzz_emit(writer, call, reg, reg);
  }
}

static void write_recursion(fuzz_writer *writer) {
  const uint8_t counter = writer->spares[writer->depth];
  const uint32_t skip = fuzz_jump_ahead(writer, CYTO_JMP, 0), entry = fuzz_here(writer);
  const uint32_t bottom = fuzz_jump_ahead(writer, CYTO_JZ, counter);
  const uint32_t calls = ANY(1, 2);
  for (uint32_t i = 0; i < calls; i++) {
    fuzz_emit(writer, CYTO_PUSH, counter, 0);
    fuzz_emit(writer, CYTO_CDEC, counter, 0);
    fuzz_jump(writer, CYTO_CALL, 0, entry);
    fuzz_emit(writer, CYTO_POP, counter, 0);
    if (i == 0) write_block(writer);
  }
  fuzz_land(writer, bottom);
  fuzz_emit(writer, CYTO_RET, 0, 0);
  fuzz_land(writer, skip);
  const uint32_t room = writer->parameters.stack - !fuzz_dares(writer), wanted = ANY(2, 5, 8, 70);
  fuzz_emit(writer, CYTO_MOVI, counter, wanted < room ? wanted : room);
  fuzz_jump(writer, CYTO_CALL, 0, entry);
}

static void write_saved(fuzz_writer *writer) {
  const uint32_t count = writer->parameters.stack > 3 ? ANY(1, 2, 3) : 1;
  for (uint32_t i = 0; i < count; i++) fuzz_emit(writer, CYTO_PUSH, source(writer), 0);
  write_block(writer);
  if (count > 1) fuzz_write_operation(writer, ANY(CYTO_NOP, CYTO_SWAP, CYTO_DUP));
  for (uint32_t i = fuzz_dares(writer); i < count; i++)
    fuzz_emit(writer, CYTO_POP, fuzz_register(writer), 0);
}

/// A doubt that only the stack holds, perhaps into another slice.
static void write_stacked_doubt(fuzz_writer *writer) {
  const uint8_t reg = fuzz_register(writer);
  fuzz_emit(writer, CYTO_DROP, reg, 1000);
  fuzz_emit(writer, CYTO_PUSH, reg, 0);
  fuzz_emit(writer, CYTO_SURE, reg, 0);
  fuzz_emit(writer, ANY(CYTO_NOP, CYTO_YIELD, CYTO_YIELD), 0, 0);
  fuzz_emit(writer, CYTO_POP, fuzz_register(writer), 0);
}

/// A jump that sometimes lands between two instructions that a translator would fuse.
static void write_jump_into_pair(fuzz_writer *writer) {
  const uint32_t shortcut = write_skip(writer);
  const condition test = write_condition(writer);
  fuzz_land(writer, shortcut);
  const uint32_t skip = fuzz_jump_ahead(writer, test.jump, test.reg);
  write_steps(writer);
  fuzz_land(writer, skip);
}

/// A jump that sometimes lands on a MOVI's immediate, which is an instruction too.
static void write_jump_into_immediate(fuzz_writer *writer) {
  const condition test = write_condition(writer);
  const uint32_t hidden = ANY(CYTO_CINC, CYTO_CNEG, CYTO_NOT, CYTO_DEBUG);
  const uint32_t immediate = hidden | (uint32_t)fuzz_register(writer) << 8;
  fuzz_jump(writer, test.jump, test.reg, fuzz_here(writer) + CYTO_SIZE_RJ + 2);
  fuzz_emit(writer, CYTO_MOVI, fuzz_register(writer), immediate);
}

/// Some agents end here, or later when the loop around is hot.
static void write_ending(fuzz_writer *writer) {
  const uint32_t skip = write_skip(writer);
  const uint8_t reg = fuzz_register(writer);
  if (writer->caution && one_in(writer, 2)) {
    const cyto_operation risk = ANY(CYTO_JMP, CYTO_CALL, CYTO_JMPR, CYTO_CALLR, CYTO_RET, CYTO_POP,
                                    CYTO_PUSH, CYTO_LOAD, CYTO_STORE, CYTO_CDIV, CYTO_LISTEN);
    fuzz_emit(writer, risk, reg, fuzz_constant(writer->random));
  } else {
    fuzz_emit(writer, ANY(CYTO_HALT, CYTO_APOPTOSIS_TRIGGER), reg, 0);
  }
  fuzz_land(writer, skip);
}

// Conversations

/// Reads the inbox to its end, and perhaps replies, which answers any question.
static void write_server(fuzz_writer *writer) {
  const uint8_t cell = fuzz_register(writer), sender = fuzz_other_register(writer, cell);
  const uint32_t top = fuzz_here(writer);
  fuzz_emit(writer, CYTO_POLL, cell, 0);
  const uint32_t empty = fuzz_jump_ahead(writer, CYTO_JZ, cell);
  fuzz_emit(writer, CYTO_LISTEN, cell, sender);
  fuzz_emit(writer, CYTO_CADD, writer->spares[FUZZ_DEPTH], cell);
  for (uint32_t replies = ANY(0, 0, 1, 1, 2); replies--;)
    fuzz_emit(writer, ANY(CYTO_TELL, CYTO_TELL, CYTO_TELL, CYTO_DELEGATE), sender, cell);
  fuzz_jump(writer, CYTO_JMP, 0, top);
  fuzz_land(writer, empty);
}

/// Every agent but one asks that one, which serves them.
static void write_questions(fuzz_writer *writer) {
  const uint8_t server = fuzz_register(writer), self = fuzz_other_register(writer, server);
  fuzz_load_constant(writer, server, ANY(0, writer->parameters.agents - 1));
  fuzz_emit(writer, CYTO_SELF, self, 0);
  fuzz_emit(writer, CYTO_CMP, self, server);
  const uint32_t serve = fuzz_jump_ahead(writer, CYTO_JE, 0);
  fuzz_emit(writer, CYTO_ASK, server, source(writer));
  const uint32_t end = fuzz_jump_ahead(writer, CYTO_JMP, 0);
  fuzz_land(writer, serve);
  if (one_in(writer, 2)) fuzz_write_operation(writer, CYTO_TELL);
  if (!one_in(writer, 4)) fuzz_emit(writer, CYTO_YIELD, 0, 0);
  write_server(writer);
  fuzz_land(writer, end);
}

/// Sends, and then waits for a message that may never come.
static void write_exchange(fuzz_writer *writer) {
  fuzz_write_operation(writer, ANY(CYTO_TELL, CYTO_TELL, CYTO_BROADCAST, CYTO_DELEGATE, CYTO_ASK));
  const uint8_t cell = fuzz_register(writer);
  fuzz_emit(writer, CYTO_LISTEN, cell, fuzz_register(writer));
}

/// All wait but one, which starts a letter on its way round. So mail is sparse in a large world.
static void write_relay(fuzz_writer *writer) {
  const uint8_t reg = fuzz_register(writer), other = fuzz_other_register(writer, reg);
  fuzz_emit(writer, CYTO_SELF, reg, 0);
  const uint32_t first = fuzz_jump_ahead(writer, CYTO_JZ, reg);
  fuzz_emit(writer, CYTO_LISTEN, reg, other);
  fuzz_land(writer, first);
  fuzz_write_operation(writer, CYTO_TELL);
}

/// Fills an inbox with many letters in a row, of which one may be unlike the rest, and reads them.
static void write_flood(fuzz_writer *writer) {
  const uint8_t recipient = fuzz_register(writer), cell = fuzz_other_register(writer, recipient);
  const uint32_t count = ANY(8, 15, 16, 16, 30), odd = fuzz_below(writer->random, 2 * count);
  fuzz_load_agent(writer, recipient);
  for (uint32_t i = 0; i < count; i++) {
    if (i == odd) fuzz_emit(writer, ANY(CYTO_DROP, CYTO_CINC, CYTO_YIELD), cell, 1000);
    fuzz_emit(writer, i == odd ? ANY(CYTO_ATP_TRANSFER, CYTO_DELEGATE) : CYTO_TELL, recipient,
              cell);
  }
  fuzz_emit(writer, CYTO_YIELD, 0, 0);
  write_server(writer);
}

/// Each agent tells a few neighbours, as far as it has them, or one agent. Lanes send these as rows.
static void write_neighbours(fuzz_writer *writer) {
  const uint8_t recipient = fuzz_register(writer), test = fuzz_other_register(writer, recipient);
  for (uint32_t count = ANY(1, 2, 2, 3); count--;) {
    fuzz_emit(writer, one_in(writer, 4) ? CYTO_MOVI : CYTO_SELF, recipient, 0);
    const uint32_t offset = ANY(0, 0, 0, 1, 1, -1u, 2, -64u);
    if (offset == 0) {
      fuzz_emit(writer, ANY(CYTO_TELL, CYTO_TELL, CYTO_DELEGATE), recipient, source(writer));
      continue;
    }
    fuzz_emit(writer, CYTO_ADDI, recipient, offset);
    fuzz_emit(writer, CYTO_MOVI, test, writer->parameters.agents - 1);
    fuzz_emit(writer, CYTO_ULT, test, recipient);
    const uint32_t outside = fuzz_jump_ahead(writer, CYTO_JNZ, test);
    fuzz_emit(writer, CYTO_TELL, recipient, source(writer));
    fuzz_land(writer, outside);
  }
  fuzz_emit(writer, CYTO_YIELD, 0, 0);
  if (one_in(writer, 2)) write_server(writer);
}

// The whole

static const struct fragment {
  void (*write)(fuzz_writer *writer);
  uint32_t weight;
  enum { PLAIN, NESTS, ENDS_SLICE } nature;
} fragments[] = {
    {write_steps, 10, PLAIN},
    {write_value, 3, PLAIN},
    {write_temporary, 12, PLAIN},
    {write_rotation, 1, PLAIN},
    {write_floats, 6, PLAIN},
    {write_checksum, 4, PLAIN},
    {write_update, 3, PLAIN},
    {write_memory, 4, PLAIN},
    {write_divisions, 2, PLAIN},
    {write_heap, 2, PLAIN},
    {write_doubt, 4, PLAIN},
    {write_genes, 2, PLAIN},
    {write_any, 8, PLAIN},
    {write_ending, 1, PLAIN},
    {write_jump_into_pair, 2, PLAIN},
    {write_jump_into_immediate, 1, PLAIN},
    {write_branch, 8, NESTS},
    {write_countdown, 5, NESTS},
    {write_count_up, 5, NESTS},
    {write_while, 1, NESTS},
    {write_function, 3, NESTS},
    {write_recursion, 1, NESTS},
    {write_saved, 3, NESTS},
    {write_energy, 3, ENDS_SLICE},
    {write_messages, 8, ENDS_SLICE},
    {write_server, 4, ENDS_SLICE},
    {write_questions, 3, ENDS_SLICE},
    {write_exchange, 3, ENDS_SLICE},
    {write_atomic, 5, ENDS_SLICE},
    {write_contention, 2, ENDS_SLICE},
    {write_output, 2, ENDS_SLICE},
    {write_host_calls, 1, ENDS_SLICE},
    {write_pause, 3, ENDS_SLICE},
    {write_burst, 1, PLAIN},
    {write_rivals, 1, PLAIN},
    {write_pending_stores, 1, PLAIN},
    {write_stacked_doubt, 1, ENDS_SLICE},
    {write_relay, 2, ENDS_SLICE},
    {write_flood, 1, ENDS_SLICE},
    {write_neighbours, 2, ENDS_SLICE},
};
static_assert(FUZZ_COUNT(fragments) <= 64, "`kinds` has a bit for each");

/// Short slices keep code cold, so a lone agent mostly computes, and a population mostly talks.
static uint32_t weight_of(const fuzz_writer *writer, size_t index) {
  const struct fragment *fragment = &fragments[index];
  if (index > 0 && !(writer->kinds >> index & 1)) return 0;
  if (fragment->nature == NESTS && writer->depth == FUZZ_DEPTH) return 0;
  if (fragment->nature == NESTS) return fragment->weight * (8 >> writer->depth);
  if (fragment->nature == PLAIN) return fragment->weight * 6;
  return fragment->weight * (writer->parameters.agents > 1 ? 12 : 1);
}

void fuzz_write_fragment(fuzz_writer *writer) {
  if (writer->code->length > FUZZ_PROGRAM_BYTES / 2) return; // leaves room to close the blocks
  uint32_t total = 0;
  for (size_t i = 0; i < FUZZ_COUNT(fragments); i++) total += weight_of(writer, i);
  size_t index = 0;
  for (uint32_t left = fuzz_below(writer->random, total); left >= weight_of(writer, index); index++)
    left -= weight_of(writer, index);
  fragments[index].write(writer);
}

/// A last instruction that aims at the program's end, or at a byte beside it.
static void write_edge_of_program(fuzz_writer *writer) {
  const uint8_t reg = fuzz_register(writer);
  const uint32_t end = fuzz_here(writer) + CYTO_SIZE_RJ + ANY(0, 1, -1u);
  if (one_in(writer, 3)) {
    fuzz_jump(writer, ANY(CYTO_JMP, CYTO_JZ, CYTO_JNE, CYTO_CALL), reg, end);
    return;
  }
  const cyto_operation operation = ANY(CYTO_JMPR, CYTO_CALLR, CYTO_GENE_EXPR, CYTO_RNA_TRANS);
  const uint32_t word = operation == CYTO_RNA_TRANS ? ANY(0, 4) : 0; // which may end there
  fuzz_emit(writer, CYTO_MOVI, reg, end + CYTO_SIZE_RR - word);
  fuzz_emit(writer, operation, reg, reg);
}

void fuzz_write_program(fuzz_writer *writer) {
  for (uint32_t count = fuzz_below(writer->random, writer->register_count + 2); count--;)
    write_value(writer);
  if (one_in(writer, 8)) write_doubt(writer);
  const uint32_t top = fuzz_here(writer);
  for (uint32_t count = ANY(1, 2, 3, 4, 6, 10); count--;) fuzz_write_fragment(writer);
  if (!one_in(writer, 3))
    fuzz_jump(writer, CYTO_JMP, 0, top);
  else if (one_in(writer, 3))
    write_edge_of_program(writer);
  else if (one_in(writer, 2))
    fuzz_emit(writer, CYTO_HALT, 0, 0);
}
