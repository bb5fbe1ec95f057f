// Runs every generated handler, and the reference on instructions that mean the same.
#include "fast/threaded/cache.h"
#include "fast/threaded/signature.h"
#include "host/world.h"
#include "tests/support.h"

#include <stdio.h>

// Pin n holds register n. The rest have these jobs.
enum { FIRST_SLOT = 10, DOUBTFUL = 12, WITNESS = 14, TEMPORARY = 15 };
enum { MEMORY = 512, SHARED = 16, STACK = 8, TRIALS = 4, MOST_TRIALS = 2000 };
static_assert((int)PINS <= FIRST_SLOT, "a register for each pin");

// Leaves words in memory, cells on the stack, a return address and a letter, and then ends its slice.
enum { RETURN_SITE = 4, EXITS = 8 };
static const char prelude[] = "CALL prepare\n"
                              "JMP returned\n"
                              "exit0: HALT\n exit1: HALT\n exit2: HALT\n exit3: HALT\n"
                              "prepare: MOVI R15, 4\n STORE R0, R15\n MOVI R15, 8\n STORE R1, R15\n"
                              "PUSH R2\n PUSH R3\n PUSH R13\n MOVI R15, 0\n TELL R15, R3\n YIELD\n";

/// One handler, as operations and as source text.
typedef struct subject {
  uint32_t index, length;
  signature forms[LONGEST_FUSION];
  op ops[LONGEST_FUSION + GUESSES + 1];
  op landings[LONGEST_FUSION]; // where each operation's edge goes
  char source[1024];
} subject;

static bool has_kind(const subject *s, uint8_t kind) {
  for (uint32_t k = 0; k < s->length; k++)
    if (s->forms[k].kind == kind) return true;
  return false;
}

// The source text

#define MNEMONIC(number, NAME, form) [CYTO_##NAME] = #NAME,
#define COMPARISON(NAME) [IF_##NAME] = #NAME, [UNLESS_##NAME] = #NAME,
static const char *const mnemonics[CYTO_OPERATION_LIMIT] = {CYTO_OPCODES(MNEMONIC) CYTO_SERVICES(
    MNEMONIC) COMPARISON(CEQ) COMPARISON(CLT) COMPARISON(ULT) FAST_FLOAT_COMPARISONS(COMPARISON)};
#define CASE(NAME) case CYTO_##NAME:

/// Writes the instructions for operation k. It may change the slots that the operation uses.
static void write_operation(FILE *text, uint32_t k, uint8_t kind, op *o) {
  const char *name = mnemonics[kind];
  // clang-format off
  switch (kind) {
  FAST_BINARIES(CASE) FAST_DIVISIONS(CASE)
    fprintf(text, "MOV R15, R%d\n %s R15, R%d\n MOV R%d, R15\n", o->a, name, o->b, o->d); break;
  FAST_UNARIES(CASE) fprintf(text, "MOV R%d, R%d\n %s R%d\n", o->d, o->a, name, o->d); break;
  FAST_MAPS(CASE) CASE(LOAD) CASE(LOADF) CASE(RNA_TRANS)
    fprintf(text, "%s R%d, R%d\n", name, o->d, o->a); break;
  CASE(STORE) CASE(STOREF) fprintf(text, "%s R%d, R%d\n", name, o->b, o->a); break;
  CASE(JZ) CASE(JNZ) fprintf(text, "%s R%d, exit%u\n", name, o->a, k); break;
  CASE(JMP) fprintf(text, "JMP exit%u\n", k); break;
  CASE(POP) CASE(RAND) fprintf(text, "%s R%d\n", name, o->d); break;
  // clang-format on
  case CYTO_PUSH:
    fprintf(text, "PUSH R%d\n", o->a);
    o->b = ZERO;
    break;
  case JUMP_TO: fprintf(text, "MOV R14, R%d\n JMP exit%u\n", o->a, k); break;
  case POP_CALL: fprintf(text, "RET\n returned: MOVI R%d, %d\n", o->d, RETURN_SITE); break;
  case PUSH_CALL:
    fprintf(text, "MOVI R15, called\n CALL called\n called:\n");
    o->a = ZERO + 1;
    break;
  case POPPED_DOUBT:
    fprintf(text, "POP R14\n");
    o->d = FIRST_DOUBT + WITNESS;
    break;
  case TAKE_SENDER: fprintf(text, "LISTEN R15, R%d\n", o->d); break;
  case TAKEN_VALUE: fprintf(text, "%s MOV R%d, R15\n", k ? "" : "LISTEN R15, R14\n", o->d); break;
  case ADD_DOUBTS:
    fprintf(text, "MOV R14, R12\n CADD R14, R13\n");
    *o = (op){
        .d = FIRST_DOUBT + WITNESS, .a = FIRST_DOUBT + DOUBTFUL, .b = FIRST_DOUBT + DOUBTFUL + 1};
    break;
  default:
    fprintf(text, "MOV R15, R%d\n %s R15, R%d\n %s R15, exit%u\n", o->a, name, o->b,
            (kind - IF_CEQ) % 2 ? "JZ" : "JNZ", k);
  }
}

// The operations

static uintptr_t landing_frame;

/// Ends a run. Unless every call before it was a tail call, its frame is deeper than usual.
static HANDLER(land) {
  landing_frame = (uintptr_t)__builtin_frame_address(0);
  TAIL_CALL(fast_leave, ip);
}

static uint16_t register_in(const subject *s, uint32_t k, uint32_t operand, uint64_t *seed) {
  const uint8_t home = s->forms[k].homes[operand];
  if (home == IN_LAST) return s->ops[k - 1].d;
  return home == IN_SLOT ? FIRST_SLOT + test_random(seed) % 2 : home;
}

static void make_subject(subject *s, uint32_t index, uint64_t *seed) {
  const uint64_t key = fast_handler_keys[index];
  *s = (subject){.index = index};
  while (key >> s->length * SIGNATURE_BITS) s->length++;

  FILE *text = fmemopen(s->source, sizeof s->source, "w");
  cr_assert_not_null(text);
  fputs(prelude, text);
  for (uint32_t k = 0; k < s->length; k++) {
    const uint32_t bits = (uint32_t)(key >> (s->length - 1 - k) * SIGNATURE_BITS);
    s->forms[k] = (signature){(uint8_t)(bits >> 12), {bits >> 8 & 15, bits >> 4 & 15, bits & 15}};
    s->ops[k] = (op){.d = register_in(s, k, D, seed),
                     .a = register_in(s, k, A, seed),
                     .b = register_in(s, k, B, seed)};
    write_operation(text, k, s->forms[k].kind, &s->ops[k]);
    s->ops[k].steps = (uint8_t)(k + 1);
    s->ops[k].context = 1;
    s->ops[k].target = &s->landings[k];
    s->landings[k].run = land;
  }
  fprintf(text, "%s JMP exit%u\n", has_kind(s, POP_CALL) ? "" : "returned:", s->length);
  // RNA_TRANS leaves the last three bytes to a GENERAL, so they must not lie at a likely address.
  fputs("WORD 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0\n", text);
  cr_assert_eq(fclose(text), 0);
  s->ops[0].run = fast_handlers[index];
  s->ops[s->length].run = land;
}

// A trial

static uint32_t draw_value(uint64_t *seed) {
  static const uint32_t values[] = {0,          0,          4,          4,          8,
                                    1,          2,          33,         MEMORY,     MEMORY - 4,
                                    0xFFFFFFFC, 0xFFFFFFFF, 0x80000000, 0x80000004, 0x7FFFFFFF,
                                    0x3FC00000, 0xC0490FDB, 0x7F800000, 0xFFC00001, 0x00800000};
  const uint32_t choice = test_random(seed) % (sizeof values / sizeof *values + 4);
  return choice < sizeof values / sizeof *values ? values[choice] : test_random(seed);
}

static cyto_agent_view view_of(cyto_world *world) {
  cyto_agent_view view;
  cr_assert_eq(ref_engine.view_agent(world->state, 0, &view, nullptr), CYTO_OK);
  return view;
}

/// The reference, after the prelude.
static cyto_world *start_reference(const subject *s, cyto_program program, uint32_t *shared,
                                   uint64_t *seed) {
  cyto_config config = {.parameters = cyto_default_parameters(1),
                        .programs = &program,
                        .program_count = 1,
                        .engine = "ref",
                        .threads = 1,
                        .memory_limit = 1 << 30};
  config.parameters.memory = MEMORY;
  config.parameters.stack = STACK;
  config.parameters.outbox = config.parameters.credit = 1;
  // A store to shared memory would be the job of a GENERAL.
  config.parameters.shared = has_kind(s, CYTO_STORE) || has_kind(s, CYTO_STOREF) ? 0 : SHARED;
  cyto_world *world = test_create(&config);
  for (uint32_t reg = 0; reg < WITNESS; reg++) {
    const bool doubtful = reg >= DOUBTFUL && (has_kind(s, ADD_DOUBTS) || has_kind(s, POPPED_DOUBT));
    const cyto_cell cell = {draw_value(seed), doubtful ? draw_value(seed) : 0};
    cyto_write_register(world, 0, 1, reg, &cell, nullptr);
  }
  for (uint32_t word = 0; word < SHARED / 4; word++) shared[word] = draw_value(seed);
  cyto_write_shared(world, 0, config.parameters.shared / 4, shared, nullptr);
  test_run(world, 1);
  return world;
}

static void copy_agent(machine *m, cyto_world *world) {
  static uint32_t memory[MEMORY / 4], calls[STACK];
  static cyto_cell stack[STACK];
  const cyto_agent_view view = view_of(world);
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++) set_cell(m, reg, view.agent.registers[reg]);
  m->self = (vitals){.stack_depth = view.agent.stack_depth, .call_depth = view.agent.call_depth};
  m->owned = (storage){.memory = memory,
                       .stack = stack,
                       .calls = calls,
                       .memory_words = MEMORY / 4,
                       .stack_capacity = STACK,
                       .call_capacity = STACK};
  m->mail.count = 1;
  m->mail.origins[0] = make_origin(CYTO_MESSAGE_TELL, 0);
  m->mail.values[0] = view.agent.registers[3].value;
  m->parameters = world->setup.parameters;
  m->program = world->setup.programs[0];
  cyto_read_memory(world, 0, 0, MEMORY / 4, memory, nullptr);
  memcpy(stack, view.stack, m->self.stack_depth * sizeof *stack);
  memcpy(calls, view.calls, m->self.call_depth * sizeof *calls);
}

static bool same_state(const subject *s, const machine *m, cyto_world *world) {
  uint32_t memory[MEMORY / 4];
  cyto_read_memory(world, 0, 0, MEMORY / 4, memory, nullptr);
  const cyto_agent_view view = view_of(world);
  const cyto_cell *registers = view.agent.registers;
  for (uint32_t reg = 0; reg < DOUBTFUL; reg++)
    if ((reg < PINS ? m->threaded.pins[reg] : m->values[reg]) != registers[reg].value) return false;
  if (has_kind(s, ADD_DOUBTS) || has_kind(s, POPPED_DOUBT))
    if (m->doubts[WITNESS] != registers[WITNESS].doubt) return false;
  return m->self.stack_depth == view.agent.stack_depth &&
         m->self.call_depth == view.agent.call_depth &&
         !memcmp(m->owned.memory, memory, sizeof memory) &&
         !memcmp(m->owned.stack, view.stack, m->self.stack_depth * sizeof *view.stack) &&
         !memcmp(m->owned.calls, view.calls, m->self.call_depth * sizeof *view.calls);
}

/// Returns whether the handler's last operation had its effect.
static bool try_once(subject *s, cyto_program program, machine *m, uint64_t *seed) {
  cyto_world *world = start_reference(s, program, m->shared, seed);
  copy_agent(m, world);
  test_run(world, 1);
  const cyto_agent expected = test_agent(world, 0);

  const uint32_t last = s->length - 1, witness = expected.registers[WITNESS].value;
  m->threaded.constants[1] = expected.registers[TEMPORARY].value; // for a PUSH_CALL
  m->self.stack_depth -= has_kind(s, POPPED_DOUBT);
  m->mail.taken = s->forms[0].kind == TAKEN_VALUE;
  // A JUMP_TO finds its target in one of its guesses or, the third time, among the shortcuts.
  const uint32_t found_in = test_random(seed) % (GUESSES + 1);
  for (uint32_t guess = 0; guess < GUESSES; guess++) {
    s->ops[last + 1 + guess].address = witness + (guess != found_in);
    s->ops[last + 1 + guess].target = &s->landings[last];
  }
  *shortcut_for(&m->threaded, witness, 1) =
      (shortcut){witness, found_in == GUESSES, &s->landings[last]};

  static const uint8_t pinned[] = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9};
  op direct = {.run = land};
  fast_enter(&direct, m, 0, pinned);
  const uintptr_t usual_frame = landing_frame;
  landing_frame = 0;
  const op *end = fast_enter(s->ops, m, 100, pinned);
  const uint32_t exit = end == &s->ops[s->length] ? s->length : (uint32_t)(end - s->landings);

  const bool faulted = expected.status == CYTO_FAULTED;
  const bool right_exit = faulted ? exit < s->length : exit == expected.pc - EXITS;
  const bool right_steps = m->threaded.budget == 100 - (exit < s->length ? exit + 1 : 0);
  if (!right_exit || !right_steps || !same_state(s, m, world) || landing_frame != usual_frame)
    cr_assert_fail("handler h%u left by %u and differs from, or is no tail call:\n%s", s->index,
                   exit, s->source);
  cyto_destroy(world);
  return !faulted && exit >= last;
}

Test(handlers, each_one_does_what_the_reference_does) {
  static machine m;
  static uint32_t shared[SHARED / 4];
  static shortcut shortcuts[4];
  m.shared = shared;
  m.threaded.shortcuts = shortcuts;
  m.threaded.shortcut_count = 4;
  uint64_t seed = 1;
  cr_assert_gt(fast_handler_count, 1000);
  for (uint32_t index = 0; index < fast_handler_count; index++) {
    subject s;
    make_subject(&s, index, &seed);
    cyto_assembly *assembly;
    cyto_error error;
    if (cyto_assemble(s.source, strlen(s.source), &assembly, &error) != CYTO_OK)
      cr_assert_fail("%s in\n%s", error.message, s.source);
    uint32_t completed = 0;
    for (uint32_t trial = 0; trial < MOST_TRIALS && completed < TRIALS; trial++)
      completed += try_once(&s, cyto_assembly_program(assembly), &m, &seed);
    if (!completed) cr_assert_fail("handler h%u never reached its end:\n%s", index, s.source);
    cyto_assembly_free(assembly);
  }
}
