// One tick: its phases in order, each on one thread or on all.
#include "fast/world/crew.h"

// Costs in steps, or near enough to choose by.
enum { SLICE_OVERHEAD = 32, PARCEL_COST = 16, RECEIPT_COST = 2, WORTH_THREADS = 1 << 17 };

void fast_run_phase(world *w, phase *work, uint64_t cost) {
  if (w->shard_count > 1 && (cost >= WORTH_THREADS || w->setup->eager)) {
    if (!w->threads) w->threads = fast_crew_start(w);
    if (w->threads) fast_crew_run(w->threads, work);
    return;
  }
  for (uint32_t index = 0; index < w->shard_count; index++) work(&w->shards[index]);
}

static void exchange(world *w, uint64_t effects, uint64_t slices) {
  if (effects) fast_run_phase(w, fast_deliver_mail, effects * PARCEL_COST);
  fast_run_phase(w, fast_apply_receipts, (effects + slices) * RECEIPT_COST);
  if (w->memory.failed) return;

  // The logs must know who has ended before they count the readers of new broadcasts.
  fast_apply_changes(w);
  fast_apply_posts(w);
  fast_apply_requests(w);
  for (shard *s = w->shards; s < w->shards + w->shard_count; s++) {
    s->effects = 0;
    s->has_receipts = false;
  }
}

cyto_result fast_tick(void *handle, uint64_t tick, cyto_tick_report *report, cyto_error *error) {
  (void)error;
  world *w = handle;
  shard *const end = w->shards + w->shard_count;
  w->tick = tick;

  uint64_t slices = 0;
  for (const shard *s = w->shards; s < end; s++) slices += s->runnable_count;
  fast_run_phase(w, fast_run_slices, slices > 1 ? slices * (w->recent_slice + SLICE_OVERHEAD) : 0);
  if (w->memory.failed) return CYTO_ERROR_MEMORY;

  *report = (cyto_tick_report){0};
  uint64_t effects = 0;
  bool quiet = true;
  for (shard *s = w->shards; s < end; s++) {
    report->steps += s->report.steps;
    report->faults += s->report.faults;
    effects += s->effects;
    quiet &= !(s->effects | s->has_receipts | s->changed.count);
  }
  if (slices > 1) w->recent_slice = (uint32_t)(report->steps / slices);
  if (!quiet) exchange(w, effects, slices);
  report->living = w->living;
  return memory_result(w);
}
