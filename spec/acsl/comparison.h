#ifndef CYTO_SPEC_ACSL_COMPARISON_H
#define CYTO_SPEC_ACSL_COMPARISON_H

#include "spec/acsl/change.h"

#endif
