// Finds and names the first difference between the canonical forms of two worlds.
#include "host/canonical.h"

#include "lang/append.h"

static size_t size_of(const host_array *array) {
  return (size_t)array->count * array->layout->element_size;
}

static bool are_equal(const host_array *first, const host_array *second) {
  return first->count == second->count &&
         (first->count == 0 || memcmp(first->elements, second->elements, size_of(first)) == 0);
}

/// The number in `size` bytes at `offset`, which is 0 past the array's end.
static uint64_t number_at(const host_array *array, size_t offset, size_t size) {
  uint64_t number = 0;
  if (offset < size_of(array)) memcpy(&number, (const uint8_t *)array->elements + offset, size);
  return number;
}

static const host_field *field_at(const host_field *field, size_t offset) {
  for (; field[1].name; field++) {
    const size_t distance = offset - field->offset;
    if (distance / field->stride < field->repeats && distance % field->stride < field->size) break;
  }
  return field;
}

/// Names the number that holds the byte at `offset`, and gives its two values.
static void describe_byte(const host_array *arrays[2], size_t offset, cyto_difference *difference) {
  const host_layout *layout = arrays[0]->layout;
  size_t inner = offset % layout->element_size, size = layout->element_size;
  if (layout->name) LANG_APPEND(difference->field, "%s[%zu]", layout->name, offset / size);
  if (layout->fields) {
    const host_field *field = field_at(layout->fields, inner);
    inner -= field->offset;
    LANG_APPEND(difference->field, "%s%s", layout->name ? "." : "", field->name);
    if (field->repeats > 1)
      LANG_APPEND(difference->field, "[%zu]%s", inner / field->stride, field->member);
    inner %= field->stride;
    size = field->size;
  }
  for (int i = 0; i < 2; i++) difference->values[i] = number_at(arrays[i], offset - inner, size);
}

static void describe(const host_array *arrays[2], cyto_difference *difference) {
  if (arrays[0]->count != arrays[1]->count && !arrays[0]->layout->is_sparse) {
    LANG_APPEND(difference->field, "%s.count", arrays[0]->layout->name);
    for (int i = 0; i < 2; i++) difference->values[i] = arrays[i]->count;
    return;
  }
  size_t offset = 0;
  while (number_at(arrays[0], offset, 1) == number_at(arrays[1], offset, 1)) offset++;
  describe_byte(arrays, offset, difference);
}

static void compare_records(const host_record records[2], cyto_difference *difference) {
  for (uint32_t i = 0; i < records[0].array_count; i++) {
    const host_array *arrays[2] = {&records[0].arrays[i], &records[1].arrays[i]};
    if (are_equal(arrays[0], arrays[1])) continue;
    difference->found = true;
    difference->agent = records[0].agent;
    if (records[0].group != HOST_NO_GROUP)
      LANG_APPEND(difference->field, "groups[%u].", records[0].group);
    describe(arrays, difference);
    return;
  }
}

// The headers come first. If they are equal, both worlds have the same row of records.
static void compare_worlds(cyto_world *worlds[2], cyto_result results[2],
                           cyto_difference *difference) {
  const uint64_t count = host_record_count(worlds[0]);
  for (uint64_t index = 0; index < count && !difference->found; index++) {
    host_record records[2];
    for (int i = 0; i < 2; i++) {
      results[i] = host_read_record(worlds[i], index, &records[i]);
      if (results[i] != CYTO_OK) return;
    }
    compare_records(records, difference);
  }
}

cyto_result cyto_compare(cyto_world *first, cyto_world *second, cyto_difference *difference,
                         cyto_error *error) {
  HOST_REQUIRE(difference, error);
  *difference = (cyto_difference){.agent = CYTO_NO_AGENT};
  HOST_TRY(host_enter(first, error));
  if (first == second) return host_leave(first, CYTO_OK, error);
  cyto_result results[2] = {CYTO_OK, host_enter(second, error)};
  if (results[1] == CYTO_OK) {
    compare_worlds((cyto_world *[]){first, second}, results, difference);
    host_leave(second, results[1], error);
  }
  host_leave(first, results[0], error);
  return results[0] != CYTO_OK ? results[0] : results[1];
}
