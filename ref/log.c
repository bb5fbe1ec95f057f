#include "ref/log.h"

// A subtraction, not a remainder, keeps the arithmetic linear for the provers.
/*@ requires log.head <= log.capacity <= CYTO_PRODUCT_LIMIT && age <= log.capacity;
    assigns \nothing;
    ensures log.start + \result == Entry(log, log.first + age); */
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
  uint64_t next = number;
  /*@ loop invariant number <= next &&
        (number < next ==> log.first <= number && next <= LogEnd(log));
      loop invariant \forall integer n; number <= n < next ==> entries[Entry(log, n)].sender == id;
      loop assigns next;
      loop variant LogEnd(log) - next; */
  while (ref_log_holds(log, next) && ref_log_at(entries, log, next).sender == id) next++;
  return next;
}

void ref_log_push(cyto_message *entries, ref_log *log,
                  cyto_message broadcast) /*@ ghost (int64_t places) */ {
  entries[log->start + ring_position(*log, log->count)] = broadcast;
  log->count++;
}

uint32_t ref_log_pop(const cyto_message *entries, ref_log *log) /*@ ghost (int64_t places) */ {
  const uint32_t sender = ref_log_at(entries, *log, log->first).sender;
  log->head = ring_position(*log, 1);
  log->first++;
  log->count--;
  return sender;
}
