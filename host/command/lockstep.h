// Runs one world on several engines side by side, and finds the first tick in which they differ.
#ifndef CYTO_HOST_COMMAND_LOCKSTEP_H
#define CYTO_HOST_COMMAND_LOCKSTEP_H

#include "host/command/job.h"

typedef struct host_runner {
  cyto_config config; // the caller's to fill in, but for the context and the output function
  cyto_world *world;
  cyto_summary summary;
  uint64_t output_hash;
  double seconds; // spent in ticks
} host_runner;

typedef struct host_verdict {
  cyto_difference difference; // between the first runner and runner number `runner`
  size_t runner;
  // The ticks that were run when they were last seen equal, and when they were seen to differ.
  // These are one apart unless the difference was there at the start, or a replay did not show it.
  uint64_t equal_ticks, different_ticks;
} host_verdict;

typedef struct host_lockstep {
  const host_job *job;
  host_runner runners[HOST_MOST_ENGINES];
  size_t count;
  uint64_t memory_limit; // for all of them together
} host_lockstep;

/// Makes the world of the next runner, whose config is set. If that fails, it is not counted.
cyto_result host_add_runner(host_lockstep *lockstep, cyto_error *error);
/// Runs them to the end of the job, or to their first difference.
host_verdict host_run_lockstep(host_lockstep *lockstep);
void host_free_runners(host_lockstep *lockstep);

#endif
