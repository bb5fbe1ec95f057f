// An agent's genes and antibodies. A search gives the lowest slot that fits, or CYTO_NONE.
#ifndef CYTO_REF_GENOME_H
#define CYTO_REF_GENOME_H

#include "ref/values.h"

uint32_t ref_agreement(uint32_t pattern, uint32_t signal);

uint32_t ref_same_gene(const cyto_gene *genes, uint32_t pattern);

uint32_t ref_empty_gene(const cyto_gene *genes);

uint32_t ref_closest_gene(const cyto_gene *genes, uint32_t signal);

bool ref_is_antibody(const uint32_t *antibodies, uint32_t count, uint32_t pattern);

/// Returns the new count. A fifth antibody pushes out the oldest.
uint32_t ref_add_antibody(uint32_t *antibodies, uint32_t count, uint32_t pattern);

#endif
