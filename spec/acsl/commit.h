// How a change that completes takes memory from a state A to a state B: first its action, then the
// registers and counters.
#ifndef CYTO_SPEC_ACSL_COMMIT_H
#define CYTO_SPEC_ACSL_COMMIT_H

#include "spec/acsl/agent.h"
#include "spec/acsl/searches.h"

#define BEFORE(term) \at(term, A)
#define AFTER(term) \at(term, B)
#define STAYS(term) (AFTER(term) == BEFORE(term))
#define RISES(term, by) (AFTER(term) == BEFORE(term) + (by))

// ALL_STAYS(BUT(x) && BUT(y)): in all of memory, no integer changes but those in x and y.
// clang-format off
#define BUT(place) BEFORE(\separated(any, &place))
#define EACH_STAYS(type, but) (\forall type *any; but ==> STAYS(*any))
#define ALL_STAYS(but)                                                                    \
  (EACH_STAYS(uint8_t, but) && EACH_STAYS(uint16_t, but) && EACH_STAYS(uint32_t, but) && \
   EACH_STAYS(uint64_t, but) && EACH_STAYS(int32_t, but) && EACH_STAYS(int64_t, but))
// clang-format on

/*@
  predicate NothingChanges{A, B} = ALL_STAYS(\true);

  predicate IsCell{L}(cyto_cell *cell, integer value, integer doubt) =
    cell->value == value && cell->doubt == doubt;
  predicate Moves{A, B}(cyto_cell *from, cyto_cell *to) =
    IsCell{B}(to, BEFORE(from->value), BEFORE(from->doubt));

  predicate Pushes{A, B}(ref_self s, cyto_change c) =
    \let above = s.stack + BEFORE(s.agent->stack_depth);
    IsCell{B}(above, c.value, c.doubt) && RISES(s.agent->stack_depth, 1) &&
    ALL_STAYS(BUT(*above) && BUT(s.agent->stack_depth));

  predicate Pops{A, B}(ref_self s) =
    RISES(s.agent->stack_depth, -1) && ALL_STAYS(BUT(s.agent->stack_depth));

  predicate Swaps{A, B}(ref_self s) =
    \let pair = s.stack + (BEFORE(s.agent->stack_depth) - 2);
    Moves{A, B}(pair, pair + 1) && Moves{A, B}(pair + 1, pair) && ALL_STAYS(BUT(pair[0 .. 1]));

  predicate Calls{A, B}(ref_self s, cyto_change c) =
    \let above = s.calls + BEFORE(s.agent->call_depth);
    AFTER(*above) == c.value && RISES(s.agent->call_depth, 1) &&
    ALL_STAYS(BUT(*above) && BUT(s.agent->call_depth));

  predicate Returns{A, B}(ref_self s) =
    RISES(s.agent->call_depth, -1) && ALL_STAYS(BUT(s.agent->call_depth));

  predicate Stores{A, B}(ref_self s, cyto_change c) =
    AFTER(s.memory[c.target]) == c.value && ALL_STAYS(BUT(s.memory[c.target]));

  predicate Allocates{A, B}(ref_self s, cyto_change c) =
    (\forall integer k; c.target <= k < c.target + c.value ==>
       AFTER(s.heap[k]) == (k == c.target ? CYTO_HEAP_FIRST : CYTO_HEAP_LATER)) &&
    ALL_STAYS(BUT(s.heap[c.target .. c.target + c.value - 1]));

  predicate Frees{A, B}(ref_self s, cyto_change c) =
    \let blocks = HeapBlocks(s.parameters.memory);
    (\forall integer k; c.target <= k < blocks ==>
       (InRun{A}(s.heap, c.target, k) ? AFTER(s.heap[k]) == CYTO_HEAP_FREE : STAYS(s.heap[k]))) &&
    ALL_STAYS(BUT(s.heap[c.target .. blocks - 1]));

  predicate Listens{A, B}(ref_self s) =
    Takes{A}(s.inbox, s.id, BEFORE(*s.bookmark), AFTER(*s.bookmark)) && ALL_STAYS(BUT(*s.bookmark));

  predicate IsGene{L}(cyto_gene *gene, integer present, integer pattern, integer entry) =
    gene->present == present && gene->pattern == pattern && gene->entry == entry;

  predicate Installs{A, B}(cyto_agent *a, cyto_change c) =
    AFTER(IsGene(&a->genes[c.target], 1, c.rs, c.value)) && ALL_STAYS(BUT(a->genes[c.target]));

  predicate AreAntibodies{L}(cyto_agent *a, integer count, integer w, integer x, integer y,
                             integer z) =
    a->antibody_count == count && a->antibodies[0] == w && a->antibodies[1] == x &&
    a->antibodies[2] == y && a->antibodies[3] == z;

  // A fifth pushes out the oldest.
  predicate NewAntibodies{A, B}(cyto_agent *a, cyto_change c) =
    \let n = BEFORE(a->antibody_count);
    \let w = BEFORE(a->antibodies[0]); \let x = BEFORE(a->antibodies[1]);
    \let y = BEFORE(a->antibodies[2]); \let z = BEFORE(a->antibodies[3]);
    c.value == 0 ? AreAntibodies{B}(a, n, w, x, y, z) :
    n == CYTO_ANTIBODIES ? AreAntibodies{B}(a, n, x, y, z, c.rs) :
    AreAntibodies{B}(a, n + 1, n == 0 ? c.rs : w, n == 1 ? c.rs : x, n == 2 ? c.rs : y,
                     n == 3 ? c.rs : z);

  predicate Quarantines{A, B}(cyto_agent *a, cyto_change c) =
    NewAntibodies{A, B}(a, c) &&
    (c.target != CYTO_NONE ==> AFTER(IsGene(&a->genes[c.target], 0, 0, 0))) &&
    ALL_STAYS(BUT(a->antibody_count) && BUT(a->antibodies[0 .. CYTO_ANTIBODIES - 1]) &&
              (c.target != CYTO_NONE ==> BUT(a->genes[c.target])));

  predicate IsEffect{L}(ref_effect *e, integer rd, cyto_change c) =
    e->kind == c.effect && e->target == c.target && IsCell(&e->cell, c.value, c.doubt) &&
    e->rd == rd;

  // A message uses credit, and a question is remembered.
  predicate Sends{A, B}(cyto_agent *a, integer rd, cyto_change c) =
    (IsMessage(c.effect) ? RISES(a->outstanding, 1) : STAYS(a->outstanding)) &&
    (c.effect == CYTO_MESSAGE_QUESTION ? AFTER(a->asked == c.target && a->answer_register == rd) :
                                         STAYS(a->asked) && STAYS(a->answer_register));

  predicate Emits{A, B}(ref_self s, integer rd, cyto_change c) =
    \let a = s.agent; \let e = s.outbox + BEFORE(*s.pending);
    IsEffect{B}(e, rd, c) && RISES(*s.pending, 1) && Sends{A, B}(a, rd, c) &&
    ALL_STAYS(BUT(*e) && BUT(*s.pending) && BUT(a->outstanding) && BUT(a->asked) &&
              BUT(a->answer_register));

  predicate Acts{A, B}(ref_self s, integer rd, cyto_change c) =
    c.action == CYTO_DO_PUSH ? Pushes{A, B}(s, c) :
    c.action == CYTO_DO_POP ? Pops{A, B}(s) :
    c.action == CYTO_DO_SWAP ? Swaps{A, B}(s) :
    c.action == CYTO_DO_CALL ? Calls{A, B}(s, c) :
    c.action == CYTO_DO_RETURN ? Returns{A, B}(s) :
    c.action == CYTO_DO_STORE ? Stores{A, B}(s, c) :
    c.action == CYTO_DO_ALLOCATE ? Allocates{A, B}(s, c) :
    c.action == CYTO_DO_FREE ? Frees{A, B}(s, c) :
    c.action == CYTO_DO_TAKE ? Listens{A, B}(s) :
    c.action == CYTO_DO_INSTALL ? Installs{A, B}(s.agent, c) :
    c.action == CYTO_DO_QUARANTINE ? Quarantines{A, B}(s.agent, c) :
    c.action == CYTO_DO_EMIT ? Emits{A, B}(s, rd, c) :
    NothingChanges{A, B};

  predicate Holds{L}(ref_self s, cyto_decoded i, cyto_change c) =
    \let a = s.agent;
    IsCell(&a->registers[i.rd], c.rd, c.rd_doubt) &&
    (i.rs != i.rd ==> IsCell(&a->registers[i.rs], c.rs, c.rs_doubt)) &&
    a->status == c.status && a->pc == c.pc && a->equal == c.equal && *s.atp == c.atp &&
    a->shift == c.shift && a->draws == c.draws;

  predicate WritesBack{A, B}(ref_self s, cyto_decoded i, cyto_change c) =
    \let a = s.agent;
    Holds{B}(s, i, c) && AFTER(a->steps) == (uint64_t)(BEFORE(a->steps) + 1) &&
    ALL_STAYS(BUT(a->registers[i.rd]) && BUT(a->registers[i.rs]) && BUT(a->status) && BUT(a->pc) &&
              BUT(a->equal) && BUT(*s.atp) && BUT(a->shift) && BUT(a->draws) && BUT(a->steps));

  inductive Commits{A, B}(ref_self s, cyto_decoded i, cyto_change c) {
    case in_turn{A, M, B}: \forall ref_self s, cyto_decoded i, cyto_change c;
      Acts{A, M}(s, i.rd, c) && WritesBack{M, B}(s, i, c) ==> Commits{A, B}(s, i, c);
  }

  predicate CanWriteBack(ref_self s, cyto_decoded i, cyto_change c) =
    i.rd < CYTO_REGISTERS && i.rs < CYTO_REGISTERS && c.status < CYTO_FAULTED &&
    c.pc <= s.program.length && c.equal <= 1 && c.atp <= CYTO_MAX_ATP && c.shift < CYTO_DAY;

  // The action stays within the agent's state. This is what Safe comes to, given the window.
  predicate CanAct(ref_self s, cyto_change c) =
    \let a = s.agent; \let p = s.parameters;
    (c.action == CYTO_DO_PUSH ==> a->stack_depth < p.stack) &&
    (c.action == CYTO_DO_POP ==> a->stack_depth >= 1) &&
    (c.action == CYTO_DO_SWAP ==> a->stack_depth >= 2) &&
    (c.action == CYTO_DO_CALL ==> a->call_depth < p.stack) &&
    (c.action == CYTO_DO_RETURN ==> a->call_depth >= 1) &&
    (c.action == CYTO_DO_STORE ==> c.target < p.memory / 4) &&
    (c.action == CYTO_DO_ALLOCATE ==> c.target + c.value <= HeapBlocks(p.memory)) &&
    (c.action == CYTO_DO_FREE ==> c.target < HeapBlocks(p.memory)) &&
    (c.action == CYTO_DO_INSTALL ==> c.target < CYTO_GENES) &&
    (c.action == CYTO_DO_QUARANTINE ==> IsSlot(c.target)) &&
    (c.action == CYTO_DO_EMIT ==>
       *s.pending < p.outbox && c.effect != 0 && Deliverable(p, c.effect, c.target) &&
       (IsMessage(c.effect) ==> a->outstanding < p.credit));
*/

#endif
