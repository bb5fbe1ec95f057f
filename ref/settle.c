// Steps 4 to 6 of the exchange: credit comes back, waiting agents wake, and the ended ones leave
// the roster. A group's members are neighbours on the roster, from `first` up to `end`.
// WP: -wp-prover Z3-lazy
#include "ref/world.h"

// clang-format off
#define REMOVED(w) \
  CYTO_AGENTS_OF(w, agents), w.pool.letters[0 .. w.pool.capacity - 1], *w.pool.use
// clang-format on

/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && IsId(w, id);
    requires w.bookmarks[id].taken < w.pool.queues[id].count;
    assigns REMOVED(w), w.pool.queues[id];
    ensures AgentsOk(w); ensures SendersOk(w); ensures BookmarksOk(w) && Chained(w.pool);
    ensures Counted{Pre, Post}(w.pool, id, 0, 1); ensures Stay{Pre, Post}(w.pool);
    ensures SameLetters{Pre, Post}(w); ensures LogsOk(w) && Woke{Pre, Post}(w, -1);
    ensures CreditFreed{Pre, Post}(
      w.agents + \old(w.pool.letters[w.pool.queues[id].first].message.sender)); */
static void remove_letter(ref_world w, uint32_t id) {
  ref_free_credit(w, ref_queue_pop(w.pool, id));
}

/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && IsId(w, id);
    requires w.bookmarks[id].taken == 0 && 0 <= count <= w.pool.queues[id].count;
    assigns REMOVED(w), w.pool.queues[id];
    ensures CYTO_MAIL_OK(w) && Counted{Pre, Post}(w.pool, id, 0, count) &&
      Stay{Pre, Post}(w.pool) && SameLetters{Pre, Post}(w) && Woke{Pre, Post}(w, -1); */
static void remove_letters(ref_world w, uint32_t id, int64_t count) {
  /*@ loop invariant 0 <= i <= count && CYTO_MAIL_OK(w);
      loop invariant Counted{Pre, Here}(w.pool, id, 0, i);
      loop invariant Stay{Pre, Here}(w.pool);
      loop invariant SameLetters{Pre, Here}(w) && Woke{Pre, Here}(w, -1);
      loop assigns i, REMOVED(w), w.pool.queues[id];
      loop variant count - i; */
  for (int64_t i = 0; i < count; i++) remove_letter(w, id);
}

/// Moves the bookmark past the agent's own broadcasts, and returns how many letters it took.
/*@ requires Allocated(w) && LogsOk(w) && BookmarksOk(w) && IsId(w, id);
    assigns w.bookmarks[id].taken, w.bookmarks[id].broadcast;
    ensures LogsOk(w); ensures BookmarksOk(w); ensures SameLetters{Pre, Post}(w);
    ensures \result == \old(w.bookmarks[id].taken) <= w.pool.queues[id].count &&
            w.bookmarks[id].taken == 0;
    ensures NextBroadcast{Pre}(w, id, \at(w.bookmarks[id].broadcast, Post)); */
static int64_t renew_bookmark(ref_world w, uint32_t id) {
  const uint64_t next = ref_next_broadcast(w, id);
  const uint64_t taken = w.bookmarks[id].taken;
  w.bookmarks[id].taken = 0;
  w.bookmarks[id].broadcast = next;
  return (int64_t)taken;
}

/// Removes the letters that the agent took, or all of them if it has ended.
/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && IsId(w, id);
    assigns REMOVED(w), w.pool.queues[id], w.bookmarks[id];
    ensures CYTO_MAIL_OK(w) && Stay{Pre, Post}(w.pool);
    ensures SameLetters{Pre, Post}(w) && Woke{Pre, Post}(w, -1);
    ensures Counted{Pre, Post}(w.pool, id, 0,
      \old(Living(w, id) ? w.bookmarks[id].taken : w.pool.queues[id].count));
    ensures \forall integer a; w.bookmarks[a].taken == \old(a == id ? 0 : w.bookmarks[a].taken); */
static void clear_inbox(ref_world w, uint32_t id) {
  const int64_t taken = renew_bookmark(w, id);
  remove_letters(w, id, w.agents[id].status < CYTO_HALTED ? taken : w.pool.queues[id].count);
}

/// Step 4. It also empties the outboxes.
/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && PendingOk(w) && RosterOk(w) && OutboxesOk(w);
    assigns CYTO_CLEARED(w);
    ensures OutboxesOk(w);
    ensures CYTO_MAIL_OK(w) && PendingOk(w) && Stay{Pre, Post}(w.pool) && OnlyTaken{Pre, Post}(w) &&
      SameLetters{Pre, Post}(w) && Woke{Pre, Post}(w, -1) && Cleared(w, *w.listed); */
static void clear_inboxes(ref_world w) {
  /*@ loop invariant 0 <= i <= *w.listed && CYTO_MAIL_OK(w) && PendingOk(w);
      loop invariant Stay{Pre, Here}(w.pool);
      loop invariant OnlyTaken{Pre, Here}(w);
      loop invariant SameLetters{Pre, Here}(w) && Woke{Pre, Here}(w, -1);
      loop invariant Cleared(w, i);
      loop assigns i, CYTO_CLEARED(w);
      loop variant *w.listed - i; */
  for (int32_t i = 0; i < *w.listed; i++) {
    const uint32_t id = ref_listed_id(w, i);
    w.pending[id] = 0;
    clear_inbox(w, id);
  }
}

/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id);
    assigns w.agents[id];
    ensures AgentsOk(w) && SameLives{Pre, Post}(w);
    ensures GivesUp{Pre, Post}(w, id, AsksInVain{Pre}(w, id)); */
static void give_up(ref_world w, uint32_t id) {
  const cyto_cell no_answer = {0, CYTO_MAX_DOUBT};
  const cyto_agent *agent = &w.agents[id];
  if (agent->status == CYTO_ASKING && w.agents[agent->asked].status >= CYTO_HALTED)
    ref_answer(w, id, no_answer);
}

/// Step 5.
/*@ requires CYTO_EXCHANGE_OK(w) && LivingListed(w);
    assigns CYTO_AGENTS_OF(w, agents);
    ensures SendersOk(w) && OutboxesOk(w); ensures LogsOk(w) && BookmarksOk(w);
    ensures SameLetters{Pre, Post}(w) && SameTaken{Pre, Post}(w);
    ensures AgentsOk(w) && SameLives{Pre, Post}(w);
    ensures GaveUp{Pre, Post}(w, w.parameters.agents); */
static void wake_askers(ref_world w) {
  /*@ loop invariant 0 <= i <= *w.listed && AgentsOk(w);
      loop invariant SameLives{Pre, Here}(w);
      loop invariant GaveUp{Pre, Here}(w, i < *w.listed ? w.roster[i] : w.parameters.agents);
      loop assigns i, CYTO_AGENTS_OF(w, agents);
      loop variant *w.listed - i; */
  for (int32_t i = 0; i < *w.listed; i++) {
    const uint32_t id = ref_listed_id(w, i);
    /*@ assert \forall integer a;
          id < a < (i + 1 < *w.listed ? w.roster[i + 1] : w.parameters.agents) ==>
          !Living{Pre}(w, a); */
    give_up(w, id);
  }
}

/// The number of the oldest broadcast that a living member has yet to take, or `limit`.
/*@ requires Allocated(w) && RosterOk(w) && 0 <= first <= end <= *w.listed;
    assigns \nothing;
    ensures \result <= limit && NoneNeeds(w, first, end, \result) &&
            (\result < limit ==> !NoneNeeds(w, first, end, \result + 1)); */
static uint64_t oldest_needed(ref_world w, int32_t first, int32_t end, uint64_t limit) {
  uint64_t needed = limit;
  /*@ loop invariant first <= i <= end && needed <= limit && NoneNeeds(w, first, i, needed);
      loop invariant needed < limit ==> !NoneNeeds(w, first, i, needed + 1);
      loop assigns i, needed;
      loop variant end - i; */
  for (int32_t i = first; i < end; i++) {
    const uint32_t id = ref_listed_id(w, i);
    if (w.agents[id].status < CYTO_HALTED && w.bookmarks[id].broadcast < needed)
      needed = w.bookmarks[id].broadcast;
  }
  return needed;
}

/*@ requires Allocated(w) && AgentsOk(w) && SendersOk(w) && LogsOk(w);
    requires group < Groups(w) && w.logs[group].count > 0;
    assigns CYTO_AGENTS_OF(w, agents), w.logs[group];
    ensures AgentsOk(w) && Woke{Pre, Post}(w, -1); ensures SendersOk(w); ensures LogsOk(w);
    ensures w.logs[group].first == \old(w.logs[group].first) + 1 &&
            w.logs[group].count == \old(w.logs[group].count) - 1;
    ensures CreditFreed{Pre, Post}(
      w.agents + \old(w.broadcasts[ByAge(w.logs + group, 0)].sender)); */
static void remove_broadcast(ref_world w, uint32_t group) {
  ref_free_credit(w, ref_log_pop(w.broadcasts, &w.logs[group]) /*@ ghost (w.pool.capacity) */);
}

/// Removes the broadcasts that are numbered below `needed`.
/*@ requires Allocated(w) && AgentsOk(w) && SendersOk(w) && LogsOk(w);
    requires group < Groups(w) && needed <= w.logs[group].first + w.logs[group].count;
    assigns CYTO_AGENTS_OF(w, agents), w.logs[group];
    ensures AgentsOk(w) && SendersOk(w) && LogsOk(w) && Woke{Pre, Post}(w, -1);
    ensures w.logs[group].first == \max(\old(w.logs[group].first), needed) &&
            w.logs[group].first + w.logs[group].count ==
              \old(w.logs[group].first + w.logs[group].count); */
static void remove_broadcasts(ref_world w, uint32_t group, uint64_t needed) {
  /*@ loop invariant AgentsOk(w) && SendersOk(w) && LogsOk(w) && Woke{Pre, Here}(w, -1);
      loop invariant \at(w.logs[group].first, Pre) <= w.logs[group].first <=
          \max(\at(w.logs[group].first, Pre), needed) &&
        w.logs[group].first + w.logs[group].count ==
          \at(w.logs[group].first + w.logs[group].count, Pre);
      loop assigns CYTO_AGENTS_OF(w, agents), w.logs[group];
      loop variant needed - w.logs[group].first; */
  while (w.logs[group].first < needed) remove_broadcast(w, group);
}

/*@ requires Allocated(w) && RosterOk(w) && 0 <= first <= end <= *w.listed;
    assigns \nothing;
    ensures \result <==> AllArrived(w, first, end); */
static bool all_arrived(ref_world w, int32_t first, int32_t end) {
  /*@ loop invariant first <= i <= end && AllArrived(w, first, i);
      loop assigns i;
      loop variant end - i; */
  for (int32_t i = first; i < end; i++)
    if (w.agents[ref_listed_id(w, i)].status < CYTO_AT_BARRIER) return false;
  return true;
}

/// Step 6, for one group.
/*@ requires Allocated(w) && AgentsOk(w) && RosterOk(w) && 0 <= first <= end <= *w.listed;
    assigns CYTO_AGENTS_OF(w, agents);
    ensures AgentsOk(w) && SameLives{Pre, Post}(w);
    ensures AllArrived{Pre}(w, first, end) ==> Released{Pre, Post}(w, first, end);
    ensures !AllArrived{Pre}(w, first, end) ==> Woke{Pre, Post}(w, -1); */
static void open_barrier(ref_world w, int32_t first, int32_t end) {
  if (!all_arrived(w, first, end)) return;
  /*@ loop invariant first <= i <= end && AgentsOk(w);
      loop invariant Released{Pre, Here}(w, first, i);
      loop assigns i, CYTO_AGENTS_OF(w, agents);
      loop variant end - i; */
  for (int32_t i = first; i < end; i++) {
    const uint32_t id = ref_listed_id(w, i);
    if (w.agents[id].status == CYTO_AT_BARRIER) ref_wake(w, id);
  }
}

/*@ requires Allocated(w) && RosterOk(w) && 0 <= first < *w.listed;
    assigns \nothing;
    ensures first < \result <= *w.listed && OneGroup(w, first, \result);
    ensures \result < *w.listed ==> GroupOf(w, w.roster[\result]) != GroupOf(w, w.roster[first]); */
static int32_t end_of_group(ref_world w, int32_t first) {
  const uint32_t group = ref_group_of(w, ref_listed_id(w, first));
  int32_t end = first + 1;
  /*@ loop invariant first < end <= *w.listed && OneGroup(w, first, end);
      loop assigns end;
      loop variant *w.listed - end; */
  while (end < *w.listed && ref_group_of(w, ref_listed_id(w, end)) == group) end++;
  return end;
}

/*@ requires Allocated(w) && AgentsOk(w) && SendersOk(w) && LogsOk(w) && RosterOk(w);
    requires 0 <= first < end <= *w.listed;
    assigns CYTO_AGENTS_OF(w, agents), w.logs[0 .. Groups(w) - 1];
    ensures AgentsOk(w) && SameLives{Pre, Post}(w); ensures SendersOk(w); ensures LogsOk(w); */
static void settle_group(ref_world w, int32_t first, int32_t end) {
  const uint32_t group = ref_group_of(w, ref_listed_id(w, first));
  const uint64_t needed = oldest_needed(w, first, end, w.logs[group].first + w.logs[group].count);
  remove_broadcasts(w, group, needed);
  open_barrier(w, first, end);
}

/*@ requires CYTO_EXCHANGE_OK(w);
    assigns CYTO_AGENTS_OF(w, agents), w.logs[0 .. Groups(w) - 1];
    ensures OutboxesOk(w) && BookmarksOk(w);
    ensures SameLetters{Pre, Post}(w) && SameTaken{Pre, Post}(w);
    ensures AgentsOk(w) && SendersOk(w) && LogsOk(w) && SameLives{Pre, Post}(w); */
static void settle_groups(ref_world w) {
  /*@ loop invariant 0 <= first <= *w.listed && AgentsOk(w) && SendersOk(w) && LogsOk(w);
      loop invariant SameLives{Pre, Here}(w);
      loop assigns first, CYTO_AGENTS_OF(w, agents), w.logs[0 .. Groups(w) - 1];
      loop variant *w.listed - first; */
  for (int32_t first = 0; first < *w.listed;) {
    const int32_t end = end_of_group(w, first);
    settle_group(w, first, end);
    first = end;
  }
}

/*@ requires Allocated(w) && RosterOk(w) && LivingListed(w) && EnergyOk(w);
    assigns CYTO_AGENTS_OF(w, roster), *w.listed;
    ensures RosterOk(w); ensures EnergyOk(w); ensures LivingListed(w);
    ensures \forall integer i; 0 <= i < *w.listed ==> Living(w, w.roster[i]);
    ensures Total(w.atp, w.parameters.agents) == Total{Pre}(w.atp, w.parameters.agents); */
static void strike_ended(ref_world w) {
  const int32_t listed = *w.listed;
  int32_t kept = 0;
  /*@ loop invariant 0 <= kept <= i <= listed;
      loop invariant \forall integer j; i <= j < listed ==> w.roster[j] == \at(w.roster[j], Pre);
      loop invariant \forall integer j; 0 <= j < kept ==> 0 <= w.roster[j] < w.parameters.agents &&
        w.agents[w.roster[j]].status < CYTO_HALTED && (i < listed ==> w.roster[j] < w.roster[i]);
      loop invariant \forall integer j, k; 0 <= j < k < kept ==> w.roster[j] < w.roster[k];
      loop invariant \forall integer a; IsId(w, a) && Living(w, a) &&
        (i < listed ==> a < w.roster[i]) ==> Among(w, 0, kept, a);
      loop assigns i, kept, CYTO_AGENTS_OF(w, roster);
      loop variant listed - i; */
  for (int32_t i = 0; i < listed; i++) {
    const int32_t id = w.roster[i];
    if (w.agents[id].status < CYTO_HALTED) w.roster[kept++] = id;
  }
  *w.listed = kept;
  /*@ ghost
    /@ loop invariant n <= w.parameters.agents && Total(w.atp, n) == Total{Pre}(w.atp, n);
       loop assigns n;
       loop variant w.parameters.agents - n; @/
    for (uint32_t n = 0; n < w.parameters.agents; n++) {} */
}

void ref_settle(ref_world w) {
  clear_inboxes(w);
  //@ assert LivingListed(w);
  wake_askers(w);
  settle_groups(w);
  //@ assert SameLives{Pre, Here}(w);
  strike_ended(w);
}
