// Opcodes 104, 105 and 112 to 119: instincts, energy and the rhythm of the day.
#ifndef CYTO_SPEC_ACSL_ENERGY_H
#define CYTO_SPEC_ACSL_ENERGY_H

#include "spec/acsl/change.h"

static const uint16_t cyto_curve[] = CYTO_CURVE;
static const uint16_t cyto_instinct_bases[] = CYTO_INSTINCT_BASES;
static const uint16_t cyto_instinct_peaks[] = CYTO_INSTINCT_PEAKS;

/*@
  logic integer Phase(cyto_window w) = (w.tick + w.shift) % 240;
  logic integer Curve(cyto_window w, integer peak) =
    \let apart = \abs(Phase(w) - peak); cyto_curve[\min(apart, 240 - apart)];
  logic integer Strength(cyto_window w, integer instinct) = Curve(w, cyto_instinct_peaks[instinct]);
  logic integer Effort(integer base, integer strength) = base * (10000 + strength) / 20000;

  logic cyto_change WithAtp(cyto_change c, integer atp) = {c \with .atp = (uint32_t)atp};
  logic cyto_change Earn(cyto_window w, integer amount, integer rd) =
    EndSlice(WithAtp(Certain(w, rd), Gain(w.atp, amount)), CYTO_READY);
  logic cyto_change Spend(cyto_window w, integer amount, integer rd) =
    w.atp >= amount ? WithAtp(Certain(w, rd), w.atp - amount) : Certain(w, 0);

  logic cyto_change INSTINCT_ACT(cyto_window w) =
    \let strength = Strength(w, w.rs);
    \let amount = Effort(cyto_instinct_bases[w.rs], strength);
    w.rs > 9 ? Fault(w, CYTO_BAD_OPERAND) :
    w.rs == CYTO_INSTINCT_REST ? Earn(w, amount, strength) : Spend(w, amount, strength);
  logic cyto_change INSTINCT_Q(cyto_window w) =
    w.rd > 9 ? Fault(w, CYTO_BAD_OPERAND) : Certain(w, Strength(w, w.rd));

  logic cyto_change Instincts(cyto_window w) =
    w.operation == CYTO_INSTINCT_ACT ? INSTINCT_ACT(w) :
    w.operation == CYTO_INSTINCT_Q ? INSTINCT_Q(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change ATP_GEN(cyto_window w) =
    \let amount = \min(w.rs, Curve(w, 120) / 10); Earn(w, amount, amount);
  logic cyto_change ATP_CONSUME(cyto_window w) = Spend(w, w.rs, 1);
  logic cyto_change ATP_Q(cyto_window w) = Certain(w, w.atp);
  logic cyto_change ATP_TRANSFER(cyto_window w) =
    \let amount = \min(w.rs, w.atp);
    w.rd >= w.parameters.agents ? Fault(w, CYTO_BAD_AGENT) :
    Emit(w, WithAtp(Done(w), w.atp - amount), CYTO_EFFECT_TRANSFER, w.rd, amount, 0);
  logic cyto_change APOPTOSIS_CHK(cyto_window w) = Certain(w, w.hunger);
  // Its form has no rs, so rs is R0.
  logic cyto_change APOPTOSIS_TRIGGER(cyto_window w) =
    EndSlice({{{Done(w) \with .pc = w.pc} \with .rs = w.rd} \with .rs_doubt = w.rd_doubt},
             CYTO_DEAD);
  logic cyto_change CIRCADIAN_SET(cyto_window w) =
    {Certain(w, Phase(w)) \with .shift = (uint32_t)((w.rs + 240 - w.tick % 240) % 240)};
  logic cyto_change CIRCADIAN_GET(cyto_window w) = Certain(w, Phase(w));

  logic cyto_change Energy(cyto_window w) =
    w.operation == CYTO_ATP_GEN ? ATP_GEN(w) :
    w.operation == CYTO_ATP_CONSUME ? ATP_CONSUME(w) :
    w.operation == CYTO_ATP_Q ? ATP_Q(w) :
    w.operation == CYTO_ATP_TRANSFER ? ATP_TRANSFER(w) :
    w.operation == CYTO_APOPTOSIS_CHK ? APOPTOSIS_CHK(w) :
    w.operation == CYTO_APOPTOSIS_TRIGGER ? APOPTOSIS_TRIGGER(w) :
    w.operation == CYTO_CIRCADIAN_SET ? CIRCADIAN_SET(w) :
    w.operation == CYTO_CIRCADIAN_GET ? CIRCADIAN_GET(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
