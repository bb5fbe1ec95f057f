#include "lang/pass.h"

#include <inttypes.h>
#include <stdlib.h>

/// Returns `array` with room for `count` elements, or as it was if memory has run out.
static void *with_room(lang_pass *pass, void *array, size_t *capacity, size_t count, size_t size) {
  if (count <= *capacity) return array;
  void *larger = reallocarray(array, 2 * count, size);
  if (!larger) {
    pass->fatal = CYTO_ERROR_MEMORY;
    return array;
  }
  *capacity = 2 * count;
  return larger;
}

void lang_emit(lang_pass *pass, const uint8_t *bytes, uint32_t count) {
  lang_scanner *scanner = &pass->parser.scanner;
  lang_assembly *output = &pass->output;
  if (pass->fatal) return;
  if (output->length + count > CYTO_PROGRAM_LIMIT) {
    scanner->failed = false; // an earlier error may be only a name that is still to come
    lang_fail(scanner, scanner->line_start, "the program grows past its limit of 16 MiB here");
    pass->fatal = CYTO_ERROR_INPUT;
    return;
  }
  output->code = with_room(pass, output->code, &pass->code_capacity, output->length + count, 1);
  output->origins = with_room(pass, output->origins, &pass->origin_capacity,
                              output->origin_count + 1, sizeof *output->origins);
  if (pass->fatal) return;
  if (!output->origin_count || output->origins[output->origin_count - 1].line != scanner->line)
    output->origins[output->origin_count++] = (lang_origin){output->length, scanner->line};
  memcpy(output->code + output->length, bytes, count);
  output->length += count;
}

int64_t lang_integer_in(lang_pass *pass, lang_operand operand, int64_t least, int64_t most) {
  lang_scanner *scanner = &pass->parser.scanner;
  const lang_value value = operand.value;
  if (value.kind == LANG_FLOAT)
    lang_fail(scanner, operand.text.start, "%.*s is a float, and only an integer fits here",
              LANG_SHOW(operand.text));
  else if (value.number < least || value.number > most)
    lang_fail(scanner, operand.text.start,
              "%.*s does not fit: the range is %" PRId64 " to %" PRId64, LANG_SHOW(operand.text),
              least, most);
  return value.number;
}

uint32_t lang_word_of(lang_pass *pass, lang_operand operand) {
  if (operand.value.kind == LANG_FLOAT) return (uint32_t)operand.value.number;
  return (uint32_t)lang_integer_in(pass, operand, INT32_MIN, UINT32_MAX);
}
