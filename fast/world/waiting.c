// The part of the exchange that concerns agents who wait for one another: questions, barriers and
// the broadcast logs. Each costs time only for the agents whose state changes.
#include "fast/world/world.h"

/// Wakes those of a group that are LISTENING, or those that are AWAITS_BARRIER.
static void wake_group(world *w, const group *members, activity state) {
  uint32_t id = (uint32_t)(members - w->groups) * w->parameters.group;
  const uint32_t after = id + w->parameters.group;
  const uint32_t end = after < w->parameters.agents ? after : w->parameters.agents;
  while (id < end) {
    shard *s = shard_of(w, id);
    const id_set set = state == LISTENING ? s->listening : s->at_barrier;
    const uint32_t limit = end - s->first < s->size ? end - s->first : s->size;
    for (uint32_t k = id - s->first; (k = id_set_next(set, k, limit)) < limit; k++) {
      id_set_remove(set, k);
      if (w->mailboxes[s->first + k].state == state) wake(s, s->first + k, state);
    }
    id = s->first + s->size;
  }
}

// Broadcasts

static void add_reader(broadcast_log *log, uint32_t position, int count) {
  if (position == log->end) return;
  log_at(log, position)->readers += (uint32_t)count;
  log->behind += (uint32_t)count;
}

static void drop_read_broadcasts(world *w, broadcast_log *log) {
  for (; log->start != log->end && log_at(log, log->start)->readers == 0; log->start++) {
    const uint32_t sender = log_at(log, log->start)->message.sender;
    return_credit(shard_of(w, sender), sender);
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

void fast_append_broadcast(world *w, const parcel *sent) {
  const uint32_t sender = sent->sender;
  group *members = group_of(w, sender);
  if (!members->log) members->log = fast_allocate(&w->memory, sizeof *members->log);
  broadcast_log *log = members->log;
  if (!log || !make_room(w, log)) return;
  w->has_logs = true;

  const uint32_t position = log->end++;
  *log_at(log, position) = (log_entry){make_stamp(w->tick, sent->outbox_index),
                                       {sender, sent->what.cell},
                                       members->living - log->behind};
  log->behind = members->living;
  if (w->mailboxes[sender].state != ENDED && w->cursors[sender].position == position) {
    add_reader(log, position, -1);
    w->cursors[sender] = (cursor){log->end, log->end};
  }
  drop_read_broadcasts(w, log);

  if (log->woken_until > w->tick) return;
  log->woken_until = w->tick + 1;
  wake_group(w, members, LISTENING);
}

// Questions

static uint32_t asked_by(const world *w, uint32_t id) {
  const seat at = seat_of(w, id);
  return at.in->asked[at.lane];
}

static void leave_unanswered(world *w, uint32_t id) {
  const seat at = seat_of(w, id);
  write_register(&w->memory, at, at.in->answer_register[at.lane], cell_of(0, CYTO_MAX_DOUBT));
  wake(shard_of(w, id), id, AWAITS_ANSWER);
}

static void await_answer(world *w, uint32_t id) {
  const uint32_t asked = asked_by(w, id);
  if (w->mailboxes[asked].state == ENDED) {
    leave_unanswered(w, id);
    return;
  }
  const uint32_t next = w->asks[asked].first_asker;
  w->has_asks = true;
  w->asks[id].previous = 0;
  w->asks[id].next = next;
  if (next) w->asks[next - 1].previous = id + 1;
  w->asks[asked].first_asker = id + 1;
  w->mailboxes[id].state = AWAITS_ANSWER;
}

static void forget_question(world *w, uint32_t id) {
  const uint32_t previous = w->asks[id].previous, next = w->asks[id].next;
  if (next) w->asks[next - 1].previous = previous;
  if (previous)
    w->asks[previous - 1].next = next;
  else
    w->asks[asked_by(w, id)].first_asker = next;
}

// What a slice changed

static void apply_change(world *w, uint32_t id) {
  group *members = group_of(w, id);
  const activity state = w->mailboxes[id].state;
  if (members->log) {
    cursor *reader = &w->cursors[id];
    if (state != ENDED) add_reader(members->log, reader->position, 1);
    add_reader(members->log, reader->counted, -1);
    reader->counted = reader->position;
    drop_read_broadcasts(w, members->log);
  }

  if (state == JUST_ASKED) await_answer(w, id);
  if (state == AWAITS_BARRIER) members->at_barrier++;
  if (state == ENDED) {
    w->living--;
    members->living--;
    for (uint32_t link = w->has_asks ? w->asks[id].first_asker : 0; link;
         link = w->asks[link - 1].next)
      leave_unanswered(w, link - 1);
  }

  // Once these are equal, no later change of this tick is in this group.
  if (members->at_barrier == 0 || members->at_barrier != members->living) return;
  members->at_barrier = 0;
  wake_group(w, members, AWAITS_BARRIER);
}

void fast_apply_changes(world *w) {
  for (shard *s = w->shards; s < w->shards + w->shard_count; s++) {
    for (uint32_t k = 0; k < s->answered.count; k++) forget_question(w, s->answered.items[k]);
    s->answered.count = 0;
  }
  for (shard *s = w->shards; s < w->shards + w->shard_count; s++) {
    for (uint32_t k = 0; k < s->changed.count; k++) apply_change(w, s->changed.items[k]);
    s->changed.count = 0;
  }
}
