// The harness without libFuzzer or sanitizers: it runs input files and seeded, generated inputs.
#include "fuzz/generate.h"
#include "fuzz/harness.h"

#include <err.h>
#include <errno.h>
#include <getopt.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char usage[] =
    "usage: %s [--engine NAME] [--generate COUNT] [--seed FIRST] [--show] [FILE]...\n"
    "Compares the engines on each FILE, and on COUNT inputs made from the seeds FIRST (0) and up.\n"
    "  --engine NAME  compare only this engine with the reference; it must be able to run\n"
    "  --show         print each input as text, and run nothing\n";

enum { HANG_SECONDS = 60 };

typedef struct options {
  const char *engine;
  uint64_t count, seed;
  bool show;
} options;

static uint64_t parse_number(const char *flag, const char *text) {
  char *end;
  errno = 0;
  const uint64_t number = strtoull(text, &end, 10);
  if (*text < '0' || *text > '9' || *end || errno)
    errx(2, "%s needs a number, not '%s'", flag, text);
  return number;
}

static options parse_options(int argc, char **argv) {
  static const struct option flags[] = {
      {"engine", required_argument, NULL, 'e'}, {"generate", required_argument, NULL, 'g'},
      {"seed", required_argument, NULL, 's'},   {"show", no_argument, NULL, 'w'},
      {"help", no_argument, NULL, 'h'},         {0}};
  options chosen = {0};
  for (int flag; (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;) {
    switch (flag) {
    case 'e': chosen.engine = optarg; break;
    case 'g': chosen.count = parse_number("--generate", optarg); break;
    case 's': chosen.seed = parse_number("--seed", optarg); break;
    case 'w': chosen.show = true; break;
    case 'h': printf(usage, argv[0]); exit(0);
    default: fprintf(stderr, usage, argv[0]); exit(2);
    }
  }
  if (optind == argc && chosen.count == 0) errx(2, "name a file, or give --generate; see --help");
  return chosen;
}

// How to run the current input again. It is made beforehand, so that a signal handler can print it.
static char reproducer[4096];

static void print_reproducer(int signal_number) {
  if (write(STDERR_FILENO, reproducer, strlen(reproducer)) < 0) _exit(1);
  if (signal_number) raise(signal_number);
}

static void catch_crashes(void) {
  static const int signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT, SIGALRM};
  const struct sigaction action = {.sa_handler = print_reproducer, .sa_flags = SA_RESETHAND};
  for (size_t i = 0; i < FUZZ_COUNT(signals); i++) sigaction(signals[i], &action, NULL);
}

static void read_input(const char *path, fuzz_input *input) {
  uint8_t bytes[FUZZ_INPUT_BYTES]; // later bytes mean nothing
  FILE *file = fopen(path, "rb");
  if (!file) err(2, "%s", path);
  const size_t size = fread(bytes, 1, sizeof bytes, file);
  if (ferror(file)) err(2, "%s", path);
  fclose(file);
  fuzz_unpack(bytes, size, input);
}

static void make_input(uint64_t seed, fuzz_input *input) {
  fuzz_random random = {.seed = seed};
  fuzz_generate(&random, input);
  for (uint32_t changes = FUZZ_ANY(&random, 0, 0, 1, 4); changes--;) fuzz_mutate(&random, input);
}

/// `arguments` name the input on a command line.
static void try_input(fuzz_harness *harness, const options *chosen, const fuzz_input *input,
                      const char *arguments) {
  if (chosen->show) {
    fuzz_describe(input, stdout);
    return;
  }
  snprintf(reproducer, sizeof reproducer, "Replay it with: %s %s%s%s\n", program_invocation_name,
           arguments, chosen->engine ? " --engine " : "", chosen->engine ? chosen->engine : "");
  alarm(HANG_SECONDS);
  if (fuzz_check(harness, input)) return;
  print_reproducer(0);
  exit(1);
}

static void print_totals(const fuzz_harness *harness) {
  printf("%" PRIu64 " inputs, %" PRIu64 " ticks, %" PRIu64 " steps: no difference between",
         harness->inputs, harness->ticks, harness->steps);
  for (size_t i = 0; i < harness->count; i++)
    printf("%s %s%s", i ? "," : "", harness->contenders[i].engine,
           harness->contenders[i].eager ? " (eager)" : "");
  puts(".");
}

int main(int argc, char **argv) {
  const options chosen = parse_options(argc, argv);
  fuzz_harness harness = chosen.show ? (fuzz_harness){0} : fuzz_open(chosen.engine);
  catch_crashes();
  fuzz_input input = {0};
  for (int i = optind; i < argc; i++) {
    read_input(argv[i], &input);
    try_input(&harness, &chosen, &input, argv[i]);
  }
  for (uint64_t i = 0; i < chosen.count; i++) {
    char arguments[64];
    snprintf(arguments, sizeof arguments, "--generate 1 --seed %" PRIu64, chosen.seed + i);
    make_input(chosen.seed + i, &input);
    try_input(&harness, &chosen, &input, arguments);
  }
  if (!chosen.show) print_totals(&harness);
  return 0;
}
