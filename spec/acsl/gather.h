// The window that an agent's state gives to an instruction.
#ifndef CYTO_SPEC_ACSL_GATHER_H
#define CYTO_SPEC_ACSL_GATHER_H

#include "spec/acsl/agent.h"
#include "spec/acsl/searches.h"

/*@
  // The newest store to a word among the agent's first n effects, or the word as the tick found it.
  logic integer Shared(ref_self s, integer word, integer n) =
    n <= 0 ? s.shared[word] :
    s.outbox[n - 1].kind == CYTO_EFFECT_STORE && s.outbox[n - 1].target == word ?
      s.outbox[n - 1].cell.value : Shared(s, word, n - 1);

  logic integer WordAt(ref_self s, integer address) =
    IsPrivate(address, s.parameters.memory) ? s.memory[address / 4] :
    IsShared(address, s.parameters.shared) ? Shared(s, SharedWord(address), *s.pending) : 0;

  // How many heap blocks an instruction asks for.
  logic integer Wanted(cyto_decoded i, integer rs) =
    i.operation == CYTO_MALLOC ? Blocks(i.immediate) : i.operation == CYTO_ALLOC ? Blocks(rs) : 0;

  predicate FindsInMemory(ref_self s, cyto_decoded i, integer rd, integer rs, cyto_found f) =
    f.word == (i.operation == CYTO_LOAD || i.operation == CYTO_LOADF ? WordAt(s, rs) :
               i.operation == CYTO_RNA_TRANS ? Word(s.program, rs) : 0) &&
    (Wanted(i, rs) == 0 ? f.free_run == CYTO_NONE :
       LowestFreeRun(s.heap, HeapBlocks(s.parameters.memory), Wanted(i, rs), f.free_run)) &&
    (i.operation != CYTO_MFREE ? f.used_run == CYTO_NONE :
       UsedRun(s.heap, s.parameters.memory, rd, f.used_run));

  predicate FindsInGenome(cyto_agent *a, cyto_decoded i, uint32_t rs, cyto_found f) =
    \let genes = &a->genes[0];
    CYTO_GENE_EXPR <= i.operation <= CYTO_QUARANTINE ?
      (IsAntibody(&a->antibodies[0], a->antibody_count, rs) ? f.is_antibody == 1 :
                                                              f.is_antibody == 0) &&
      SameGene(genes, rs, f.same_gene) && EmptyGene(genes, f.empty_gene) &&
      ClosestGene(genes, CYTO_GENES, rs, f.closest_gene) &&
      f.agreement ==
        (f.closest_gene == CYTO_NONE ? 0 : Agreement(genes[f.closest_gene].pattern, rs)) &&
      f.gene_entry == (rs < CYTO_GENES && genes[rs].present != 0 ? genes[rs].entry : CYTO_NONE)
    : f.is_antibody == 0 && f.same_gene == CYTO_NONE && f.empty_gene == CYTO_NONE &&
      f.closest_gene == CYTO_NONE && f.agreement == 0 && f.gene_entry == CYTO_NONE;

  predicate Copies(ref_self s, cyto_decoded i, cyto_window w) =
    \let a = s.agent;
    w.operation == i.operation && w.immediate == i.immediate &&
    w.pc == a->pc && w.next == a->pc + i.size && w.length == s.program.length &&
    w.rd == a->registers[i.rd].value && w.rd_doubt == a->registers[i.rd].doubt &&
    w.rs == a->registers[i.rs].value && w.rs_doubt == a->registers[i.rs].doubt &&
    w.id == s.id && w.equal == a->equal && w.atp == *s.atp && w.hunger == a->hunger &&
    w.shift == a->shift && w.draws == a->draws &&
    w.stack_depth == a->stack_depth && w.call_depth == a->call_depth &&
    w.top.value == (a->stack_depth == 0 ? 0 : s.stack[a->stack_depth - 1].value) &&
    w.top.doubt == (a->stack_depth == 0 ? 0 : s.stack[a->stack_depth - 1].doubt) &&
    w.return_address == (a->call_depth == 0 ? 0 : s.calls[a->call_depth - 1]) &&
    w.pending == *s.pending && w.outstanding == a->outstanding &&
    w.has_service ==
      (i.operation == CYTO_SYSCALL ? s.has_host_call[i.immediate - CYTO_FIRST_HOST_CALL] : 0) &&
    w.tick == s.tick && w.parameters == s.parameters;

  predicate Gathers(ref_self s, cyto_decoded i, cyto_window w) =
    Copies(s, i, w) && Oldest(s.inbox, *s.bookmark, w.oldest) &&
    FindsInMemory(s, i, w.rd, w.rs, w.found) && FindsInGenome(s.agent, i, w.rs, w.found);
*/

#endif
