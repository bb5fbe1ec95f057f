// A world's parameters: their ranges and defaults, and setting them by name from text.
#ifndef CYTO_HOST_PARAMETERS_H
#define CYTO_HOST_PARAMETERS_H

#include "host/cyto.h"

#define HOST_PARAMETER_INDEX(type, name, ...) HOST_PARAMETER_##name,
enum { CYTO_PARAMETERS(HOST_PARAMETER_INDEX) HOST_PARAMETER_COUNT };

/// A row of CYTO_PARAMETERS.
typedef struct host_parameter {
  const char *name, *meaning;
  uint64_t least, most, multiple;
  uint64_t small_default, large_default;
} host_parameter;

extern const host_parameter host_parameters[HOST_PARAMETER_COUNT];

/// The value of the parameter in row `index`.
uint64_t host_parameter_value(const cyto_parameters *parameters, size_t index);
cyto_result host_check_parameters(const cyto_parameters *parameters, cyto_error *error);

/// The parameters that were asked for, in any order. All zero means none.
typedef struct host_settings {
  uint64_t values[HOST_PARAMETER_COUNT];
  bool given[HOST_PARAMETER_COUNT];
} host_settings;

/// Fails on an unknown name, or a text that is not a number in the parameter's range.
cyto_result host_set_parameter(host_settings *settings, const char *name, const char *text,
                               cyto_error *error);
/// The settings, and for the rest the defaults that go with their number of agents.
cyto_parameters host_resolve_settings(const host_settings *settings);

/// Reads all of `text` as an unsigned decimal or 0x number.
bool host_parse_number(const char *text, uint64_t *number);

#endif
