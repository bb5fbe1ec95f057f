// What the exchange does, an effect at a time. A is the state before, and B the state after.
#ifndef CYTO_SPEC_ACSL_EXCHANGE_H
#define CYTO_SPEC_ACSL_EXCHANGE_H

#include "spec/acsl/world.h"

/*@
  // The word that an atomic leaves behind.
  logic integer NewWord(integer atomic, uint32_t word, uint32_t operand, uint32_t r0) =
    atomic == CYTO_ATOMIC_ADD ? (uint32_t)(word + operand) :
    atomic == CYTO_ATOMIC_AND ? word & operand :
    atomic == CYTO_ATOMIC_OR ? word | operand :
    atomic == CYTO_ATOMIC_XOR ? word ^ operand :
    atomic == CYTO_ATOMIC_MIN ? (Signed(operand) < Signed(word) ? operand : word) :
    atomic == CYTO_ATOMIC_MAX ? (Signed(operand) > Signed(word) ? operand : word) :
    atomic == CYTO_ATOMIC_UMIN ? \min(word, operand) :
    atomic == CYTO_ATOMIC_UMAX ? \max(word, operand) :
    atomic == CYTO_ATOMIC_SWAP ? operand :
    word == r0 ? operand : word;

  // The energy of the first n agents.
  logic integer Total{L}(int32_t *atp, integer n) = n <= 0 ? 0 : Total(atp, n - 1) + atp[n - 1];

  // The energy in the first k effects of an outbox, and in those of the first n listed agents.
  logic integer Carried{L}(ref_effect *outbox, integer k) = k <= 0 ? 0 :
    Carried(outbox, k - 1) +
    (outbox[k - 1].kind == CYTO_EFFECT_TRANSFER ? outbox[k - 1].cell.value : 0);
  logic integer InTransit{L}(ref_world w, integer n) = n <= 0 ? 0 :
    InTransit(w, n - 1) + Carried(Outbox(w, w.roster[n - 1]), w.pending[w.roster[n - 1]]);

  // A question, an atomic or a host call ends the slice, so it is its agent's last effect.
  logic boolean EndsWith{L}(ref_world w, integer id, integer kind) =
    w.pending[id] > 0 && Outbox(w, id)[w.pending[id] - 1].kind == kind;

  // Only a TELL from the asked agent answers, and not in the tick of the question.
  logic boolean Answers{L}(ref_world w, integer id, integer kind, integer sender) =
    kind == CYTO_MESSAGE_TELL && w.agents[id].status == CYTO_ASKING &&
    w.agents[id].asked == sender && !EndsWith(w, id, CYTO_MESSAGE_QUESTION);

  predicate Answered{A, B}(cyto_agent *a, integer value, integer doubt) =
    \let rd = \at(a->answer_register, A);
    \at(a->registers[rd].value == value && a->registers[rd].doubt == doubt &&
        a->status == CYTO_READY && a->asked == 0 && a->answer_register == 0, B);

  predicate CreditFreed{A, B}(cyto_agent *a) =
    \at(a->outstanding, B) == (uint32_t)(\at(a->outstanding, A) - 1);

  logic boolean IsLetterKind(integer kind) =
    kind == CYTO_MESSAGE_TELL || kind == CYTO_MESSAGE_QUESTION || kind == CYTO_MESSAGE_TASK;

  // Agent `id` holds this message as its letter number n.
  predicate Holds{L}(ref_world w, integer id, integer n, integer kind, integer sender,
                     integer value, integer doubt) =
    \exists integer p;
      IsAt(w.pool, id, n, p) && Reads(&w.pool.letters[p].message, kind, sender, value, doubt);

  predicate SameLetter{A, B}(ref_letter *l) =
    \at(l->broadcasts_before, B) == \at(l->broadcasts_before, A) &&
    Reads{B}(\at(&l->message, B), \at(l->message.kind, A), \at(l->message.sender, A),
             \at(l->message.cell.value, A), \at(l->message.cell.doubt, A));

  // The words of each letter that A holds are as they were.
  predicate Unaltered{A, B}(ref_world w) =
    \forall integer p; InUse{A}(w.pool, p) ==> SameLetter{A, B}(w.pool.letters + p);

  // Each letter that A holds keeps its owner and its number.
  predicate AllStay{A, B}(ref_pool s) = \forall integer p; InUse{A}(s, p) ==>
    IsAt{B}(s, \at(s.letters[p].owner, A), \at(s.letters[p].number, A), p);

  // The same, unless that queue has moved past it.
  predicate Stay{A, B}(ref_pool s) = \forall integer p; InUse{A}(s, p) ==>
    \let id = \at(s.letters[p].owner, A); \let n = \at(s.letters[p].number, A);
    0 <= id < s.owners && n >= \at(s.queues[id].removed, B) ==> IsAt{B}(s, id, n, p);

  // Agent `id` got `more` letters and lost its `fewer` oldest, and the other queues are as long.
  predicate Counted{A, B}(ref_pool s, integer id, integer more, integer fewer) =
    \forall integer a; 0 <= a < s.owners ==>
      \at(s.queues[a].removed, B) == \at(s.queues[a].removed, A) + (a == id ? fewer : 0) &&
      \at(s.queues[a].count, B) == \at(s.queues[a].count, A) + (a == id ? more - fewer : 0);

  predicate SameLives{A, B}(ref_world w) =
    \forall integer id; IsId(w, id) ==> (Living{B}(w, id) <==> Living{A}(w, id));

  // Agent `woken`, if there is one, is now ready. The others wait for what they waited for.
  predicate Woke{A, B}(ref_world w, integer woken) = \forall integer id; IsId(w, id) ==>
    (id == woken ? Living{A}(w, id) && \at(w.agents[id].status, B) == CYTO_READY :
    \at(w.agents[id].status, B) == \at(w.agents[id].status, A) &&
    \at(w.agents[id].asked, B) == \at(w.agents[id].asked, A));

  // Whom a message wakes, and whose queue it joins: an agent, or -1.
  logic integer Woken{L}(ref_world w, integer to, integer kind, integer sender) =
    Answers(w, to, kind, sender) ? to : -1;
  logic integer Keeper{L}(ref_world w, integer to, integer kind, integer sender) =
    IsLetterKind(kind) && Living(w, to) && !Answers(w, to, kind, sender) ? to : -1;

  // The message is the newest letter of agent `to`, and no other queue grew.
  predicate Posted{A, B}(ref_world w, integer to, integer kind, integer sender, integer value,
                         integer doubt) =
    Counted{A, B}(w.pool, to, 1, 0) &&
    (to >= 0 ==> Holds{B}(w, to, Arrived{A}(w.pool, to), kind, sender, value, doubt));

  // The message is the newest in the log of the group of its sender.
  predicate Logged{A, B}(ref_world w, integer sender, integer value, integer doubt) =
    \let log = w.logs + GroupOf(w, sender);
    \at(log->count, B) == \at(log->count, A) + 1 &&
    Reads{B}(w.broadcasts + \at(ByAge(log, log->count), A), CYTO_MESSAGE_BROADCAST, sender, value,
             doubt);
*/

#endif
