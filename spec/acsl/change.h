#ifndef CYTO_SPEC_ACSL_CHANGE_H
#define CYTO_SPEC_ACSL_CHANGE_H

#include "spec/acsl/values.h"

#endif
