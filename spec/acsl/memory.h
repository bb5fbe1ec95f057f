#ifndef CYTO_SPEC_ACSL_MEMORY_H
#define CYTO_SPEC_ACSL_MEMORY_H

#include "spec/acsl/change.h"

#endif
