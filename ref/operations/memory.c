// Loads, stores, the heap and the request for an atomic.
#include "ref/operations/groups.h"

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Load(w, word)); */
static cyto_change load(cyto_window w, uint32_t word) {
  if (ref_is_private(w.rs, w.parameters.memory) || ref_is_shared(w.rs, w.parameters.shared))
    return ref_certain(w, word);
  return ref_fault(w, CYTO_BAD_ADDRESS);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, Store(w, word)); */
static cyto_change store(cyto_window w, uint32_t word) {
  if (ref_is_private(w.rs, w.parameters.memory))
    return ref_act(ref_done(w), CYTO_DO_STORE, w.rs / 4, word, 0);
  if (ref_is_shared(w.rs, w.parameters.shared))
    return ref_emit(w, ref_done(w), CYTO_EFFECT_STORE, (w.rs - CYTO_SHARED_BASE) / 4, word, 0);
  return ref_fault(w, CYTO_BAD_ADDRESS);
}

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, LOAD(w)); */
static cyto_change op_load(cyto_window w) { return load(w, w.found.word); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, STORE(w)); */
static cyto_change op_store(cyto_window w) { return store(w, w.rd); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, LOADF(w)); */
static cyto_change op_loadf(cyto_window w) { return load(w, ref_canonical(w.found.word)); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, STOREF(w)); */
static cyto_change op_storef(cyto_window w) { return store(w, ref_canonical(w.rd)); }

/*@ requires Sound(w) && w.operation == CYTO_MALLOC;
    assigns \nothing; ensures Means(w, \result, MALLOC(w)); */
static cyto_change op_malloc(cyto_window w) { return ref_allocate(w, w.immediate); }

/*@ requires Sound(w); assigns \nothing; ensures Means(w, \result, MFREE(w)); */
static cyto_change op_mfree(cyto_window w) {
  if (w.found.used_run == CYTO_NONE) return ref_fault(w, CYTO_BAD_FREE);
  return ref_act(ref_done(w), CYTO_DO_FREE, w.found.used_run, 0, 0);
}

cyto_change ref_memory(cyto_window w) {
  switch (w.operation) {
  case CYTO_LOAD: return op_load(w);
  case CYTO_STORE: return op_store(w);
  case CYTO_LOADF: return op_loadf(w);
  case CYTO_STOREF: return op_storef(w);
  case CYTO_MALLOC: return op_malloc(w);
  case CYTO_MFREE: return op_mfree(w);
  default: break;
  }
  return ref_fault(w, CYTO_BAD_INSTRUCTION);
}

// The ten atomics differ only in the exchange.
cyto_change ref_atomics(cyto_window w) {
  if (w.operation < CYTO_ATOMIC_ADD || w.operation > CYTO_ATOMIC_CAS)
    return ref_fault(w, CYTO_BAD_INSTRUCTION);
  if (!ref_is_shared(w.rs, w.parameters.shared)) return ref_fault(w, CYTO_BAD_ADDRESS);
  const cyto_change c = ref_end_slice(ref_done(w), CYTO_READY);
  return ref_emit(w, c, w.operation, (w.rs - CYTO_SHARED_BASE) / 4, w.rd, 0);
}
