#ifndef CYTO_SPEC_ACSL_BITS_H
#define CYTO_SPEC_ACSL_BITS_H

#include "spec/acsl/change.h"

#endif
