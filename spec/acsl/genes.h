// Opcodes 106 to 111: genes and antibodies.
#ifndef CYTO_SPEC_ACSL_GENES_H
#define CYTO_SPEC_ACSL_GENES_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change GENE_EXPR(cyto_window w) =
    \let slot = w.found.same_gene != CYTO_NONE ? w.found.same_gene : w.found.empty_gene;
    w.rd > w.length ? Fault(w, CYTO_BAD_JUMP) :
    w.found.is_antibody != 0 || slot == CYTO_NONE ? Certain(w, CYTO_NONE) :
    Act(Certain(w, slot), CYTO_DO_INSTALL, slot, w.rd, 0);
  logic cyto_change ENZYME_BIND(cyto_window w) =
    w.found.is_antibody == 0 && w.found.closest_gene != CYTO_NONE && w.found.agreement >= 24 ?
      Set(w, w.found.closest_gene, AddDoubt(w.rs_doubt, DoubtOf(10000 * w.found.agreement / 32))) :
    Certain(w, CYTO_NONE);
  logic cyto_change RNA_TRANS(cyto_window w) =
    w.rs >= w.length ? Fault(w, CYTO_BAD_ADDRESS) : Certain(w, w.found.word);
  logic cyto_change PROTEIN_FOLD(cyto_window w) =
    w.found.gene_entry != CYTO_NONE ? CallTo(w, Certain(w, 1), w.found.gene_entry) : Certain(w, 0);
  logic cyto_change MEMBRANE_CHK(cyto_window w) = Certain(w, Truth(w.found.is_antibody == 0));
  logic cyto_change QUARANTINE(cyto_window w) =
    Act(Certain(w, Truth(w.found.same_gene != CYTO_NONE)),
        CYTO_DO_QUARANTINE, w.found.same_gene, Truth(w.found.is_antibody == 0), 0);

  logic cyto_change Genes(cyto_window w) =
    w.operation == CYTO_GENE_EXPR ? GENE_EXPR(w) :
    w.operation == CYTO_ENZYME_BIND ? ENZYME_BIND(w) :
    w.operation == CYTO_RNA_TRANS ? RNA_TRANS(w) :
    w.operation == CYTO_PROTEIN_FOLD ? PROTEIN_FOLD(w) :
    w.operation == CYTO_MEMBRANE_CHK ? MEMBRANE_CHK(w) :
    w.operation == CYTO_QUARANTINE ? QUARANTINE(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
