// Results must not depend on the rounding, flushing or trapping that the host has chosen.
#ifndef CYTO_HOST_FLOAT_MODE_H
#define CYTO_HOST_FLOAT_MODE_H

#include <fenv.h>

/// Sets the default floating-point mode, and returns the one to restore with fesetmode().
static inline femode_t host_enter_default_mode(void) {
  femode_t caller;
  fegetmode(&caller);
  fesetmode(FE_DFL_MODE);
  return caller;
}

#endif
