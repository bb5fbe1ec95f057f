// Reads an instruction's window from the agent's state.
#include "ref/genome.h"
#include "ref/heap.h"
#include "ref/slice.h"

/// The agent's own newest pending store comes first.
static uint32_t shared_word(ref_self self, uint32_t word) {
  for (uint32_t i = *self.pending; i > 0; i--)
    if (self.outbox[i - 1].kind == CYTO_EFFECT_STORE && self.outbox[i - 1].target == word)
      return self.outbox[i - 1].cell.value;
  return self.shared[word];
}

static uint32_t word_at(ref_self self, uint32_t address) {
  if (ref_is_private(address, self.parameters.memory)) return self.memory[address / 4];
  if (ref_is_shared(address, self.parameters.shared))
    return shared_word(self, (address - CYTO_SHARED_BASE) / 4);
  return 0;
}

static uint32_t free_run(ref_self self, uint32_t bytes) {
  return ref_heap_find_free(self.heap, ref_heap_blocks(self.parameters.memory), ref_blocks(bytes));
}

static cyto_found search_genome(const cyto_agent *agent, cyto_found found, uint32_t rs) {
  found.is_antibody = ref_is_antibody(agent->antibodies, agent->antibody_count, rs);
  found.same_gene = ref_same_gene(agent->genes, rs);
  found.empty_gene = ref_empty_gene(agent->genes);
  found.closest_gene = ref_closest_gene(agent->genes, rs);
  if (found.closest_gene != CYTO_NONE)
    found.agreement = ref_agreement(agent->genes[found.closest_gene].pattern, rs);
  if (rs < CYTO_GENES && agent->genes[rs].present) found.gene_entry = agent->genes[rs].entry;
  return found;
}

static cyto_found search(ref_self self, cyto_decoded instruction, uint32_t rd, uint32_t rs) {
  const uint32_t operation = instruction.operation;
  cyto_found found = {.free_run = CYTO_NONE,
                      .used_run = CYTO_NONE,
                      .same_gene = CYTO_NONE,
                      .empty_gene = CYTO_NONE,
                      .closest_gene = CYTO_NONE,
                      .gene_entry = CYTO_NONE};
  if (operation == CYTO_LOAD || operation == CYTO_LOADF)
    found.word = word_at(self, rs);
  else if (operation == CYTO_RNA_TRANS)
    found.word = ref_program_word(self.program, rs);
  else if (operation == CYTO_MALLOC || operation == CYTO_ALLOC)
    found.free_run = free_run(self, operation == CYTO_MALLOC ? instruction.immediate : rs);
  else if (operation == CYTO_MFREE)
    found.used_run = ref_heap_find_used(self.heap, self.parameters.memory, rd);
  else if (operation >= CYTO_GENE_EXPR && operation <= CYTO_QUARANTINE)
    found = search_genome(self.agent, found, rs);
  return found;
}

cyto_window ref_gather(ref_self self, cyto_decoded instruction) {
  const cyto_agent *agent = self.agent;
  const cyto_cell rd = agent->registers[instruction.rd], rs = agent->registers[instruction.rs];
  cyto_window w = {.operation = instruction.operation,
                   .immediate = instruction.immediate,
                   .pc = agent->pc,
                   .next = agent->pc + instruction.size,
                   .length = self.program.length,
                   .rd = rd.value,
                   .rd_doubt = rd.doubt,
                   .rs = rs.value,
                   .rs_doubt = rs.doubt,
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
                   .oldest = ref_inbox_oldest(self.inbox, *self.bookmark),
                   .found = search(self, instruction, rd.value, rs.value),
                   .tick = self.tick,
                   .parameters = self.parameters};
  if (w.stack_depth > 0) w.top = self.stack[w.stack_depth - 1];
  if (w.call_depth > 0) w.return_address = self.calls[w.call_depth - 1];
  if (w.operation == CYTO_SYSCALL)
    w.has_service = self.has_host_call[w.immediate - CYTO_FIRST_HOST_CALL];
  return w;
}
