// The interpreter for a gang. It is built once for each width of vector, as RUN_LANES.
#include "fast/lanes/common.h"

#ifndef RUN_LANES
#define RUN_LANES fast_run_lanes_128
#endif

// Lanes must be faster than threaded code, or hand their agents over to it. Costs are rough cycles.
enum {
  ROW_COST = 4 + VECTORS,
  STRETCH_COST = 2 * ROW_COST, // with its masks and its jump
  DECODING_COST = 100,
  LOOP_COST = 60,         // of starting on an instruction that is no arithmetic
  COMMON_LANE_COST = 2,   // and for each lane, in a common case
  LANE_COST = 8,          // and this much more otherwise
  ALONE_STEP_COST = 2,    // of an instruction in threaded code
  ALONE_EFFECT_COST = 16, // of one that threaded code runs as a GENERAL
  ALONE_SLICE_COST = 160, // of moving an agent into the lone machine and back
};

// Copying stragglers costs about as much as running this many bytes of their loop half empty.
enum { REGROUPING_BYTES = 192, LONGEST_REGROUPED_LOOP = 4096 };

/// A gang's run of one block.
typedef struct run {
  gang *g;
  uint32_t *steps, *pcs; // rows
  int32_t slice;
  strand *lowest;    // the last of those that wait
  int32_t advantage; // cycles saved against threaded code, lately
  int32_t patience;  // the most that it can be
  bool has_stopped;
  uint32_t used_columns;
  uint32_t wasted; // bytes of loops that few lanes have run, with nothing but arithmetic since
} run;

// Strands

/// Makes the lanes of `joining` part of a strand at the same address.
CYTO_INLINE void join(const run *r, strand *kept, strand joining) {
  const int32_t ahead = joining.steps - kept->steps;
  if (ahead) add_to_lanes(r->steps, joining.lanes, ahead);
  kept->lanes |= joining.lanes;
  if (kept->lead < joining.lead + ahead) kept->lead = joining.lead + ahead;
}

CYTO_INLINE void set_aside(run *r, strand later) {
  strand *place = r->lowest;
  while (place->pc < later.pc) place--;
  if (place->pc == later.pc) {
    join(r, place, later);
    return;
  }
  // Few strands move, if any, and a plain shift would be compiled to a call of memmove.
  for (r->lowest++; ++place < r->lowest;) {
    const strand displaced = *place;
    *place = later;
    later = displaced;
  }
  *place = later;
}

/// Sets aside lanes that each have their own pc, in the column.
CYTO_INLINE void set_aside_by_pc(run *r, strand some) {
  for (lane_set left = some.lanes; left; left &= ~some.lanes) {
    some.pc = r->pcs[__builtin_ctzll(left)];
    some.lanes = left & lanes_equal_to(r->pcs, some.pc);
    set_aside(r, some);
  }
}

/// Gives lanes that are done here their steps, and their pc unless that is NO_ADDRESS.
static void release(uint32_t *steps, uint32_t *pcs, lane_set lanes, int32_t count, uint32_t pc) {
  if (count) add_to_lanes(steps, lanes, count);
  if (pc != NO_ADDRESS) set_lanes(pcs, lanes, pc);
}

CYTO_INLINE void end_slices(const run *r, lane_set lanes, int32_t steps, uint32_t pc) {
  if (!lanes) return;
  r->g->slices->unfinished &= ~lanes;
  release(r->steps, r->pcs, lanes, steps, pc);
}

/// Ends the slices that a checkpoint ends, and returns the rest of the strand.
CYTO_INLINE strand pass_checkpoint(const run *r, strand passing) {
  if (LIKELY(passing.lead + passing.steps < r->slice)) return passing;
  const lane_set spent = passing.lanes & LANES_WHERE(v, (signed_vector)vector_at(r->steps, v) >=
                                                            r->slice - passing.steps);
  end_slices(r, spent, passing.steps, passing.pc);
  passing.lanes &= ~spent;
  passing.lead = greatest_in_lanes(r->steps, passing.lanes);
  return passing;
}

// Control. These return the strand that may run next, if any, and set the others aside.

/// Whether these lanes, which are at the head of a loop, had better go on with other blocks' lanes.
CYTO_INLINE bool are_stragglers(run *r, lane_set lanes, const stretch *code) {
  const gang *g = r->g;
  if (count_lanes(lanes) > LANES / 2 || !g->may_leave_stragglers) return false;
  const loop found = {code->target, code->end + CYTO_SIZE_J, g->program_index};
  r->wasted += found.end - found.head;
  if (LIKELY(r->wasted < REGROUPING_BYTES) && !g->home->setup->eager) return false;
  if (found.end - found.head > LONGEST_REGROUPED_LOOP || g->agents->doubts) return false;
  // The first jump back may follow other instructions, and the second shows that it has none.
  if (r->wasted <= found.end - found.head || (g->has_copies && found.head != g->loop.head))
    return false;
  g->slices->stragglers = lanes;
  g->slices->straggling = found;
  return lanes != 0;
}

CYTO_INLINE strand jump(run *r, strand now, const stretch *code, lane_set taken) {
  now.steps++;
  now.pc += CYTO_SIZE_J;
  if (!taken) return now;

  strand jumping = {taken, code->target, now.steps, now.lead};
  now.lanes &= ~taken;
  if (code->target > code->end) {
    if (!now.lanes) return jumping;
    set_aside(r, jumping);
    return now;
  }
  if (now.lanes) set_aside(r, now);
  jumping = pass_checkpoint(r, jumping);
  if (r->advantage > r->patience) r->advantage = r->patience;
  r->has_stopped = are_stragglers(r, jumping.lanes, code) || r->advantage < 0;
  return jumping;
}

CYTO_INLINE int alone_cost(uint8_t operation) {
  switch (operation) {
  case CYTO_LOAD:
  case CYTO_LOADF:
  case CYTO_STORE:
  case CYTO_STOREF:
  case CYTO_RNA_TRANS:
  case CYTO_PUSH:
  case CYTO_POP:
  case CYTO_CALL:
  case CYTO_RET: return 2 * ALONE_STEP_COST;
  case CYTO_RAND:
  case CYTO_CDIV:
  case CYTO_CMOD:
  case CYTO_UDIV:
  case CYTO_UMOD: return LANE_COST;
  default: return ALONE_EFFECT_COST;
  }
}

/// Returns its cost.
[[gnu::noinline]] static int32_t step_lanes(gang *g, const stretch *code, lane_set lanes,
                                            lane_outcomes *went) {
  const lane_set others = step_row(g, code, lanes, went);
  if (others) fast_step_each_lane(g, code, others, went);
  return (int32_t)(LOOP_COST + count_lanes(lanes & ~went->as_rows) * COMMON_LANE_COST +
                   count_lanes(others) * LANE_COST);
}

CYTO_INLINE strand step_otherwise(run *r, strand now, const stretch *code) {
  if (r->g->has_copies) {
    release(r->steps, r->pcs, now.lanes, now.steps, now.pc);
    return (strand){};
  }
  lane_outcomes went;
  r->advantage +=
      (int32_t)count_lanes(now.lanes) * (alone_cost(code->then.operation) - ALONE_STEP_COST) -
      step_lanes(r->g, code, now.lanes, &went);
  r->wasted = 0;
  const strand next = {went.next, now.pc + code->then.size, now.steps + 1, now.lead};
  if (LIKELY(went.next == now.lanes)) return next;

  end_slices(r, now.lanes & ~went.completed, now.steps, now.pc);
  end_slices(r, went.past & ~went.next, next.steps, next.pc);
  end_slices(r, went.completed & ~went.past & ~went.jumped, next.steps, now.pc);
  if (!went.jumped) return next;

  const strand passed =
      pass_checkpoint(r, (strand){went.checkpoint, NO_ADDRESS, next.steps, now.lead});
  const lane_set others = went.jumped & ~went.checkpoint;
  set_aside_by_pc(r,
                  (strand){passed.lanes | others, 0, next.steps, others ? now.lead : passed.lead});
  if (r->advantage > r->patience) r->advantage = r->patience;
  r->has_stopped = r->advantage < 0;
  return next;
}

/// Once other lanes have waited inside a stretch, it ends there.
CYTO_INLINE const stretch *stretch_at(run *r, uint32_t pc) {
  gang *g = r->g;
  stretch *code = &g->decoded[pc & g->stretch_mask];
  if (UNLIKELY(code->pc != pc || code->generation != g->generation ||
               code->last_start >= r->lowest->pc)) {
    fast_decode_stretch(g, pc, r->lowest->pc, code);
    r->advantage -= DECODING_COST;
  }
  return code;
}

CYTO_INLINE strand run_stretch(run *r, strand now) {
  const stretch *code = stretch_at(r, now.pc);
  const lane_set zero = run_arithmetic(r->g, code, now.lanes);
  r->used_columns |= code->columns;
  now.pc = code->end;
  now.steps += code->steps;
  r->advantage +=
      (code->cost + 1) * ((int32_t)count_lanes(now.lanes) * ALONE_STEP_COST - ROW_COST) -
      (STRETCH_COST - ROW_COST);
  if (code->ends == FALLS_THROUGH) return now;
  if (code->ends == STEPS_OTHERWISE) return step_otherwise(r, now, code);
  return jump(r, now, code, now.lanes & (code->ends == JUMPS_IF_ZERO ? zero : ~zero));
}

void RUN_LANES(gang *g, lane_set lanes) {
  // Finishing here saves each agent a trip through the lone machine, which is worth some patience.
  const int32_t patience = (int32_t)count_lanes(lanes) * ALONE_SLICE_COST / 4;
  run r = {.g = g,
           .steps = g->slices->steps,
           .pcs = g->pcs,
           .slice = (int32_t)g->home->parameters.slice,
           .lowest = g->waiting,
           .advantage = patience,
           .patience = patience};
  set_aside_by_pc(&r, (strand){.lanes = lanes, .lead = greatest_in_lanes(r.steps, lanes)});

  while (r.lowest > g->waiting && !r.has_stopped) {
    strand now = *r.lowest--;
    do now = run_stretch(&r, now);
    while (now.lanes && now.pc < r.lowest->pc && !r.has_stopped);
    if (now.lanes) set_aside(&r, now);
  }
  for (; r.lowest > g->waiting; r.lowest--)
    release(r.steps, r.pcs, r.lowest->lanes, r.lowest->steps, r.lowest->pc);
  g->used_columns = r.used_columns;
}
