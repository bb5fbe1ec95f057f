// The command: its options, the choice of what to test, and the report.
#include "host/conform.h"

#include "host/error.h"

#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>

enum { PASSED = 0, FAILED = 1, BAD_USAGE = 2 };
enum {
  MOST_SUBJECTS = 8,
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
  bool wants_help;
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

static cyto_result parse_options(int argc, char **argv, options *options, cyto_error *error) {
  static const struct option known[] = {{"engine", required_argument, NULL, 'e'},
                                        {"with", required_argument, NULL, 'w'},
                                        {"timeout", required_argument, NULL, 't'},
                                        {"help", no_argument, NULL, 'h'},
                                        {0}};
  optind = 0;
  for (int option; (option = getopt_long(argc, argv, ":h", known, NULL)) != -1;) {
    switch (option) {
    case 'e': options->engine = optarg; break;
    case 'w': options->command = optarg; break;
    case 'h': options->wants_help = true; break;
    case 't':
      if (host_parse_number(optarg, &options->seconds) && options->seconds - 1 < MOST_SECONDS)
        break;
      return HOST_BAD_INPUT(error, "--timeout must be from 1 to %d seconds, not '%.40s'",
                            MOST_SECONDS, optarg);
    case ':': return HOST_BAD_INPUT(error, "%s needs a value", argv[optind - 1]);
    default:
      if (optopt) return HOST_BAD_INPUT(error, "there is no option -%c", optopt);
      return HOST_BAD_INPUT(error, "there is no option %.40s", argv[optind - 1]);
    }
  }
  if (options->engine && options->command)
    return HOST_BAD_INPUT(error, "give either --engine or --with, not both");
  if (options->command && !options->command[strspn(options->command, " \t")])
    return HOST_BAD_INPUT(error, "--with needs a command");
  return CYTO_OK;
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

static cyto_result read_group(group *group, cyto_error *error) {
  FILE *file = fopen(group->path, "r");
  if (!file) return HOST_BAD_INPUT(error, "cannot read %s: %s", group->path, strerror(errno));
  char *text = NULL;
  size_t room = 0;
  const ssize_t size = getdelim(&text, &room, 0, file);
  fclose(file);
  const cyto_result result =
      host_read_vectors(text ? text : "", size < 0 ? 0 : (size_t)size, &group->vectors, error);
  free(text);
  return result;
}

/// Reads every file before any is run. After an error in a text, the last group is that file.
static cyto_result load_groups(session *session, char **paths, size_t path_count,
                               cyto_error *error) {
  const size_t count = path_count ? path_count : host_suite_size;
  session->groups = calloc(count, sizeof *session->groups);
  if (!session->groups) return HOST_FAIL(error, CYTO_ERROR_MEMORY, "out of memory");
  for (size_t i = 0; i < count; i++) {
    group *group = &session->groups[session->group_count++];
    group->path = path_count ? paths[i] : host_suite[i].path;
    HOST_TRY(path_count ? read_group(group, error)
                        : host_read_vectors(host_suite[i].text, host_suite[i].size, &group->vectors,
                                            error));
  }
  return CYTO_OK;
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

static cyto_result test_subject(session *session, size_t index, cyto_error *error) {
  subject *subject = &session->subjects[index];
  for (group *group = session->groups; group < session->groups + session->group_count; group++) {
    for (size_t i = 0; i < group->vectors.count; i++) {
      const host_vector *vector = &group->vectors.items[i];
      if (can_run(subject, vector) && !passes(subject, group->path, vector)) group->failed[index]++;
      if (subject->command && subject->tried == PATIENCE && !subject->answered)
        return HOST_BAD_INPUT(error, "the command gave no result for the first %d cases", PATIENCE);
    }
  }
  if (subject->tried) return CYTO_OK;
  return HOST_BAD_INPUT(error, "every case needs the library, so none can test a command");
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
  printf("%zu case%s, %zu failure%s", tried, tried == 1 ? "" : "s", failed, failed == 1 ? "" : "s");
  if (tried < cases) printf("; skipped %zu that need the library", cases - tried);
  putchar('\n');
  return failed ? FAILED : PASSED;
}

static cyto_result run(session *session, const options *options, char **paths, size_t path_count,
                       cyto_error *error) {
  HOST_TRY(load_groups(session, paths, path_count, error));
  HOST_TRY(choose_subjects(session, options, error));
  for (size_t i = 0; i < session->subject_count; i++) HOST_TRY(test_subject(session, i, error));
  return CYTO_OK;
}

int host_conform_command(int argc, char **argv) {
  options options = {.seconds = DEFAULT_SECONDS};
  cyto_error error = {0};
  if (parse_options(argc, argv, &options, &error) != CYTO_OK) {
    fprintf(stderr, "cyto: %s\nTry 'cyto conform --help'.\n", error.message);
    return BAD_USAGE;
  }
  if (options.wants_help) {
    fputs(usage, stdout);
    return PASSED;
  }

  session session = {0};
  int status = BAD_USAGE;
  const cyto_result result =
      run(&session, &options, argv + optind, (size_t)(argc - optind), &error);
  fflush(stdout);
  if (result == CYTO_OK)
    status = print_summary(&session);
  else if (error.line)
    fprintf(stderr, "%s:%u: error: %s\n", session.groups[session.group_count - 1].path, error.line,
            error.message);
  else
    fprintf(stderr, "cyto: %s\n", error.message);
  for (size_t i = 0; i < session.group_count; i++) host_free_vectors(&session.groups[i].vectors);
  free(session.groups);
  return status;
}
