#include "fast/world/world.h"

enum {
  FEWEST_SHARD_BITS = 4,
  BALANCING_BITS = 10, // smaller shards would cost more than the balance of threads gains
  CACHE_BITS = 16,     // larger ones have more mailboxes than a core's cache holds
  // A thread gets twice as many shards of this size, for balance. More large ones slow their mail.
  SMALL_BITS = 13,
  SHARDS_A_THREAD = 8,
  SHARDS_A_RANK = 8,
  ENOUGH_SHARDS = 64, // each has a route to every other
  FAIR_EXCESS = 32,   // a rank may have this fraction more agents than the mean
};

static fast_division divide(uint32_t agents, uint32_t bits, uint32_t ranks) {
  const uint32_t shards = ((agents - 1) >> bits) + 1;
  return (fast_division){agents, bits, shards, shards < ranks ? shards : ranks};
}

static bool is_fair(const fast_division *parts) {
  const uint32_t mean = parts->agents / parts->holders;
  for (uint32_t rank = 0; rank < parts->holders; rank++)
    if (first_agent_of(parts, rank + 1) - first_agent_of(parts, rank) > mean + mean / FAIR_EXCESS)
      return false;
  return true;
}

static bool ranks_want_smaller_shards(const fast_division *parts, uint32_t ranks) {
  if (parts->shards < ranks) return parts->shard_bits > 0;
  const bool are_few = parts->shards < ENOUGH_SHARDS || parts->shards / SHARDS_A_RANK < ranks;
  return are_few && parts->shard_bits > FEWEST_SHARD_BITS && !is_fair(parts);
}

static bool threads_want_smaller_shards(const fast_division *parts, const cyto_setup *setup) {
  const uint32_t threads = threads_for(setup), bits = parts->shard_bits;
  const uint32_t count = parts->shards / parts->holders;
  if (count < threads) return bits > (setup->eager ? 0 : FEWEST_SHARD_BITS);
  if (parts->shards >= ENOUGH_SHARDS) return false;
  const uint32_t wanted = (bits <= SMALL_BITS ? 2 : 1) * SHARDS_A_THREAD * threads;
  return bits > CACHE_BITS || (threads > 1 && count < wanted && bits > BALANCING_BITS);
}

fast_division fast_divide(const cyto_setup *setup, uint32_t ranks) {
  fast_division parts = divide(setup->parameters.agents, PLACE_BITS, ranks);
  while (ranks_want_smaller_shards(&parts, ranks) || threads_want_smaller_shards(&parts, setup))
    parts = divide(parts.agents, parts.shard_bits - 1, ranks);
  return parts;
}
