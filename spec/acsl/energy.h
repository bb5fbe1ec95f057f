#ifndef CYTO_SPEC_ACSL_ENERGY_H
#define CYTO_SPEC_ACSL_ENERGY_H

#include "spec/acsl/change.h"

static const uint16_t cyto_curve[] = CYTO_CURVE;
static const uint16_t cyto_instinct_bases[] = CYTO_INSTINCT_BASES;
static const uint16_t cyto_instinct_peaks[] = CYTO_INSTINCT_PEAKS;

#endif
