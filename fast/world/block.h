// Agents are stored 64 to a block, field by field, so that lanes can run them where they lie and a
// tick touches only the fields that it uses.
#ifndef CYTO_FAST_WORLD_BLOCK_H
#define CYTO_FAST_WORLD_BLOCK_H

#include "fast/allocator.h"
#include "fast/define/state.h"

enum { LANES = 64 };
typedef uint64_t lane_set;
typedef uint32_t row[LANES];

#define FOR_EACH_BIT(index, bits)                                                  \
  for (uint64_t left_ = bits, index; left_ && (index = __builtin_ctzll(left_), 1); \
       left_ &= left_ - 1)

/// What an agent allocates on first use. An array that is NULL, or the part past its capacity, is zero.
typedef struct storage {
  uint32_t *memory;
  cyto_cell *stack;
  uint32_t *calls;
  uint32_t memory_words, stack_capacity, call_capacity;
  bool stack_doubted; // a cell on the stack may have doubt
  uint32_t *heap_map;
  genome *genes;
} storage;

#define VITAL_ROW(type, name) type name[LANES];
typedef struct block {
  row values[CYTO_REGISTERS];
  FAST_VITALS(VITAL_ROW)
  row *doubts;       // for each register; NULL until there is any
  storage *owned;    // for each lane; NULL until there is any
  uint32_t doubtful; // the registers whose doubts may not all be zero
} __attribute__((aligned(CACHE_LINE))) block;

/// Where one agent is.
typedef struct seat {
  block *in;
  uint32_t lane;
} seat;

// When these two are expanded together, the fields that are not used cost nothing.

CYTO_INLINE vitals read_vitals(seat at) {
#define READ_VITAL(type, name) .name = at.in->name[at.lane],
  return (vitals){FAST_VITALS(READ_VITAL)};
}

CYTO_INLINE void update_vitals(seat at, const vitals *before, const vitals *after){
#define UPDATE_VITAL(type, name) \
  if (before->name != after->name) at.in->name[at.lane] = after->name;
    FAST_VITALS(UPDATE_VITAL)}

CYTO_INLINE void write_vitals(seat at, const vitals *self){
#define WRITE_VITAL(type, name) at.in->name[at.lane] = self->name;
    FAST_VITALS(WRITE_VITAL)}

CYTO_INLINE cyto_cell read_register(seat at, uint32_t reg) {
  const uint32_t doubt = at.in->doubtful >> reg & 1 ? at.in->doubts[reg][at.lane] : 0;
  return cell_of(at.in->values[reg][at.lane], doubt);
}

/// Lets a block hold doubt in these registers. False if memory ran out.
bool fast_admit_doubt(allocator *memory, block *agents, uint32_t registers);

CYTO_INLINE void write_register(allocator *memory, seat at, uint32_t reg, cyto_cell cell) {
  at.in->values[reg][at.lane] = cell.value;
  if (at.in->doubtful >> reg & 1 ||
      (UNLIKELY(cell.doubt) && fast_admit_doubt(memory, at.in, 1u << reg)))
    at.in->doubts[reg][at.lane] = cell.doubt;
}

CYTO_INLINE storage read_storage(seat at) {
  return at.in->owned ? at.in->owned[at.lane] : (storage){0};
}

/// An agent's storage, to be changed. NULL if memory ran out.
storage *fast_open_storage(allocator *memory, seat at);

void fast_free_storage(const storage *owned);
void fast_free_block(block *agents);

#endif
