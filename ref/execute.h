// From a window to a change. Operations are dispatched in two levels, first to a group of
// neighbouring numbers, because one flat switch is too much for the provers.
#ifndef CYTO_REF_EXECUTE_H
#define CYTO_REF_EXECUTE_H

#include "ref/change.h"

cyto_change ref_execute(cyto_window w);

cyto_change ref_control(cyto_window w);
cyto_change ref_arithmetic(cyto_window w);
cyto_change ref_comparison(cyto_window w);
cyto_change ref_bits(cyto_window w);
cyto_change ref_floats(cyto_window w);
cyto_change ref_stack(cyto_window w);
cyto_change ref_memory(cyto_window w);
cyto_change ref_doubt(cyto_window w);
cyto_change ref_messages(cyto_window w);
cyto_change ref_instincts(cyto_window w);
cyto_change ref_genes(cyto_window w);
cyto_change ref_energy(cyto_window w);
cyto_change ref_system(cyto_window w);
cyto_change ref_value_services(cyto_window w);
cyto_change ref_control_services(cyto_window w);
cyto_change ref_integer_services(cyto_window w);
cyto_change ref_float_services(cyto_window w);
cyto_change ref_atomics(cyto_window w);

#endif
