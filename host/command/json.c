#include "host/command/json.h"

#include "host/command/command.h"
#include "host/system.h"

#include <string.h>

enum { UNCHECKED_OUTPUTS = 1 << 20 }; // fewer than this surely fit in memory

void host_log_outputs(void *context, const cyto_output *outputs, size_t count) {
  host_output_log *log = context;
  if (log->count + count > log->capacity) {
    log->capacity = 2 * (log->count + count);
    if (log->capacity > UNCHECKED_OUTPUTS &&
        log->capacity * sizeof *outputs > host_available_memory(""))
      host_die("--json has no room for more than %zu outputs; use --ticks, or plain text",
               log->count);
    log->outputs = host_allocated(reallocarray(log->outputs, log->capacity, sizeof *outputs));
  }
  memcpy(log->outputs + log->count, outputs, count * sizeof *outputs);
  log->count += count;
}

json_t *host_summary_json(const cyto_summary *summary) {
  return json_pack("{ss sI sI}", "outcome", cyto_outcome_name(summary->outcome), "ticks",
                   (json_int_t)summary->ticks, "steps", (json_int_t)summary->steps);
}

void host_print_json(json_t *value, size_t flags) {
  if (json_dumpf(host_allocated(value), stdout, flags) != 0) {
    host_flush_output();
    host_die("out of memory");
  }
  json_decref(value);
}

json_t *host_agent_json(cyto_world *world, uint32_t id) {
  cyto_agent agent;
  cyto_wait waiting;
  cyto_error error;
  host_check(cyto_read_agent(world, id, &agent, &waiting, &error), &error);
  json_t *values = json_array(), *doubts = json_array();
  for (size_t i = 0; i < CYTO_REGISTERS; i++)
    if (json_array_append_new(values, json_integer(agent.registers[i].value)) != 0 ||
        json_array_append_new(doubts, json_integer(agent.registers[i].doubt)) != 0)
      host_die("out of memory");
  return json_pack("{sI ss ss? ss? sI sI sI so so}", "id", (json_int_t)id, "status",
                   cyto_status_name(agent.status), "fault", cyto_fault_name(agent.fault), "waiting",
                   cyto_wait_name(waiting), "pc", (json_int_t)agent.pc, "steps",
                   (json_int_t)agent.steps, "atp", (json_int_t)agent.atp, "registers", values,
                   "doubts", doubts);
}

json_t *host_record_json(const cyto_output *output) {
  return json_pack("{sI sI ss sI sI}", "tick", (json_int_t)output->tick, "agent",
                   (json_int_t)output->agent, "kind", cyto_output_kind_name(output->kind), "value",
                   (json_int_t)output->cell.value, "doubt", (json_int_t)output->cell.doubt);
}

// The two arrays can have millions of elements, so each element is built and printed on its own.
void host_print_run_json(cyto_world *world, const cyto_summary *summary, uint32_t shown_agents,
                         const host_output_log *log) {
  cyto_digest digest;
  cyto_error error;
  host_check(cyto_compute_digest(world, &digest, &error), &error);
  json_t *head = host_summary_json(summary);
  if (json_object_set_new(head, "digest", json_string(digest.text)) != 0) host_die("out of memory");
  putchar('{');
  host_print_json(head, JSON_EMBED);
  fputs(",\n \"agents\": [", stdout);
  for (uint32_t id = 0; id < shown_agents; id++) {
    fputs(id ? ",\n  " : "\n  ", stdout);
    host_print_json(host_agent_json(world, id), 0);
  }
  fputs("],\n \"output\": [", stdout);
  for (size_t i = 0; i < log->count; i++) {
    fputs(i ? ",\n  " : "\n  ", stdout);
    host_print_json(host_record_json(&log->outputs[i]), 0);
  }
  puts("]}");
}
