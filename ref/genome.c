#include "ref/genome.h"

uint32_t ref_agreement(uint32_t pattern, uint32_t signal) {
  return 32 - ref_ones(pattern ^ signal);
}

uint32_t ref_same_gene(const cyto_gene *genes, uint32_t pattern) {
  /*@ loop invariant slot <= CYTO_GENES;
      loop invariant \forall integer k; 0 <= k < slot ==>
        genes[k].present == 0 || genes[k].pattern != pattern;
      loop assigns slot;
      loop variant CYTO_GENES - slot; */
  for (uint32_t slot = 0; slot < CYTO_GENES; slot++)
    if (genes[slot].present && genes[slot].pattern == pattern) return slot;
  return CYTO_NONE;
}

uint32_t ref_empty_gene(const cyto_gene *genes) {
  /*@ loop invariant slot <= CYTO_GENES;
      loop invariant \forall integer k; 0 <= k < slot ==> genes[k].present != 0;
      loop assigns slot;
      loop variant CYTO_GENES - slot; */
  for (uint32_t slot = 0; slot < CYTO_GENES; slot++)
    if (!genes[slot].present) return slot;
  return CYTO_NONE;
}

uint32_t ref_closest_gene(const cyto_gene *genes, uint32_t signal) {
  uint32_t closest = CYTO_NONE, most = 0;
  /*@ loop invariant slot <= CYTO_GENES && ClosestGene(genes, slot, signal, closest);
      loop invariant closest != CYTO_NONE ==> most == Agreement(genes[closest].pattern, signal);
      loop assigns slot, closest, most;
      loop variant CYTO_GENES - slot; */
  for (uint32_t slot = 0; slot < CYTO_GENES; slot++) {
    if (!genes[slot].present) continue;
    const uint32_t agreement = ref_agreement(genes[slot].pattern, signal);
    if (closest == CYTO_NONE || agreement > most) {
      closest = slot;
      most = agreement;
    }
  }
  return closest;
}

bool ref_is_antibody(const uint32_t *antibodies, uint32_t count, uint32_t pattern) {
  /*@ loop invariant i <= count;
      loop invariant \forall integer k; 0 <= k < i ==> antibodies[k] != pattern;
      loop assigns i;
      loop variant count - i; */
  for (uint32_t i = 0; i < count; i++)
    if (antibodies[i] == pattern) return true;
  return false;
}
