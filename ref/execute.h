// From a window to a change.
#ifndef CYTO_REF_EXECUTE_H
#define CYTO_REF_EXECUTE_H

#include "spec/acsl/execute.h"
#include "spec/acsl/safety.h"

/*@ requires Sound(w);
    assigns \nothing;
    ensures Means(w, \result, Execute(w));
    ensures w.operation == CYTO_HALT ==> \result.flow == CYTO_ENDS_SLICE;
    ensures w.operation == CYTO_INVALID ==> \result.flow == CYTO_FAILS; */
cyto_change ref_execute(cyto_window w);

#endif
