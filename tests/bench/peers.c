// Times one agent beside native C and other interpreters, each as a whole process, and checks every
// answer. It runs in the repository's root; BUILD_FOLDER is where make put the programs.
#include "tests/bench/kernels/kernels.h"
#include "tests/bench/measure.h"

#include <err.h>
#include <errno.h>
#include <fcntl.h>
#include <jansson.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>
#include <wordexp.h>

#define NATIVE_COMMAND(program) BUILD_FOLDER "/bench/" program " $KERNEL $SIZE"
#define LUA_COMMAND(program) program " tests/bench/kernels/kernels.lua $KERNEL $SIZE " KERNEL_FOLDER
#define WASM_COMMAND(program, module) \
  program " bench_$KERNEL " BUILD_FOLDER "/bench/" module ".wasm $SIZE"

typedef enum { NATIVE, LUA, WASM, CYTO, FAMILIES } family;

typedef struct peer {
  const char *name;
  family family;
  bool missing;
  const char *commands[2]; // of two, the faster counts
} peer;

static peer peers[] = {
    {"native C", NATIVE, .commands = {NATIVE_COMMAND("native")}},
    {"lua5.4", LUA, .commands = {LUA_COMMAND("lua5.4")}},
    {"luajit -joff", LUA, .commands = {LUA_COMMAND("luajit -joff")}},
    {"wasm3", WASM,
     .commands = {WASM_COMMAND("wasm3 --func", "selects"),
                  WASM_COMMAND("wasm3 --func", "branches")}},
    {"iwasm", WASM,
     .commands = {WASM_COMMAND("iwasm --interp -f", "selects"),
                  WASM_COMMAND("iwasm --interp -f", "branches")}},
    {"cyto", CYTO,
     .commands = {BUILD_FOLDER "/cyto run " KERNEL_FOLDER
                               "/$KERNEL.s --set R1=$SIZE --engine $ENGINE --json"}},
};
enum { PEERS = BENCH_COUNT(peers) };

#define KERNEL_NAME(name, ...) #name,
#define KERNEL_SIZE(name, size, ...) #size,
static const char *const kernel_names[] = {BENCH_KERNELS(KERNEL_NAME) NULL};
static const char *const kernel_sizes[] = {BENCH_KERNELS(KERNEL_SIZE)};

typedef struct process {
  double milliseconds;
  int status;
  char output[4096]; // standard output and error together
} process;

/// Runs a command, with variables expanded but no shell. Returns false if it is not installed.
static bool run_process(const char *command, process *result) {
  wordexp_t words;
  int ends[2];
  if (wordexp(command, &words, WRDE_NOCMD | WRDE_UNDEF) != 0) errx(2, "cannot expand %s", command);
  if (pipe2(ends, O_CLOEXEC) != 0) err(2, "pipe");
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, ends[1], STDERR_FILENO);

  const double start = bench_now();
  pid_t child;
  const int failure =
      posix_spawnp(&child, *words.we_wordv, &actions, NULL, words.we_wordv, environ);
  if (failure && failure != ENOENT) errx(2, "%s: %s", *words.we_wordv, strerror(failure));
  close(ends[1]);
  FILE *output = fdopen(ends[0], "r");
  if (!output) err(2, "pipe");
  result->output[fread(result->output, 1, sizeof result->output - 1, output)] = 0;
  fclose(output);
  if (!failure && waitpid(child, &result->status, 0) < 0) err(2, "waitpid");
  result->milliseconds = bench_now() - start;

  posix_spawn_file_actions_destroy(&actions);
  wordfree(&words);
  return !failure;
}

/// R0 in Cyto's JSON, or the first number in another's output; -1 if there is none.
static long long answer_in(const process *run, family printed_by) {
  if (run->status != 0) return -1;
  if (printed_by != CYTO) {
    const char *digits = strpbrk(run->output, "0123456789");
    return digits ? strtoll(digits, NULL, 0) : -1;
  }
  json_int_t answer = -1;
  json_t *report = json_loads(run->output, 0, NULL);
  json_unpack(report, "{s:[{s:[I]}]}", "agents", "registers", &answer);
  json_decref(report);
  return answer;
}

static long long native_answer(const char *command) {
  process run;
  const long long answer = run_process(command, &run) ? answer_in(&run, NATIVE) : -1;
  if (answer < 0) errx(2, "%s gave no answer; use `make bench`", command);
  return answer;
}

/// One run of each of a peer's commands; the best time, or infinity if the peer is missing.
static double time_peer(peer *runner, const char *kernel, long long expected) {
  double best = INFINITY;
  for (size_t i = 0; i < BENCH_COUNT(runner->commands) && runner->commands[i]; i++) {
    process run;
    runner->missing = !run_process(runner->commands[i], &run);
    if (runner->missing && runner->family == CYTO) errx(2, "cyto is not built; use `make bench`");
    if (runner->missing) break;
    if (answer_in(&run, runner->family) != expected)
      errx(1, "%s: the answer is %lld, but %s printed:\n%s", kernel, expected, runner->name,
           run.output);
    best = fmin(best, run.milliseconds);
  }
  return best;
}

/// The peers take turns, so that a slow spell of the machine falls on all alike.
static void time_kernel(size_t kernel, unsigned runs, double best[PEERS]) {
  setenv("KERNEL", kernel_names[kernel], true);
  setenv("SIZE", kernel_sizes[kernel], true);
  const long long with_floats = native_answer(NATIVE_COMMAND("native"));
  const long long with_doubles = native_answer(NATIVE_COMMAND("native-double"));
  for (size_t i = 0; i < PEERS; i++) best[i] = INFINITY;
  while (runs--)
    for (size_t i = 0; i < PEERS; i++) {
      const long long expected = peers[i].family == LUA ? with_doubles : with_floats;
      best[i] = fmin(best[i], time_peer(&peers[i], kernel_names[kernel], expected));
    }
}

static void print_cell(double number, int decimals, const char *unit) {
  if (isfinite(number))
    printf(" %*.*f%s", 12 - (int)strlen(unit), decimals, number, unit);
  else
    printf(" %12s", "-");
}

static const char *const ratio_names[] = {"vs Lua", "vs fastest", "vs native"};
enum { RATIOS = BENCH_COUNT(ratio_names) };

static void print_row(const char *kernel, const double best[PEERS], bench_mean means[RATIOS]) {
  double fastest[FAMILIES] = {INFINITY, INFINITY, INFINITY, INFINITY};
  printf("%-8s", kernel);
  for (size_t i = 0; i < PEERS; i++) {
    print_cell(best[i], 1, "");
    fastest[peers[i].family] = fmin(fastest[peers[i].family], best[i]);
  }
  const double rivals[RATIOS] = {fastest[LUA], fmin(fastest[LUA], fastest[WASM]), fastest[NATIVE]};
  for (size_t i = 0; i < RATIOS; i++) {
    print_cell(rivals[i] / fastest[CYTO], 2, "x");
    bench_add(&means[i], rivals[i] / fastest[CYTO]);
  }
  putchar('\n');
}

static void print_heading(const bench_options *options) {
  printf("One agent on engine %s: milliseconds for the whole process, best of %u.\n"
         "Ratios are Cyto's speed against the faster Lua, the fastest other interpreter, and C.\n\n"
         "%-8s",
         options->engine, options->runs, "kernel");
  for (size_t i = 0; i < PEERS; i++) printf(" %12s", peers[i].name);
  for (size_t i = 0; i < RATIOS; i++) printf(" %12s", ratio_names[i]);
  putchar('\n');
}

int main(int argc, char **argv) {
  const bench_options options = bench_parse_options(argc, argv, 5, kernel_names);
  setenv("ENGINE", options.engine, true);
  setlinebuf(stdout);
  print_heading(&options);

  bench_mean means[RATIOS] = {0};
  for (size_t kernel = 0; kernel_names[kernel]; kernel++) {
    if (!bench_is_chosen(&options, kernel_names[kernel])) continue;
    double best[PEERS];
    time_kernel(kernel, options.runs, best);
    print_row(kernel_names[kernel], best, means);
  }

  printf("%-*s", 8 + 13 * PEERS, "geometric mean");
  for (size_t i = 0; i < RATIOS; i++) print_cell(bench_mean_of(means[i]), 2, "x");
  printf("\n\nEvery answer is right.\n");
  for (size_t i = 0; i < PEERS; i++)
    if (peers[i].missing) printf("Left out: %s, which is not on PATH.\n", peers[i].name);
  return 0;
}
