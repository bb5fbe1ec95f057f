// The bodies of the operations. The generator strings one to three of them into each handler:
//
//     BEGIN(fast_h7) BINARY(0, CADD, i0, i0, SLOT(0, b)) IF(1, CEQ, SLOT(1, d), i0, i1) END(2)
//
// Each takes the operation's place in the handler, its name, and its operands d, a and b. A body
// covers the common case alone, and otherwise takes its edge before it has changed anything.
#ifndef CYTO_FAST_THREADED_HANDLERS_H
#define CYTO_FAST_THREADED_HANDLERS_H

#include "fast/machine.h"
#include "fast/threaded/signature.h"

#ifdef FAST_GLOBAL_PINS
// The functions that a handler calls preserve these. A function in a file that includes this header
// does not, so such a file holds only handlers.
#define PIN_REGISTER_0 "rbx"
#define PIN_REGISTER_1 "r12"
#define PIN_REGISTER_2 "r13"
#define PIN_REGISTER_3 "r14"
#define PIN_REGISTER_4 "r15"
#define GLOBAL_PIN(n) register uint32_t i##n __asm__(PIN_REGISTER_##n);
EACH_INT_PIN(GLOBAL_PIN)
#endif

#define GO(at)              \
  {                         \
    ip = at;                \
    TAIL_CALL(ip->run, ip); \
  }

#define BEGIN(name)                            \
  __attribute__((aligned(32))) HANDLER(name) { \
    [[maybe_unused]] uint32_t last;
#define END(count) \
  GO(ip + count)   \
  }

// Operands. A float pin is read and written as bits too; the compiler drops the round trip.
#define SLOT(k, field) ((uint32_t *)m)[ip[k].field]
CYTO_INLINE uint32_t same_bits(uint32_t bits) { return bits; }
#define GET(operand) _Generic(operand, float: as_bits, default: same_bits)(operand)
#define PUT(operand, bits) \
  last = bits;             \
  operand = _Generic(operand, float: as_float, default: same_bits)(last);

// Edges

/// Hides a pointer's origin, so that the compiler cannot swap it for an equal one.
CYTO_INLINE op *opaque(op *pointer) {
  __asm__ volatile("" : "+r"(pointer));
  return pointer;
}

// A loop's edge goes where it went before. Going on from `recent`, which is already in a register,
// the next iteration need not wait for the target to load.
#define TAKE_EDGE(k)                                                 \
  {                                                                  \
    budget -= ip[k].steps;                                           \
    if (LIKELY(budget > 0) || ip[k].edge != EDGE_CHECKPOINT) {       \
      if (LIKELY(opaque(ip[k].target) == recent)) GO(opaque(recent)) \
      recent = ip[k].target;                                         \
      if (LIKELY(recent)) GO(recent)                                 \
    }                                                                \
    TAIL_CALL(fast_leave, ip + k);                                   \
  }
#define REQUIRE(k, condition) \
  if (UNLIKELY(!(condition))) TAIL_CALL(fast_take_edge, ip + k);

#define JUMP(k, NAME, d, a, b) TAKE_EDGE(k)
#define IF_ZERO(k, NAME, d, a, b) \
  if (GET(a) == 0) TAKE_EDGE(k)
#define UNLESS_ZERO(k, NAME, d, a, b) \
  if (GET(a) != 0) TAKE_EDGE(k)
#define IF(k, NAME, d, a, b) \
  if (value_##NAME(GET(a), GET(b))) TAKE_EDGE(k)
#define UNLESS(k, NAME, d, a, b) \
  if (!value_##NAME(GET(a), GET(b))) TAKE_EDGE(k)

// The guesses are branches that the processor predicts, while a shortcut must be waited for.
static_assert(GUESSES == 2, "JUMP_INDIRECT tries each");
#define JUMP_INDIRECT(k, NAME, d, a, b)                                                        \
  budget -= ip[k].steps;                                                                       \
  if (LIKELY(budget > 0)) {                                                                    \
    if (GET(a) == ip[k + 1].address) GO(opaque(ip[k + 1].target))                              \
    if (GET(a) == ip[k + 2].address) GO(opaque(ip[k + 2].target))                              \
    const shortcut *known = shortcut_for(&m->threaded, GET(a), ip[k].context);                 \
    if (LIKELY(known->address == GET(a) && known->context == ip[k].context)) GO(known->target) \
  }                                                                                            \
  m->threaded.destination = GET(a);                                                            \
  TAIL_CALL(fast_leave, ip + k);

// Arithmetic

/// canonical_bits as a branch, which unlike a select does not lengthen a chain of float operations.
CYTO_INLINE uint32_t predicted_canonical_bits(float real) {
  if (UNLIKELY(real != real)) {
    __asm__ volatile("");
    real = as_float(CYTO_NAN);
  }
  return as_bits(real);
}

#define UNARY(k, NAME, d, a, b) PUT(d, value_##NAME(GET(a)))
#define BINARY(k, NAME, d, a, b) PUT(d, value_##NAME(GET(a), GET(b)))
#define DIVISION(k, NAME, d, a, b) REQUIRE(k, GET(b) != 0) BINARY(k, NAME, d, a, b)
#define FLOAT_BINARY(k, NAME, d, a, b) \
  PUT(d, predicted_canonical_bits(real_##NAME(as_float(GET(a)), as_float(GET(b)))))
#define RANDOM(k, NAME, d, a, b) PUT(d, random_word(m->parameters.seed, m->id, m->self.draws++))
#define DOUBT_SUM(k, NAME, d, a, b) PUT(d, add_doubts(GET(a), GET(b)))

// Memory: a is the address, and b what is stored. The name says what happens to a word that passes.

#define PASS_LOAD(bits) bits
#define PASS_STORE(bits) bits
#define PASS_LOADF(bits) predicted_canonical_bits(as_float(bits))
#define PASS_STOREF(bits) PASS_LOADF(bits)

#define IS_ALLOCATED(address) (word_index(address) < m->owned.memory_words)
#define PRIVATE_WORD(address) *(uint32_t *)((char *)m->owned.memory + (address))
#define READ_MEMORY(k, NAME, d, a, b)                                                \
  {                                                                                  \
    const uint32_t address = GET(a), *word;                                          \
    if (LIKELY(IS_ALLOCATED(address))) {                                             \
      word = &PRIVATE_WORD(address);                                                 \
    } else {                                                                         \
      REQUIRE(k, is_shared(m, address) && !may_have_stored(m, shared_word(address))) \
      word = &m->shared[shared_word(address)];                                       \
    }                                                                                \
    PUT(d, PASS_##NAME(*word))                                                       \
  }
#define WRITE_MEMORY(k, NAME, d, a, b) \
  REQUIRE(k, IS_ALLOCATED(GET(a))) PRIVATE_WORD(GET(a)) = PASS_##NAME(GET(b));

#define READ_PROGRAM(k, NAME, d, a, b)                  \
  REQUIRE(k, (uint64_t)GET(a) + 4 <= m->program.length) \
  PUT(d, little_endian_word(m->program.code + GET(a)))

// The stacks. A capacity is never more than the `stack` parameter.

#define PUSH_CELL(k, NAME, d, a, b)                           \
  REQUIRE(k, m->self.stack_depth < m->owned.stack_capacity) { \
    const cyto_cell cell = {GET(a), GET(b)};                  \
    m->owned.stack[m->self.stack_depth++] = cell;             \
  }
#define POP_VALUE(k, NAME, d, a, b)                             \
  REQUIRE(k, m->self.stack_depth - 1 < m->owned.stack_capacity) \
  PUT(d, m->owned.stack[--m->self.stack_depth].value)
#define POP_DOUBT(k, NAME, d, a, b) PUT(d, m->owned.stack[m->self.stack_depth].doubt)
#define PUSH_RETURN(k, NAME, d, a, b)                     \
  REQUIRE(k, m->self.call_depth < m->owned.call_capacity) \
  m->owned.calls[m->self.call_depth++] = GET(a);
#define POP_RETURN(k, NAME, d, a, b)                          \
  REQUIRE(k, m->self.call_depth - 1 < m->owned.call_capacity) \
  PUT(d, m->owned.calls[--m->self.call_depth])

// Letters

#define LETTER_SENDER(k, NAME, d, a, b) \
  REQUIRE(k, is_on_tray(m)) PUT(d, sender_in(m->mail.origins[m->mail.taken++]))
#define LETTER_VALUE(k, NAME, d, a, b) PUT(d, m->mail.values[m->mail.taken - 1])

#endif
