// A group's outstanding broadcasts, each stored once, in a ring. Broadcasts are numbered from 0 in
// the order in which the group made them.
#ifndef CYTO_REF_LOG_H
#define CYTO_REF_LOG_H

#include "spec/acsl/window.h"

#include <stdbool.h>

typedef struct ref_log {
  uint64_t start, capacity; // the ring's part of `entries`
  uint64_t head;            // where in the ring the oldest is
  uint64_t first;           // the number of the oldest
  uint64_t count;
} ref_log;

/// The number that the next broadcast will have.
uint64_t ref_log_end(ref_log log);

bool ref_log_holds(ref_log log, uint64_t number);

/// A broadcast that the log holds.
cyto_message ref_log_at(const cyto_message *entries, ref_log log, uint64_t number);

/// The first broadcast from `number` on that another agent than `id` made, or the log's end.
uint64_t ref_log_skip_own(const cyto_message *entries, ref_log log, uint64_t number, uint32_t id);

/// Appends a broadcast, or returns false if the ring is full.
bool ref_log_push(cyto_message *entries, ref_log *log, cyto_message broadcast);

/// Removes the oldest broadcast of a log that has one.
cyto_message ref_log_pop(const cyto_message *entries, ref_log *log);

#endif
