// The phrases in which the manual describes instructions, and what is true of every instruction.
// In all of spec/acsl/, `w` is the window and `c` is a change.
#ifndef CYTO_SPEC_ACSL_CHANGE_H
#define CYTO_SPEC_ACSL_CHANGE_H

#include "spec/acsl/values.h"

/*@
  // ACSL has no literal for a structure, so Done fills in every field of an arbitrary one.
  axiomatic Arbitrary { logic cyto_change Anything; }

  // Completes and goes on to the next instruction, with nothing else changed.
  logic cyto_change Done(cyto_window w) = {{{{{{{{{{{{{{{{{Anything
    \with .flow = (uint32_t)CYTO_GOES_ON} \with .fault = (uint32_t)CYTO_NO_FAULT}
    \with .status = (uint32_t)CYTO_READY} \with .pc = w.next}
    \with .rd = w.rd} \with .rd_doubt = w.rd_doubt} \with .rs = w.rs} \with .rs_doubt = w.rs_doubt}
    \with .equal = w.equal} \with .atp = w.atp} \with .shift = w.shift} \with .draws = w.draws}
    \with .action = (uint32_t)CYTO_DO_NOTHING} \with .effect = (uint32_t)0}
    \with .target = (uint32_t)0} \with .value = (uint32_t)0} \with .doubt = (uint32_t)0};

  logic cyto_change Fault(cyto_window w, integer fault) =
    {{Done(w) \with .flow = (uint32_t)CYTO_FAILS} \with .fault = (uint32_t)fault};
  logic cyto_change Defer(cyto_window w) = {Done(w) \with .flow = (uint32_t)CYTO_DEFERS};
  logic cyto_change EndSlice(cyto_change c, integer status) =
    {{c \with .flow = (uint32_t)CYTO_ENDS_SLICE} \with .status = (uint32_t)status};

  // Sets rd. The value wraps.
  logic cyto_change Set(cyto_window w, integer value, integer doubt) =
    {{Done(w) \with .rd = (uint32_t)value} \with .rd_doubt = (uint32_t)doubt};
  logic cyto_change Certain(cyto_window w, integer value) = Set(w, value, 0);
  logic cyto_change Binary(cyto_window w, integer value) =
    Set(w, value, AddDoubt(w.rd_doubt, w.rs_doubt));
  logic cyto_change Unary(cyto_window w, integer value) = Set(w, value, w.rd_doubt);
  logic cyto_change Map(cyto_window w, integer value) = Set(w, value, w.rs_doubt);
  logic integer Truth(boolean holds) = holds ? 1 : 0;

  logic cyto_change Act(cyto_change c, integer action, integer target, integer value,
                        integer doubt) =
    {{{{c \with .action = (uint32_t)action} \with .target = (uint32_t)target}
      \with .value = (uint32_t)value} \with .doubt = (uint32_t)doubt};

  // Each of the next three does `c` as well, if it completes.
  logic cyto_change Emit(cyto_window w, cyto_change c, integer effect, integer target,
                         integer value, integer doubt) =
    w.pending >= w.parameters.outbox ? Defer(w) :
    Act({c \with .effect = (uint32_t)effect}, CYTO_DO_EMIT, target, value, doubt);

  logic cyto_change Jump(cyto_window w, cyto_change c, integer target, integer flow) =
    target < 0 || target > w.length ? Fault(w, CYTO_BAD_JUMP) :
    {{c \with .pc = (uint32_t)target} \with .flow = (uint32_t)flow};

  logic cyto_change CallTo(cyto_window w, cyto_change c, integer target) =
    target < 0 || target > w.length ? Fault(w, CYTO_BAD_JUMP) :
    w.call_depth >= w.parameters.stack ? Fault(w, CYTO_STACK_OVERFLOW) :
    Jump(w, Act(c, CYTO_DO_CALL, 0, w.next, 0), target, CYTO_CHECKPOINT);

  logic cyto_change Allocate(cyto_window w, integer bytes) =
    bytes == 0 || w.found.free_run == CYTO_NONE ? Certain(w, CYTO_NONE) :
    Act(Certain(w, HeapStart(w.parameters.memory) + 16 * w.found.free_run),
        CYTO_DO_ALLOCATE, w.found.free_run, Blocks(bytes), 0);
*/

#endif
