// A gang is the agents of one block that run one program in lockstep, one to a lane. Lanes that are
// at the same instruction form a strand. The strand at the lowest address runs, so strands that
// have parted at a branch meet again after it.
#ifndef CYTO_FAST_LANES_GANG_H
#define CYTO_FAST_LANES_GANG_H

#include "fast/slice.h"

typedef struct strand {
  uint32_t pc;
  lane_set lanes;
} strand;

/// An instruction, or a MOV and the instruction after it: rd = a operation rs.
typedef struct lane_op {
  uint64_t tag; // program_tag + pc
  cyto_instruction last;
  uint8_t kind;        // the operation, or BY_LANE
  uint8_t steps, size; // of the whole
  uint8_t a;
  uint8_t doubt_from[2]; // the registers whose doubts make the result's, or CYTO_REGISTERS
  uint16_t registers;    // a bit for rd and those two, if it sets rd
  uint32_t target;       // of a jump
} lane_op;

enum { BY_LANE = CYTO_INVALID };
enum { DECODED_OPS = 2048 };

typedef struct gang {
  shard *part;
  progress *slices;
  cyto_program program;
  uint64_t program_tag;   // never 0, and with room for a pc
  uint32_t effect_rounds; // instructions that made effects

  uint32_t strand_count;
  strand waiting[LANES]; // by falling pc

  lane_op decoded[DECODED_OPS]; // by pc % DECODED_OPS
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

void fast_decode_for_lanes(const gang *g, uint32_t pc, lane_op *decoded);

// One source, built for each width.
lane_runner fast_run_lanes_128, fast_run_lanes_256, fast_run_lanes_512;
lane_runner *fast_choose_lanes(uint32_t most_bits);
void fast_free_gang(gang *g);

#endif
