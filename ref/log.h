// A group's outstanding broadcasts, each stored once, in a ring. Broadcasts are numbered from 0 in
// the order in which the group made them.
#ifndef CYTO_REF_LOG_H
#define CYTO_REF_LOG_H

#include "spec/acsl/stored.h"

#include <stdbool.h>

typedef struct ref_log {
  uint64_t start, capacity; // the ring's part of `entries`
  uint64_t head;            // where in the ring the oldest is
  uint64_t first;           // the number of the oldest
  uint64_t count;
} ref_log;

/*@
  predicate Ring{L}(cyto_message *entries, ref_log log) =
    log.start + log.capacity <= CYTO_PRODUCT_LIMIT && log.head <= log.capacity &&
    log.count <= log.capacity && log.first + log.count <= INT64_MAX &&
    \valid_read(entries + (log.start .. log.start + log.capacity - 1));

  logic integer LogEnd(ref_log log) = log.first + log.count;
  logic boolean LogHolds(ref_log log, integer n) = log.first <= n && n < LogEnd(log);

  // Where broadcast number n is in `entries`.
  logic integer Entry(ref_log log, integer n) =
    \let at = log.head + n - log.first; log.start + (at < log.capacity ? at : at - log.capacity);

  // From number n on, `next` is the first broadcast that is not agent `id`'s, or the log's end.
  predicate SkipsOwn{L}(cyto_message *entries, ref_log log, integer id, integer n, integer next) =
    n <= next && (n < next ==> log.first <= n && next <= LogEnd(log)) &&
    (LogHolds(log, next) ==> entries[Entry(log, next)].sender != id) &&
    \forall integer own; n <= own < next ==> entries[Entry(log, own)].sender == id;

  // The same for a log in memory, field by field, for the reason in spec/acsl/stored.h.
  predicate IsCopy{L}(ref_log copy, ref_log *log) =
    copy.start == log->start && copy.capacity == log->capacity && copy.head == log->head &&
    copy.first == log->first && copy.count == log->count;
  predicate IsRing{L}(ref_log *log, integer places) =
    log->start + log->capacity < places <= CYTO_PRODUCT_LIMIT + 1 && log->head <= log->capacity &&
    log->count <= log->capacity && log->first + log->count <= INT64_MAX;
  logic integer ByAge{L}(ref_log *log, integer age) = // the oldest has age 0
    \let at = log->head + age; log->start + (at < log->capacity ? at : at - log->capacity);
*/

/// The number that the next broadcast will have.
/*@ requires LogEnd(log) <= INT64_MAX; assigns \nothing; ensures \result == LogEnd(log); */
uint64_t ref_log_end(ref_log log);

/*@ assigns \nothing; ensures \result == (LogHolds(log, number) ? 1 : 0); */
bool ref_log_holds(ref_log log, uint64_t number);

/*@ requires Ring(entries, log) && LogHolds(log, number);
    assigns \nothing;
    ensures \result == entries[Entry(log, number)]; */
cyto_message ref_log_at(const cyto_message *entries, ref_log log, uint64_t number);

/*@ requires Ring(entries, log);
    assigns \nothing;
    ensures SkipsOwn(entries, log, id, number, \result); */
uint64_t ref_log_skip_own(const cyto_message *entries, ref_log log, uint64_t number, uint32_t id);

/// Appends a broadcast to a log that has room.
/*@ requires \valid(log) && IsRing(log, places) && \valid(entries + (0 .. places - 1));
    requires log->count < log->capacity && log->first + log->count < INT64_MAX;
    assigns log->count, entries[ByAge(log, log->count)];
    ensures log->count == \old(log->count) + 1;
    ensures Reads(entries + \old(ByAge(log, log->count)), broadcast.kind, broadcast.sender,
                  broadcast.cell.value, broadcast.cell.doubt); */
void ref_log_push(cyto_message *entries, ref_log *log, cyto_message broadcast)
    /*@ ghost (int64_t places) */;

/// Removes the oldest broadcast, and returns its sender. The others stay where they are.
/*@ requires \valid(log) && IsRing(log, places) && \valid(entries + (0 .. places - 1));
    requires log->count > 0;
    assigns log->head, log->first, log->count;
    ensures IsRing(log, places) && log->first == \old(log->first) + 1 &&
            log->count == \old(log->count) - 1 && \result == \old(entries[ByAge(log, 0)].sender);
    ensures \forall integer age; 0 <= age < log->count ==>
      ByAge(log, age) == \old(ByAge(log, age + 1)); */
uint32_t ref_log_pop(const cyto_message *entries, ref_log *log) /*@ ghost (int64_t places) */;

#endif
