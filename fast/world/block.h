// Agents are stored field by field, in columns, so that lanes can run them where they lie and a tick
// streams through only the fields that it uses. 64 neighbours form a block, which is a row of each
// column.
#ifndef CYTO_FAST_WORLD_BLOCK_H
#define CYTO_FAST_WORLD_BLOCK_H

#include "fast/allocator.h"
#include "fast/define/state.h"

enum { LANES = 64 };
typedef uint64_t lane_set;
typedef uint32_t row[LANES] __attribute__((aligned(CACHE_LINE)));

#define FOR_EACH_BIT(index, bits)                                                  \
  for (uint64_t left_ = bits, index; left_ && (index = __builtin_ctzll(left_), 1); \
       left_ &= left_ - 1)

/// Compilers make this one instruction where there is one. Elsewhere GCC's builtin would be a call.
static inline uint32_t count_lanes(lane_set lanes) {
  lanes -= lanes >> 1 & 0x5555555555555555;
  lanes = (lanes & 0x3333333333333333) + (lanes >> 2 & 0x3333333333333333);
  return (uint32_t)(((lanes + (lanes >> 4)) & 0x0F0F0F0F0F0F0F0F) * 0x0101010101010101 >> 56);
}
/// The first `count` lanes, or all.
static inline lane_set first_lanes(uint32_t count) {
  return count < LANES ? (1ull << count) - 1 : UINT64_MAX;
}
static inline uint32_t blocks_for(uint32_t agents) { return (agents + LANES - 1) / LANES; }

CYTO_INLINE void prefetch_row(const void *start, size_t item_size) {
  for (size_t at = 0; at < LANES * item_size; at += CACHE_LINE)
    __builtin_prefetch((const char *)start + at, 1);
}

/// What an agent allocates on first use. An array that is nullptr, or the part past its capacity, is zero.
typedef struct storage {
  uint32_t *memory;
  cyto_cell *stack;
  uint32_t *calls;
  uint32_t memory_words, stack_capacity, call_capacity;
  bool stack_doubted; // a cell on the stack may have doubt
  uint32_t *heap_map;
  genome *genes;
} storage;

/// What a block has besides its rows.
typedef struct block {
  uint32_t *doubts;       // a row for each register, within `doubt_memory`
  void *doubt_memory;     // nullptr until there is any doubt
  storage *owned;         // for each lane; nullptr until there is any
  lane_set out_of_credit; // deferred on sending
  uint64_t common_steps;  // that each agent has run besides those in its column
  uint32_t doubtful;      // the registers whose doubts may not all be zero
} block;

/// Positions in a pool of letters: see inbox.h.
typedef struct queue {
  uint32_t first, end;
} queue;

/// The columns after the registers' values. The first, `equal`, can be reached as one more register.
#define FAST_COLUMNS(X) \
  FAST_VITALS(X) X(uint32_t, mail_head) X(uint32_t, mail_value) X(queue, queues)
enum { EQUAL_COLUMN = CYTO_REGISTERS };

#define COLUMN_FIELD(type, name) type *name; // NOLINT(bugprone-macro-parentheses)
typedef struct columns {
  uint32_t *values;
  size_t stride; // the words from one register's column to the next
  FAST_COLUMNS(COLUMN_FIELD)
  block *blocks;
} columns;

uint64_t fast_column_bytes(uint32_t blocks);
/// Columns for this many blocks, in fast_column_bytes of zeroed memory that starts a cache line.
columns fast_lay_out_columns(void *memory, uint32_t blocks);

/// The same columns from a later block on.
CYTO_INLINE columns columns_from(const columns *all, size_t first_block) {
#define COLUMN_FROM(type, name) .name = all->name + first_block * LANES,
  return (columns){.values = all->values + first_block * LANES,
                   .stride = all->stride,
                   .blocks = all->blocks + first_block,
                   FAST_COLUMNS(COLUMN_FROM)};
}

/// Where one agent is.
typedef struct seat {
  const columns *in;
  size_t place;
} seat;

CYTO_INLINE block *block_of(seat at) { return &at.in->blocks[at.place / LANES]; }
CYTO_INLINE lane_set lane_of(seat at) { return 1ull << at.place % LANES; }

// When these two are expanded together, the fields that are not used cost nothing.

CYTO_INLINE vitals read_vitals(seat at) {
#define READ_VITAL(type, name) .name = at.in->name[at.place],
  vitals self = {FAST_VITALS(READ_VITAL)};
  self.steps += block_of(at)->common_steps;
  return self;
}

CYTO_INLINE void update_vitals(seat at, const vitals *before, const vitals *after) {
#define UPDATE_VITAL(type, name) \
  if (before->name != after->name) at.in->name[at.place] = after->name;
  FAST_VITALS(UPDATE_VITAL)
  if (before->steps != after->steps) at.in->steps[at.place] -= block_of(at)->common_steps;
}

CYTO_INLINE uint32_t *value_at(seat at, size_t reg) {
  return &at.in->values[reg * at.in->stride + at.place];
}
CYTO_INLINE uint32_t *doubt_row(const block *agents, size_t reg) {
  return &agents->doubts[reg * LANES];
}

CYTO_INLINE cyto_cell read_register(seat at, uint32_t reg) {
  const block *agents = block_of(at);
  const uint32_t doubt = agents->doubtful >> reg & 1 ? doubt_row(agents, reg)[at.place % LANES] : 0;
  return cell_of(*value_at(at, reg), doubt);
}

/// Sets the doubt of one lane's register, for which a block may first need room.
void fast_write_doubt(allocator *memory, block *agents, uint32_t reg, size_t lane, uint32_t doubt);

CYTO_INLINE void write_register(allocator *memory, seat at, uint32_t reg, cyto_cell cell) {
  *value_at(at, reg) = cell.value;
  if (UNLIKELY(block_of(at)->doubtful >> reg & 1 || cell.doubt))
    fast_write_doubt(memory, block_of(at), reg, at.place % LANES, cell.doubt);
}

CYTO_INLINE storage read_storage(seat at) {
  return block_of(at)->owned ? block_of(at)->owned[at.place % LANES] : (storage){};
}

/// The storage of one lane's agent, to be changed. nullptr if memory ran out.
storage *fast_open_storage(allocator *memory, block *agents, size_t lane);

void fast_free_storage(const storage *owned);
void fast_free_block(block *agents);

#endif
