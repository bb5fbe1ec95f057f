// The part of the exchange that crosses from one rank to another. It takes two rounds: the first
// carries what the slices sent, and the second what the exchange has made of that.
#ifndef CYTO_FAST_WORLD_RANKS_H
#define CYTO_FAST_WORLD_RANKS_H

#include "fast/world/world.h"

/// The kinds of record in a bundle.
enum {
  // In the first round
  MAIL,          // envelopes, for the rank's shard with the record's index
  VOLLEY_VALUES, // likewise
  STORES,        // to all ranks
  ATOMICS,       // to all ranks
  POSTS,         // broadcasts, to the group's holders, and output, to rank 0
  HOST_CALLS,    // to rank 0
  // In the second
  RECEIPTS, // as mail is
  HOST_RESULTS,
  // In either
  QUESTIONS,
};

/// Takes this rank's report, and whether it has nothing to exchange. Returns whether any rank has.
bool fast_run_first_round(world *w, const cyto_tick_report *report, bool quiet);
void fast_run_second_round(world *w);
/// Makes a report that of the whole world, after a tick's last round.
void fast_add_up_reports(const world *w, cyto_tick_report *report);

/// Points the routes from another rank at the mail, or the receipts, of the last round. Returns the
/// number of these.
uint64_t fast_unpack_routes(world *w, uint32_t rank);
static inline route *routes_from(const world *w, uint32_t rank) {
  return &w->arrivals[(size_t)rank * w->shard_count];
}

/// Packs the shards' posts and requests for the ranks that they concern.
void fast_pack_effects(world *w);
bool fast_was_sent_broadcasts(const world *w);
void fast_take_host_results(world *w);

#endif
