#include "ref/log.h"

// A subtraction, not a remainder, keeps the arithmetic linear for the provers.
static uint64_t ring_position(ref_log log, uint64_t age) {
  return log.head + age < log.capacity ? log.head + age : log.head + age - log.capacity;
}

uint64_t ref_log_end(ref_log log) { return log.first + log.count; }

bool ref_log_holds(ref_log log, uint64_t number) {
  return number >= log.first && number - log.first < log.count;
}

cyto_message ref_log_at(const cyto_message *entries, ref_log log, uint64_t number) {
  return entries[log.start + ring_position(log, number - log.first)];
}

uint64_t ref_log_skip_own(const cyto_message *entries, ref_log log, uint64_t number, uint32_t id) {
  while (ref_log_holds(log, number) && ref_log_at(entries, log, number).sender == id) number++;
  return number;
}

bool ref_log_push(cyto_message *entries, ref_log *log, cyto_message broadcast) {
  if (log->count == log->capacity) return false;
  entries[log->start + ring_position(*log, log->count)] = broadcast;
  log->count++;
  return true;
}

cyto_message ref_log_pop(const cyto_message *entries, ref_log *log) {
  const cyto_message oldest = entries[log->start + log->head];
  log->head = ring_position(*log, 1);
  log->first++;
  log->count--;
  return oldest;
}
