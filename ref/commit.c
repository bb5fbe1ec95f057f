// WP: -wp-prover memory
#include "ref/commit.h"
#include "ref/heap.h"

/*@ requires \valid(cell); assigns cell->value, cell->doubt; ensures IsCell(cell, value, doubt); */
static void set_cell(cyto_cell *cell, uint32_t value, uint32_t doubt) {
  cell->value = value;
  cell->doubt = doubt;
}

/*@ requires LaidOut(self) && 2 <= self.agent->stack_depth <= self.parameters.stack;
    assigns self.stack[0 .. self.parameters.stack - 1];
    ensures Swaps{Pre, Post}(self); */
static void swap(ref_self self) {
  cyto_cell *pair = self.stack + ((int64_t)self.agent->stack_depth - 2);
  const cyto_cell first = pair[0];
  set_cell(pair, pair[1].value, pair[1].doubt);
  set_cell(pair + 1, first.value, first.doubt);
}

/*@ requires \valid(gene); assigns *gene; ensures IsGene(gene, present, pattern, entry); */
static void set_gene(cyto_gene *gene, uint32_t present, uint32_t pattern, uint32_t entry) {
  gene->present = present;
  gene->pattern = pattern;
  gene->entry = entry;
}

/*@ requires \valid(agent) && agent->antibody_count <= CYTO_ANTIBODIES;
    assigns agent->antibody_count, agent->antibodies[0 .. CYTO_ANTIBODIES - 1];
    ensures NewAntibodies{Pre, Post}(agent, change); */
static void add_antibody(cyto_agent *agent, cyto_change change) {
  if (change.value == 0) return;
  if (agent->antibody_count < CYTO_ANTIBODIES) {
    agent->antibodies[agent->antibody_count++] = change.rs;
    return;
  }
  agent->antibodies[0] = agent->antibodies[1];
  agent->antibodies[1] = agent->antibodies[2];
  agent->antibodies[2] = agent->antibodies[3];
  agent->antibodies[3] = change.rs;
}

/*@ requires \valid(agent) && agent->antibody_count <= CYTO_ANTIBODIES && IsSlot(change.target);
    assigns agent->antibody_count, agent->antibodies[0 .. CYTO_ANTIBODIES - 1],
      agent->genes[0 .. CYTO_GENES - 1];
    ensures agent->antibody_count <= CYTO_ANTIBODIES;
    ensures Quarantines{Pre, Post}(agent, change); */
static void quarantine(cyto_agent *agent, cyto_change change) {
  add_antibody(agent, change);
  if (change.target != CYTO_NONE) set_gene(&agent->genes[change.target], 0, 0, 0);
}

/*@ requires \valid(effect); assigns *effect; ensures IsEffect(effect, rd, change); */
static void set_effect(ref_effect *effect, uint32_t rd, cyto_change change) {
  effect->kind = change.effect;
  effect->target = change.target;
  set_cell(&effect->cell, change.value, change.doubt);
  effect->rd = rd;
}

/*@ requires \valid(agent) && change.effect != 0;
    requires IsMessage(change.effect) ==> agent->outstanding < UINT32_MAX;
    assigns agent->outstanding, agent->asked, agent->answer_register;
    ensures Sends{Pre, Post}(agent, rd, change); */
static void note_sent(cyto_agent *agent, uint32_t rd, cyto_change change) {
  if (change.effect <= CYTO_MESSAGE_TASK) agent->outstanding++;
  if (change.effect != CYTO_MESSAGE_QUESTION) return;
  agent->asked = change.target;
  agent->answer_register = rd;
}

/*@ requires WellFormed(self) && change.action == CYTO_DO_EMIT && CanAct(self, change);
    requires rd < CYTO_REGISTERS;
    assigns self.agent->outstanding, self.agent->asked, self.agent->answer_register, *self.pending,
      self.outbox[*self.pending];
    ensures AgentOk(self.agent, self.parameters, self.program.length);
    ensures \forall integer k; 0 <= k < self.parameters.outbox ==>
      EffectOk(self.outbox + k, self.parameters);
    ensures Emits{Pre, Post}(self, rd, change); */
static void emit(ref_self self, uint32_t rd, cyto_change change) {
  note_sent(self.agent, rd, change);
  set_effect(&self.outbox[*self.pending], rd, change);
  /*@ assert \forall integer k; 0 <= k < *self.pending ==>
        EffectOk(self.outbox + k, self.parameters); */
  /*@ assert \forall integer k; *self.pending < k < self.parameters.outbox ==>
        EffectOk(self.outbox + k, self.parameters); */
  (*self.pending)++;
}

/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    requires CanAct(self, change) && rd < CYTO_REGISTERS;
    assigns CYTO_OWN_STATE(self);
    ensures WellFormed(self) && self.agent->status == CYTO_READY;
    ensures Acts{Pre, Post}(self, rd, change); */
static void act(ref_self self, uint32_t rd, cyto_change change) {
  cyto_agent *agent = self.agent;
  switch (change.action) {
  case CYTO_DO_PUSH: set_cell(&self.stack[agent->stack_depth++], change.value, change.doubt); break;
  case CYTO_DO_POP: agent->stack_depth--; break;
  case CYTO_DO_SWAP: swap(self); break;
  case CYTO_DO_CALL: self.calls[agent->call_depth++] = change.value; break;
  case CYTO_DO_RETURN: agent->call_depth--; break;
  case CYTO_DO_STORE: self.memory[change.target] = change.value; break;
  case CYTO_DO_ALLOCATE: ref_heap_allocate(self.heap, change.target, change.value); break;
  case CYTO_DO_FREE:
    ref_heap_free(self.heap, ref_heap_blocks(self.parameters.memory), change.target);
    break;
  case CYTO_DO_TAKE: *self.bookmark = ref_inbox_take(self.inbox, *self.bookmark, self.id); break;
  case CYTO_DO_INSTALL: set_gene(&agent->genes[change.target], 1, change.rs, change.value); break;
  case CYTO_DO_QUARANTINE: quarantine(agent, change); break;
  case CYTO_DO_EMIT: emit(self, rd, change); break;
  default: break;
  }
}

/*@ requires WellFormed(self) && self.agent->status == CYTO_READY;
    requires CanWriteBack(self, instruction, change);
    assigns *self.agent, *self.atp;
    ensures WellFormed(self);
    ensures Holds(self, instruction, change);
    ensures WritesBack{Pre, Post}(self, instruction, change); */
static void write_back(ref_self self, cyto_decoded instruction, cyto_change change) {
  cyto_agent *agent = self.agent;
  set_cell(&agent->registers[instruction.rs], change.rs, change.rs_doubt);
  set_cell(&agent->registers[instruction.rd], change.rd, change.rd_doubt);
  agent->status = change.status;
  agent->pc = change.pc;
  agent->equal = change.equal;
  agent->shift = change.shift;
  agent->draws = change.draws;
  agent->steps++;
  *self.atp = (int32_t)change.atp;
}

void ref_commit(ref_self self, cyto_decoded instruction, cyto_change change) {
  act(self, instruction.rd, change);
  write_back(self, instruction, change);
}
