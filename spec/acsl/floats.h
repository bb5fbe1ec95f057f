#ifndef CYTO_SPEC_ACSL_FLOATS_H
#define CYTO_SPEC_ACSL_FLOATS_H

#include "spec/acsl/change.h"

#endif
