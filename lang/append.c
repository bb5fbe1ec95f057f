#include "lang/append.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void lang_append(char *buffer, size_t size, const char *format, ...) {
  const size_t used = strlen(buffer);
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(buffer + used, size - used, format, arguments);
  va_end(arguments);
}
