#include "host/error.h"

#include <stdarg.h>
#include <stdio.h>

void host_explain(cyto_error *error, const char *format, ...) {
  if (!error) return;
  error->line = error->column = 0;
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

host_size_text host_format_size(uint64_t bytes) {
  host_size_text size;
  double amount = (double)bytes / 1024;
  const char *prefix = "KMGTPE";
  for (; amount >= 1024; prefix++) amount /= 1024;
  if (bytes < 1024)
    snprintf(size.text, sizeof size.text, "%u bytes", (unsigned)bytes);
  else
    snprintf(size.text, sizeof size.text, "%.1f %ciB", amount, *prefix);
  return size;
}
