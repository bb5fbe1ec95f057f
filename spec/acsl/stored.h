// A message in memory. Contracts name its fields one by one: a whole structure that is read from
// memory brings definitions that Z3 would unfold without end.
#ifndef CYTO_SPEC_ACSL_STORED_H
#define CYTO_SPEC_ACSL_STORED_H

#include "spec/acsl/window.h"

/*@
  predicate Reads{L}(cyto_message *m, integer kind, integer sender, integer value, integer doubt) =
    m->kind == kind && m->sender == sender && m->cell.value == value && m->cell.doubt == doubt;
*/

#endif
