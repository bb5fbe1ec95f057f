// A gang is the agents of one block that run one program in lockstep, one to a lane. Lanes that are
// at the same instruction form a strand. The strand at the lowest address runs, so strands that
// have parted at a branch meet again after it.
#ifndef CYTO_FAST_LANES_GANG_H
#define CYTO_FAST_LANES_GANG_H

#include "fast/define/heap.h"
#include "fast/slice.h"

/// A lane's steps in this slice are its entry in progress.steps, which may be negative, plus those
/// of its strand. So steps cost a pass over the row only where strands meet.
typedef struct strand {
  lane_set lanes;
  uint32_t pc;
  int32_t steps;
  int32_t lead; // no entry of its lanes is more
} strand;

/// Which operand, if either, is the last result that is no constant.
typedef enum { FROM_ROWS, A_IS_CARRIED, B_IS_CARRIED, OPERAND_SOURCES } operand_source;

/// Vector arithmetic: one instruction, or a few that have one result.
typedef struct lane_op {
  uint8_t operation;     // or, after the last of a stretch, LANE_END or LANE_TEST
  uint8_t result;        // a register, or EQUAL_COLUMN
  uint8_t doubt_from[2]; // the registers whose doubts make the result's, or CYTO_REGISTERS
  uint16_t handler;      // its operand_source * CYTO_OPERATION_LIMIT + its operation
  uint32_t d, a;         // the columns, in words from the first
  uint32_t b;            // likewise, or an immediate
} lane_op;

// The second finds the lanes in which `a` is zero.
enum { LANE_END = CYTO_HALT, LANE_TEST = CYTO_JZ };

typedef enum {
  FALLS_THROUGH, // at a limit
  JUMPS_IF_ZERO,
  JUMPS_UNLESS_ZERO, // also a JMP, which finds no zero
  STEPS_OTHERWISE,   // with an instruction that is no arithmetic
} ending;

enum { STRETCH_OPS = 12 };

// A set of columns has a bit for each register, one for EQUAL_COLUMN, and these.
enum { MAILBOXES = 2 << EQUAL_COLUMN, CREDITS = 2 * MAILBOXES, DRAWS = 2 * CREDITS };

/// Decoded code: vector arithmetic up to the first instruction that is none, or a limit.
typedef struct stretch {
  uint64_t generation;
  uint32_t pc;
  uint32_t last_start; // the address of its last instruction
  uint32_t end;        // of the arithmetic
  uint8_t steps, cost; // likewise: its instructions, and its operations
  uint8_t ends;        // an ending
  uint32_t registers;  // all whose doubts it reads or writes
  uint32_t columns;    // that it uses
  uint32_t target;     // of a jump
  cyto_instruction then;
  lane_op ops[STRETCH_OPS + 1];
} stretch;

typedef struct gang {
  // The rows that it runs: a block's own, or copies of stragglers' registers.
  progress *slices;
  uint32_t *values, *pcs;
  size_t stride;
  block *agents;
  uint32_t first_id;

  world *home;
  workbench *bench;
  cyto_program program;
  uint32_t program_index;
  uint64_t generation;    // one more whenever code may decode otherwise
  uint32_t effect_rounds; // instructions that made effects
  uint32_t used_columns;  // in the last run
  uint32_t volley_count;  // held in the workbench
  bool may_hold_volleys;
  bool may_leave_stragglers;

  // For stragglers, which run only arithmetic, in this loop and on these registers.
  bool has_copies;
  loop loop;
  uint32_t copied;

  strand waiting[LANES + 1]; // by falling pc, after one with no lanes that is past every program
  uint32_t stretch_mask;
  stretch decoded[]; // by address
} gang;

/// The registers that an instruction may name. A field that it lacks counts as R0.
static inline uint32_t registers_of(cyto_instruction i) { return 1u << i.rd | 1u << i.rs; }

/// nullptr if memory ran out.
gang *fast_make_gang(workbench *bench, uint32_t stretches);

/// With fewer agents than this, lanes are not tried.
static inline uint32_t fewest_lanes(const world *w) { return w->setup->eager ? 2 : 8; }

/// Moves lanes from one height to another. `heights` is the top's, or a copy that stays in a register.
CYTO_INLINE void change_height(stack_top *top, uint64_t *heights, lane_set lanes, size_t from,
                               size_t to) {
  top->lanes_at[from] &= ~lanes;
  top->lanes_at[to] |= lanes;
  *heights = (*heights & ~((uint64_t)!top->lanes_at[from] << from)) | 1ull << to;
}

/// Moves what some lanes have in the workbench's stack tops to their agents' stacks.
void fast_store_tops(gang *g, lane_set lanes);

static inline bool has_tops(const gang *g) {
  return (g->bench->data_top.heights | g->bench->call_top.heights) > 1;
}

// Volleys: see volleys.c.

/// With fewer letters than this, envelopes are smaller.
static inline uint32_t fewest_in_volley(const world *w) { return w->setup->eager ? 2 : 18; }
/// Keeps the volley that has been written after those that are held, or returns false.
bool fast_hold_volley(gang *g);
void fast_post_volleys(gang *g);
void fast_break_up_volleys(gang *g);

/// Must come before a block sends mail in any other way.
static inline void give_up_volleys(gang *g) {
  g->may_hold_volleys = false;
  if (g->volley_count) fast_break_up_volleys(g);
}

/// Where the lanes that tried an instruction went. The others have ended their slices.
typedef struct lane_outcomes {
  lane_set completed;
  lane_set past;       // those of `completed` whose pc is now the next instruction's
  lane_set next;       // those of `past` that go on
  lane_set jumped;     // on to the pc in their column
  lane_set checkpoint; // those of `jumped` for which that was a checkpoint
  lane_set as_rows;    // those of `completed` that took no work lane by lane
} lane_outcomes;

/// Runs any instruction lane by lane, and adds these lanes to `went`.
void fast_step_each_lane(gang *g, const stretch *code, lane_set lanes, lane_outcomes *went);

/// Decodes from `pc`, but no instruction that starts at `limit` or later.
void fast_decode_stretch(const gang *g, uint32_t pc, uint32_t limit, stretch *decoded);

// One source, built for each width.
lane_runner fast_run_lanes_128, fast_run_lanes_256, fast_run_lanes_512;
lane_runner *fast_choose_lanes(uint32_t most_bits);

#endif
