// An agent's genes and antibodies. A search gives the lowest slot that fits, or CYTO_NONE.
#ifndef CYTO_REF_GENOME_H
#define CYTO_REF_GENOME_H

#include "ref/values.h"
#include "spec/acsl/searches.h"

/*@ assigns \nothing; ensures \result == Agreement(pattern, signal) && \result <= 32; */
uint32_t ref_agreement(uint32_t pattern, uint32_t signal);

/*@ requires \valid_read(genes + (0 .. CYTO_GENES - 1));
    assigns \nothing;
    ensures SameGene(genes, pattern, \result); */
uint32_t ref_same_gene(const cyto_gene *genes, uint32_t pattern);

/*@ requires \valid_read(genes + (0 .. CYTO_GENES - 1));
    assigns \nothing;
    ensures EmptyGene(genes, \result); */
uint32_t ref_empty_gene(const cyto_gene *genes);

/*@ requires \valid_read(genes + (0 .. CYTO_GENES - 1));
    assigns \nothing;
    ensures ClosestGene(genes, CYTO_GENES, signal, \result); */
uint32_t ref_closest_gene(const cyto_gene *genes, uint32_t signal);

/*@ requires \valid_read(antibodies + (0 .. count - 1));
    assigns \nothing;
    ensures \result != 0 <==> IsAntibody(antibodies, count, pattern); */
bool ref_is_antibody(const uint32_t *antibodies, uint32_t count, uint32_t pattern);

#endif
