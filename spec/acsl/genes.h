#ifndef CYTO_SPEC_ACSL_GENES_H
#define CYTO_SPEC_ACSL_GENES_H

#include "spec/acsl/change.h"

#endif
