#ifndef CYTO_SPEC_ACSL_STACK_H
#define CYTO_SPEC_ACSL_STACK_H

#include "spec/acsl/change.h"

#endif
