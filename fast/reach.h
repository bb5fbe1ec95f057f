// How the instructions of fast/define/ reach a CPU world: an agent's stacks and memory, its effects
// and its inbox. It serves both the lone machine and the one that stands for a lane, each of which
// first defines `machine` (with REACH_FIELDS besides what instructions.h asks),
// get_cell, set_cell, storage_of and tray_of, which may give nullptr.
#ifndef CYTO_FAST_REACH_H
#define CYTO_FAST_REACH_H

#include "fast/world/inbox.h"
#include "fast/world/storage.h"
#include "fast/world/stores.h"
#include "fast/world/tray.h"
#include "fast/world/waiting.h"

// Stacks and private memory. A depth can pass the capacity only after a failed allocation.

CYTO_INLINE cyto_cell read_stack(machine *m, uint32_t index) {
  const storage *owned = storage_of(m);
  return LIKELY(index < owned->stack_capacity) ? owned->stack[index] : cell_of(0, 0);
}
CYTO_INLINE void write_stack(machine *m, uint32_t index, cyto_cell cell) {
  storage *owned = storage_of(m);
  if (LIKELY(index < owned->stack_capacity) || fast_grow_stack(m->home, owned, index))
    owned->stack[index] = cell;
  if (UNLIKELY(cell.doubt)) owned->stack_doubted = true;
}
CYTO_INLINE uint32_t read_call(machine *m, uint32_t index) {
  const storage *owned = storage_of(m);
  return LIKELY(index < owned->call_capacity) ? owned->calls[index] : 0;
}
CYTO_INLINE void write_call(machine *m, uint32_t index, uint32_t address) {
  storage *owned = storage_of(m);
  if (LIKELY(index < owned->call_capacity) || fast_grow_calls(m->home, owned, index))
    owned->calls[index] = address;
}

CYTO_INLINE uint32_t read_private(machine *m, uint32_t word) {
  const storage *owned = storage_of(m);
  return word < owned->memory_words ? owned->memory[word] : 0;
}
CYTO_INLINE void write_private(machine *m, uint32_t word, uint32_t value) {
  storage *owned = storage_of(m);
  if (LIKELY(word < owned->memory_words) || fast_grow_memory(m->home, owned, word))
    owned->memory[word] = value;
}

CYTO_INLINE genome *genome_of(machine *m) {
  storage *owned = storage_of(m);
  return owned->genes ? owned->genes : fast_make_genome(m->part, owned);
}
CYTO_INLINE uint32_t *heap_map_of(machine *m) {
  storage *owned = storage_of(m);
  return owned->heap_map ? owned->heap_map : fast_make_heap_map(m->part, owned);
}

// Effects

/// Whether this slice may have stored to a shared word.
CYTO_INLINE bool may_have_stored(const machine *m, uint32_t word) {
  return m->effects && may_be_pending(m->stores, m->part, m->id, word);
}
CYTO_INLINE uint32_t read_shared(machine *m, uint32_t word) {
  return UNLIKELY(may_have_stored(m, word)) ? fast_search_stores(m->stores, m->part, m->id, word)
                                            : m->shared[word];
}

CYTO_INLINE void put_mail(machine *m, effect what) {
  const uint32_t bits = m->shard_bits;
  const letter content = {make_origin(message_kind(what.operation), m->id), what.cell};
  LIST_APPEND(&m->home->memory, m->routes[what.target >> bits].mail,
              ((envelope){address_of(what.target, bits, m->effects), content}));
}
CYTO_INLINE void put_parcel(machine *m, parcel_list *list, effect what) {
  LIST_APPEND(&m->home->memory, *list, ((parcel){what, m->id, m->effects}));
}
CYTO_INLINE void put_effect(machine *m, effect what) {
  shard *s = m->part;
  if (is_mail(what.operation)) return put_mail(m, what);
  switch (what.operation) {
  case CYTO_STORE: note_stores(m->stores, what.target, what.target); break;
  case CYTO_BROADCAST: s->has_broadcast = true; break;
  case CYTO_DEBUG:
  case CYTO_PUTF:
  case CYTO_PUTC: break;
  default: put_parcel(m, &s->requests, what); return;
  }
  put_parcel(m, &s->posts, what);
}

CYTO_INLINE bool has_host_call(machine *m, uint32_t service) {
  return m->home->setup->has_host_call[service - CYTO_FIRST_HOST_CALL];
}

// The inbox: its letters merged with its group's log

CYTO_INLINE bool broadcast_is_oldest(machine *m) {
  return UNLIKELY(m->has_broadcasts) && fast_broadcast_is_oldest(m->part, m->id);
}

CYTO_INLINE bool is_on_tray(machine *m) {
  return tray_of(m) && tray_of(m)->taken < tray_of(m)->count;
}

CYTO_INLINE uint32_t oldest_message_kind(machine *m) {
  if (is_on_tray(m)) return kind_in(tray_of(m)->origins[tray_of(m)->taken]);
  if (broadcast_is_oldest(m)) return CYTO_MESSAGE_BROADCAST;
  return oldest_letter_kind(m->part, m->place);
}

/// Whether the next letter starts a sheaf, and not the last.
CYTO_INLINE bool has_long_queue(const machine *m) {
  const columns *agents = &m->part->agents;
  if ((agents->mail_head[m->place] & ~UNUSUAL) != QUEUED) return false;
  const queue held = agents->queues[m->place];
  return !(held.first & SLOT_MASK) && (held.first ^ held.end) >> SLOT_BITS;
}

CYTO_INLINE cyto_cell take_message(machine *m, uint32_t *sender) {
  if (tray_of(m) && !is_on_tray(m) && has_long_queue(m))
    fast_fill_tray(tray_of(m), m->part, m->place);
  if (is_on_tray(m)) {
    const uint32_t next = tray_of(m)->taken++;
    *sender = sender_in(tray_of(m)->origins[next]);
    return cell_of(tray_of(m)->values[next], 0);
  }
  if (broadcast_is_oldest(m)) {
    const cyto_broadcast *taken = fast_take_broadcast(m->home, m->id);
    *sender = taken->sender;
    return taken->cell;
  }
  const letter taken = take_letter(m->part, m->place);
  *sender = sender_in(taken.origin);
  send_receipt(m->home, m->routes, m->shard_bits, *sender);
  return taken.cell;
}

#include "fast/define/instructions.h"

#endif
