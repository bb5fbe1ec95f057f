// The world's state in the canonical form of spec/engine.h.
#include "fast/define/heap.h"
#include "fast/world/inbox.h"
#include "fast/world/state.h"
#include "fast/world/waiting.h"

static void *room_to_show(world *w, uint64_t bytes) {
  if (bytes <= w->shown_bytes && w->shown) return w->shown;
  cyto_release(w->memory.budget, w->shown, w->shown_bytes);
  w->shown_bytes = bytes;
  return w->shown = cyto_allocate(w->memory.budget, bytes);
}

/// Among the log's entries from `position` on, the first that came after a letter.
static uint32_t first_after(const broadcast_log *log, uint32_t position, uint64_t stamp,
                            uint32_t sender) {
  for (uint32_t left = log->end - position; left;) {
    const uint32_t half = left / 2;
    if (came_before(log_at(log, position + half), stamp, sender)) {
      position += half + 1;
      left -= half + 1;
    } else {
      left = half;
    }
  }
  return position;
}

/// nullptr if its group has no log, or it has ended.
static const broadcast_log *log_read_by(const world *w, uint32_t id) {
  return w->broadcasts && is_living(status_of(w, id)) ? group_of(w, id)->log : nullptr;
}

static cyto_letter show_letter(const world *w, uint32_t id, letter held, uint64_t stamp) {
  const broadcast_log *log = log_read_by(w, id);
  const uint32_t sender = sender_in(held.origin);
  const uint32_t later =
      log ? log->end - first_after(log, cursor_of(w, id)->position, stamp, sender) : 0;
  return (cyto_letter){kind_in(held.origin), sender, held.cell, later};
}

/// Counts an agent's letters, and writes them to `shown` unless that is nullptr.
static uint32_t show_letters(const world *w, uint32_t id, cyto_letter *shown) {
  const shard *s = shard_of(w, id);
  const uint32_t place = id - s->first, head = s->agents.mail_head[place];
  uint32_t count = (head & ORIGIN_MASK) != 0;
  if (count && shown)
    *shown = show_letter(w, id, (letter){head, {s->agents.mail_value[place], 0}}, NO_STAMP);
  if (!(head & QUEUED)) return count;

  const queue held = s->agents.queues[place];
  for (uint32_t position = held.first;; position = position_after(s, position)) {
    const entry first = entry_at(s, position);
    const uint64_t stamp = stamp_at(s, position);
    if (first.origin & STAMPED) position = position_after(s, position);
    if (first.origin & DOUBTED) position = position_after(s, position);
    const cyto_cell cell = {first.value, first.origin & DOUBTED ? entry_at(s, position).value : 0};
    if (shown) shown[count] = show_letter(w, id, (letter){first.origin, cell}, stamp);
    count++;
    if (position + 1 == held.end) return count;
  }
}

cyto_result fast_view_agent(void *handle, uint32_t id, cyto_agent_view *view, cyto_error *error) {
  (void)error;
  world *w = handle;
  const seat at = seat_of(w, id);
  const storage owned = read_storage(at);
  const vitals self = read_vitals(at);
  show_agent(&self, owned.genes, &view->agent);
  for (uint32_t reg = 0; reg < CYTO_REGISTERS; reg++)
    view->agent.registers[reg] = read_register(at, reg);
  view->stack = owned.stack;
  view->calls = owned.calls;
  view->memory = owned.memory;
  view->memory_words = owned.memory_words;
  view->heap_blocks = owned.heap_map ? heap_blocks(w->parameters.memory) : 0;

  const broadcast_log *log = log_read_by(w, id);
  view->unread_broadcasts = log ? log->end - cursor_of(w, id)->position : 0;
  view->letter_count = show_letters(w, id, nullptr);
  cyto_letter *letters = room_to_show(w, view->letter_count * sizeof *letters + view->heap_blocks);
  if (!letters) return CYTO_ERROR_MEMORY;
  if (view->letter_count) show_letters(w, id, letters);
  view->letters = letters;

  uint8_t *heap = (uint8_t *)(letters + view->letter_count);
  if (owned.heap_map) show_heap(owned.heap_map, w->parameters.memory, heap);
  view->heap = heap;
  return CYTO_OK;
}

cyto_result fast_view_broadcasts(void *handle, uint32_t index, const cyto_broadcast **messages,
                                 uint32_t *count, cyto_error *error) {
  (void)error;
  world *w = handle;
  const broadcast_log *log = w->groups[index - w->first_group].log;
  *count = log ? log->end - log->start : 0;
  cyto_broadcast *shown = room_to_show(w, *count * sizeof *shown);
  if (!shown) return CYTO_ERROR_MEMORY;
  for (uint32_t k = 0; log && k < *count; k++) shown[k] = log_at(log, log->start + k)->message;
  *messages = shown;
  return CYTO_OK;
}

cyto_result fast_view_shared(void *handle, const uint32_t **words, cyto_error *error) {
  (void)error;
  *words = ((const world *)handle)->shared;
  return CYTO_OK;
}
