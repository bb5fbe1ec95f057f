#include "fuzz/harness.h"

#include "host/cyto.h"
#include "spec/opcodes.h"

#include <err.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum {
  COMPARISON_WORK = 10, // for each agent in each tick, where a step is 1
  MEMORY_LIMIT = 1 << 28,
};

// What the host sees

/// One output or host call, as the numbers that its log's `fields` name.
typedef struct event {
  uint64_t numbers[6];
} event;

typedef struct event_log {
  event *events;
  size_t count, room;
} event_log;

typedef enum { OUTPUTS, HOST_CALLS, LOGS } log_kind;

static const struct {
  const char *name;
  const char *fields[6];
} log_formats[LOGS] = {
    {"outputs", {"agent", "tick", "kind", "value", "doubt"}},
    {"host calls", {"agent", "service", "rd.value", "rd.doubt", "rs.value", "rs.doubt"}},
};

/// One engine's world, and what it has shown the host in this tick.
typedef struct run {
  fuzz_contender contender;
  cyto_world *world;
  cyto_summary summary;
  event_log logs[LOGS];
} run;

static void record(event_log *log, event entry) {
  if (log->count == log->room) {
    log->room = 2 * log->room + 16;
    event *larger = reallocarray(log->events, log->room, sizeof entry);
    if (!larger) err(2, "events");
    log->events = larger;
  }
  log->events[log->count++] = entry;
}

static void take_output(void *context, const cyto_output *outputs, size_t count) {
  event_log *log = &((run *)context)->logs[OUTPUTS];
  for (const cyto_output *out = outputs; count--; out++)
    record(log, (event){{out->agent, out->tick, out->kind, out->cell.value, out->cell.doubt}});
}

/// Odd services bring doubt, also into a world that had none.
static cyto_cell answer_call(void *context, uint32_t service, uint32_t agent, cyto_cell rd,
                             cyto_cell rs) {
  record(&((run *)context)->logs[HOST_CALLS],
         (event){{agent, service, rd.value, rd.doubt, rs.value, rs.doubt}});
  return (cyto_cell){rd.value + rs.value + agent, service % 2 ? rs.doubt + service : 0};
}

// One input on all engines

typedef struct trial {
  const fuzz_input *input;
  fuzz_plan plan;
  bool watched; // the states are compared after every tick, not only after the last
  uint32_t tick;
  run runs[FUZZ_CONTENDERS];
  size_t count;
} trial;

/// Prints a finding, and returns false.
__attribute__((format(printf, 3, 4))) static bool report(const trial *test, const run *suspect,
                                                         const char *format, ...) {
  fuzz_describe(test->input, stderr);
  fprintf(stderr, "\nFinding: engine %s%s, tick %u%s:\n  ", suspect->contender.engine,
          suspect->contender.eager ? " (eager)" : "", test->tick,
          test->watched ? "" : ", only when no earlier state is read");
  va_list arguments;
  va_start(arguments, format);
  vfprintf(stderr, format, arguments);
  va_end(arguments);
  fputc('\n', stderr);
  return false;
}

static bool report_values(const trial *test, const run *suspect, uint64_t agent, const char *field,
                          uint64_t expected, uint64_t actual) {
  char owner[32] = "the world";
  if (agent != CYTO_NO_AGENT) snprintf(owner, sizeof owner, "agent %" PRIu64, agent);
  return report(test, suspect,
                "%s, %s is %" PRIu64 " (0x%" PRIX64 "); the reference has %" PRIu64 " (0x%" PRIX64
                ")",
                owner, field, actual, actual, expected, expected);
}

static bool same_state(const trial *test, const run *suspect) {
  cyto_difference difference;
  cyto_error error;
  if (cyto_compare(test->runs[0].world, suspect->world, &difference, &error) != CYTO_OK)
    return report(test, suspect, "comparing failed: %s", error.message);
  return !difference.found || report_values(test, suspect, difference.agent, difference.field,
                                            difference.values[0], difference.values[1]);
}

static bool same_log(const trial *test, const run *suspect, log_kind kind) {
  const event_log *expected = &test->runs[0].logs[kind], *actual = &suspect->logs[kind];
  char field[64];
  for (size_t i = 0; i < expected->count && i < actual->count; i++) {
    const uint64_t *want = expected->events[i].numbers, *got = actual->events[i].numbers;
    for (size_t n = 0; n < FUZZ_COUNT(log_formats[kind].fields); n++) {
      if (want[n] == got[n]) continue;
      snprintf(field, sizeof field, "%s[%zu].%s", log_formats[kind].name, i,
               log_formats[kind].fields[n]);
      return report_values(test, suspect, want[0], field, want[n], got[n]);
    }
  }
  if (expected->count == actual->count) return true;
  snprintf(field, sizeof field, "the number of %s", log_formats[kind].name);
  return report_values(test, suspect, CYTO_NO_AGENT, field, expected->count, actual->count);
}

static bool same_summary(const trial *test, const run *suspect) {
  const cyto_summary expected = test->runs[0].summary, actual = suspect->summary;
#define SAME(field)                  \
  (expected.field == actual.field || \
   report_values(test, suspect, CYTO_NO_AGENT, "summary." #field, expected.field, actual.field))
  return SAME(steps) && SAME(living) && SAME(faulted) && SAME(ticks) && SAME(outcome);
#undef SAME
}

static bool create(const trial *test, run *subject) {
  cyto_program programs[FUZZ_PROGRAMS];
  uint32_t program_of[FUZZ_AGENTS];
  const fuzz_header *header = &test->input->header;
  cyto_config config = {.parameters = test->plan.parameters,
                        .programs = programs,
                        .program_count = test->plan.program_count,
                        .program_of = test->plan.program_count > 1 ? program_of : NULL,
                        .engine = subject->contender.engine,
                        .threads = subject->contender.eager ? test->plan.threads : 1,
                        .memory_limit = MEMORY_LIMIT,
                        .eager = subject->contender.eager,
                        .vector_bits = test->plan.vector_bits,
                        .context = subject,
                        .on_output = take_output};
  for (uint32_t i = 0; i < config.program_count; i++)
    programs[i] = (cyto_program){test->input->code[i].bytes, test->input->code[i].length};
  for (uint32_t id = 0; id < config.parameters.agents; id++)
    program_of[id] = fuzz_program_of(header, id);
  for (uint32_t i = 0; i < CYTO_HOST_CALLS; i++)
    if (fuzz_has_host_call(header, CYTO_FIRST_HOST_CALL + i)) config.host_calls[i] = answer_call;

  cyto_error error;
  return cyto_create(&config, &subject->world, &error) == CYTO_OK ||
         report(test, subject, "making the world failed: %s", error.message);
}

static cyto_result apply_write(cyto_world *world, const fuzz_write *write, fuzz_span span,
                               cyto_error *error) {
  uint32_t words[FUZZ_AGENTS];
  cyto_cell cells[FUZZ_AGENTS];
  for (uint32_t i = 0; i < span.count; i++) {
    words[i] = write->cell.value + i * write->step;
    cells[i] = (cyto_cell){words[i], write->cell.doubt};
  }
  return span.shared ? cyto_write_shared(world, span.first, span.count, words, error)
                     : cyto_write_register(world, span.first, span.count, span.reg, cells, error);
}

static bool run_tick(const trial *test, run *subject) {
  cyto_error error;
  for (uint32_t i = 0; i < test->plan.write_count; i++) {
    const fuzz_write *write = &test->input->header.write[i];
    const fuzz_span span = fuzz_span_of(write, &test->plan);
    if (span.tick != test->tick || span.count == 0) continue;
    if (apply_write(subject->world, write, span, &error) != CYTO_OK)
      return report(test, subject, "the host's write failed: %s", error.message);
  }
  for (log_kind kind = 0; kind < LOGS; kind++) subject->logs[kind].count = 0;
  return cyto_run(subject->world, 1, &subject->summary, &error) == CYTO_OK ||
         report(test, subject, "running failed: %s", error.message);
}

/// A stopped world can run on, so it gets one more tick, and any that a write might wake it for.
static bool is_last_tick(const trial *test, bool had_stopped) {
  const cyto_summary *summary = &test->runs[0].summary;
  const uint64_t work =
      summary->steps + summary->ticks * test->plan.parameters.agents * COMPARISON_WORK;
  if (test->tick + 1 == test->plan.ticks || (work > test->plan.work && test->tick > 0)) return true;
  for (uint32_t i = 0; i < test->plan.write_count && summary->living; i++)
    if (fuzz_span_of(&test->input->header.write[i], &test->plan).tick > test->tick) return false;
  return had_stopped && summary->outcome != CYTO_TICK_LIMIT;
}

static bool run_all(trial *test) {
  for (size_t i = 0; i < test->count; i++)
    if (!create(test, &test->runs[i])) return false;

  run *reference = &test->runs[0];
  for (;; test->tick++) {
    const bool had_stopped = test->tick > 0 && reference->summary.outcome != CYTO_TICK_LIMIT;
    if (!run_tick(test, reference)) return false;
    const bool last = is_last_tick(test, had_stopped);
    for (run *other = reference + 1; other < reference + test->count; other++) {
      if (!run_tick(test, other)) return false;
      if ((test->watched || last) && !same_state(test, other)) return false;
      if (!same_log(test, other, OUTPUTS) || !same_log(test, other, HOST_CALLS)) return false;
      if (!same_summary(test, other)) return false;
    }
    if (last) return true;
  }
}

static bool check_once(fuzz_harness *harness, const fuzz_input *input, bool watched) {
  trial test = {input, fuzz_plan_of(&input->header), watched, .count = harness->count};
  for (size_t i = 0; i < test.count; i++) test.runs[i].contender = harness->contenders[i];
  const bool agreed = run_all(&test);
  harness->ticks += test.runs[0].summary.ticks;
  harness->steps += test.runs[0].summary.steps;
  for (run *each = test.runs; each < test.runs + test.count; each++) {
    if (each->world) cyto_destroy(each->world);
    for (log_kind kind = 0; kind < LOGS; kind++) free(each->logs[kind].events);
  }
  return agreed;
}

// Reading a state makes an engine bring it up to date, which can hide a fault in what it defers.
bool fuzz_check(fuzz_harness *harness, const fuzz_input *input) {
  harness->inputs++;
  return check_once(harness, input, true) &&
         (!fuzz_plan_of(&input->header).unwatched || check_once(harness, input, false));
}

// The engines

static cyto_result probe(const char *engine, cyto_error *error) {
  const cyto_program halt = {(const uint8_t[]){CYTO_HALT}, 1};
  const cyto_config config = {cyto_default_parameters(1), &halt, 1, .engine = engine};
  cyto_world *world;
  const cyto_result result = cyto_create(&config, &world, error);
  if (result == CYTO_OK) cyto_destroy(world);
  return result;
}

static void add_contender(fuzz_harness *harness, const char *engine, bool eager) {
  if (harness->count == FUZZ_CONTENDERS) errx(2, "more engines than FUZZ_CONTENDERS");
  harness->contenders[harness->count++] = (fuzz_contender){engine, eager};
}

static void add_engine(fuzz_harness *harness, const char *engine, bool required) {
  cyto_error error;
  const cyto_result result = probe(engine, &error);
  if (result == CYTO_ERROR_DEVICE && !required) {
    warnx("engine %s is left out: %s", engine, error.message);
    return;
  }
  if (result != CYTO_OK) errx(2, "%s", error.message);
  add_contender(harness, engine, false);
  if (harness->count > 1) add_contender(harness, engine, true); // the reference has one way
}

fuzz_harness fuzz_open(const char *engine) {
  fuzz_harness harness = {0};
  add_engine(&harness, cyto_engine_name(0), true);
  if (engine) add_engine(&harness, engine, true);
  for (size_t i = 1; !engine && cyto_engine_name(i); i++)
    add_engine(&harness, cyto_engine_name(i), false);
  if (harness.count < 2) errx(2, "there is no engine to compare with the reference");
  return harness;
}
