// The common cases of PUSH, POP, CALL and RET, as common.h describes them. Agents' stacks lie apart, so
// what a gang pushes stays in rows, its stack_top, and most is popped before it would be stored.
#ifndef CYTO_FAST_LANES_STACKS_H
#define CYTO_FAST_LANES_STACKS_H

#include "fast/lanes/turn.h"

/// Pushes a row's words. Returns the lanes that may have no room.
CYTO_INLINE lane_set push_row(turn *t, stack_top *top, const uint32_t *depths,
                              const uint32_t *words) {
  if (UNLIKELY(top->lanes_at[TOP_ROWS])) fast_store_tops(t->g, top->lanes_at[TOP_ROWS]);
  if (UNLIKELY(!top->heights)) {
    top->heights = 1;
    top->lanes_at[0] = UINT64_MAX;
  }
  uint64_t heights = top->heights;
  const int32_t room = (int32_t)t->g->home->parameters.stack - (63 - __builtin_clzll(heights));
  const lane_set tight = t->lanes & LANES_WHERE(v, (signed_vector)vector_at(depths, v) >= room);
  if (UNLIKELY(tight)) return t->lanes;
  lane_set left = t->as_rows = t->lanes;
  for (uint64_t untried = heights; left; untried &= untried - 1) {
    const size_t height = (size_t)__builtin_ctzll(untried);
    const lane_set level = left & top->lanes_at[height];
    if (!level) continue;
    SET_LANES(top->words[height], level, v, vector_at(words, v));
    change_height(top, &heights, level, height, height + 1);
    left &= ~level;
  }
  top->heights = heights;
  return 0;
}

/// Pops into a row, for the lanes that have something in the top.
CYTO_INLINE void pop_row(turn *t, stack_top *top, uint32_t *words) {
  uint64_t heights = top->heights;
  lane_set left = t->as_rows = heights ? t->lanes & ~top->lanes_at[0] : 0;
  for (uint64_t untried = heights; left; untried &= untried - 1) {
    const size_t height = (size_t)__builtin_ctzll(untried);
    const lane_set level = left & top->lanes_at[height];
    if (!level) continue;
    SET_LANES(words, level, v, vector_at(top->words[height - 1], v));
    change_height(top, &heights, level, height, height - 1);
    left &= ~level;
  }
  top->heights = heights;
}

static lane_set push_cells(turn *t) {
  if (t->g->agents->doubtful >> t->i.rd & 1) return t->lanes;
  return push_row(t, &t->g->bench->data_top, &t->part->agents.stack_depth[t->first_place], t->rd);
}

static lane_set pop_cells(turn *t) {
  uint32_t *depths = &t->part->agents.stack_depth[t->first_place], *rd = t->rd;
  pop_row(t, &t->g->bench->data_top, rd);
  const lane_set others = IN_STORAGE(t->lanes & ~t->as_rows,
                                     depths[lane] - 1 < own->stack_capacity && !own->stack_doubted,
                                     rd[lane] = own->stack[--depths[lane]].value);
  make_certain(t, t->i.rd, t->lanes & ~others);
  return others;
}

static lane_set call_target(turn *t, const stretch *code) {
  if (code->target > t->g->program.length) return t->lanes;
  row back;
  set_lanes(back, UINT64_MAX, code->end + t->i.size);
  const lane_set others =
      push_row(t, &t->g->bench->call_top, &t->part->agents.call_depth[t->first_place], back);
  set_lanes(t->g->pcs, t->as_rows, code->target);
  return others;
}

static lane_set return_to_callers(turn *t) {
  uint32_t *depths = &t->part->agents.call_depth[t->first_place], *pcs = t->g->pcs;
  pop_row(t, &t->g->bench->call_top, pcs);
  return IN_STORAGE(t->lanes & ~t->as_rows, depths[lane] - 1 < own->call_capacity,
                    pcs[lane] = own->calls[--depths[lane]]);
}

#endif
