// What lanes need that does not depend on the width of a vector.
#include "fast/lanes/gang.h"

lane_runner *fast_choose_lanes(uint32_t most_bits) {
  if (most_bits == 0) most_bits = UINT32_MAX;
#ifdef __x86_64__
  if (most_bits >= 512 && __builtin_cpu_supports("x86-64-v4")) return fast_run_lanes_512;
  if (most_bits >= 256 && __builtin_cpu_supports("x86-64-v3")) return fast_run_lanes_256;
#endif
  return most_bits >= 128 ? fast_run_lanes_128 : nullptr;
}

gang *fast_make_gang(workbench *bench, uint32_t stretches) {
  world *w = bench->blocks->part->home;
  if (w->setup->eager) stretches = 32;
  gang *g = fast_allocate(&w->memory, sizeof *g + stretches * sizeof(stretch));
  if (!g) return nullptr;
  g->home = w;
  g->bench = bench;
  g->generation = 1;
  g->stretch_mask = stretches - 1;
  g->waiting[0].pc = NO_ADDRESS;
  return g;
}

enum { BLOCKS_AHEAD = 2 };

/// A block most likely uses the columns that the last one did. They are too many streams, and too
/// short a piece of each, for the processor to fetch them in time by itself.
static void prefetch_block(const shard *s, size_t place, uint32_t used) {
  if (place >= s->size || !s->runnable.bits[place / LANES]) return;
  const columns *agents = &s->agents;
#define PREFETCH(column) prefetch_row(&(column)[place], sizeof *(column))
  __builtin_prefetch(&agents->blocks[place / LANES], 1);
  PREFETCH(agents->pc);
  FOR_EACH_BIT(reg, used % MAILBOXES) PREFETCH(agents->values + reg * agents->stride);
  if (used & MAILBOXES) {
    PREFETCH(agents->mail_head);
    PREFETCH(agents->mail_value);
  }
  if (used & CREDITS) PREFETCH(agents->outstanding);
  if (used & DRAWS) PREFETCH(agents->draws);
}

void fast_run_in_lanes(worker *hands, progress *slices, lane_set lanes, uint32_t program_index) {
  if (!hands->lanes) hands->lanes = fast_make_gang(hands->bench, 4096);
  gang *g = hands->lanes;
  if (!g) return;
  const shard *s = slices->part;
  prefetch_block(s, slices->first_place + (size_t)BLOCKS_AHEAD * LANES, g->used_columns);
  g->slices = slices;
  g->values = s->agents.values + slices->first_place;
  g->pcs = s->agents.pc + slices->first_place;
  g->stride = s->agents.stride;
  g->agents = &s->agents.blocks[slices->first_place / LANES];
  g->first_id = s->first + (uint32_t)slices->first_place;
  g->generation += program_index != g->program_index;
  g->program_index = program_index;
  g->program = g->home->setup->programs[program_index];
  g->effect_rounds = 0;
  // They need other blocks' to join, and copies have no doubts.
  g->may_leave_stragglers =
      (s->runnable_count > LANES || g->home->setup->eager) && !g->agents->doubts;
  g->may_hold_volleys = lanes == slices->lanes && !hands->bench->is_shuffled;
  g->home->run_lanes(g, lanes);
  if (has_tops(g)) fast_store_tops(g, UINT64_MAX);
  if (slices->unfinished) give_up_volleys(g);
  if (g->volley_count) fast_post_volleys(g);
  hands->bench->is_shuffled |= g->effect_rounds > 1;
}
