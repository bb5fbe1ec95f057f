// IEEE 754 binary32 operations on bit patterns. Their contracts are trusted, not proved, and say
// only that each is a function of its arguments; spec/acsl/floats.h says which.
#ifndef CYTO_REF_IEEE_H
#define CYTO_REF_IEEE_H

#include "spec/acsl/floats.h"

/*@ assigns \nothing; ensures \result == IeeeAdd(a, b); */
uint32_t ref_ieee_add(uint32_t a, uint32_t b);

/*@ assigns \nothing; ensures \result == IeeeSubtract(a, b); */
uint32_t ref_ieee_subtract(uint32_t a, uint32_t b);

/*@ assigns \nothing; ensures \result == IeeeMultiply(a, b); */
uint32_t ref_ieee_multiply(uint32_t a, uint32_t b);

/*@ assigns \nothing; ensures \result == IeeeDivide(a, b); */
uint32_t ref_ieee_divide(uint32_t a, uint32_t b);

/*@ assigns \nothing; ensures \result == IeeeRoot(a); */
uint32_t ref_ieee_root(uint32_t a);

/*@ assigns \nothing; ensures \result == IeeeFloor(a); */
uint32_t ref_ieee_floor(uint32_t a);

/*@ assigns \nothing; ensures \result == IeeeFromInteger(n); */
uint32_t ref_ieee_from_integer(int64_t n);

/*@ requires !IsNan(a); assigns \nothing; ensures \result == IeeeTruncate(a); */
int64_t ref_ieee_truncate(uint32_t a);

#endif
