// What `cyto run` and `cyto diff` are asked to do: the programs, the world and the options.
#ifndef CYTO_HOST_COMMAND_JOB_H
#define CYTO_HOST_COMMAND_JOB_H

#include "host/command/source.h"

#include <stdio.h>

enum { HOST_MOST_ENGINES = 8 };

typedef struct host_job {
  host_source *sources;
  cyto_program *programs;
  uint32_t program_count;
  cyto_parameters parameters;
  cyto_cell registers[CYTO_REGISTERS]; // every agent's, at the start
  host_bytes shared;                   // the start of shared memory

  const char *engines[HOST_MOST_ENGINES];
  uint32_t engine_count;
  uint32_t threads;
  uint64_t memory_limit;
  uint64_t ticks;

  bool json;
  bool show_given;
  uint32_t show; // at most `agents`
  const char *dump_shared;
} host_job;

/// Reads the command line of `run` or `diff`, and the files that it names. `help` is the start of
/// what --help prints.
host_job host_read_job(int argc, char **argv, const char *help);
void host_free_job(host_job *job);

/// The job's config, for the caller to add an engine and callbacks.
cyto_config host_job_config(const host_job *job);
/// Makes the world, with its registers and shared memory set.
cyto_result host_start_world(const host_job *job, const cyto_config *config, cyto_world **world,
                             cyto_error *error);

/// One line, such as "finished after 2 ticks and 7 steps".
void host_print_summary(FILE *stream, const cyto_summary *summary);
/// The exit status for how a run ended.
int host_exit_status(const cyto_summary *summary);

#endif
