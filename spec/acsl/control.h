#ifndef CYTO_SPEC_ACSL_CONTROL_H
#define CYTO_SPEC_ACSL_CONTROL_H

#include "spec/acsl/change.h"

#endif
