// Operations are dispatched in two levels, first to a group of neighbouring numbers, because one
// flat switch is too much for the provers.
#ifndef CYTO_REF_OPERATIONS_GROUPS_H
#define CYTO_REF_OPERATIONS_GROUPS_H

#include "ref/change.h"
#include "spec/acsl/execute.h"
#include "spec/acsl/safety.h"

/*@ requires Sound(w);
    assigns \nothing;
    ensures Means(w, \result, Control(w));
    ensures w.operation == CYTO_HALT ==> \result.flow == CYTO_ENDS_SLICE; */
cyto_change ref_control(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Arithmetic(w)); */
cyto_change ref_arithmetic(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Comparison(w)); */
cyto_change ref_comparison(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Bits(w)); */
cyto_change ref_bits(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Floats(w)); */
cyto_change ref_floats(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Stack(w)); */
cyto_change ref_stack(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Memory(w)); */
cyto_change ref_memory(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Doubt(w)); */
cyto_change ref_doubt(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Messages(w)); */
cyto_change ref_messages(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Instincts(w)); */
cyto_change ref_instincts(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Genes(w)); */
cyto_change ref_genes(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Energy(w)); */
cyto_change ref_energy(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, System(w)); */
cyto_change ref_system(cyto_window w);

/*@ requires Sound(w);
    assigns \nothing;
    ensures Means(w, \result, ValueServices(w));
    ensures w.operation == CYTO_INVALID ==> \result.flow == CYTO_FAILS; */
cyto_change ref_value_services(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, ControlServices(w)); */
cyto_change ref_control_services(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, IntegerServices(w)); */
cyto_change ref_integer_services(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, FloatServices(w)); */
cyto_change ref_float_services(cyto_window w);

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Atomics(w)); */
cyto_change ref_atomics(cyto_window w);

#endif
