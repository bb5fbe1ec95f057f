// WP: -wp-prover memory
#include "ref/gather.h"
#include "ref/genome.h"
#include "ref/heap.h"

/*@ requires LaidOut(self) && *self.pending <= self.parameters.outbox;
    assigns \nothing; ensures \result == WordAt(self, address); */
static uint32_t word_at(ref_self self, uint32_t address) {
  if (ref_is_private(address, self.parameters.memory)) return self.memory[address / 4];
  if (!ref_is_shared(address, self.parameters.shared)) return 0;
  const uint32_t word = (address - CYTO_SHARED_BASE) / 4;
  /*@ loop invariant 0 <= i <= *self.pending;
      loop invariant Shared(self, word, i) == Shared(self, word, *self.pending);
      loop assigns i;
      loop variant i; */
  for (int64_t i = *self.pending; i > 0; i--) {
    const ref_effect *effect = &self.outbox[i - 1];
    if (effect->kind == CYTO_EFFECT_STORE && effect->target == word) return effect->cell.value;
  }
  return self.shared[word];
}

/*@ requires \valid_read(agent) && agent->antibody_count <= CYTO_ANTIBODIES;
    assigns \nothing;
    ensures FindsInGenome(agent, instruction, rs, \result);
    ensures IsSlot(\result.same_gene) && IsSlot(\result.empty_gene) && \result.agreement <= 32; */
static cyto_found search_genome(const cyto_agent *agent, cyto_decoded instruction, uint32_t rs) {
  cyto_found found = {.same_gene = CYTO_NONE,
                      .empty_gene = CYTO_NONE,
                      .closest_gene = CYTO_NONE,
                      .gene_entry = CYTO_NONE};
  if (instruction.operation < CYTO_GENE_EXPR || instruction.operation > CYTO_QUARANTINE)
    return found;
  found.is_antibody = ref_is_antibody(agent->antibodies, agent->antibody_count, rs);
  found.same_gene = ref_same_gene(agent->genes, rs);
  found.empty_gene = ref_empty_gene(agent->genes);
  found.closest_gene = ref_closest_gene(agent->genes, rs);
  if (found.closest_gene != CYTO_NONE)
    found.agreement = ref_agreement(agent->genes[found.closest_gene].pattern, rs);
  if (rs < CYTO_GENES && agent->genes[rs].present) found.gene_entry = agent->genes[rs].entry;
  return found;
}

/*@ requires WellFormed(self);
    assigns \nothing;
    ensures FindsInMemory(self, instruction, rd, rs, \result);
    ensures FindsInGenome(self.agent, instruction, rs, \result);
    ensures IsSlot(\result.same_gene) && IsSlot(\result.empty_gene) && \result.agreement <= 32; */
static cyto_found search(ref_self self, cyto_decoded instruction, uint32_t rd, uint32_t rs) {
  const uint32_t operation = instruction.operation, memory = self.parameters.memory;
  const uint32_t bytes = operation == CYTO_MALLOC ? instruction.immediate : rs;
  uint32_t word = 0, free_run = CYTO_NONE, used_run = CYTO_NONE;
  if (operation == CYTO_LOAD || operation == CYTO_LOADF)
    word = word_at(self, rs);
  else if (operation == CYTO_RNA_TRANS)
    word = ref_program_word(self.program, rs);
  else if (operation == CYTO_MALLOC || operation == CYTO_ALLOC)
    free_run = ref_heap_find_free(self.heap, ref_heap_blocks(memory), ref_blocks(bytes));
  else if (operation == CYTO_MFREE)
    used_run = ref_heap_find_used(self.heap, memory, rd);
  cyto_found found = search_genome(self.agent, instruction, rs);
  found.word = word;
  found.free_run = free_run;
  found.used_run = used_run;
  return found;
}

/*@ requires LaidOut(self) && AgentOk(self.agent, self.parameters, self.program.length);
    requires *self.atp >= 0 && Fits(instruction, self.program.length - self.agent->pc);
    assigns \nothing;
    ensures Copies(self, instruction, \result); */
static cyto_window copy(ref_self self, cyto_decoded instruction) {
  const cyto_agent *agent = self.agent;
  const int64_t depth = agent->stack_depth, calls = agent->call_depth;
  const int64_t host_call = (int64_t)instruction.immediate - CYTO_FIRST_HOST_CALL;
  cyto_window w = {.operation = instruction.operation,
                   .immediate = instruction.immediate,
                   .pc = agent->pc,
                   .next = agent->pc + instruction.size,
                   .length = self.program.length,
                   .rd = agent->registers[instruction.rd].value,
                   .rd_doubt = agent->registers[instruction.rd].doubt,
                   .rs = agent->registers[instruction.rs].value,
                   .rs_doubt = agent->registers[instruction.rs].doubt,
                   .id = self.id,
                   .equal = agent->equal,
                   .atp = (uint32_t)*self.atp,
                   .hunger = agent->hunger,
                   .shift = agent->shift,
                   .draws = agent->draws,
                   .stack_depth = agent->stack_depth,
                   .call_depth = agent->call_depth,
                   .pending = *self.pending,
                   .outstanding = agent->outstanding,
                   .tick = self.tick,
                   .parameters = self.parameters};
  if (depth > 0) w.top = self.stack[depth - 1];
  if (calls > 0) w.return_address = self.calls[calls - 1];
  if (instruction.operation == CYTO_SYSCALL) w.has_service = self.has_host_call[host_call];
  return w;
}

cyto_window ref_gather(ref_self self, cyto_decoded instruction) {
  cyto_window w = copy(self, instruction);
  w.oldest = ref_inbox_oldest(self.inbox, *self.bookmark);
  w.found = search(self, instruction, w.rd, w.rs);
  return w;
}
