#ifndef CYTO_SPEC_ACSL_VALUES_H
#define CYTO_SPEC_ACSL_VALUES_H

#include "spec/acsl/window.h"

#endif
