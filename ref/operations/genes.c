// Genes and antibodies, and reading the program.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, GENE_EXPR(w)); */
static cyto_change op_gene_expr(cyto_window w) {
  if (w.rd > w.length) return ref_fault(w, CYTO_BAD_JUMP);
  const uint32_t slot = w.found.same_gene != CYTO_NONE ? w.found.same_gene : w.found.empty_gene;
  if (w.found.is_antibody || slot == CYTO_NONE) return ref_certain(w, CYTO_NONE);
  return ref_act(ref_certain(w, slot), CYTO_DO_INSTALL, slot, w.rd, 0);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ENZYME_BIND(w)); */
static cyto_change op_enzyme_bind(cyto_window w) {
  if (w.found.is_antibody || w.found.closest_gene == CYTO_NONE || w.found.agreement < 24)
    return ref_certain(w, CYTO_NONE);
  const uint32_t mismatch = ref_doubt_of(CYTO_CERTAIN * (int64_t)w.found.agreement / 32);
  return ref_set(w, w.found.closest_gene, ref_add_doubt(w.rs_doubt, mismatch));
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, RNA_TRANS(w)); */
static cyto_change op_rna_trans(cyto_window w) {
  if (w.rs >= w.length) return ref_fault(w, CYTO_BAD_ADDRESS);
  return ref_certain(w, w.found.word);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, PROTEIN_FOLD(w)); */
static cyto_change op_protein_fold(cyto_window w) {
  if (w.found.gene_entry == CYTO_NONE) return ref_certain(w, 0);
  return ref_call(w, ref_certain(w, 1), w.found.gene_entry);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, MEMBRANE_CHK(w)); */
static cyto_change op_membrane_chk(cyto_window w) { return ref_certain(w, !w.found.is_antibody); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, QUARANTINE(w)); */
static cyto_change op_quarantine(cyto_window w) {
  const cyto_change c = ref_certain(w, w.found.same_gene != CYTO_NONE);
  return ref_act(c, CYTO_DO_QUARANTINE, w.found.same_gene, !w.found.is_antibody, 0);
}

cyto_change ref_genes(cyto_window w) {
  switch (w.operation) {
  case CYTO_GENE_EXPR: return op_gene_expr(w);
  case CYTO_ENZYME_BIND: return op_enzyme_bind(w);
  case CYTO_RNA_TRANS: return op_rna_trans(w);
  case CYTO_PROTEIN_FOLD: return op_protein_fold(w);
  case CYTO_MEMBRANE_CHK: return op_membrane_chk(w);
  case CYTO_QUARANTINE: return op_quarantine(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}
