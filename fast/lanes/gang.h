// A gang is the agents of one block that run one program in lockstep, one to a lane. Lanes that are
// at the same instruction form a strand. The strand at the lowest address runs, so strands that
// have parted at a branch meet again after it.
#ifndef CYTO_FAST_LANES_GANG_H
#define CYTO_FAST_LANES_GANG_H

#include "fast/define/heap.h"
#include "fast/slice.h"

typedef struct strand {
  uint32_t pc;
  lane_set lanes;
} strand;

/// Vector arithmetic: one instruction, or a MOV and the instruction after it.
typedef struct lane_op {
  uint8_t operation;     // CYTO_INVALID after the last of a stretch
  uint8_t steps, offset; // of it in the stretch: the instructions before it, and their bytes
  uint8_t doubt_from[2]; // the registers whose doubts make the result's, or CYTO_REGISTERS
  uint16_t d, a, b;      // where the rows are in a block, in bytes
  uint32_t immediate;
} lane_op;

enum { STRETCH_OPS = 14, STRETCHES = 251 };

/// Decoded code: vector arithmetic up to the first instruction that is none, or a limit.
typedef struct stretch {
  uint64_t tag;          // program_tag + its address
  cyto_instruction then; // the instruction that ended it; CYTO_NOP with size 0 at the limit
  uint32_t target;       // of `then`, if that is a valid jump; else NO_ADDRESS
  uint32_t registers;    // all whose doubts it reads or writes
  lane_op ops[STRETCH_OPS + 1];
} stretch;

typedef struct gang {
  shard *part;
  progress *slices;
  cyto_program program;
  uint64_t program_tag;   // never 0, and with room for a pc
  uint32_t effect_rounds; // instructions that made effects

  uint32_t strand_count;
  strand waiting[LANES]; // by falling pc

  stretch decoded[STRETCHES]; // by address % STRETCHES
  parcel_list sorting;
} gang;

/// Where the lanes that tried an instruction went. The others have ended their slices.
typedef struct lane_outcomes {
  lane_set next;       // on to the next instruction
  lane_set jumped;     // to their own pc, in the block
  lane_set checkpoint; // those of `jumped` for which that was a checkpoint
} lane_outcomes;

/// Runs any instruction lane by lane, and counts it for the lanes that leave with it.
lane_outcomes fast_step_each_lane(gang *g, cyto_instruction i, strand at);

void fast_decode_stretch(const gang *g, uint32_t pc, stretch *decoded);

// One source, built for each width.
lane_runner fast_run_lanes_128, fast_run_lanes_256, fast_run_lanes_512;
lane_runner *fast_choose_lanes(uint32_t most_bits);
void fast_free_gang(gang *g);

#endif
