// The canonical form of a world, from which both its serialisation and its differences are made.
//
// A world is a row of records: its header, then each program, each agent, each group's broadcast
// log, and shared memory. A record is a few arrays. Equal states give equal bytes on every engine.
#ifndef CYTO_HOST_CANONICAL_H
#define CYTO_HOST_CANONICAL_H

#include "host/world.h"

/// A member of an array's element. It may itself repeat, `stride` bytes apart.
typedef struct host_field {
  const char *name;   // NULL ends a list
  const char *member; // what follows the index of a field that repeats
  uint16_t offset, size, repeats, stride;
} host_field;

typedef struct host_layout {
  const char *name; // NULL for an array of one element, whose fields speak for themselves
  const host_field *fields;
  uint32_t element_size;
  bool is_sparse; // it goes on in zeros past `count`, and its last element is not zero
} host_layout;

typedef struct host_array {
  const host_layout *layout;
  const void *elements;
  uint32_t count;
} host_array;

enum { HOST_MOST_ARRAYS = 7 };
#define HOST_NO_GROUP UINT32_MAX

/// It points into itself and into the engine, so it lasts until the next call on that world.
typedef struct host_record {
  uint32_t agent, group; // whose it is, or CYTO_NO_AGENT and HOST_NO_GROUP
  uint32_t array_count;
  host_array arrays[HOST_MOST_ARRAYS];
  cyto_agent_view view;
  uint64_t numbers[2];
} host_record;

uint64_t host_record_count(const cyto_world *world);
/// Call it between host_enter() and host_leave().
cyto_result host_read_record(cyto_world *world, uint64_t index, host_record *record);

bool host_is_zero(const void *bytes, size_t size);

typedef void host_sink(void *context, const void *bytes, size_t size);

/// Writes the records in order: the counts of a record's arrays, then the arrays, in little-endian
/// words. A sparse array is written as its pages that are not all zero, each after its number.
cyto_result host_serialise(cyto_world *world, host_sink *sink, void *context, cyto_error *error);

#endif
