// What this process may use of the machine.
#ifndef CYTO_HOST_SYSTEM_H
#define CYTO_HOST_SYSTEM_H

#include <stdint.h>

/// The bytes that can be taken without swapping, or being killed for passing a cgroup's limit.
/// `root` is "", or a folder that stands in for / in a test.
uint64_t host_available_memory(const char *root);
uint32_t host_available_cores(void);

#endif
