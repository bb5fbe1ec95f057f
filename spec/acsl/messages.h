#ifndef CYTO_SPEC_ACSL_MESSAGES_H
#define CYTO_SPEC_ACSL_MESSAGES_H

#include "spec/acsl/change.h"

#endif
