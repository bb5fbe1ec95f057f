// What is true of whole families of instructions.
#include "ref/execute.h"

/*@
  // The three rules of the manual's "Doubt", by the instructions that follow them.
  predicate IsBinary(integer op) =
    CYTO_CADD <= op <= CYTO_CMOD || op == CYTO_CMIN || op == CYTO_CMAX ||
    CYTO_CLT <= op <= CYTO_CGE || CYTO_AND <= op <= CYTO_XOR || op == CYTO_SHL || op == CYTO_SHR ||
    CYTO_FADD <= op <= CYTO_FDIV || CYTO_UDIV <= op <= CYTO_MULHU || CYTO_FLT <= op <= CYTO_FEQ;
  predicate IsUnary(integer op) =
    CYTO_CNEG <= op <= CYTO_CDEC || op == CYTO_CABS || op == CYTO_NOT || op == CYTO_ADDI ||
    op == CYTO_UPPER;
  predicate IsMap(integer op) =
    op == CYTO_FCVT || op == CYTO_FNEG || op == CYTO_MOV || op == CYTO_CLZ || op == CYTO_POPCNT ||
    CYTO_FTOI <= op <= CYTO_FFLOOR;

  // A result has at least the doubt of each operand that it is computed from, and rs keeps its own.
  predicate KeepsDoubt(cyto_window w, cyto_change c) =
    Completes(c) ==>
      c.rs_doubt == w.rs_doubt &&
      (IsBinary(w.operation) || IsUnary(w.operation) ==> c.rd_doubt >= w.rd_doubt) &&
      (IsBinary(w.operation) || IsMap(w.operation) ==> c.rd_doubt >= w.rs_doubt);

  lemma faults: \forall cyto_window w, integer fault; KeepsDoubt(w, Fault(w, fault));
  lemma binary: \forall cyto_window w, integer value; KeepsDoubt(w, Binary(w, value));
  lemma unary: \forall cyto_window w, integer value;
    IsUnary(w.operation) ==> KeepsDoubt(w, Unary(w, value));
  lemma map: \forall cyto_window w, integer value;
    IsMap(w.operation) ==> KeepsDoubt(w, Map(w, value));
*/

/*@ requires Sound(w) && (IsBinary(w.operation) || IsUnary(w.operation) || IsMap(w.operation));
    assigns \nothing;
    ensures KeepsDoubt(w, \result); */
cyto_change arithmetic_never_lowers_doubt(cyto_window w) { return ref_execute(w); }

// The ten atomics share one definition.
#define ATOMIC_ADD Atomics
#define ATOMIC_AND Atomics
#define ATOMIC_OR Atomics
#define ATOMIC_XOR Atomics
#define ATOMIC_MIN Atomics
#define ATOMIC_MAX Atomics
#define ATOMIC_UMIN Atomics
#define ATOMIC_UMAX Atomics
#define ATOMIC_SWAP Atomics
#define ATOMIC_CAS Atomics
#define AS_DEFINED(number, name, form) (w.operation != CYTO_##name || \result == name(w)) &&

/// Every line of spec/opcodes.h has a definition of its name in spec/acsl/, and does just that.
/*@ requires Sound(w);
    assigns \nothing;
    ensures opcodes: CYTO_OPCODES(AS_DEFINED) \true;
    ensures services: CYTO_SERVICES(AS_DEFINED) \true; */
cyto_change each_instruction_is_as_defined(cyto_window w) { return ref_execute(w); }
