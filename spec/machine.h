// The machine's parameters and state, in the form that hosts and engines exchange them.
#ifndef CYTO_SPEC_MACHINE_H
#define CYTO_SPEC_MACHINE_H

#include <stddef.h>
#include <stdint.h>

enum {
  CYTO_REGISTERS = 16,
  CYTO_GENES = 8,
  CYTO_ANTIBODIES = 4,
  CYTO_CERTAIN = 10000,         // the confidence of doubt 0
  CYTO_FATAL_HUNGER = 10,       // an agent dies when its hunger reaches this
  CYTO_HEAP_BLOCK = 16,         // bytes
  CYTO_HEAP_LIMIT = 65536,      // bytes
  CYTO_PROGRAM_LIMIT = 1 << 24, // bytes
  CYTO_SMALL_WORLD = 1024,      // a world of more agents has smaller defaults
};
#define CYTO_SHARED_BASE 0x80000000u // the address of shared memory
#define CYTO_MAX_DOUBT 0xFFFFFFFFu
#define CYTO_MAX_ATP 0x7FFFFFFFu
#define CYTO_NAN 0x7FC00000u // the only NaN that arithmetic makes

/// A value with its doubt: a variance in units of 1/65536, where 0 is certain.
typedef struct cyto_cell {
  uint32_t value;
  uint32_t doubt;
} cyto_cell;

// X(type, name, least, most, multiple of, default, default in a large world, meaning)
// `group` is also at most `agents`, which is its default.
// clang-format off
#define CYTO_PARAMETERS(X) \
  X(uint32_t, agents,     1, 1u << 27,     1,   1,     1,     "agents in the world") \
  X(uint32_t, group,      1, 1u << 27,     1,   1,     1,     "agents in a group") \
  X(uint32_t, memory,     0, 1u << 30,     512, 65536, 1024,  "bytes of private memory per agent") \
  X(uint32_t, shared,     0, 1u << 31,     4,   65536, 65536, "bytes of shared memory") \
  X(uint32_t, stack,      1, 65536,        1,   1024,  64,    "depth of the data and call stacks") \
  X(uint32_t, outbox,     1, 1024,         1,   256,   16,    "effects per agent per tick") \
  X(uint32_t, credit,     1, 65536,        1,   1024,  16,    "outstanding messages per agent") \
  X(uint32_t, slice,      1, 1u << 20,     1,   4096,  4096,  "steps after which a turn ends") \
  X(uint64_t, seed,       0, UINT64_MAX,   1,   0,     0,     "seed of RAND") \
  X(uint32_t, atp,        0, CYTO_MAX_ATP, 1,   10000, 10000, "each agent's energy at the start") \
  X(uint32_t, metabolism, 0, 65535,        1,   0,     0,     "energy per 1024 steps")
// clang-format on
#define CYTO_PRODUCT_LIMIT 0x80000000u // bounds agents * outbox, and agents * credit

#define CYTO_PARAMETER_FIELD(type, name, ...) type name;
typedef struct cyto_parameters {
  CYTO_PARAMETERS(CYTO_PARAMETER_FIELD)
} cyto_parameters;

// X(NAME, name). The first three are living; the rest have ended.
#define CYTO_STATUSES(X)    \
  X(READY, ready)           \
  X(ASKING, asking)         \
  X(AT_BARRIER, at_barrier) \
  X(HALTED, halted)         \
  X(DEAD, dead)             \
  X(FAULTED, faulted)
#define CYTO_STATUS_ENUM(NAME, name) CYTO_##NAME,
typedef enum { CYTO_STATUSES(CYTO_STATUS_ENUM) } cyto_status;

#define CYTO_FAULTS(X)                \
  X(BAD_INSTRUCTION, bad_instruction) \
  X(BAD_JUMP, bad_jump)               \
  X(BAD_ADDRESS, bad_address)         \
  X(BAD_AGENT, bad_agent)             \
  X(BAD_OPERAND, bad_operand)         \
  X(BAD_FREE, bad_free)               \
  X(DIVIDE_BY_ZERO, divide_by_zero)   \
  X(STACK_OVERFLOW, stack_overflow)   \
  X(STACK_UNDERFLOW, stack_underflow) \
  X(NO_SERVICE, no_service)
typedef enum { CYTO_NO_FAULT, CYTO_FAULTS(CYTO_STATUS_ENUM) } cyto_fault;

/// The kinds of message, numbered as POLL reports them.
typedef enum {
  CYTO_MESSAGE_NONE,
  CYTO_MESSAGE_TELL,
  CYTO_MESSAGE_QUESTION,
  CYTO_MESSAGE_BROADCAST,
  CYTO_MESSAGE_TASK,
} cyto_message_kind;

typedef struct cyto_gene {
  uint32_t present; // 0 or 1; an empty slot is all zero
  uint32_t pattern;
  uint32_t entry;
} cyto_gene;

/// The fixed-size part of an agent between two ticks. A field that does not apply is zero.
typedef struct cyto_agent {
  uint32_t status; // a cyto_status
  uint32_t fault;  // a cyto_fault
  uint32_t pc;
  uint32_t equal; // 0 or 1
  uint64_t steps;
  cyto_cell registers[CYTO_REGISTERS];
  uint32_t stack_depth;
  uint32_t call_depth;
  uint32_t atp;
  uint32_t hunger;
  uint32_t shift; // 0 to 239
  uint32_t draws;
  uint32_t outstanding;     // messages that it sent and that still use its credit
  uint32_t asked;           // while asking: the agent that it waits for
  uint32_t answer_register; // while asking: where the answer will land
  cyto_gene genes[CYTO_GENES];
  uint32_t antibody_count;
  uint32_t antibodies[CYTO_ANTIBODIES]; // oldest first
} cyto_agent;

typedef enum { CYTO_OUTPUT_INT, CYTO_OUTPUT_FLOAT, CYTO_OUTPUT_CHAR } cyto_output_kind;

/// What one DEBUG, PUTF or PUTC put out. The cell is whole, also for PUTC.
typedef struct cyto_output {
  uint64_t tick;
  uint32_t agent;
  uint32_t kind; // a cyto_output_kind
  cyto_cell cell;
} cyto_output;

/// Bytecode. Every string of at most CYTO_PROGRAM_LIMIT bytes is a program.
typedef struct cyto_program {
  const uint8_t *code;
  uint32_t length;
} cyto_program;

typedef enum {
  CYTO_OK,
  CYTO_ERROR_INPUT,  // a parameter, an argument or a source text is wrong
  CYTO_ERROR_MEMORY, // the host or the device has too little memory
  CYTO_ERROR_DEVICE, // there is no GPU, or it failed
} cyto_result;

/// Why a call failed, in a sentence for the user.
typedef struct cyto_error {
  uint32_t line, column; // from 1, for an error in a source text; else 0
  char message[256];
} cyto_error;

#endif
