// Reading and writing whole files. Each function dies with the file's name if it fails.
#ifndef CYTO_HOST_COMMAND_FILES_H
#define CYTO_HOST_COMMAND_FILES_H

#include <stdbool.h>
#include <stddef.h>

typedef struct host_bytes {
  char *data; // to be freed; at least four zeros follow the last byte
  size_t size;
} host_bytes;

/// Reads a file, or standard input for "-". False if it has more than `limit` bytes.
bool host_read_file(const char *path, size_t limit, host_bytes *bytes);

/// Dies if the file could not be written, or is the file `input`, before work is spent on it.
void host_check_output(const char *path, const char *input);

/// Whether it is "-", or the file or pipe that standard output goes to.
bool host_is_standard_output(const char *path);

/// Replaces a file whole or not at all. "-" is standard output.
void host_write_file(const char *path, const void *data, size_t size);

#endif
