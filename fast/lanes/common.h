// The common cases of frequent instructions that are no arithmetic, a row at a time. Like a handler
// of threaded code, each tests for its case before it changes what a program can see. It returns
// the lanes that are not in that case, and the instruction's definition runs for those.
#ifndef CYTO_FAST_LANES_COMMON_H
#define CYTO_FAST_LANES_COMMON_H

#include "fast/lanes/letters.h"
#include "fast/lanes/stacks.h"

// Private memory, where it is already allocated

static lane_set access_private(const turn *t, const uint32_t *words, bool stores) {
  uint32_t *rd = t->rd;
  if (stores)
    return IN_STORAGE(t->lanes, words[lane] < own->memory_words,
                      own->memory[words[lane]] = rd[lane]);
  return IN_STORAGE(t->lanes, words[lane] < own->memory_words, rd[lane] = own->memory[words[lane]]);
}

// Shared memory

CYTO_INLINE bool any_is_between(lane_set lanes, const uint32_t *words, uint32_t least,
                                uint32_t most) {
  if (least > most) return false;
  return IN_ANY_LANE(lanes, v, vector_at(words, v) - least <= most - least);
}

static lane_set load_shared(const turn *t, const uint32_t *words) {
  const pending_stores *pending = &t->g->bench->stores;
  if (any_is_between(t->lanes, words, pending->lowest, pending->highest)) return t->lanes;
  const uint32_t *restrict shared = t->g->home->shared;
  uint32_t *restrict rd = t->rd;
  if (!~t->lanes && are_consecutive(words))
    memcpy(rd, shared + words[0], sizeof(row));
  else
    EACH_LANE(lane, t->lanes, rd[lane] = shared[words[lane]]);
  return 0;
}

static lane_set store_shared(const turn *t, const uint32_t *words) {
  parcel_list *posts = &t->part->posts;
  if (!has_room_in_outboxes(t) || !LIST_RESERVE(&t->g->home->memory, *posts, posts->count + LANES))
    return t->lanes;
  note_stores(&t->g->bench->stores,
              FOLD_LANES(value_CMIN, INT32_MAX, t->lanes, v, vector_at(words, v)),
              (uint32_t)greatest_in_lanes(words, t->lanes));
  const uint32_t *rd = t->rd, first_id = t->g->first_id;
  parcel *next = posts->items + posts->count;
  EACH_LANE(lane, t->lanes,
            *next++ = (parcel){
                {CYTO_STORE, 0, 0, words[lane], {rd[lane], 0}}, first_id + (uint32_t)lane, 0});
  posts->count += count_lanes(t->lanes);
  count_effect(t);
  return 0;
}

static lane_set access_memory(const turn *t, bool stores) {
  const uint32_t base = t->rs[__builtin_ctzll(t->lanes)] & CYTO_SHARED_BASE;
  row words;
  EACH_VECTOR(v)((vector *)words)[v] = OF_ONE(word_index, vector_at(t->rs, v) - base);
  if (base && any_is_between(t->lanes, words, t->g->home->parameters.shared / 4, UINT32_MAX))
    return t->lanes;
  const lane_set others = !base    ? access_private(t, words, stores)
                          : stores ? store_shared(t, words)
                                   : load_shared(t, words);
  if (!stores) make_certain(t, t->i.rd, t->lanes & ~others);
  return others;
}

// The rest

static lane_set draw_words(const turn *t) {
  uint32_t *draws = &t->part->agents.draws[t->first_place];
  const uint64_t seed = t->g->home->parameters.seed;
  const uint32_t first_id = t->g->first_id;
  // A vector of words costs about as much as four single ones.
  const bool for_all = count_lanes(t->lanes) >= 4 * VECTORS;
  row drawn = {};
  EACH_LANE(lane, for_all ? UINT64_MAX : t->lanes,
            drawn[lane] = random_word(seed, first_id + (uint32_t)lane, draws[lane]));
  SET_LANES(t->rd, t->lanes, v, vector_at(drawn, v));
  add_to_lanes(draws, t->lanes, 1);
  make_certain(t, t->i.rd, t->lanes);
  return 0;
}

static void set_statuses(const turn *t, uint8_t status) {
  uint8_t *statuses = &t->part->agents.status[t->first_place];
  EACH_LANE(lane, t->lanes, statuses[lane] = status);
  note_status(&t->g->slices->stopped, t->lanes, status);
}

/// `went` is for the lanes that it does not return.
CYTO_INLINE lane_set step_row(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went) {
  const cyto_instruction i = code->then;
  turn t = {g,
            g->slices->part,
            g->slices->first_place,
            lanes,
            i,
            g->values + i.rd * g->stride,
            g->values + i.rs * g->stride,
            0};
  lane_set others = lanes;
  switch (i.operation) {
  case CYTO_BARRIER: set_statuses(&t, CYTO_AT_BARRIER); [[fallthrough]];
  case CYTO_YIELD: *went = (lane_outcomes){.completed = lanes, .past = lanes}; return 0;
  case CYTO_HALT:
    set_statuses(&t, CYTO_HALTED);
    *went = (lane_outcomes){.completed = lanes};
    return 0;
  case CYTO_CALL:
  case CYTO_RET:
    others = i.operation == CYTO_CALL ? call_target(&t, code) : return_to_callers(&t);
    lanes &= ~others;
    *went = (lane_outcomes){
        .completed = lanes, .jumped = lanes, .checkpoint = lanes, .as_rows = t.as_rows};
    return others;
  case CYTO_PUSH: others = push_cells(&t); break;
  case CYTO_POP: others = pop_cells(&t); break;
  case CYTO_LOAD: others = access_memory(&t, false); break;
  case CYTO_STORE: others = access_memory(&t, true); break;
  case CYTO_TELL:
  case CYTO_DELEGATE: others = send_letters(&t); break;
  case CYTO_POLL: others = poll_mailboxes(&t); break;
  case CYTO_LISTEN: others = take_letters(&t); break;
  case CYTO_RAND: others = draw_words(&t); break;
  default: break;
  }
  lanes = t.lanes & ~others;
  *went = (lane_outcomes){.completed = lanes, .past = lanes, .next = lanes, .as_rows = t.as_rows};
  return others;
}

#endif
