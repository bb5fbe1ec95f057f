#include "host/command/files.h"

#include "host/command/command.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { PADDING = 4, FIRST_READ = 4096 };

static _Noreturn void cannot(const char *verb, const char *path, int reason) {
  host_die("cannot %s %s: %s", verb, path, strerror(reason));
}

/// Stops at the end, or soon after `limit` bytes.
static host_bytes read_stream(int file, const char *path, size_t capacity, size_t limit) {
  host_bytes bytes = {host_allocated(malloc(capacity + PADDING)), 0};
  while (bytes.size <= limit) {
    if (bytes.size == capacity) {
      capacity = capacity > limit / 2 ? limit + 1 : 2 * capacity;
      bytes.data = host_allocated(realloc(bytes.data, capacity + PADDING));
    }
    const ssize_t count = read(file, bytes.data + bytes.size, capacity - bytes.size);
    if (count < 0) cannot("read", path, errno);
    if (count == 0) break;
    bytes.size += (size_t)count;
  }
  memset(bytes.data + bytes.size, 0, PADDING);
  return bytes;
}

bool host_read_file(const char *path, size_t limit, host_bytes *bytes) {
  const int file = strcmp(path, "-") == 0 ? dup(STDIN_FILENO) : open(path, O_RDONLY | O_CLOEXEC);
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0) cannot("read", path, errno);
  const size_t expected = S_ISREG(status.st_mode) ? (size_t)status.st_size : 0;
  *bytes = (host_bytes){NULL, expected};
  // One byte to spare shows where the file ends without a second allocation.
  if (expected <= limit)
    *bytes = read_stream(file, path, expected ? expected + 1 : FIRST_READ, limit);
  close(file);
  return bytes->size <= limit;
}

static bool is_same_file(const struct stat *first, const struct stat *second) {
  return first->st_dev == second->st_dev && first->st_ino == second->st_ino;
}

void host_check_output(const char *path, const char *input) {
  struct stat status, other;
  if (strcmp(path, "-") == 0) return;
  if (stat(path, &status) == 0) {
    if (S_ISDIR(status.st_mode)) cannot("write", path, EISDIR);
    if (access(path, W_OK) != 0) cannot("write", path, errno);
    if (S_ISREG(status.st_mode) && stat(input, &other) == 0 && is_same_file(&status, &other))
      host_die("writing %s would overwrite the program itself", path);
    return;
  }
  if (errno != ENOENT || !*path) cannot("write", path, errno);
  char *copy = host_allocated(strdup(path));
  if (access(dirname(copy), W_OK) != 0) cannot("write", path, errno);
  free(copy);
}

static bool write_all(int file, const char *data, size_t size) {
  while (size > 0) {
    const ssize_t count = write(file, data, size);
    if (count < 0) return false;
    data += count;
    size -= (size_t)count;
  }
  return true;
}

/// Writes a file beside `target`, and then gives it that name.
static void replace(const char *path, const char *target, mode_t mode, const void *data,
                    size_t size) {
  char *temporary = NULL;
  const char *slash = strrchr(target, '/');
  if (asprintf(&temporary, "%.*s.cyto-XXXXXX", slash ? (int)(slash - target + 1) : 0, target) < 0)
    cannot("write", path, ENOMEM);
  const int file = mkstemp(temporary);
  if (file < 0) cannot("write", path, errno);
  if (!write_all(file, data, size) || fchmod(file, mode) != 0 || fsync(file) != 0 ||
      close(file) != 0 || rename(temporary, target) != 0) {
    const int reason = errno;
    unlink(temporary);
    cannot("write", path, reason);
  }
  free(temporary);
}

static mode_t mode_of_new_file(void) {
  const mode_t mask = umask(0);
  umask(mask);
  return 0666 & ~mask;
}

bool host_is_standard_output(const char *path) {
  struct stat status, output;
  if (strcmp(path, "-") == 0) return true;
  return stat(path, &status) == 0 && fstat(STDOUT_FILENO, &output) == 0 &&
         !S_ISCHR(status.st_mode) && is_same_file(&status, &output);
}

void host_write_file(const char *path, const void *data, size_t size) {
  struct stat status;
  if (host_is_standard_output(path)) {
    fwrite(data, 1, size, stdout);
    host_flush_output();
  } else if (stat(path, &status) != 0) {
    replace(path, path, mode_of_new_file(), data, size);
  } else if (S_ISREG(status.st_mode)) {
    char *target = realpath(path, NULL); // a link stays a link
    if (!target) cannot("write", path, errno);
    replace(path, target, status.st_mode & 0777, data, size);
    free(target);
  } else { // a device or a pipe cannot be replaced
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0 || !write_all(file, data, size) || close(file) != 0) cannot("write", path, errno);
  }
}
