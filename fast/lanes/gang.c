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
