// One tick: its phases in order, each on one thread or on all.
#include "fast/world/crew.h"

// Costs in steps, or near enough to choose by.
enum { SLICE_OVERHEAD = 32, PARCEL_COST = 16, WORTH_THREADS = 1 << 17 };

static void run_phase(world *w, phase *work, uint64_t cost) {
  if (w->shard_count > 1 && (cost >= WORTH_THREADS || w->setup->eager)) {
    if (!w->threads) w->threads = fast_crew_start(w);
    if (w->threads) fast_crew_run(w->threads, work);
    return;
  }
  for (uint32_t index = 0; index < w->shard_count; index++) work(&w->shards[index]);
}

static void exchange(world *w, uint64_t effects) {
  if (effects) run_phase(w, fast_deliver_mail, effects * PARCEL_COST);
  uint64_t receipts = 0;
  for (uint32_t index = 0; index < w->shard_count; index++) receipts += w->shards[index].receipts;
  if (receipts) run_phase(w, fast_apply_receipts, receipts * PARCEL_COST / 4);
  if (w->memory.failed) return;

  // The logs must know who has ended before they count the readers of new broadcasts.
  fast_apply_changes(w);
  fast_apply_posts(w);
  fast_apply_requests(w);
  for (shard *s = w->shards; s < w->shards + w->shard_count; s++) s->effects = s->receipts = 0;
}

cyto_result fast_tick(void *handle, uint64_t tick, cyto_tick_report *report, cyto_error *error) {
  (void)error;
  world *w = handle;
  shard *const end = w->shards + w->shard_count;
  w->tick = tick;

  uint64_t slices = 0;
  for (const shard *s = w->shards; s < end; s++) slices += s->runnable_count;
  run_phase(w, fast_run_slices, slices > 1 ? slices * (w->recent_slice + SLICE_OVERHEAD) : 0);
  if (w->memory.failed) return CYTO_ERROR_MEMORY;

  *report = (cyto_tick_report){0};
  const uint64_t first_stamp = w->stamps;
  bool quiet = true;
  for (shard *s = w->shards; s < end; s++) {
    report->steps += s->report.steps;
    report->faults += s->report.faults;
    s->first_stamp = w->stamps;
    w->stamps += s->effects;
    quiet &= !(s->effects | s->receipts | s->changes.count);
  }
  if (slices > 1) w->recent_slice = (uint32_t)(report->steps / slices);
  if (!quiet) exchange(w, w->stamps - first_stamp);
  report->living = w->living;
  return memory_result(w);
}
