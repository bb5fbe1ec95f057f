// The instructions for genes and energy. This is the second half of instructions.h.
#ifndef CYTO_FAST_DEFINE_LIFE_H
#define CYTO_FAST_DEFINE_LIFE_H

#define NO_SLOT 0xFFFFFFFFu

// Genes

CYTO_INLINE bool is_antibody(const genome *own, uint32_t pattern) {
  for (uint32_t k = 0; k < own->antibody_count; k++)
    if (own->antibodies[k] == pattern) return true;
  return false;
}

/// The lowest slot that is as given. An empty slot has pattern 0.
CYTO_INLINE uint32_t find_slot(const genome *own, uint32_t present, uint32_t pattern) {
  for (uint32_t slot = 0; slot < CYTO_GENES; slot++)
    if (own->genes[slot].present == present && own->genes[slot].pattern == pattern) return slot;
  return NO_SLOT;
}

INSTRUCTION(GENE_EXPR) {
  const cyto_gene gene = {1, get_value(m, i.rs), get_value(m, i.rd)};
  if (gene.entry > m->program.length) return fail(m, CYTO_BAD_JUMP);
  genome *own = genome_of(m);
  if (is_antibody(own, gene.pattern)) return give(m, i, NO_SLOT);
  uint32_t slot = find_slot(own, 1, gene.pattern);
  if (slot == NO_SLOT) slot = find_slot(own, 0, 0);
  if (slot != NO_SLOT) own->genes[slot] = gene;
  return give(m, i, slot);
}

INSTRUCTION(ENZYME_BIND) {
  const uint32_t fewest_bits = 24;
  const cyto_cell signal = get_cell(m, i.rs);
  const genome *own = genome_of(m);
  uint32_t best = NO_SLOT, best_bits = fewest_bits - 1;
  for (uint32_t slot = 0; slot < CYTO_GENES; slot++) {
    const uint32_t bits = value_POPCNT(~(own->genes[slot].pattern ^ signal.value));
    if (!own->genes[slot].present || bits <= best_bits) continue;
    best = slot;
    best_bits = bits;
  }
  if (best == NO_SLOT || is_antibody(own, signal.value)) return give(m, i, NO_SLOT);
  const uint32_t mismatch = doubt_of((int32_t)(CYTO_CERTAIN * best_bits / 32));
  return give_cell(m, i, cell_of(best, add_doubts(signal.doubt, mismatch)));
}

INSTRUCTION(RNA_TRANS) {
  const uint32_t offset = get_value(m, i.rs);
  if (offset >= m->program.length) return fail(m, CYTO_BAD_ADDRESS);
  const uint8_t *bytes = m->program.code + offset;
  const uint32_t left = m->program.length - offset;
  if (left >= 4) return give(m, i, little_endian_word(bytes));
  const uint8_t padded[4] = {bytes[0], left > 1 ? bytes[1] : (uint8_t)0,
                             left > 2 ? bytes[2] : (uint8_t)0, 0};
  return give(m, i, little_endian_word(padded));
}

INSTRUCTION(PROTEIN_FOLD) {
  const uint32_t slot = get_value(m, i.rs);
  if (slot >= CYTO_GENES || !genome_of(m)->genes[slot].present) return give(m, i, 0);
  const verdict outcome = call(m, i, genome_of(m)->genes[slot].entry);
  if (outcome != STEP_FAULTED) give(m, i, 1);
  return outcome;
}

INSTRUCTION(MEMBRANE_CHK) { return give(m, i, !is_antibody(genome_of(m), get_value(m, i.rs))); }

INSTRUCTION(QUARANTINE) {
  const uint32_t pattern = get_value(m, i.rs);
  genome *own = genome_of(m);
  if (!is_antibody(own, pattern)) {
    if (own->antibody_count < CYTO_ANTIBODIES)
      own->antibody_count++;
    else
      for (uint32_t k = 1; k < CYTO_ANTIBODIES; k++) own->antibodies[k - 1] = own->antibodies[k];
    own->antibodies[own->antibody_count - 1] = pattern;
  }
  const cyto_gene empty = {0, 0, 0};
  const uint32_t slot = find_slot(own, 1, pattern);
  if (slot != NO_SLOT) own->genes[slot] = empty;
  return give(m, i, slot != NO_SLOT);
}

// Energy

CYTO_INLINE uint32_t phase_of(machine *m) {
  return (uint32_t)((m->tick + m->self.shift) % CYTO_DAY);
}

CYTO_INLINE uint32_t curve(machine *m, uint32_t peak) {
  static const uint16_t heights[] = CYTO_CURVE;
  const uint32_t since_peak = (phase_of(m) + CYTO_DAY - peak) % CYTO_DAY;
  return heights[since_peak <= CYTO_DAY / 2 ? since_peak : CYTO_DAY - since_peak];
}

CYTO_INLINE uint32_t strength_of(machine *m, uint32_t instinct) {
  static const uint8_t peaks[] = CYTO_INSTINCT_PEAKS;
  return curve(m, peaks[instinct]);
}

INSTRUCTION(INSTINCT_Q) {
  const uint32_t instinct = get_value(m, i.rd);
  if (instinct >= CYTO_INSTINCTS) return fail(m, CYTO_BAD_OPERAND);
  return give(m, i, strength_of(m, instinct));
}

INSTRUCTION(INSTINCT_ACT) {
  static const uint16_t bases[] = CYTO_INSTINCT_BASES;
  const uint32_t instinct = get_value(m, i.rs);
  if (instinct >= CYTO_INSTINCTS) return fail(m, CYTO_BAD_OPERAND);
  const uint32_t strength = strength_of(m, instinct);
  const uint32_t amount = bases[instinct] * (10000 + strength) / 20000;
  if (instinct != CYTO_INSTINCT_REST)
    return give(m, i, spend_energy(&m->self, amount) ? strength : 0);
  gain_energy(&m->self, amount);
  return then_yield(give(m, i, strength));
}

INSTRUCTION(ATP_GEN) {
  const uint32_t wanted = get_value(m, i.rs), light = curve(m, CYTO_NOON) / 10;
  const uint32_t amount = wanted < light ? wanted : light;
  gain_energy(&m->self, amount);
  return then_yield(give(m, i, amount));
}

INSTRUCTION(ATP_CONSUME) { return give(m, i, spend_energy(&m->self, get_value(m, i.rs))); }
INSTRUCTION(ATP_Q) { return give(m, i, m->self.atp); }

INSTRUCTION(ATP_TRANSFER) {
  const uint32_t recipient = get_value(m, i.rd), wanted = get_value(m, i.rs);
  if (recipient >= m->parameters.agents) return fail(m, CYTO_BAD_AGENT);
  const uint32_t amount = wanted < m->self.atp ? wanted : m->self.atp;
  const verdict outcome = emit(m, i, CYTO_ATP_TRANSFER, recipient, cell_of(amount, 0));
  if (outcome == STEP_NEXT) m->self.atp -= amount;
  return outcome;
}

INSTRUCTION(APOPTOSIS_CHK) { return give(m, i, m->self.hunger); }
INSTRUCTION(APOPTOSIS_TRIGGER) {
  set_cell(m, 0, get_cell(m, i.rd));
  m->self.status = CYTO_DEAD;
  return STEP_ENDED;
}

INSTRUCTION(CIRCADIAN_GET) { return give(m, i, phase_of(m)); }
INSTRUCTION(CIRCADIAN_SET) {
  const uint32_t before = phase_of(m), wanted = get_value(m, i.rs) % CYTO_DAY;
  m->self.shift = (uint8_t)((m->self.shift + CYTO_DAY + wanted - before) % CYTO_DAY);
  return give(m, i, before);
}

#endif
