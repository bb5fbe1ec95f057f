// The groups' logs, in which each broadcast is stored once until every member has read it.
#include "fast/world/inbox.h"
#include "fast/world/waiting.h"

void fast_add_readers(broadcast_log *log, uint32_t position, int count) {
  if (position == log->end) return;
  log_at(log, position)->readers += (uint32_t)count;
  log->behind += (uint32_t)count;
}

uint32_t fast_count_read_broadcasts(broadcast_log *log) {
  while (log->read != log->end && log_at(log, log->read)->readers == 0) log->read++;
  return log->read - log->start;
}

void fast_drop_broadcasts(world *w, broadcast_log *log, uint32_t count) {
  w->broadcasts -= count;
  for (; count; count--) {
    const uint32_t sender = log_at(log, log->start++)->message.sender;
    if (!is_here(w, sender)) continue;
    shard *s = shard_of(w, sender);
    return_credit(s, s->agents.outstanding, sender - s->first, w->parameters.credit);
  }
}

static bool make_room(world *w, broadcast_log *log) {
  const uint32_t old_capacity = log->capacity;
  if (log->end - log->start < old_capacity) return true;
  log->ring = fast_grow(&w->memory, log->ring, &log->capacity, sizeof *log->ring, old_capacity + 1,
                        UINT32_MAX);
  if (log->capacity == old_capacity) return false;
  for (uint32_t position = log->start; position != log->end; position++)
    *log_at(log, position) = log->ring[position & (old_capacity - 1)];
  return true;
}

broadcast_log *fast_log_broadcast(world *w, cyto_broadcast message, uint64_t stamp) {
  group *members = group_of(w, message.sender);
  if (!members->log) members->log = fast_allocate(&w->memory, sizeof *members->log);
  broadcast_log *log = members->log;
  if (!log || !make_room(w, log)) return nullptr;
  log->straddles = straddles(w, members);
  *log_at(log, log->end++) = (log_entry){stamp, message, members->living - log->behind};
  log->behind = members->living;
  w->broadcasts++;
  return log;
}

void fast_append_broadcast(world *w, const parcel *sent) {
  const uint32_t sender = sent->sender;
  broadcast_log *log = fast_log_broadcast(w, (cyto_broadcast){sender, sent->what.cell},
                                          make_stamp(w->epoch, sent->outbox_index));
  if (!log) return;
  if (is_here(w, sender) && is_living(status_of(w, sender)) &&
      cursor_of(w, sender)->position == log->end - 1) {
    fast_add_readers(log, log->end - 1, -1);
    *cursor_of(w, sender) = (cursor){log->end, log->end};
  }
  drop_read_broadcasts(w, log);

  if (log->woken_until > w->epoch) return;
  log->woken_until = w->epoch + 1;
  fast_wake_group(w, group_of(w, sender), offsetof(shard, listening), wake_listeners);
}

bool fast_broadcast_is_oldest(const shard *s, uint32_t id) {
  const world *w = s->home;
  const broadcast_log *log = group_of(w, id)->log;
  if (!log || cursor_of(w, id)->position == log->end) return false;
  const uint32_t place = id - s->first, head = s->agents.mail_head[place];
  if (!has_letters(head)) return true;
  if (head & ORIGIN_MASK) return false;
  const uint32_t oldest = s->agents.queues[place].first;
  return came_before(log_at(log, cursor_of(w, id)->position), stamp_at(s, oldest),
                     sender_in(entry_at(s, oldest).origin));
}

const cyto_broadcast *fast_take_broadcast(world *w, uint32_t id) {
  const broadcast_log *log = group_of(w, id)->log;
  uint32_t *position = &cursor_of(w, id)->position;
  const cyto_broadcast *taken = &log_at(log, (*position)++)->message;
  while (*position != log->end && log_at(log, *position)->message.sender == id) ++*position;
  return taken;
}
