// The phrases from which instructions are made. Each equals its namesake in spec/acsl/change.h.
#ifndef CYTO_REF_CHANGE_H
#define CYTO_REF_CHANGE_H

#include "ref/values.h"
#include "spec/acsl/change.h"

/*@ assigns \nothing; ensures \result == Done(w); */
cyto_change ref_done(cyto_window w);

/*@ assigns \nothing; ensures \result == Fault(w, fault); */
cyto_change ref_fault(cyto_window w, uint32_t fault);

/*@ assigns \nothing; ensures \result == Defer(w); */
cyto_change ref_defer(cyto_window w);

/*@ assigns \nothing; ensures \result == Set(w, value, doubt); */
cyto_change ref_set(cyto_window w, uint32_t value, uint32_t doubt);

/*@ assigns \nothing; ensures \result == Certain(w, value); */
cyto_change ref_certain(cyto_window w, uint32_t value);

/*@ assigns \nothing; ensures \result == Binary(w, value); */
cyto_change ref_binary(cyto_window w, uint32_t value);

/*@ assigns \nothing; ensures \result == Unary(w, value); */
cyto_change ref_unary(cyto_window w, uint32_t value);

/*@ assigns \nothing; ensures \result == Map(w, value); */
cyto_change ref_map(cyto_window w, uint32_t value);

/*@ assigns \nothing; ensures \result == EndSlice(c, status); */
cyto_change ref_end_slice(cyto_change c, uint32_t status);

/*@ assigns \nothing; ensures \result == Act(c, action, target, value, doubt); */
cyto_change ref_act(cyto_change c, uint32_t action, uint32_t target, uint32_t value,
                    uint32_t doubt);

/*@ assigns \nothing; ensures \result == Emit(w, c, effect, target, value, doubt); */
cyto_change ref_emit(cyto_window w, cyto_change c, uint32_t effect, uint32_t target, uint32_t value,
                     uint32_t doubt);

/*@ assigns \nothing; ensures \result == Jump(w, c, target, flow); */
cyto_change ref_jump(cyto_window w, cyto_change c, int64_t target, uint32_t flow);

/*@ assigns \nothing; ensures \result == CallTo(w, c, target); */
cyto_change ref_call(cyto_window w, cyto_change c, int64_t target);

/*@ assigns \nothing; ensures \result == Allocate(w, bytes); */
cyto_change ref_allocate(cyto_window w, uint32_t bytes);

#endif
