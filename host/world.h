// The inside of a cyto_world, for the files of the library.
#ifndef CYTO_HOST_WORLD_H
#define CYTO_HOST_WORLD_H

#include "host/cyto.h"
#include "host/error.h"
#include "host/float_mode.h"
#include "spec/engine.h"

typedef enum { HOST_IDLE, HOST_BUSY, HOST_BROKEN } host_condition;

struct cyto_world {
  const cyto_engine *engine;
  void *state; // the engine's own
  cyto_setup setup;
  cyto_budget budget;
  cyto_summary summary;
  host_condition condition;
  femode_t caller_mode; // while busy
  cyto_error failure;   // where the engine explains itself
  void *copies;         // the block that holds the setup's programs and `program_of`

  void *context;
  cyto_output_function *on_output;
  cyto_host_function *host_calls[CYTO_HOST_CALLS];
};

/// The engine with this name, or the default one for NULL.
cyto_result host_find_engine(const char *name, const cyto_engine **engine, cyto_error *error);

/// Every use of an engine lies between these two. They refuse a world that is busy or broken, set
/// the floating-point mode, and turn the engine's `result` into the caller's error.
cyto_result host_enter(cyto_world *world, cyto_error *error);
cyto_result host_leave(cyto_world *world, cyto_result result, cyto_error *error);

/// Refuses a program that is too long, or has a length and no bytes.
cyto_result host_check_program(cyto_program program, cyto_error *error);

static inline uint32_t host_program_index(const cyto_world *world, uint32_t id) {
  return world->setup.program_of ? world->setup.program_of[id] : 0;
}

#endif
