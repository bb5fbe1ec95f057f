// The steps that several parts of a tick share.
#ifndef CYTO_REF_PARTS_H
#define CYTO_REF_PARTS_H

#include "spec/acsl/exchange.h"

/// Where an agent's part of an array begins. With this, no other proof has to multiply.
/*@ assigns \nothing; ensures \result == Part(id, size) && Apart(id, size); */
uint64_t ref_part(uint32_t id, uint32_t size);

/*@ requires Allocated(w) && IsId(w, id);
    assigns \nothing;
    ensures \result == GroupOf(w, id) && \result < Groups(w); */
uint32_t ref_group_of(ref_world w, uint32_t id);

/*@ requires Allocated(w) && RosterOk(w) && 0 <= i < *w.listed;
    assigns \nothing;
    ensures \result == w.roster[i] && IsId(w, \result); */
uint32_t ref_listed_id(ref_world w, int32_t i);

/*@ requires Allocated(w) && OutboxesOk(w) && PendingOk(w) && IsId(w, id) && k < w.pending[id];
    assigns \nothing;
    ensures \let e = Outbox(w, id) + k;
      \result.kind == e->kind && \result.target == e->target && \result.rd == e->rd &&
      \result.cell.value == e->cell.value && \result.cell.doubt == e->cell.doubt;
    ensures Deliverable(w.parameters, \result.kind, \result.target) &&
            \result.rd < CYTO_REGISTERS; */
ref_effect ref_effect_of(ref_world w, uint32_t id, uint32_t k);

/*@ requires Allocated(w) && PendingOk(w) && IsId(w, id);
    assigns \nothing;
    ensures \result == (EndsWith(w, id, kind) ? 1 : 0); */
bool ref_ends_with(ref_world w, uint32_t id, uint32_t kind);

/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id) && rd < CYTO_REGISTERS;
    assigns w.agents[id].registers[rd].value, w.agents[id].registers[rd].doubt;
    ensures w.agents[id].registers[rd].value == cell.value &&
            w.agents[id].registers[rd].doubt == cell.doubt;
    ensures AgentsOk(w);
    ensures Woke{Pre, Post}(w, -1); */
void ref_set_register(ref_world w, uint32_t id, uint32_t rd, cyto_cell cell);

/// Makes a living agent ready.
/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id) && Living(w, id);
    assigns w.agents[id].status, w.agents[id].asked, w.agents[id].answer_register;
    ensures w.agents[id].asked == 0 && w.agents[id].answer_register == 0;
    ensures AgentsOk(w);
    ensures Woke{Pre, Post}(w, id); */
void ref_wake(ref_world w, uint32_t id);

/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id) && w.agents[id].status == CYTO_ASKING;
    assigns w.agents[id].registers[w.agents[id].answer_register].value,
            w.agents[id].registers[w.agents[id].answer_register].doubt, w.agents[id].status,
            w.agents[id].asked, w.agents[id].answer_register;
    ensures Answered{Pre, Post}(w.agents + id, answer.value, answer.doubt);
    ensures AgentsOk(w);
    ensures Woke{Pre, Post}(w, id); */
void ref_answer(ref_world w, uint32_t id, cyto_cell answer);

/// Counts one message of this agent as no longer outstanding.
/*@ requires Allocated(w) && AgentsOk(w) && IsId(w, id);
    assigns w.agents[id].outstanding;
    ensures CreditFreed{Pre, Post}(w.agents + id);
    ensures AgentsOk(w);
    ensures Woke{Pre, Post}(w, -1); */
void ref_free_credit(ref_world w, uint32_t id);

#endif
