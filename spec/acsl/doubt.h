#ifndef CYTO_SPEC_ACSL_DOUBT_H
#define CYTO_SPEC_ACSL_DOUBT_H

#include "spec/acsl/change.h"

#endif
