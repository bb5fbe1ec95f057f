#include "host/canonical.h"

// The structures are used as they lie in memory, which needs this order and no padding.
_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "the canonical form is little-endian");
_Static_assert(sizeof(cyto_parameters) == 48 && sizeof(cyto_agent) == 304, "update the layouts");

enum { PAGE = 256, SCAN = 4096 }; // bytes

#define MEMBER_SIZE(type, member) sizeof(((type *)0)->member)
#define NAMED_FIELD(name, type, member) \
  {name, "", offsetof(type, member), MEMBER_SIZE(type, member), 1, MEMBER_SIZE(type, member)}
#define AGENT_FIELD(member) NAMED_FIELD(#member, cyto_agent, member)
#define AGENT_ARRAY(name, suffix, array, member, repeats) \
  {name, suffix,  offsetof(cyto_agent, array[0] member),  \
   4,    repeats, MEMBER_SIZE(cyto_agent, array[0])}
#define PARAMETER_FIELD(type, name, ...) NAMED_FIELD(#name, cyto_parameters, name),

static const host_field agent_fields[] = {
    AGENT_FIELD(status),
    AGENT_FIELD(fault),
    AGENT_FIELD(pc),
    AGENT_FIELD(equal),
    AGENT_FIELD(steps),
    AGENT_ARRAY("registers", "", registers, .value, CYTO_REGISTERS),
    AGENT_ARRAY("doubts", "", registers, .doubt, CYTO_REGISTERS),
    AGENT_FIELD(stack_depth),
    AGENT_FIELD(call_depth),
    AGENT_FIELD(atp),
    AGENT_FIELD(hunger),
    AGENT_FIELD(shift),
    AGENT_FIELD(draws),
    AGENT_FIELD(outstanding),
    AGENT_FIELD(asked),
    AGENT_FIELD(answer_register),
    AGENT_ARRAY("genes", ".present", genes, .present, CYTO_GENES),
    AGENT_ARRAY("genes", ".pattern", genes, .pattern, CYTO_GENES),
    AGENT_ARRAY("genes", ".entry", genes, .entry, CYTO_GENES),
    AGENT_FIELD(antibody_count),
    AGENT_ARRAY("antibodies", "", antibodies, , CYTO_ANTIBODIES),
    {0},
};
static const host_field parameter_fields[] = {CYTO_PARAMETERS(PARAMETER_FIELD){0}};
static const host_field header_fields[] = {
    {"ticks", "", 0, 8, 1, 8}, {"program_count", "", 8, 8, 1, 8}, {0}};
static const host_field agent_extra_fields[] = {
    {"program", "", 0, 4, 1, 4}, {"unread_broadcasts", "", 4, 4, 1, 4}, {0}};
static const host_field cell_fields[] = {
    NAMED_FIELD("value", cyto_cell, value), NAMED_FIELD("doubt", cyto_cell, doubt), {0}};
static const host_field letter_fields[] = {
    NAMED_FIELD("kind", cyto_letter, kind),
    NAMED_FIELD("sender", cyto_letter, sender),
    NAMED_FIELD("value", cyto_letter, cell.value),
    NAMED_FIELD("doubt", cyto_letter, cell.doubt),
    NAMED_FIELD("later_broadcasts", cyto_letter, later_broadcasts),
    {0},
};
static const host_field broadcast_fields[] = {
    NAMED_FIELD("sender", cyto_broadcast, sender),
    NAMED_FIELD("value", cyto_broadcast, cell.value),
    NAMED_FIELD("doubt", cyto_broadcast, cell.doubt),
    {0},
};

static const host_layout parameters_layout = {NULL, parameter_fields, sizeof(cyto_parameters),
                                              false};
static const host_layout header_layout = {NULL, header_fields, 16, false};
static const host_layout code_layout = {"code", NULL, 1, false};
static const host_layout agent_layout = {NULL, agent_fields, sizeof(cyto_agent), false};
static const host_layout agent_extra_layout = {NULL, agent_extra_fields, 8, false};
static const host_layout stack_layout = {"stack", cell_fields, sizeof(cyto_cell), false};
static const host_layout calls_layout = {"calls", NULL, 4, false};
static const host_layout memory_layout = {"memory", NULL, 4, true};
static const host_layout heap_layout = {"heap", NULL, 1, true};
static const host_layout letters_layout = {"letters", letter_fields, sizeof(cyto_letter), false};
static const host_layout log_layout = {"broadcasts", broadcast_fields, sizeof(cyto_broadcast),
                                       false};
static const host_layout shared_layout = {"shared", NULL, 4, true};

bool host_is_zero(const void *bytes, size_t size) {
  const uint8_t *first = bytes;
  return size == 0 || (*first == 0 && memcmp(first, first + 1, size - 1) == 0);
}

/// How many of `size` bytes are left without the zeros at their end.
static size_t trimmed_size(const uint8_t *bytes, size_t size) {
  if (host_is_zero(bytes, size)) return 0;
  for (size_t step = SCAN; step > 0; step /= 8)
    while (size >= step && host_is_zero(bytes + size - step, step)) size -= step;
  return size;
}

static void add_array(host_record *record, const host_layout *layout, const void *elements,
                      uint32_t count) {
  const size_t size = layout->element_size;
  if (layout->is_sparse && count)
    count = (uint32_t)((trimmed_size(elements, count * size) + size - 1) / size);
  record->arrays[record->array_count++] = (host_array){layout, elements, count};
}

static cyto_result read_header(cyto_world *world, host_record *record) {
  record->numbers[0] = world->summary.ticks;
  record->numbers[1] = world->setup.program_count;
  add_array(record, &parameters_layout, &world->setup.parameters, 1);
  add_array(record, &header_layout, record->numbers, 1);
  return CYTO_OK;
}

static cyto_result read_program(cyto_world *world, uint32_t index, host_record *record) {
  const cyto_program program = world->setup.programs[index];
  add_array(record, &code_layout, program.code, program.length);
  return CYTO_OK;
}

static cyto_result read_agent(cyto_world *world, uint32_t id, host_record *record) {
  cyto_agent_view *view = &record->view;
  HOST_TRY(world->engine->view_agent(world->state, id, view, &world->failure));
  record->agent = id;
  record->numbers[0] = host_program_index(world, id) | (uint64_t)view->unread_broadcasts << 32;
  add_array(record, &agent_layout, &view->agent, 1);
  add_array(record, &stack_layout, view->stack, view->agent.stack_depth);
  add_array(record, &calls_layout, view->calls, view->agent.call_depth);
  add_array(record, &memory_layout, view->memory, view->memory_words);
  add_array(record, &heap_layout, view->heap, view->heap_blocks);
  add_array(record, &letters_layout, view->letters, view->letter_count);
  add_array(record, &agent_extra_layout, record->numbers, 1);
  return CYTO_OK;
}

static cyto_result read_group(cyto_world *world, uint32_t group, host_record *record) {
  const cyto_broadcast *log = NULL;
  uint32_t count = 0;
  HOST_TRY(world->engine->view_broadcasts(world->state, group, &log, &count, &world->failure));
  record->group = group;
  add_array(record, &log_layout, log, count);
  return CYTO_OK;
}

static cyto_result read_shared(cyto_world *world, host_record *record) {
  const uint32_t *words = NULL;
  HOST_TRY(world->engine->view_shared(world->state, &words, &world->failure));
  add_array(record, &shared_layout, words, world->setup.parameters.shared / 4);
  return CYTO_OK;
}

static uint32_t group_count(const cyto_parameters *parameters) {
  return (parameters->agents + parameters->group - 1) / parameters->group;
}

uint64_t host_record_count(const cyto_world *world) {
  const cyto_setup *setup = &world->setup;
  return UINT64_C(2) + setup->program_count + setup->parameters.agents +
         group_count(&setup->parameters);
}

cyto_result host_read_record(cyto_world *world, uint64_t index, host_record *record) {
  const cyto_setup *setup = &world->setup;
  record->agent = CYTO_NO_AGENT;
  record->group = HOST_NO_GROUP;
  record->array_count = 0;
  if (index-- == 0) return read_header(world, record);
  if (index < setup->program_count) return read_program(world, (uint32_t)index, record);
  index -= setup->program_count;
  if (index < setup->parameters.agents) return read_agent(world, (uint32_t)index, record);
  index -= setup->parameters.agents;
  if (index < group_count(&setup->parameters)) return read_group(world, (uint32_t)index, record);
  return read_shared(world, record);
}

static void write_array(const host_array *array, host_sink *sink, void *context) {
  const uint8_t *bytes = array->elements;
  const size_t size = (size_t)array->count * array->layout->element_size;
  if (!array->layout->is_sparse) {
    if (size) sink(context, bytes, size);
    return;
  }
  for (size_t start = 0; start < size; start += PAGE) {
    const uint32_t page = (uint32_t)(start / PAGE);
    const size_t length = size - start < PAGE ? size - start : PAGE;
    if (host_is_zero(bytes + start, length)) continue;
    sink(context, &page, sizeof page);
    sink(context, bytes + start, length);
  }
}

static cyto_result write_records(cyto_world *world, host_sink *sink, void *context) {
  const uint64_t count = host_record_count(world);
  for (uint64_t index = 0; index < count; index++) {
    host_record record;
    HOST_TRY(host_read_record(world, index, &record));
    uint32_t counts[HOST_MOST_ARRAYS];
    for (uint32_t i = 0; i < record.array_count; i++) counts[i] = record.arrays[i].count;
    sink(context, counts, record.array_count * sizeof *counts);
    for (uint32_t i = 0; i < record.array_count; i++) write_array(&record.arrays[i], sink, context);
  }
  return CYTO_OK;
}

cyto_result host_serialise(cyto_world *world, host_sink *sink, void *context, cyto_error *error) {
  HOST_TRY(host_enter(world, error));
  return host_leave(world, write_records(world, sink, context), error);
}
