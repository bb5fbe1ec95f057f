// What lanes need that does not depend on the width of a vector.
#include "fast/lanes/gang.h"

lane_runner *fast_choose_lanes(uint32_t most_bits) {
  if (most_bits == 0) most_bits = UINT32_MAX;
#ifdef __x86_64__
  if (most_bits >= 512 && __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512cd"))
    return fast_run_lanes_512;
  if (most_bits >= 256 && __builtin_cpu_supports("avx2")) return fast_run_lanes_256;
#endif
  return most_bits >= 128 ? fast_run_lanes_128 : NULL;
}

void fast_free_gang(gang *g) {
  if (g) free(g->sorting.items);
  free(g);
}

bool fast_run_in_lanes(shard *s, progress *slices, lane_set lanes, uint32_t program_index) {
  world *w = s->home;
  if (!s->lanes) s->lanes = fast_allocate(&w->memory, sizeof *s->lanes);
  gang *g = s->lanes;
  if (!g) return false;
  g->part = s;
  g->slices = slices;
  g->program = w->setup->programs[program_index];
  g->program_tag = (program_index + 1ull) << 32;
  g->effect_rounds = 0;
  w->run_lanes(g, lanes);
  return g->effect_rounds > 1;
}

#define CASE(NAME) case CYTO_##NAME:

static void sets_rd(lane_op *op, uint8_t first, uint8_t second) {
  op->doubt_from[0] = first;
  op->doubt_from[1] = second;
  op->registers = (uint16_t)(1u << op->last.rd | 1u << first | 1u << second);
}

/// Describes an instruction whose rd operand is found in register a. Returns whether that is so: if
/// it reads rd and then sets it, in all lanes at once.
static bool describe(const gang *g, uint32_t pc, cyto_instruction i, uint8_t a, lane_op *op) {
  const uint8_t none = CYTO_REGISTERS;
  *op = (lane_op){.last = i, .kind = i.operation, .steps = 1, .size = i.size, .a = a};
  // clang-format off
  switch (i.operation) {
  FAST_BINARIES(CASE) sets_rd(op, a, i.rs); return true;
  FAST_UNARIES(CASE) CASE(ADDI) sets_rd(op, a, none); return true;
  FAST_MAPS(CASE) sets_rd(op, i.rs, none); break;
  CASE(MOVI) sets_rd(op, none, none); break;
  CASE(NOP) CASE(CMP) break;
  CASE(JMP) CASE(JZ) CASE(JNZ) CASE(JE) CASE(JNE)
    op->target = cyto_jump_target(i, pc);
    if (op->target > g->program.length) op->kind = BY_LANE;
    break;
  default: op->kind = BY_LANE;
  }
  // clang-format on
  return false;
}

void fast_decode_for_lanes(const gang *g, uint32_t pc, lane_op *decoded) {
  const cyto_instruction first = cyto_decode(g->program, pc);
  cyto_instruction second = cyto_decode(g->program, pc + first.size);
  if (second.rs == first.rd) second.rs = first.rs;
  if (first.operation == CYTO_MOV && second.rd == first.rd &&
      describe(g, pc + first.size, second, first.rs, decoded)) {
    decoded->steps++;
    decoded->size += first.size;
  } else {
    describe(g, pc, first, first.rd, decoded);
  }
  decoded->tag = g->program_tag + pc;
}

/// A stable counting sort, by sender, of the parcels at a list's end that one block sent.
static void sort_parcels(shard *s, parcel_list *list, uint32_t first_id) {
  uint32_t start = list->count, places[LANES + 1] = {0};
  bool sorted = true;
  for (; start > 0 && list->items[start - 1].sender >= first_id; start--) {
    const uint32_t sender = list->items[start - 1].sender;
    sorted &= start == list->count || sender <= list->items[start].sender;
    places[sender - first_id + 1]++;
  }
  const uint32_t count = list->count - start;
  if (sorted || !LIST_RESERVE(&s->home->memory, s->lanes->sorting, count)) return;

  parcel *copies = memcpy(s->lanes->sorting.items, list->items + start, count * sizeof *copies);
  for (uint32_t lane = 0; lane < LANES; lane++) places[lane + 1] += places[lane];
  for (uint32_t k = 0; k < count; k++)
    list->items[start + places[copies[k].sender - first_id]++] = copies[k];
}

void fast_sort_effects(shard *s, uint32_t first_id) {
  if (!s->lanes) return;
  for (uint32_t index = 0; index < s->home->shard_count; index++)
    sort_parcels(s, &s->routes[index].mail, first_id);
  sort_parcels(s, &s->posts, first_id);
  sort_parcels(s, &s->requests, first_id);
}
