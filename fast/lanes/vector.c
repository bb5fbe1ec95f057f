// The interpreter for a gang. It is built once for each width of vector, as RUN_LANES.
#include "fast/lanes/gang.h"
#include "fast/lanes/rows.h"

#ifndef RUN_LANES
#define RUN_LANES fast_run_lanes_128
#endif

// Lanes must be faster than threaded code, or hand their agents over to it. Costs are rough cycles.
#if defined __AVX512F__
enum { ROW_COST = 10 };
#elif defined __AVX2__
enum { ROW_COST = 16 };
#else
enum { ROW_COST = 36 };
#endif
enum {
  SWITCH_COST = 2 * ROW_COST, // of going from one strand to another
  DECODING_COST = 100,
  LANE_COST = 8,          // of an instruction that runs lane by lane
  ALONE_STEP_COST = 1,    // of an instruction in threaded code
  ALONE_EFFECT_COST = 12, // of one that threaded code runs as a GENERAL
  ALONE_SLICE_COST = 100, // of moving an agent into the lone machine and back
};

/// The strand that is running.
typedef struct run {
  gang *g;
  block *agents;
  strand now;
  int64_t lane_count;
  const uint32_t *mask; // of its lanes, or NULL for all
  uint32_t uncounted;   // steps that its lanes have completed, not yet in progress.steps
  uint32_t most_steps;  // no lane of the gang has more, not counting those
  int64_t advantage;    // cycles saved against threaded code, lately
} run;

CYTO_INLINE void count_steps(run *r) {
  const uint32_t count = r->uncounted;
  uint32_t *steps = r->g->slices->steps;
  if (count == 0) return;
  const uint32_t *mask = r->mask;
  if (mask) {
    EACH_LANE(l) steps[l] += count & mask[l];
  } else {
    EACH_LANE(l) steps[l] += count;
  }
  r->most_steps += count;
  r->uncounted = 0;
}

CYTO_INLINE void choose_lanes(run *r, lane_set lanes, uint32_t *mask_room) {
  if (lanes == r->now.lanes) return;
  count_steps(r);
  r->now.lanes = lanes;
  r->lane_count = __builtin_popcountll(lanes);
  r->mask = ~lanes ? mask_room : NULL;
  if (r->mask) make_mask(mask_room, lanes);
  r->advantage -= SWITCH_COST;
}

// Strands

CYTO_INLINE void queue(gang *g, uint32_t pc, lane_set lanes) {
  if (!lanes) return;
  uint32_t place = g->strand_count;
  while (place > 0 && g->waiting[place - 1].pc < pc) place--;
  if (place > 0 && g->waiting[place - 1].pc == pc) {
    g->waiting[place - 1].lanes |= lanes;
    return;
  }
  // Few strands move, if any, and a plain shift would be compiled to a call of memmove.
  strand moved = {pc, lanes};
  for (strand *at = &g->waiting[place], *end = &g->waiting[++g->strand_count]; at < end; at++) {
    const strand displaced = *at;
    *at = moved;
    moved = displaced;
  }
}

/// Queues lanes that each have their own pc, in the block.
static void queue_by_pc(gang *g, lane_set lanes) {
  const uint32_t *pcs = g->slices->agents->pc;
  while (lanes) {
    const uint32_t pc = pcs[__builtin_ctzll(lanes)];
    const lane_set alike = lanes & lanes_equal_to(pcs, pc);
    queue(g, pc, alike);
    lanes &= ~alike;
  }
}

static void set_pcs(block *agents, strand at) {
  row mask;
  make_mask(mask, at.lanes);
  EACH_LANE(l) agents->pc[l] = blend(mask[l], at.pc, agents->pc[l]);
}

/// Of lanes that have just passed a checkpoint, those whose slice it ends.
CYTO_INLINE lane_set out_of_steps(run *r, lane_set lanes) {
  progress *slices = r->g->slices;
  const uint32_t slice = r->g->part->home->parameters.slice;
  if (LIKELY(r->most_steps + r->uncounted < slice)) return 0;
  count_steps(r);
  const lane_set spent = lanes & ~lanes_below(slices->steps, slice);
  slices->unfinished &= ~spent;

  row mask;
  int32_t most = 0;
  make_mask(mask, slices->unfinished);
  for (size_t l = 0; l < LANES; l++) most = (int32_t)value_CMAX(most, slices->steps[l] & mask[l]);
  r->most_steps = (uint32_t)most;
  return spent;
}

// Arithmetic

static const row no_doubt;

static void combine_doubts(block *agents, const uint32_t *mask, const lane_op *op) {
  const uint32_t d = op->d / sizeof(row), a = op->doubt_from[0], b = op->doubt_from[1];
  if (d >= CYTO_REGISTERS) return; // the equal flag
  const uint32_t *x = agents->doubtful >> a & 1 ? agents->doubts[a] : no_doubt;
  const uint32_t *y = agents->doubtful >> b & 1 ? agents->doubts[b] : no_doubt;
  uint32_t *sum = agents->doubts[d];
  if (y == no_doubt && x == (agents->doubtful >> d & 1 ? sum : no_doubt)) return;
  SET_ROW(sum, mask, l, add_doubts(x[l], y[l]));
  agents->doubtful |= 1u << d;
  if (!mask && x == no_doubt && y == no_doubt) agents->doubtful &= ~(1u << d);
}

#define ROW_CASE(NAME, expression) \
  case CYTO_##NAME: SET_ROW(d, mask, l, expression); break;
#define BINARY_CASE(NAME) ROW_CASE(NAME, value_##NAME(a[l], b[l]))
#define UNARY_CASE(NAME) ROW_CASE(NAME, value_##NAME(a[l]))
#define MAP_CASE(NAME) ROW_CASE(NAME, value_##NAME(b[l]))

/// Runs the operations that start within `reach` bytes, and returns the one after them.
CYTO_INLINE const lane_op *calculate(block *agents, const uint32_t *mask, const lane_op *op,
                                     uint32_t reach) {
  for (char *rows = (char *)agents; op->offset < reach; op++) {
    const uint32_t immediate = op->immediate;
    uint32_t *d = (uint32_t *)(rows + op->d);
    const uint32_t *a = (uint32_t *)(rows + op->a), *b = (uint32_t *)(rows + op->b);
    switch (op->operation) {
      FAST_BINARIES(BINARY_CASE)
      FAST_UNARIES(UNARY_CASE)
      FAST_MAPS(MAP_CASE)
      ROW_CASE(ADDI, value_CADD(a[l], immediate))
      ROW_CASE(MOVI, immediate)
    case CYTO_INVALID: return op;
    default: __builtin_unreachable();
    }
  }
  return op;
}

/// Runs a stretch's arithmetic, but not past `meeting`.
CYTO_INLINE void run_stretch(run *r, const stretch *code, const uint32_t *mask_room,
                             uint32_t meeting) {
  // Two copies, so that a full strand does not even test for a mask.
  const uint32_t reach = meeting - r->now.pc;
  const lane_op *end = r->mask ? calculate(r->agents, mask_room, code->ops, reach)
                               : calculate(r->agents, NULL, code->ops, reach);
  // No arithmetic looks at a doubt, so the doubts can follow.
  if (UNLIKELY(r->agents->doubtful & code->registers))
    for (const lane_op *op = code->ops; op < end; op++) combine_doubts(r->agents, r->mask, op);
  r->now.pc += end->offset;
  r->uncounted += end->steps;
  r->advantage += (end->steps + 1) * (r->lane_count * ALONE_STEP_COST - ROW_COST);
}

// Control. These return whether the strand goes on as it is; if not, they have queued its lanes.

CYTO_INLINE lane_set lanes_that_jump(const run *r, cyto_instruction i) {
  if (i.operation == CYTO_JMP) return r->now.lanes;
  const bool on_flag = i.operation == CYTO_JE || i.operation == CYTO_JNE;
  const lane_set zero = lanes_equal_to(on_flag ? r->agents->equal : r->agents->values[i.rd], 0);
  return r->now.lanes & (i.operation == CYTO_JZ || i.operation == CYTO_JNE ? zero : ~zero);
}

CYTO_INLINE bool jump(run *r, cyto_instruction i, uint32_t target) {
  const lane_set taken = lanes_that_jump(r, i), left = r->now.lanes & ~taken;
  const bool checkpoint = target <= r->now.pc;
  r->uncounted++;
  r->now.pc += i.size;
  if (!taken) return true;

  const lane_set spent = checkpoint ? out_of_steps(r, taken) : 0;
  if (spent) set_pcs(r->agents, (strand){target, spent});
  queue(r->g, r->now.pc, left);
  queue(r->g, target, taken & ~spent);
  return false;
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

CYTO_INLINE bool step_each(run *r, cyto_instruction i, uint32_t *mask_room) {
  gang *g = r->g;
  const lane_outcomes went = fast_step_each_lane(g, i, r->now);
  r->advantage += r->lane_count * (alone_cost(i.operation) - LANE_COST);
  r->now.pc += i.size;
  if (LIKELY(went.next == r->now.lanes)) {
    r->uncounted++;
    return true;
  }

  g->slices->unfinished &= ~r->now.lanes | went.next | went.jumped;
  r->most_steps++;
  if (went.jumped) queue_by_pc(g, went.jumped & ~out_of_steps(r, went.checkpoint));
  if (!went.next) return false;
  choose_lanes(r, went.next, mask_room);
  r->uncounted++;
  queue(g, r->now.pc, went.next);
  return false;
}

/// Runs the strand until it jumps, parts, or reaches the next one.
CYTO_INLINE void run_strand(run *r, uint32_t *mask_room) {
  gang *g = r->g;
  const uint32_t meeting = g->strand_count ? g->waiting[g->strand_count - 1].pc : UINT32_MAX;
  while (r->now.pc < meeting) {
    stretch *code = &g->decoded[r->now.pc % STRETCHES];
    if (UNLIKELY(code->tag != g->program_tag + r->now.pc)) {
      fast_decode_stretch(g, r->now.pc, code);
      r->advantage -= DECODING_COST;
    }
    run_stretch(r, code, mask_room, meeting);
    if (r->now.pc >= meeting) break;
    if (code->target != NO_ADDRESS) {
      if (!jump(r, code->then, code->target)) return;
    } else if (code->then.operation == CYTO_NOP) {
      r->now.pc += code->then.size;
      r->uncounted += code->then.size;
    } else if (!step_each(r, code->then, mask_room)) {
      return;
    }
  }
  queue(g, r->now.pc, r->now.lanes);
}

void RUN_LANES(gang *g, lane_set lanes) {
  // Finishing here saves each agent a trip through the lone machine, which is worth some patience.
  const int32_t patience = __builtin_popcountll(lanes) * ALONE_SLICE_COST / 4;
  _Alignas(CACHE_LINE) row mask_room;
  run r = {.g = g, .agents = g->slices->agents, .advantage = patience};
  queue_by_pc(g, lanes);
  while (g->strand_count && r.advantage > 0) {
    const strand next = g->waiting[--g->strand_count];
    choose_lanes(&r, next.lanes, mask_room);
    r.now.pc = next.pc;
    run_strand(&r, mask_room);
    if (r.advantage > patience) r.advantage = patience;
  }
  count_steps(&r);
  while (g->strand_count) set_pcs(r.agents, g->waiting[--g->strand_count]);
}
