// Step 1 of the exchange: stores, messages, transfers and output.
// WP: -wp-prover Z3-lazy
#include "proofs/progress.h"
#include "ref/values.h"
#include "ref/world.h"

/*@ requires Allocated(w) && PendingOk(w) && IsId(w, id);
    assigns \nothing;
    ensures \result == (Answers(w, id, kind, sender) ? 1 : 0); */
static bool answers(ref_world w, uint32_t id, uint32_t kind, uint32_t sender) {
  return kind == CYTO_MESSAGE_TELL && w.agents[id].status == CYTO_ASKING &&
         w.agents[id].asked == sender && !ref_ends_with(w, id, CYTO_MESSAGE_QUESTION);
}

/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && IsId(w, to) && IsId(w, m.sender);
    assigns w.pool.letters[0 .. w.pool.capacity - 1], w.pool.queues[to], *w.pool.use, *w.overflowed;
    ensures AgentsOk(w); ensures SendersOk(w); ensures LogsOk(w); ensures BookmarksOk(w);
    ensures Chained(w.pool);
    ensures AllStay{Pre, Post}(w.pool); ensures Unaltered{Pre, Post}(w);
    ensures Woke{Pre, Post}(w, -1);
    ensures *w.overflowed == (HasRoom{Pre}(w.pool, to) ? \old(*w.overflowed) : 1);
    ensures HasRoom{Pre}(w.pool, to) ==> Counted{Pre, Post}(w.pool, to, 1, 0);
    ensures HasRoom{Pre}(w.pool, to) ==>
      Holds(w, to, Arrived{Pre}(w.pool, to), m.kind, m.sender, m.cell.value, m.cell.doubt); */
static void post(ref_world w, uint32_t to, cyto_message m) {
  const ref_log *log = &w.logs[ref_group_of(w, to)];
  if (ref_queue_has_room(w.pool, to))
    ref_queue_push(w.pool, to, m, log->first + log->count);
  else
    *w.overflowed = true;
}

/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && PendingOk(w);
    requires IsId(w, to) && IsId(w, m.sender) && IsLetterKind(m.kind);
    assigns w.agents[0 .. w.parameters.agents - 1], w.pool.letters[0 .. w.pool.capacity - 1],
            w.pool.queues[to], *w.pool.use, *w.overflowed;
    ensures CYTO_MAIL_OK(w);
    ensures AllStay{Pre, Post}(w.pool); ensures Unaltered{Pre, Post}(w);
    ensures Woke{Pre, Post}(w, Woken{Pre}(w, to, m.kind, m.sender));
    ensures Answers{Pre}(w, to, m.kind, m.sender) ==>
      Answered{Pre, Post}(w.agents + to, m.cell.value, m.cell.doubt);
    ensures Keeper{Pre}(w, to, m.kind, m.sender) < 0 ==>
      CreditFreed{Pre, Post}(w.agents + m.sender);
    ensures !*w.overflowed ==> !\old(*w.overflowed) &&
      Posted{Pre, Post}(w, Keeper{Pre}(w, to, m.kind, m.sender), m.kind, m.sender, m.cell.value,
                        m.cell.doubt); */
static void deliver(ref_world w, uint32_t to, cyto_message m) {
  const bool is_answer = answers(w, to, m.kind, m.sender);
  if (!is_answer && w.agents[to].status < CYTO_HALTED) {
    post(w, to, m);
    return;
  }
  ref_free_credit(w, m.sender); // no inbox holds it
  if (is_answer) ref_answer(w, to, m.cell);
}

/*@ requires Allocated(w) && CYTO_MAIL_OK(w);
    requires IsId(w, m.sender) && m.kind == CYTO_MESSAGE_BROADCAST;
    assigns w.logs[0 .. Groups(w) - 1], w.broadcasts[0 .. w.pool.capacity - 1], *w.overflowed;
    ensures AgentsOk(w); ensures SendersOk(w); ensures LogsOk(w); ensures BookmarksOk(w);
    ensures Unaltered{Pre, Post}(w); ensures Woke{Pre, Post}(w, -1);
    ensures !*w.overflowed ==>
      !\old(*w.overflowed) && Logged{Pre, Post}(w, m.sender, m.cell.value, m.cell.doubt); */
static void broadcast(ref_world w, cyto_message m) {
  ref_log *log = &w.logs[ref_group_of(w, m.sender)];
  if (log->count < log->capacity && log->first + log->count < INT64_MAX)
    ref_log_push(w.broadcasts, log, m) /*@ ghost (w.pool.capacity) */;
  else
    *w.overflowed = true;
}

/*@ requires Allocated(w) && AgentsOk(w) && SendersOk(w) && word < w.parameters.shared / 4;
    assigns w.shared[word];
    ensures w.shared[word] == value;
    ensures AgentsOk(w); ensures SendersOk(w);
    ensures Unaltered{Pre, Post}(w); ensures Woke{Pre, Post}(w, -1); */
static void store(ref_world w, uint32_t word, uint32_t value) { w.shared[word] = value; }

/*@ requires Allocated(w) && EnergyOk(w) && RosterOk(w) && IsId(w, to);
    assigns w.atp[to];
    ensures w.atp[to] == \old(Living(w, to) ? Gain(w.atp[to], amount) : w.atp[to]);
    ensures EnergyOk(w) && RosterOk(w);
    ensures Total(w.atp, w.parameters.agents) <= Total{Pre}(w.atp, w.parameters.agents) + amount; */
static void transfer(ref_world w, uint32_t to, uint32_t amount) {
  if (w.agents[to].status >= CYTO_HALTED) return;
  w.atp[to] = (int32_t)ref_gain((uint32_t)w.atp[to], amount);
  /*@ ghost
    /@ loop invariant n <= w.parameters.agents;
       loop invariant Total(w.atp, n) <= Total{Pre}(w.atp, n) + (n > to ? amount : 0);
       loop assigns n;
       loop variant w.parameters.agents - n; @/
    for (uint32_t n = 0; n < w.parameters.agents; n++) {} */
}

/*@ requires Allocated(w) && CYTO_MAIL_OK(w) && PendingOk(w) && EnergyOk(w) && RosterOk(w);
    requires IsId(w, id) && Deliverable(w.parameters, e.kind, e.target) && OutboxesOk(w);
    assigns CYTO_EFFECTED(w);
    ensures OutboxesOk(w); ensures SameEffects{Pre, Post}(w);
    ensures CYTO_MAIL_OK(w) && EnergyOk(w) && RosterOk(w);
    ensures AllStay{Pre, Post}(w.pool); ensures Unaltered{Pre, Post}(w);
    ensures Woke{Pre, Post}(w, Woken{Pre}(w, e.target, e.kind, id));
    ensures !*w.overflowed ==> !\old(*w.overflowed) &&
      Posted{Pre, Post}(w, Keeper{Pre}(w, e.target, e.kind, id), e.kind, id, e.cell.value,
                        e.cell.doubt);
    ensures Answers{Pre}(w, e.target, e.kind, id) ==>
      Answered{Pre, Post}(w.agents + e.target, e.cell.value, e.cell.doubt);
    ensures e.kind == CYTO_MESSAGE_BROADCAST && !*w.overflowed ==>
      Logged{Pre, Post}(w, id, e.cell.value, e.cell.doubt);
    ensures e.kind == CYTO_EFFECT_STORE ==> w.shared[e.target] == e.cell.value;
    ensures \forall integer a; IsId(w, a) ==> w.atp[a] ==
      \old(e.kind == CYTO_EFFECT_TRANSFER && a == e.target && Living(w, a) ?
           Gain(w.atp[a], e.cell.value) : w.atp[a]);
    ensures Total(w.atp, w.parameters.agents) <= Total{Pre}(w.atp, w.parameters.agents) +
      (e.kind == CYTO_EFFECT_TRANSFER ? e.cell.value : 0); */
static void apply(ref_world w, uint64_t tick, uint32_t id, ref_effect e) {
  const cyto_message message = {e.kind, id, e.cell};
  const cyto_output output = {tick, id, e.target, e.cell};
  switch (e.kind) {
  case CYTO_MESSAGE_TELL:
  case CYTO_MESSAGE_QUESTION:
  case CYTO_MESSAGE_TASK: deliver(w, e.target, message); break;
  case CYTO_MESSAGE_BROADCAST: broadcast(w, message); break;
  case CYTO_EFFECT_STORE: store(w, e.target, e.cell.value); break;
  case CYTO_EFFECT_TRANSFER: transfer(w, e.target, e.cell.value); break;
  case CYTO_EFFECT_OUTPUT: ref_host_output(w.host, output); break;
  default: break; // atomics and host calls come later
  }
}

void ref_apply_outboxes(ref_world w, uint64_t tick) {
  const int32_t listed = *w.listed;
  /*@ loop invariant 0 <= i <= listed && CYTO_EXCHANGE_OK(w) && SameLives{Pre, Here}(w);
      loop invariant \let done = i;
        Total(w.atp, w.parameters.agents) <=
        \at(Total(w.atp, w.parameters.agents) + InTransit(w, done), Pre);
      loop invariant Progress{Pre, Here}(w, i, 0) && SameEffects{Pre, Here}(w);
      loop assigns i, CYTO_EFFECTED(w);
      loop variant listed - i; */
  for (int32_t i = 0; i < listed; i++) {
    //@ assert *w.listed == listed && \let at = i; w.roster[at] == \at(w.roster[at], Pre);
    const uint32_t id = ref_listed_id(w, i);
    /*@ loop invariant k <= w.pending[id] && CYTO_MAIL_OK(w) && EnergyOk(w) && RosterOk(w);
        loop invariant OutboxesOk(w) && SameEffects{Pre, Here}(w);
        loop invariant SameLives{Pre, Here}(w);
        loop invariant Total(w.atp, w.parameters.agents) <=
          Total{Pre}(w.atp, w.parameters.agents) + InTransit{Pre}(w, i) +
          Carried{Pre}(Outbox(w, id), k);
        loop invariant Progress{Pre, Here}(w, i, k);
        loop assigns k, CYTO_EFFECTED(w);
        loop variant w.pending[id] - k; */
    for (uint32_t k = 0; k < w.pending[id]; k++) {
      const ref_effect effect = ref_effect_of(w, id, k);
      //@ assert IsRead{Pre, Here}(w, i, k, id, effect);
      //@ assert IsNext{Pre, Here}(w, i, k, id, effect);
      apply(w, tick, id, effect);
      //@ assert Advances{Pre, LoopCurrent, Here}(w, i, k, id, effect);
    }
    //@ assert Finished{Pre, Here}(w, i);
  }
}
