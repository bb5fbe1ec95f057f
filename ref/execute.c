#include "ref/execute.h"
#include "ref/operations/groups.h"

cyto_change ref_execute(cyto_window w) {
  if (w.operation <= CYTO_RET) return ref_control(w);
  if (w.operation <= CYTO_CABS) return ref_arithmetic(w);
  if (w.operation <= CYTO_CGE) return ref_comparison(w);
  if (w.operation <= CYTO_SHR) return ref_bits(w);
  if (w.operation <= CYTO_FDIV) return ref_floats(w);
  if (w.operation <= CYTO_SWAP) return ref_stack(w);
  if (w.operation <= CYTO_MFREE) return ref_memory(w);
  if (w.operation <= CYTO_ADDI) return ref_doubt(w);
  if (w.operation <= CYTO_DELEGATE) return ref_messages(w);
  if (w.operation <= CYTO_INSTINCT_Q) return ref_instincts(w);
  if (w.operation <= CYTO_QUARANTINE) return ref_genes(w);
  if (w.operation <= CYTO_CIRCADIAN_GET) return ref_energy(w);
  if (w.operation <= CYTO_YIELD) return ref_system(w);
  if (w.operation <= CYTO_SURE) return ref_value_services(w);
  if (w.operation <= CYTO_ALLOC) return ref_control_services(w);
  if (w.operation <= CYTO_UPPER) return ref_integer_services(w);
  if (w.operation <= CYTO_FFLOOR) return ref_float_services(w);
  return ref_atomics(w);
}
