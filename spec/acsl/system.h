#ifndef CYTO_SPEC_ACSL_SYSTEM_H
#define CYTO_SPEC_ACSL_SYSTEM_H

#include "spec/acsl/change.h"

#endif
