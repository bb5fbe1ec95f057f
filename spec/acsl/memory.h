// Opcodes 72 to 77, and services 48 to 57 as far as the slice takes them.
#ifndef CYTO_SPEC_ACSL_MEMORY_H
#define CYTO_SPEC_ACSL_MEMORY_H

#include "spec/acsl/change.h"

/*@
  logic cyto_change Load(cyto_window w, integer word) =
    IsPrivate(w.rs, w.parameters.memory) || IsShared(w.rs, w.parameters.shared) ?
      Certain(w, word) : Fault(w, CYTO_BAD_ADDRESS);

  logic cyto_change Store(cyto_window w, integer word) =
    IsPrivate(w.rs, w.parameters.memory) ? Act(Done(w), CYTO_DO_STORE, w.rs / 4, word, 0) :
    IsShared(w.rs, w.parameters.shared) ?
      Emit(w, Done(w), CYTO_EFFECT_STORE, SharedWord(w.rs), word, 0) :
    Fault(w, CYTO_BAD_ADDRESS);

  logic cyto_change LOAD(cyto_window w) = Load(w, w.found.word);
  logic cyto_change STORE(cyto_window w) = Store(w, w.rd);
  logic cyto_change LOADF(cyto_window w) = Load(w, Canonical(w.found.word));
  logic cyto_change STOREF(cyto_window w) = Store(w, Canonical(w.rd));
  logic cyto_change MALLOC(cyto_window w) = Allocate(w, w.immediate);
  logic cyto_change MFREE(cyto_window w) =
    w.found.used_run == CYTO_NONE ? Fault(w, CYTO_BAD_FREE) :
    Act(Done(w), CYTO_DO_FREE, w.found.used_run, 0, 0);

  logic cyto_change Memory(cyto_window w) =
    w.operation == CYTO_LOAD ? LOAD(w) :
    w.operation == CYTO_STORE ? STORE(w) :
    w.operation == CYTO_LOADF ? LOADF(w) :
    w.operation == CYTO_STOREF ? STOREF(w) :
    w.operation == CYTO_MALLOC ? MALLOC(w) :
    w.operation == CYTO_MFREE ? MFREE(w) :
    Fault(w, CYTO_BAD_INSTRUCTION);

  logic cyto_change Atomics(cyto_window w) =
    w.operation < CYTO_ATOMIC_ADD || w.operation > CYTO_ATOMIC_CAS ?
      Fault(w, CYTO_BAD_INSTRUCTION) :
    !IsShared(w.rs, w.parameters.shared) ? Fault(w, CYTO_BAD_ADDRESS) :
    Emit(w, EndSlice(Done(w), CYTO_READY), w.operation, SharedWord(w.rs), w.rd, 0);
*/

#endif
