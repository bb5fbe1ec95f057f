// The world's state in the canonical form of spec/engine.h.
#include "fast/define/heap.h"
#include "fast/world/world.h"

static void *room_to_show(world *w, uint64_t bytes) {
  if (bytes <= w->shown_bytes && w->shown) return w->shown;
  cyto_release(w->memory.budget, w->shown, w->shown_bytes);
  w->shown_bytes = bytes;
  return w->shown = cyto_allocate(w->memory.budget, bytes);
}

/// Among the log's entries from `position` on, the first that came after a letter.
static uint32_t first_after(const broadcast_log *log, uint32_t position, const letter *held) {
  for (uint32_t left = log->end - position; left;) {
    const uint32_t half = left / 2;
    const log_entry *entry = log_at(log, position + half);
    if (sent_before(entry->stamp, entry->message.sender, held->stamp, held->sender)) {
      position += half + 1;
      left -= half + 1;
    } else {
      left = half;
    }
  }
  return position;
}

static void show_inbox(const world *w, uint32_t id, cyto_letter *shown, cyto_agent_view *view) {
  const letter *pool = shard_of(w, id)->letters.items;
  const broadcast_log *log = w->mailboxes[id].state == ENDED ? NULL : group_of(w, id)->log;
  view->letters = shown;
  view->unread_broadcasts = log ? log->end - w->cursors[id].position : 0;
  for (uint32_t index = w->mailboxes[id].first; index; index = pool[index].next) {
    const letter *held = &pool[index];
    const uint32_t later = log ? log->end - first_after(log, w->cursors[id].position, held) : 0;
    *shown++ = (cyto_letter){held->kind, held->sender, held->cell, later};
  }
}

cyto_result fast_view_agent(void *handle, uint32_t id, cyto_agent_view *view, cyto_error *error) {
  (void)error;
  world *w = handle;
  const seat at = seat_of(w, id);
  const mailbox *box = &w->mailboxes[id];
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

  view->letter_count = 0;
  const letter *pool = shard_of(w, id)->letters.items;
  for (uint32_t index = box->first; index; index = pool[index].next) view->letter_count++;
  cyto_letter *letters = room_to_show(w, view->letter_count * sizeof *letters + view->heap_blocks);
  if (!letters) return CYTO_ERROR_MEMORY;
  show_inbox(w, id, letters, view);

  uint8_t *heap = (uint8_t *)(letters + view->letter_count);
  if (owned.heap_map) show_heap(owned.heap_map, w->parameters.memory, heap);
  view->heap = heap;
  return CYTO_OK;
}

cyto_result fast_view_broadcasts(void *handle, uint32_t index, const cyto_broadcast **messages,
                                 uint32_t *count, cyto_error *error) {
  (void)error;
  world *w = handle;
  const broadcast_log *log = w->groups[index].log;
  *count = log ? log->end - log->start : 0;
  cyto_broadcast *shown = room_to_show(w, *count * sizeof *shown);
  if (!shown) return CYTO_ERROR_MEMORY;
  for (uint32_t k = 0; log && k < *count; k++) shown[k] = log_at(log, log->start + k)->message;
  *messages = shown;
  return CYTO_OK;
}
