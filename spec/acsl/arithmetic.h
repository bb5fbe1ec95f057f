#ifndef CYTO_SPEC_ACSL_ARITHMETIC_H
#define CYTO_SPEC_ACSL_ARITHMETIC_H

#include "spec/acsl/change.h"

#endif
