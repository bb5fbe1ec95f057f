// Conformance vectors: a world, and what it must show after a run. docs/conformance.md describes
// the text that they are read from.
#ifndef CYTO_HOST_VECTOR_H
#define CYTO_HOST_VECTOR_H

#include "host/parameters.h"
#include "spec/opcodes.h"

#include <jansson.h>

enum {
  HOST_VECTOR_CASES = 50000, // in one file, with each row counted
  HOST_VECTOR_PROGRAMS = 16,
  HOST_VECTOR_AGENTS = 1024, // expectations are about agents below this id
  HOST_VECTOR_TICKS = 1000,  // the tick limit of a case that sets none
  HOST_WHOLE_FIELD = -1,
};

/// A field of the object that `cyto run --json` prints, and the value that it must have.
typedef struct host_expectation {
  uint32_t first, last; // the agents, both included; CYTO_NO_AGENT for a field of the world
  const char *key;
  int index; // into "registers" or "doubts", else HOST_WHOLE_FIELD
  json_t *value;
  uint32_t line;
} host_expectation;

/// What the host writes before the run: a register of every agent, or a shared word.
typedef struct host_preset {
  bool is_shared;
  uint32_t index;
  cyto_cell cell;
} host_preset;

typedef struct host_vector {
  char *name;    // the case's, and its row's cells
  uint32_t line; // of its row, or of its `case`

  host_settings settings;
  uint64_t ticks;
  uint64_t pause; // the tick limit of a run before the main one, or 0
  bool host_calls[CYTO_HOST_CALLS];
  cyto_assembly *programs[HOST_VECTOR_PROGRAMS];
  uint32_t program_count;
  host_preset *presets;
  size_t preset_count;

  host_expectation *expectations;
  size_t expectation_count;
  cyto_output *outputs; // every record
  size_t output_count;
  uint32_t output_line;
} host_vector;

typedef struct host_vectors {
  host_vector *items;
  size_t count;
} host_vectors;

/// Reads the text of one file. An error has its line, and leaves nothing to free.
cyto_result host_read_vectors(const char *text, size_t size, host_vectors *vectors,
                              cyto_error *error);
void host_free_vectors(host_vectors *vectors);

/// Whether it needs more than one program and the world's parameters, which is all that the
/// protocol for other implementations can give.
bool host_vector_needs_library(const host_vector *vector);

#endif
