// The meaning of every instruction, by groups of neighbouring numbers.
#ifndef CYTO_SPEC_ACSL_EXECUTE_H
#define CYTO_SPEC_ACSL_EXECUTE_H

#ifdef CYTO_ANY_EXECUTE
// What is proved of any function holds of the one below, and the provers have far less to read.
#include "spec/acsl/change.h"
//@ axiomatic AnyExecute { logic cyto_change Execute(cyto_window w); }
#else

#include "spec/acsl/arithmetic.h"
#include "spec/acsl/bits.h"
#include "spec/acsl/comparison.h"
#include "spec/acsl/control.h"
#include "spec/acsl/doubt.h"
#include "spec/acsl/energy.h"
#include "spec/acsl/floats.h"
#include "spec/acsl/genes.h"
#include "spec/acsl/memory.h"
#include "spec/acsl/messages.h"
#include "spec/acsl/stack.h"
#include "spec/acsl/system.h"

/*@
  // A number that no group knows, such as CYTO_INVALID, faults bad_instruction.
  logic cyto_change Execute(cyto_window w) =
    w.operation <= CYTO_RET ? Control(w) :
    w.operation <= CYTO_CABS ? Arithmetic(w) :
    w.operation <= CYTO_CGE ? Comparison(w) :
    w.operation <= CYTO_SHR ? Bits(w) :
    w.operation <= CYTO_FDIV ? Floats(w) :
    w.operation <= CYTO_SWAP ? Stack(w) :
    w.operation <= CYTO_MFREE ? Memory(w) :
    w.operation <= CYTO_ADDI ? Doubt(w) :
    w.operation <= CYTO_DELEGATE ? Messages(w) :
    w.operation <= CYTO_INSTINCT_Q ? Instincts(w) :
    w.operation <= CYTO_QUARANTINE ? Genes(w) :
    w.operation <= CYTO_CIRCADIAN_GET ? Energy(w) :
    w.operation <= CYTO_YIELD ? System(w) :
    w.operation <= CYTO_SURE ? ValueServices(w) :
    w.operation <= CYTO_ALLOC ? ControlServices(w) :
    w.operation <= CYTO_UPPER ? IntegerServices(w) :
    w.operation <= CYTO_FFLOOR ? FloatServices(w) :
    Atomics(w);
*/

#endif
#endif
