// The terms in which an instruction's meaning is stated: a function from a window, which holds all
// that one instruction can read, to a change, which holds all that it can do. Both are plain
// values, so a meaning says nothing of how an agent is stored.
#ifndef CYTO_SPEC_ACSL_WINDOW_H
#define CYTO_SPEC_ACSL_WINDOW_H

#include "spec/machine.h"
#include "spec/opcodes.h"
#include "spec/rhythm.h"

#define CYTO_NONE 0xFFFFFFFFu // no such slot, block or entry; -1 to a program

/// What an instruction finds by searching. Only those that need a field have it filled in; for the
/// others it is 0, or CYTO_NONE where it can be that.
typedef struct cyto_found {
  uint32_t word;         // LOAD, LOADF: at address rs. RNA_TRANS: at offset rs of the program
  uint32_t free_run;     // MALLOC, ALLOC: first block of the lowest run that fits, or CYTO_NONE
  uint32_t used_run;     // MFREE: first block of the run at address rd, or CYTO_NONE
  uint32_t is_antibody;  // the gene group: whether rs is one
  uint32_t same_gene;    // ... the slot whose pattern is rs, or CYTO_NONE
  uint32_t empty_gene;   // ... the lowest empty slot, or CYTO_NONE
  uint32_t closest_gene; // ... the lowest slot of those that agree most with rs, or CYTO_NONE
  uint32_t agreement;    // ... in how many bits that one agrees
  uint32_t gene_entry;   // ... the entry of the gene in slot rs, or CYTO_NONE
} cyto_found;

typedef struct cyto_message {
  uint32_t kind; // a cyto_message_kind
  uint32_t sender;
  cyto_cell cell;
} cyto_message;

typedef struct cyto_window {
  uint32_t operation; // a cyto_operation
  uint32_t immediate; // the 16 bits of an immediate or offset, or a service's number
  uint32_t pc, next;  // the addresses of this instruction and of the one after it
  uint32_t length;    // of the program
  // The operands. Where the form has no rd or no rs, that one is R0.
  uint32_t rd, rd_doubt, rs, rs_doubt;

  uint32_t id, equal, atp, hunger, shift, draws;
  uint32_t stack_depth, call_depth;
  cyto_cell top;           // of the data stack, unless that is empty
  uint32_t return_address; // the top of the call stack, unless that is empty
  uint32_t pending;        // effects in the outbox
  uint32_t outstanding;
  cyto_message oldest; // in the inbox; of kind CYTO_MESSAGE_NONE if that is empty
  cyto_found found;

  uint32_t has_service; // a host call: whether the host registered it
  uint64_t tick;
  cyto_parameters parameters;
} cyto_window;

typedef enum {
  CYTO_GOES_ON, // this and the next two complete the instruction
  CYTO_CHECKPOINT,
  CYTO_ENDS_SLICE,
  CYTO_DEFERS,
  CYTO_FAILS, // it faults
} cyto_flow;

/// An instruction does at most one thing to the agent's larger parts.
typedef enum {
  CYTO_DO_NOTHING,
  CYTO_DO_PUSH,       // the cell (value, doubt)
  CYTO_DO_POP,        // the data stack
  CYTO_DO_SWAP,       // its top two cells
  CYTO_DO_CALL,       // pushes the return address `value`
  CYTO_DO_RETURN,     // pops the call stack
  CYTO_DO_STORE,      // `value` to word number `target` of private memory
  CYTO_DO_ALLOCATE,   // `value` blocks from block `target` on
  CYTO_DO_FREE,       // the run that starts at block `target`
  CYTO_DO_TAKE,       // the oldest message
  CYTO_DO_INSTALL,    // in slot `target`, the gene with pattern rs and entry `value`
  CYTO_DO_QUARANTINE, // empties slot `target`, if any, and makes rs an antibody if `value` is 1
  CYTO_DO_EMIT,       // puts (effect, target, value, doubt) in the outbox
} cyto_action;

/// A message's effect is its cyto_message_kind, with the recipient as target. An atomic's is its
/// cyto_operation, with the number of a shared word as target. These are the others.
typedef enum {
  CYTO_EFFECT_STORE = CYTO_MESSAGE_TASK + 1, // to shared word number `target`
  CYTO_EFFECT_TRANSFER,                      // of energy, to agent `target`
  CYTO_EFFECT_OUTPUT,                        // `target` is a cyto_output_kind
  CYTO_EFFECT_HOST_CALL,                     // of service `target`; the cell is rs
} cyto_effect_kind;

/// If the instruction defers, nothing but `flow` counts; if it faults, only `flow` and `fault`.
typedef struct cyto_change {
  uint32_t flow;   // a cyto_flow
  uint32_t fault;  // a cyto_fault
  uint32_t status; // a cyto_status
  uint32_t pc;
  uint32_t rd, rd_doubt, rs, rs_doubt; // rs is written first
  uint32_t equal, atp, shift, draws;
  uint32_t action; // a cyto_action, with its arguments below
  uint32_t effect, target, value, doubt;
} cyto_change;

#endif
