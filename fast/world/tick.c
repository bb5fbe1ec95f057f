// One tick: its phases in order, each on one thread or on all.
#include "fast/world/crew.h"
#include "fast/world/ranks.h"

// Costs in steps, or near enough to choose by.
enum { SLICE_OVERHEAD = 16, LETTER_COST = 8, RECEIPT_COST = 8, WORTH_THREADS = 1 << 17 };

void fast_run_phase(world *w, phase *work, uint64_t cost) {
  if (w->worker_count > 1 && (cost >= WORTH_THREADS || w->setup->eager)) {
    if (!w->threads) w->threads = fast_crew_start(w);
    if (w->threads) fast_crew_run(w->threads, work);
    return;
  }
  FOR_EACH_SHARD(s, w) work(s, w->workers);
}

static uint64_t list_rank(world *w, uint32_t rank) {
  const uint64_t count = fast_unpack_routes(w, rank);
  if (count) w->senders[w->sender_count++] = routes_from(w, rank);
  return count;
}

/// Lists those that have mail, or else receipts, for this rank, in id order. Returns how many items.
CYTO_INLINE uint64_t list_senders(world *w, bool of_mail) {
  uint64_t total = 0;
  w->sender_count = 0;
  FOR_EACH_EARLIER_RANK(rank, w) total += list_rank(w, rank);
  FOR_EACH_SHARD(s, w) {
    const uint32_t count = of_mail ? s->mail_count : s->receipt_count;
    if (count) w->senders[w->sender_count++] = s->routes + w->first_shard;
    total += count;
  }
  FOR_EACH_LATER_RANK(rank, w) total += list_rank(w, rank);
  return total;
}

static bool may_have_broadcasts(const world *w) {
  bool found = w->broadcasts != 0;
  FOR_EACH_SHARD(s, w) found |= s->has_broadcast;
  return found || (w->ranks > 1 && fast_was_sent_broadcasts(w));
}

static void exchange_mail(world *w) {
  const uint64_t letters = list_senders(w, true);
  if (letters == 0) return;
  w->needs_stamps = may_have_broadcasts(w);
  fast_run_phase(w, fast_deliver_mail, letters * LETTER_COST);
}

/// This follows delivery, which makes receipts for answers and for mail to agents that have ended.
static void exchange_receipts(world *w) {
  const uint64_t receipts = list_senders(w, false);
  if (receipts) fast_run_phase(w, fast_apply_receipts, receipts * RECEIPT_COST);
}

/// A rank that has failed still takes part in the second round, where the others learn of it.
static void exchange(world *w) {
  if (!w->memory.failed) exchange_mail(w);
  if (!w->memory.failed) {
    // The logs must know who has ended before they count the readers of new broadcasts.
    fast_apply_changes(w);
    fast_apply_posts(w);
    fast_apply_requests(w);
  }
  if (w->ranks > 1) fast_run_second_round(w);
  if (!w->memory.failed) exchange_receipts(w);
}

cyto_result fast_tick(void *handle, uint64_t tick, cyto_tick_report *report, cyto_error *error) {
  (void)error;
  world *w = handle;
  w->tick = tick;
  w->epoch++;

  uint64_t slices = 0;
  FOR_EACH_SHARD(s, w) slices += s->runnable_count;
  const uint64_t cost = slices > 1 ? slices * (w->recent_slice + SLICE_OVERHEAD) : 0;
  if (!w->memory.failed) fast_run_phase(w, fast_run_slices, cost);

  *report = (cyto_tick_report){};
  bool quiet = true;
  FOR_EACH_SHARD(s, w) {
    report->steps += s->report.steps;
    report->faults += s->report.faults;
    quiet &=
        !(s->mail_count | s->receipt_count | s->posts.count | s->requests.count | s->changes.count);
  }
  if (slices > 1) w->recent_slice = (uint32_t)(report->steps / slices);
  if (w->ranks > 1) quiet = !fast_run_first_round(w, report, quiet);
  if (!quiet) exchange(w);
  report->living = w->living;
  if (w->ranks > 1) fast_add_up_reports(w, report);
  return memory_result(w);
}
