// The command: its options, the choice of what to test, and the report.
#include "host/conform.h"

#include "host/command/command.h"
#include "host/command/files.h"
#include "host/error.h"

#include <stdlib.h>
#include <string.h>

enum {
  MOST_SUBJECTS = 8,
  FILE_LIMIT_MIB = 64,
  EAGER_THREADS = 3, // an odd number, so that shards split groups
  DEFAULT_SECONDS = 10,
  MOST_SECONDS = 86400,
  PATIENCE = 3, // a command that gives no result for this many first cases is not tried further
};

static const char usage[] =
    "Usage: cyto conform [--engine NAME | --with 'COMMAND'] [FILE...]\n"
    "Runs the vectors in each FILE, or else the built-in suite.\n\n"
    "  --engine NAME     test this engine only, and not every one that is available\n"
    "  --with 'COMMAND'  test another implementation, which is run as\n"
    "                    COMMAND FILE.bin --ticks N --agents N ... and prints the\n"
    "                    object of 'cyto run --json'\n"
    "  --timeout N       give COMMAND N seconds for each case (10)\n";

typedef struct options {
  const char *engine, *command;
  uint64_t seconds;
} options;

/// What is tested: an engine in some mode, or a command.
typedef struct subject {
  char name[24];
  cyto_config config;
  const char *command;
  uint32_t seconds;
  size_t tried, answered;
} subject;

/// The vectors of one file, and how each subject did on them.
typedef struct group {
  const char *path;
  host_vectors vectors;
  size_t failed[MOST_SUBJECTS];
} group;

typedef struct session {
  subject subjects[MOST_SUBJECTS];
  size_t subject_count;
  group *groups;
  size_t group_count;
} session;

static options parse_options(int argc, char **argv) {
  static const struct option known[] = {{"engine", required_argument, NULL, 'e'},
                                        {"with", required_argument, NULL, 'w'},
                                        {"timeout", required_argument, NULL, 't'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  options options = {.seconds = DEFAULT_SECONDS};
  for (int option; (option = host_next_option(argc, argv, ":h", known)) != -1;) {
    switch (option) {
    case 'e': options.engine = optarg; break;
    case 'w': options.command = optarg; break;
    case 't':
      if (!host_parse_number(optarg, &options.seconds) || options.seconds - 1 >= MOST_SECONDS)
        host_die("--timeout must be from 1 to %d seconds, not '%s'", MOST_SECONDS, optarg);
      break;
    default:
      fputs(usage, stdout);
      host_flush_output();
      exit(HOST_EXIT_OK);
    }
  }
  if (options.engine && options.command) host_die("give either --engine or --with, not both");
  if (options.command && !options.command[strspn(options.command, " \t")])
    host_die("--with needs a command");
  return options;
}

// Subjects

static void add_subject(session *session, const char *name, subject added) {
  snprintf(added.name, sizeof added.name, "%s", name);
  session->subjects[session->subject_count++] = added;
}

/// Fails if the engine cannot make a world here.
static cyto_result add_engine(session *session, const char *engine, cyto_error *error) {
  const cyto_program empty = {0};
  cyto_config config = {cyto_default_parameters(1), &empty, 1, .engine = engine};
  cyto_world *world = NULL;
  HOST_TRY(cyto_create(&config, &world, error));
  cyto_destroy(world);

  add_subject(session, engine, (subject){.config = {.engine = engine}});
  // Vectors are too short and too small for its translator and its shards, unless it is eager.
  const cyto_config eager = {.engine = engine, .threads = EAGER_THREADS, .eager = true};
  if (strcmp(engine, "fast") == 0) add_subject(session, "fast-eager", (subject){.config = eager});
  return CYTO_OK;
}

static cyto_result add_every_engine(session *session, cyto_error *error) {
  // A build without CUDA does not list `gpu`, and trying it gives the reason.
  for (size_t i = 0; cyto_engine_name(i); i++)
    if (strcmp(cyto_engine_name(i), "gpu") != 0)
      HOST_TRY(add_engine(session, cyto_engine_name(i), error));
  const cyto_result result = add_engine(session, "gpu", error);
  if (result != CYTO_ERROR_DEVICE) return result;
  printf("Left out gpu: %s\n", error->message);
  return CYTO_OK;
}

static cyto_result choose_subjects(session *session, const options *options, cyto_error *error) {
  if (options->engine) return add_engine(session, options->engine, error);
  if (!options->command) return add_every_engine(session, error);
  const subject command = {.command = options->command, .seconds = (uint32_t)options->seconds};
  add_subject(session, "command", command);
  return CYTO_OK;
}

// Groups

static group parse_group(const char *path, const char *text, size_t size) {
  group group = {.path = path};
  cyto_error error = {0};
  if (host_read_vectors(text, size, &group.vectors, &error) == CYTO_OK) return group;
  fprintf(stderr, "%s:%u: error: %s\n", path, error.line, error.message);
  exit(HOST_EXIT_BAD_INPUT);
}

static group read_group(const char *path) {
  host_bytes file;
  if (!host_read_file(path, (size_t)FILE_LIMIT_MIB << 20, &file))
    host_die("%s is larger than %d MiB, the limit for a vector file", path, FILE_LIMIT_MIB);
  const group group = parse_group(path, file.data, file.size);
  free(file.data);
  return group;
}

/// Reads every file before any is run, so that a malformed one is found at once.
static void load_groups(session *session, char **paths, size_t path_count) {
  session->group_count = path_count ? path_count : host_suite_size;
  session->groups = host_allocated(calloc(session->group_count, sizeof *session->groups));
  for (size_t i = 0; i < session->group_count; i++)
    session->groups[i] =
        path_count ? read_group(paths[i])
                   : parse_group(host_suite[i].path, host_suite[i].text, host_suite[i].size);
}

// Running

static bool can_run(const subject *subject, const host_vector *vector) {
  return !subject->command || !host_vector_needs_library(vector);
}

static bool passes(subject *subject, const char *path, const host_vector *vector) {
  json_auto_t *result = NULL;
  cyto_error error;
  const cyto_result outcome =
      subject->command
          ? host_run_vector_with(vector, subject->command, subject->seconds, &result, &error)
          : host_run_vector(vector, subject->config, &result, &error);
  const host_report report = {stdout, path, subject->name};
  subject->tried++;
  if (outcome != CYTO_OK) {
    host_begin_failure(report, vector, vector->line);
    puts(error.message);
    return false;
  }
  subject->answered++;
  return host_judge_vector(vector, result, report) == 0;
}

static void test_subject(session *session, size_t index) {
  subject *subject = &session->subjects[index];
  for (group *group = session->groups; group < session->groups + session->group_count; group++) {
    for (size_t i = 0; i < group->vectors.count; i++) {
      const host_vector *vector = &group->vectors.items[i];
      if (can_run(subject, vector) && !passes(subject, group->path, vector)) group->failed[index]++;
      if (subject->command && subject->tried == PATIENCE && !subject->answered)
        host_die("the command gave no result for the first %d cases", PATIENCE);
    }
  }
  if (!subject->tried) host_die("every case needs the library, so none can test a command");
}

// The report

static void print_group(const session *session, const group *group) {
  size_t runnable = 0;
  for (size_t i = 0; i < group->vectors.count; i++)
    runnable += can_run(&session->subjects[0], &group->vectors.items[i]);
  const char *name = basename(group->path);
  printf("%-16.*s %6zu", (int)strcspn(name, "."), name, runnable);
  for (size_t i = 0; i < session->subject_count; i++) {
    if (group->failed[i])
      printf(" %5zu failed", group->failed[i]);
    else
      printf(" %12s", runnable ? "ok" : "skipped");
  }
  putchar('\n');
}

static int print_summary(const session *session) {
  printf("%-16s %6s", "group", "cases");
  for (size_t i = 0; i < session->subject_count; i++) printf(" %12s", session->subjects[i].name);
  putchar('\n');

  size_t cases = 0, failed = 0;
  for (size_t i = 0; i < session->group_count; i++) {
    print_group(session, &session->groups[i]);
    cases += session->groups[i].vectors.count;
    for (size_t j = 0; j < session->subject_count; j++) failed += session->groups[i].failed[j];
  }
  const size_t tried = session->subjects[0].tried;
  printf("%zu case%s, %zu failure%s", tried, host_plural(tried), failed, host_plural(failed));
  if (tried < cases) printf("; skipped %zu that need the library", cases - tried);
  putchar('\n');
  return failed ? HOST_EXIT_TROUBLE : HOST_EXIT_OK;
}

int host_conform_command(int argc, char **argv) {
  const options options = parse_options(argc, argv);
  session session = {0};
  cyto_error error;
  load_groups(&session, argv + optind, (size_t)(argc - optind));
  host_check(choose_subjects(&session, &options, &error), &error);
  for (size_t i = 0; i < session.subject_count; i++) test_subject(&session, i);
  const int status = print_summary(&session);
  for (size_t i = 0; i < session.group_count; i++) host_free_vectors(&session.groups[i].vectors);
  free(session.groups);
  return status;
}
