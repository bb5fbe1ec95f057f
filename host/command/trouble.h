// Explains faults and stalls on standard error.
#ifndef CYTO_HOST_COMMAND_TROUBLE_H
#define CYTO_HOST_COMMAND_TROUBLE_H

#include "host/command/job.h"

/// Prints nothing for a run with neither. Agents with the same trouble share one entry.
void host_report_trouble(const host_job *job, cyto_world *world, const cyto_summary *summary);

#endif
