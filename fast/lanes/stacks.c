// The way from a gang's stack tops to its agents' own stacks.
#include "fast/lanes/gang.h"
#include "fast/world/storage.h"

// As in fast/reach.h, a depth passes the capacity after a failed allocation.

static void store_data(world *w, storage *own, uint32_t depth, const stack_top *top, size_t lane,
                       uint32_t height) {
  const uint32_t last = depth + height - 1;
  if (last >= own->stack_capacity && !fast_grow_stack(w, own, last)) return;
  for (size_t k = 0; k < height; k++) own->stack[depth + k] = cell_of(top->words[k][lane], 0);
}

static void store_calls(world *w, storage *own, uint32_t depth, const stack_top *top, size_t lane,
                        uint32_t height) {
  const uint32_t last = depth + height - 1;
  if (last >= own->call_capacity && !fast_grow_calls(w, own, last)) return;
  for (size_t k = 0; k < height; k++) own->calls[depth + k] = top->words[k][lane];
}

CYTO_INLINE void store_top(gang *g, stack_top *top, uint32_t *depths, lane_set lanes,
                           typeof(store_data) *store) {
  FOR_EACH_BIT(height, top->heights & ~1ull) {
    const lane_set level = lanes & top->lanes_at[height];
    if (!level) continue;
    storage *owned = fast_open_storage(&g->home->memory, g->agents, 0);
    for (lane_set left = level; left; left &= left - 1) {
      const size_t lane = (size_t)__builtin_ctzll(left);
      if (owned) store(g->home, &owned[lane], depths[lane], top, lane, (uint32_t)height);
      depths[lane] += (uint32_t)height;
    }
    change_height(top, &top->heights, level, height, 0);
  }
}

void fast_store_tops(gang *g, lane_set lanes) {
  const columns *agents = &g->slices->part->agents;
  const size_t place = g->slices->first_place;
  store_top(g, &g->bench->data_top, &agents->stack_depth[place], lanes, store_data);
  store_top(g, &g->bench->call_top, &agents->call_depth[place], lanes, store_calls);
}
