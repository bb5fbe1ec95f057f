// Writes an instruction's change to the agent's state.
#include "ref/genome.h"
#include "ref/heap.h"
#include "ref/slice.h"

static void swap_top_two(cyto_cell *stack, uint32_t depth) {
  const cyto_cell top = stack[depth - 1];
  stack[depth - 1] = stack[depth - 2];
  stack[depth - 2] = top;
}

static void set_gene(cyto_gene *gene, uint32_t present, uint32_t pattern, uint32_t entry) {
  gene->present = present;
  gene->pattern = pattern;
  gene->entry = entry;
}

static void quarantine(cyto_agent *agent, cyto_change change) {
  if (change.target != CYTO_NONE) set_gene(&agent->genes[change.target], 0, 0, 0);
  if (change.value)
    agent->antibody_count = ref_add_antibody(agent->antibodies, agent->antibody_count, change.rs);
}

static void emit(ref_self self, uint32_t rd, cyto_change change) {
  const ref_effect effect = {change.effect, change.target, {change.value, change.doubt}, rd};
  self.outbox[(*self.pending)++] = effect;
  if (change.effect <= CYTO_MESSAGE_TASK) self.agent->outstanding++;
  if (change.effect == CYTO_MESSAGE_QUESTION) {
    self.agent->asked = change.target;
    self.agent->answer_register = rd;
  }
}

static void act(ref_self self, uint32_t rd, cyto_change change) {
  cyto_agent *agent = self.agent;
  const cyto_cell cell = {change.value, change.doubt};
  switch (change.action) {
  case CYTO_DO_PUSH: self.stack[agent->stack_depth++] = cell; break;
  case CYTO_DO_POP: agent->stack_depth--; break;
  case CYTO_DO_SWAP: swap_top_two(self.stack, agent->stack_depth); break;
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

static void write_back(ref_self self, cyto_decoded instruction, cyto_change change) {
  cyto_agent *agent = self.agent;
  agent->registers[instruction.rs].value = change.rs;
  agent->registers[instruction.rs].doubt = change.rs_doubt;
  agent->registers[instruction.rd].value = change.rd;
  agent->registers[instruction.rd].doubt = change.rd_doubt;
  agent->status = change.status;
  agent->pc = change.pc;
  agent->equal = change.equal;
  agent->shift = change.shift;
  agent->draws = change.draws;
  agent->steps++;
  *self.atp = (int32_t)change.atp;
}

void ref_commit(ref_self self, cyto_decoded instruction, cyto_change change) {
  if (change.flow == CYTO_FAILS) {
    self.agent->status = CYTO_FAULTED;
    self.agent->fault = change.fault;
  } else if (change.flow != CYTO_DEFERS) {
    act(self, instruction.rd, change);
    write_back(self, instruction, change);
  }
}
