// Opcodes 120 to 122, and services 0 to 14.
#ifndef CYTO_SPEC_ACSL_SYSTEM_H
#define CYTO_SPEC_ACSL_SYSTEM_H

#include "spec/acsl/change.h"

/*@
  // The finaliser of SplitMix64.
  logic integer Stir(integer z, integer bits) = (uint64_t)(z ^ (z >> bits));
  logic integer Mix(integer z) =
    Stir((uint64_t)(Stir((uint64_t)(Stir(z, 30) * 0xBF58476D1CE4E5B9), 27) * 0x94D049BB133111EB),
         31);

  logic cyto_change Output(cyto_window w, integer kind) =
    Emit(w, Done(w), CYTO_EFFECT_OUTPUT, kind, w.rd, w.rd_doubt);

  // The built-in services have operations of their own, so this is a host call.
  logic cyto_change SYSCALL(cyto_window w) =
    w.has_service == 0 ? Fault(w, CYTO_NO_SERVICE) :
    Emit(w, EndSlice(Done(w), CYTO_READY), CYTO_EFFECT_HOST_CALL, w.immediate, w.rs, w.rs_doubt);
  logic cyto_change DEBUG(cyto_window w) = Output(w, CYTO_OUTPUT_INT);
  logic cyto_change YIELD(cyto_window w) = EndSlice(Done(w), CYTO_READY);

  logic cyto_change System(cyto_window w) =
    w.operation == CYTO_SYSCALL ? SYSCALL(w) :
    w.operation == CYTO_DEBUG ? DEBUG(w) :
    w.operation == CYTO_YIELD ? YIELD(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change MOV(cyto_window w) = Map(w, w.rs);
  logic cyto_change SELF(cyto_window w) = Certain(w, w.id);
  logic cyto_change AGENTS(cyto_window w) = Certain(w, w.parameters.agents);
  logic cyto_change GROUP(cyto_window w) = Certain(w, w.parameters.group);
  logic cyto_change TICK(cyto_window w) = Certain(w, w.tick);
  logic cyto_change RAND(cyto_window w) =
    \let draw = w.id * 0x100000000 + w.draws + 1;
    {Certain(w, Mix((uint64_t)(w.parameters.seed + (uint64_t)(0x9E3779B97F4A7C15 * draw))) /
                0x100000000) \with .draws = (uint32_t)(w.draws + 1)};
  logic cyto_change CONF_Q(cyto_window w) = Certain(w, Confidence(w.rs_doubt));
  logic cyto_change SURE(cyto_window w) = Certain(w, w.rd);

  logic cyto_change ValueServices(cyto_window w) =
    w.operation == CYTO_MOV ? MOV(w) :
    w.operation == CYTO_SELF ? SELF(w) :
    w.operation == CYTO_AGENTS ? AGENTS(w) :
    w.operation == CYTO_GROUP ? GROUP(w) :
    w.operation == CYTO_TICK ? TICK(w) :
    w.operation == CYTO_RAND ? RAND(w) :
    w.operation == CYTO_CONF_Q ? CONF_Q(w) :
    w.operation == CYTO_SURE ? SURE(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change POLL(cyto_window w) = Certain(w, w.oldest.kind);
  logic cyto_change BARRIER(cyto_window w) = EndSlice(Done(w), CYTO_AT_BARRIER);
  logic cyto_change PUTF(cyto_window w) = Output(w, CYTO_OUTPUT_FLOAT);
  logic cyto_change PUTC(cyto_window w) = Output(w, CYTO_OUTPUT_CHAR);
  logic cyto_change JMPR(cyto_window w) = Jump(w, Done(w), w.rd, CYTO_CHECKPOINT);
  logic cyto_change CALLR(cyto_window w) = CallTo(w, Done(w), w.rd);
  logic cyto_change ALLOC(cyto_window w) = Allocate(w, w.rs);

  logic cyto_change ControlServices(cyto_window w) =
    w.operation == CYTO_POLL ? POLL(w) :
    w.operation == CYTO_BARRIER ? BARRIER(w) :
    w.operation == CYTO_PUTF ? PUTF(w) :
    w.operation == CYTO_PUTC ? PUTC(w) :
    w.operation == CYTO_JMPR ? JMPR(w) :
    w.operation == CYTO_CALLR ? CALLR(w) :
    w.operation == CYTO_ALLOC ? ALLOC(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);
*/

#endif
