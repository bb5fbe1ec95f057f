// Assembles one instruction, or the two or three that a shorthand stands for.
#include "lang/mnemonics.h"
#include "lang/pass.h"
#include "spec/encoding.h"

#include <inttypes.h>
#include <math.h>

/// An instruction that is being read.
typedef struct statement {
  lang_pass *pass;
  lang_scanner *scanner;
  cyto_operation operation;
} statement;

static const char *expected_operands(cyto_operation operation) {
  switch (lang_mnemonics[operation].form) {
  case CYTO_FORM_NONE: return "no operands";
  case CYTO_FORM_RR: return "two registers";
  case CYTO_FORM_RI: return "a register and a value";
  case CYTO_FORM_J: return "a label";
  case CYTO_FORM_RJ:
    return operation == CYTO_JE || operation == CYTO_JNE ? "a label" : "a register and a label";
  case CYTO_FORM_S: return "a service number, then up to two registers";
  default: return "one register";
  }
}

static void fail_operands(statement line, const char *place, const char *problem) {
  lang_fail(line.scanner, place, "%s takes %s; %s", lang_mnemonics[line.operation].name,
            expected_operands(line.operation), problem);
}

static void expect_operand(statement line) {
  if (!lang_has_operand(line.scanner)) fail_operands(line, line.scanner->at, "one is missing");
}

static uint8_t take_register(statement line) {
  expect_operand(line);
  const lang_text word = lang_take_word(line.scanner);
  const int number = lang_register_number(word);
  if (number >= 0) return (uint8_t)number;
  const bool is_value = lang_is_number(word) && lang_mnemonics[line.operation].form == CYTO_FORM_RR;
  fail_operands(line, word.start,
                is_value ? "put this number in a register with MOVI first"
                         : "this is not a register (R0 to R15)");
  return 0;
}

static lang_operand take_value(statement line, lang_purpose purpose) {
  expect_operand(line);
  return lang_take_operand(&line.pass->parser, purpose);
}

/// Whether a register comes next, with another operand after it.
static bool at_register_and_more(statement line) {
  lang_has_operand(line.scanner);
  const char *start = line.scanner->at;
  const bool found =
      lang_register_number(lang_take_word(line.scanner)) >= 0 && lang_has_operand(line.scanner);
  line.scanner->at = start;
  return found;
}

static void emit_service(lang_pass *pass, uint32_t service, uint8_t rd, uint8_t rs) {
  const uint8_t bytes[] = {CYTO_SYSCALL, (uint8_t)service, (uint8_t)(rd << 4 | rs)};
  lang_emit(pass, bytes, sizeof bytes);
}

/// Emits any operation but SYSCALL. `second` is rs, the immediate or the offset.
static void emit(lang_pass *pass, cyto_operation operation, uint8_t rd, uint32_t second) {
  const uint8_t bytes[] = {(uint8_t)operation, rd, (uint8_t)second, (uint8_t)(second >> 8)};
  if ((int)operation >= CYTO_SERVICE_BASE)
    emit_service(pass, operation - CYTO_SERVICE_BASE, rd, (uint8_t)second);
  else
    lang_emit(pass, bytes, cyto_form_size(lang_mnemonics[operation].form));
}

static uint32_t take_immediate(statement line, int64_t least, int64_t most) {
  return (uint32_t)lang_integer_in(line.pass, take_value(line, LANG_FOR_DATA), least, most);
}

/// A MOVI that has once been wide stays so, or two labels could push each other to and fro.
static bool needs_wide_movi(statement line, lang_value value, uint32_t word) {
  uint8_t *flags = &line.pass->wide_lines[line.scanner->line / 8];
  const uint8_t bit = (uint8_t)(1u << line.scanner->line % 8);
  const bool can_move = value.kind == LANG_ADDRESS || value.kind == LANG_DISTANCE;
  if ((int32_t)word != (int16_t)word || (can_move && line.pass->widen_all)) *flags |= bit;
  return *flags & bit;
}

static void assemble_movi(statement line) {
  const uint8_t rd = take_register(line);
  const lang_operand operand = take_value(line, LANG_FOR_DATA);
  const uint32_t word = lang_word_of(line.pass, operand);
  if (!needs_wide_movi(line, operand.value, word)) {
    emit(line.pass, CYTO_MOVI, rd, word);
    return;
  }
  emit(line.pass, CYTO_MOVI, rd, (word + 0x8000) >> 16); // ADDI will sign-extend the low half
  emit(line.pass, CYTO_UPPER, rd, 0);
  emit(line.pass, CYTO_ADDI, rd, word);
}

static void assemble_immediate(statement line) {
  const uint8_t rd = take_register(line);
  if (line.operation == CYTO_ADDI && at_register_and_more(line))
    emit(line.pass, CYTO_MOV, rd, take_register(line));
  const int64_t most = line.operation == CYTO_MALLOC ? UINT16_MAX : INT16_MAX;
  emit(line.pass, line.operation, rd, take_immediate(line, INT16_MIN, most));
}

/// A confidence, written as a fraction or in the machine's units.
static uint32_t take_confidence(statement line) {
  const lang_operand operand = take_value(line, LANG_FOR_DATA);
  if (operand.value.kind != LANG_FLOAT) {
    if (operand.value.number == 1)
      lang_fail(line.scanner, operand.text.start,
                "write 1.0 for certain, or 0.0001 for 1 in 10000");
    return (uint32_t)lang_integer_in(line.pass, operand, 0, CYTO_CERTAIN);
  }
  const uint32_t bits = (uint32_t)operand.value.number;
  float fraction = 0;
  memcpy(&fraction, &bits, sizeof fraction);
  if (fraction >= 0 && fraction <= 1) return (uint32_t)lround((double)fraction * CYTO_CERTAIN);
  lang_fail(line.scanner, operand.text.start, "a confidence with a point is from 0.0 to 1.0");
  return 0;
}

static void assemble_conf(statement line) {
  const uint8_t rd = take_register(line);
  expect_operand(line);
  if (lang_register_number(lang_peek_word(line.scanner)) >= 0) {
    emit(line.pass, CYTO_CONF, rd, take_register(line));
    return;
  }
  emit(line.pass, CYTO_SURE, rd, 0);
  emit(line.pass, CYTO_DROP, rd, CYTO_CERTAIN - take_confidence(line));
}

static uint32_t take_offset(statement line) {
  const lang_operand target = take_value(line, LANG_FOR_JUMP);
  if (target.value.kind != LANG_ADDRESS)
    return (uint32_t)lang_integer_in(line.pass, target, INT16_MIN, INT16_MAX);
  const int64_t distance = target.value.number - line.pass->output.length;
  const int64_t offset = distance - CYTO_JUMP_BIAS;
  if (offset < INT16_MIN || offset > INT16_MAX)
    lang_fail(line.scanner, target.text.start,
              "'%.*s' is out of reach, %" PRId64 " bytes away; MOVI it into a register for %s",
              LANG_SHOW(target.text), imaxabs(distance),
              line.operation == CYTO_CALL ? "CALLR" : "JMPR");
  return (uint32_t)offset;
}

static void assemble_conditional_jump(statement line) {
  const bool reads_flag = line.operation == CYTO_JE || line.operation == CYTO_JNE;
  const uint8_t rd = !reads_flag || at_register_and_more(line) ? take_register(line) : 0;
  emit(line.pass, line.operation, rd, take_offset(line));
}

static void assemble_syscall(statement line) {
  const uint32_t service = take_immediate(line, 0, UINT8_MAX);
  const uint8_t rd = lang_has_operand(line.scanner) ? take_register(line) : 0;
  const uint8_t rs = lang_has_operand(line.scanner) ? take_register(line) : 0;
  emit_service(line.pass, service, rd, rs);
}

static void assemble_by_form(statement line) {
  switch (lang_mnemonics[line.operation].form) {
  case CYTO_FORM_NONE: emit(line.pass, line.operation, 0, 0); break;
  case CYTO_FORM_RR: {
    const uint8_t rd = take_register(line);
    emit(line.pass, line.operation, rd, take_register(line));
    break;
  }
  case CYTO_FORM_RI: assemble_immediate(line); break;
  case CYTO_FORM_J: emit(line.pass, line.operation, 0, take_offset(line)); break;
  case CYTO_FORM_RJ: assemble_conditional_jump(line); break;
  case CYTO_FORM_S: assemble_syscall(line); break;
  default: emit(line.pass, line.operation, take_register(line), 0); break;
  }
}

void lang_assemble_instruction(lang_pass *pass, cyto_operation operation) {
  const statement line = {pass, &pass->parser.scanner, operation};
  if (operation == CYTO_MOVI)
    assemble_movi(line);
  else if (operation == CYTO_CONF)
    assemble_conf(line);
  else
    assemble_by_form(line);
  if (!lang_has_operand(line.scanner)) return;
  const bool is_comment = *line.scanner->at == '#' || *line.scanner->at == '/';
  fail_operands(line, line.scanner->at,
                is_comment ? "a comment starts with ';'" : "this is one too many");
}
