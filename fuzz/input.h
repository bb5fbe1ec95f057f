// A fuzzer's input: a header that describes a world, then the bytecode of its programs.
// Every byte string is an input, and the raw bytes of any short program can follow the header.
#ifndef CYTO_FUZZ_INPUT_H
#define CYTO_FUZZ_INPUT_H

#include "spec/machine.h"

#include <stdbool.h>

#define FUZZ_COUNT(array) (sizeof(array) / sizeof *(array))

enum {
  FUZZ_PROGRAMS = 4,
  FUZZ_PROGRAM_BYTES = 2048,
  FUZZ_WRITES = 4,
  FUZZ_AGENTS = 260, // the most that a header can ask for
};

/// The host's write before some tick, to a register of some agents or to shared words.
typedef struct fuzz_write {
  uint8_t tick;
  uint8_t target; // modulo 32: a register, or shared memory from 16 on
  uint8_t first;  // agents or words to skip at the start, modulo their number
  uint8_t spared; // and at the end
  cyto_cell cell; // for the first
  uint32_t step;  // added to the value for each next one
} fuzz_write;

/// Most bytes pick from a list of values that are worth trying, the plainest first.
typedef struct fuzz_header {
  uint8_t agents, group, memory, shared, stack, outbox, credit, slice, seed, atp, metabolism;
  uint8_t ticks, work;
  uint8_t threads;
  uint8_t unwatched;
  uint8_t host_calls; // bit n registers the services that are n modulo 8
  uint8_t assignment; // of programs to agents
  uint8_t programs;
  uint8_t writes;
  uint8_t vector_bits;
  uint8_t unused[2];                   // room for more choices, so that adding one keeps the corpus
  uint16_t lengths[FUZZ_PROGRAMS - 1]; // the last program takes the bytes that are left
  fuzz_write write[FUZZ_WRITES];
} fuzz_header;

typedef struct fuzz_code {
  uint32_t length;
  uint8_t bytes[FUZZ_PROGRAM_BYTES];
} fuzz_code;

typedef struct fuzz_input {
  fuzz_header header;
  fuzz_code code[FUZZ_PROGRAMS];
} fuzz_input;

enum { FUZZ_INPUT_BYTES = sizeof(fuzz_header) + (size_t)FUZZ_PROGRAMS * FUZZ_PROGRAM_BYTES };

void fuzz_unpack(const uint8_t *bytes, size_t size, fuzz_input *input);
/// Returns the size, at most `room`; what does not fit is cut off.
size_t fuzz_pack(const fuzz_input *input, uint8_t *bytes, size_t room);

/// What a header means.
typedef struct fuzz_plan {
  cyto_parameters parameters;
  uint32_t program_count;
  uint32_t write_count;
  uint32_t ticks;   // at most
  uint32_t work;    // the run also ends with the tick that passes about this many steps
  uint32_t threads; // for the eager engines
  uint32_t vector_bits;
  bool unwatched; // also run without looking at the state before the last tick
} fuzz_plan;

fuzz_plan fuzz_plan_of(const fuzz_header *header);
uint32_t fuzz_program_of(const fuzz_header *header, uint32_t agent);
bool fuzz_has_host_call(const fuzz_header *header, uint32_t service);

/// What a write means. It does nothing if `count` is 0.
typedef struct fuzz_span {
  uint32_t tick;
  bool shared;
  uint32_t reg, first, count; // count is at most FUZZ_AGENTS
} fuzz_span;

fuzz_span fuzz_span_of(const fuzz_write *write, const fuzz_plan *plan);

#endif
