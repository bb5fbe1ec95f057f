#include "host/command/job.h"

#include "host/command/command.h"
#include "host/error.h"
#include "host/parameters.h"
#include "lang/operands.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

enum { DEFAULT_SHOW = 16, MOST_THREADS = 1024 };

// An option's number is FIRST_OPTION plus its row here, and the parameters follow.
enum {
  FIRST_OPTION = 256,
  ENGINE = FIRST_OPTION,
  THREADS,
  TICKS,
  SET,
  LOAD_SHARED,
  MEMORY_LIMIT,
  JSON,
  SHOW, // from here on, only for `run`
  DUMP_SHARED,
  FIRST_PARAMETER,
};
static const struct {
  const char *name, *value, *meaning;
} rows[] = {
    {"engine", "NAME", "ref, fast, gpu-host or gpu"},
    {"threads", "N", "use at most N threads (one for each core)"},
    {"ticks", "N", "stop after N ticks (no limit)"},
    {"set", "Rn=VALUE", "start every agent with this integer or float in a register"},
    {"load-shared", "FILE", "start shared memory with the file's bytes"},
    {"memory-limit", "N", "use at most N bytes of this machine (all that is available)"},
    {"json", "", "print the result as one JSON object"},
    {"show", "N|all", "show the state of the first N agents (16)"},
    {"dump-shared", "FILE", "write shared memory to the file at the end"},
};

/// A command line that is being read.
typedef struct request {
  host_job job;
  host_settings settings;
  const char *load_shared;
  int option_limit;
} request;

static void print_option(const char *name, const char *value, const char *meaning) {
  printf("  --%s %-*s %s", name, 17 - (int)strlen(name), value, meaning);
}

static _Noreturn void print_help(const request *asked, const char *help) {
  printf("%s\nOptions, with their defaults in brackets:\n", help);
  for (int i = 0; i < asked->option_limit - FIRST_OPTION; i++) {
    print_option(rows[i].name, rows[i].value, rows[i].meaning);
    putchar('\n');
  }
  printf("\nThe world (a second default is for more than %d agents):\n", CYTO_SMALL_WORLD);
  for (size_t i = 0; i < HOST_PARAMETER_COUNT; i++) {
    const host_parameter *parameter = &host_parameters[i];
    print_option(parameter->name, "N", parameter->meaning);
    if (i == HOST_PARAMETER_agents || i == HOST_PARAMETER_group)
      puts(i == HOST_PARAMETER_group ? " (all)" : " (one for each program)");
    else if (parameter->large_default == parameter->small_default)
      printf(" (%" PRIu64 ")\n", parameter->small_default);
    else
      printf(" (%" PRIu64 ", %" PRIu64 ")\n", parameter->small_default, parameter->large_default);
  }
  puts("\nExit status: 0 finished, or reached --ticks; 1 an agent faulted, the world stalled,\n"
       "or engines differ; 2 bad usage or input.");
  host_flush_output();
  exit(HOST_EXIT_OK);
}

static uint64_t number_for(int option, const char *text, uint64_t least, uint64_t most) {
  uint64_t number = 0;
  if (!host_parse_number(text, &number) || number < least || number > most)
    host_die("--%s must be %sa whole number from %" PRIu64 " to %" PRIu64 ", not '%s'",
             rows[option - FIRST_OPTION].name, option == SHOW ? "'all' or " : "", least, most,
             text);
  return number;
}

/// The value is read by the assembler, so that numbers are spelled one way everywhere.
static void set_register(host_job *job, const char *text) {
  const char *equals = strchr(text, '=');
  const int number = equals ? lang_register_number((lang_text){text, equals - text}) : -1;
  if (number < 0) host_die("--set takes R0 to R15 and a value, as in R1=5, not '%s'", text);
  char *source = NULL;
  if (asprintf(&source, "WORD %s", equals + 1) < 0) host_die("out of memory");
  cyto_assembly *assembly = NULL;
  cyto_error error;
  if (cyto_assemble(source, strlen(source), &assembly, &error) != CYTO_OK)
    host_die("--set %s: %s", text, error.message);
  const cyto_program word = cyto_assembly_program(assembly);
  if (word.length != sizeof(uint32_t)) host_die("--set %s: give one value for each --set", text);
  memcpy(&job->registers[number].value, word.code, word.length);
  cyto_assembly_free(assembly);
  free(source);
}

static void add_engine(host_job *job, const char *name) {
  if (job->engine_count == HOST_MOST_ENGINES) host_die("--engine is given too many times");
  job->engines[job->engine_count++] = name;
}

static void set_parameter(request *asked, const char *name, const char *text) {
  cyto_error error;
  if (host_set_parameter(&asked->settings, name, text, &error) != CYTO_OK)
    host_die("--%s", error.message);
}

static void apply_option(request *asked, int option, const char *text) {
  host_job *job = &asked->job;
  switch (option) {
  case ENGINE: add_engine(job, text); break;
  case THREADS: job->threads = (uint32_t)number_for(option, text, 1, MOST_THREADS); break;
  case TICKS: job->ticks = number_for(option, text, 0, UINT64_MAX); break;
  case SET: set_register(job, text); break;
  case LOAD_SHARED: asked->load_shared = text; break;
  case MEMORY_LIMIT: job->memory_limit = number_for(option, text, 1, UINT64_MAX); break;
  case JSON: job->json = true; break;
  case SHOW:
    job->show =
        strcmp(text, "all") ? (uint32_t)number_for(option, text, 0, UINT32_MAX) : UINT32_MAX;
    job->show_given = true;
    break;
  case DUMP_SHARED: job->dump_shared = text; break;
  default: set_parameter(asked, host_parameters[option - FIRST_PARAMETER].name, text); break;
  }
}

static void read_options(request *asked, int argc, char **argv, const char *help) {
  struct option options[FIRST_PARAMETER - FIRST_OPTION + HOST_PARAMETER_COUNT + 2] = {
      {"help", no_argument, NULL, 'h'}};
  struct option *next = options + 1;
  for (int i = 0; i < asked->option_limit - FIRST_OPTION; i++)
    *next++ = (struct option){rows[i].name, *rows[i].value ? required_argument : no_argument, NULL,
                              FIRST_OPTION + i};
  for (int i = 0; i < HOST_PARAMETER_COUNT; i++)
    *next++ =
        (struct option){host_parameters[i].name, required_argument, NULL, FIRST_PARAMETER + i};
  for (int option; (option = host_next_option(argc, argv, ":h", options)) != -1;) {
    if (option == 'h') print_help(asked, help);
    apply_option(asked, option, optarg);
  }
}

static void settle_parameters(request *asked) {
  host_job *job = &asked->job;
  if (!asked->settings.given[HOST_PARAMETER_agents]) {
    asked->settings.given[HOST_PARAMETER_agents] = true;
    asked->settings.values[HOST_PARAMETER_agents] = job->program_count;
  }
  job->parameters = host_resolve_settings(&asked->settings);
  cyto_error error;
  host_check(host_check_parameters(&job->parameters, &error), &error);
  if (job->program_count > job->parameters.agents)
    host_die("%u programs need at least as many agents, not --agents %u", job->program_count,
             job->parameters.agents);
  if (job->show > job->parameters.agents) job->show = job->parameters.agents;
}

host_job host_read_job(int argc, char **argv, const char *help) {
  request asked = {.job = {.ticks = CYTO_NO_TICK_LIMIT, .show = DEFAULT_SHOW},
                   .option_limit = strcmp(argv[0], "run") == 0 ? FIRST_PARAMETER : SHOW};
  host_job *job = &asked.job;
  read_options(&asked, argc, argv, help);
  if (optind >= argc) host_die("%s needs a program; see cyto %s --help", argv[0], argv[0]);
  host_sources sources = {0};
  for (int i = optind; i < argc; i++) host_add_programs(&sources, argv[i]);
  job->sources = sources.items;
  job->program_count = sources.count;
  job->programs = host_allocated(calloc(job->program_count, sizeof *job->programs));
  for (uint32_t i = 0; i < job->program_count; i++) {
    job->programs[i] = job->sources[i].program;
    if (job->dump_shared) host_check_output(job->dump_shared, job->sources[i].path);
  }
  settle_parameters(&asked);
  if (asked.load_shared && !host_read_file(asked.load_shared, job->parameters.shared, &job->shared))
    host_die("%s has %s%zu bytes, and shared memory has %u; raise --shared", asked.load_shared,
             job->shared.data ? "at least " : "", job->shared.size, job->parameters.shared);
  return *job;
}

void host_free_job(host_job *job) {
  for (uint32_t i = 0; i < job->program_count; i++) host_free_source(&job->sources[i]);
  free(job->sources);
  free(job->programs);
  free(job->shared.data);
}

cyto_config host_job_config(const host_job *job) {
  return (cyto_config){.parameters = job->parameters,
                       .programs = job->programs,
                       .program_count = job->program_count,
                       .threads = job->threads,
                       .memory_limit = job->memory_limit};
}

static cyto_result fill_register(const host_job *job, cyto_world *world, uint32_t number,
                                 cyto_error *error) {
  enum { BATCH = 16384 };
  static cyto_cell cells[BATCH];
  for (uint32_t first = 0; first < job->parameters.agents; first += BATCH) {
    const uint32_t left = job->parameters.agents - first, count = left < BATCH ? left : BATCH;
    for (uint32_t i = 0; i < count; i++) cells[i] = job->registers[number];
    HOST_TRY(cyto_write_register(world, first, count, number, cells, error));
  }
  return CYTO_OK;
}

cyto_result host_start_world(const host_job *job, const cyto_config *config, cyto_world **world,
                             cyto_error *error) {
  HOST_TRY(cyto_create(config, world, error));
  for (uint32_t number = 0; number < CYTO_REGISTERS; number++)
    if (job->registers[number].value) HOST_TRY(fill_register(job, *world, number, error));
  const uint32_t words = (uint32_t)((job->shared.size + 3) / 4);
  return cyto_write_shared(*world, 0, words, (const uint32_t *)job->shared.data, error);
}

int host_exit_status(const cyto_summary *summary) {
  return summary->faulted || summary->outcome == CYTO_STALLED ? HOST_EXIT_TROUBLE : HOST_EXIT_OK;
}

void host_print_summary(FILE *stream, const cyto_summary *summary) {
  fprintf(stream, "%s after %" PRIu64 " tick%s and %" PRIu64 " step%s\n",
          summary->outcome == CYTO_TICK_LIMIT ? "reached the tick limit"
                                              : cyto_outcome_name(summary->outcome),
          summary->ticks, host_plural(summary->ticks), summary->steps, host_plural(summary->steps));
}
