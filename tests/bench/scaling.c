// Measures how time and memory grow with the agents, and how long the command takes to start.
// Every answer is checked.
#include "tests/bench/measure.h"
#include "tests/bench/process.h"
#include "tests/bench/worlds.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_ROW "start"
static const char *const rows[] = {"collatz", "ring", "waiting", START_ROW, nullptr};
enum { WORLD_ROWS = BENCH_COUNT(rows) - 2 };

enum { FEW, MANY, SIZES };
static const uint32_t agent_counts[SIZES] = {100000, 1000000};

/// Runs a world in a process of its own, where no earlier run has left a peak or free memory.
static bench_result run_apart(bench_workload work, const char *engine) {
  bench_result *shared =
      mmap(nullptr, sizeof *shared, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
  if (shared == MAP_FAILED) err(2, "mmap");
  fflush(stdout);
  const pid_t child = fork();
  if (child < 0) err(2, "fork");
  if (child == 0) {
    const bench_setting setting = {engine, .threads = 1};
    const bench_population made = bench_prepare(work);
    *shared = bench_run_world(&made, setting);
    const bench_result baseline = bench_run_baseline(&made);
    bench_check_answer(work.name, setting, shared, &baseline);
    _exit(0);
  }
  int status;
  if (waitpid(child, &status, 0) < 0) err(2, "waitpid");
  if (status != 0) errx(1, "%s failed with %u agents", work.name, work.agents);
  const bench_result run = *shared;
  munmap(shared, sizeof *shared);
  return run;
}

static void print_growth(double few, double many, double growth) {
  bench_print_number(few, 1);
  bench_print_number(many, 1);
  bench_print_ratio(growth);
}

/// Best times would flatter the small world, which fits in a shorter quiet spell of a shared machine.
static void measure_world(const char *name, const bench_options *options) {
  static double times[SIZES][BENCH_MOST_ROUNDS], growths[BENCH_MOST_ROUNDS];
  bench_workload work = bench_find_workload(name);
  double megabytes[SIZES] = {};
  const size_t rounds = options->runs;
  for (size_t pair = 0; pair < rounds; pair++) {
    for (size_t i = 0; i < SIZES; i++) {
      work.agents = agent_counts[i];
      const bench_result result = run_apart(work, options->engine);
      times[i][pair] = result.milliseconds;
      megabytes[i] = fmax(megabytes[i], result.bytes / 1e6);
    }
    growths[pair] = times[MANY][pair] / times[FEW][pair];
  }
  printf("%-8s", name);
  print_growth(bench_median_of(times[FEW], rounds), bench_median_of(times[MANY], rounds),
               bench_median_of(growths, rounds));
  print_growth(megabytes[FEW], megabytes[MANY], megabytes[MANY] / megabytes[FEW]);
  bench_print_number(megabytes[MANY] * 1e6 / agent_counts[MANY], 0);
  putchar('\n');
}

static void measure_start(const bench_options *options) {
  static const bench_command cyto = {
      {BUILD_FOLDER "/cyto run tests/bench/one_line.s --engine $ENGINE"}, BENCH_LAST_WORD};
  static const bench_command lua = {{"lua5.4 -e 'print(42)'"}, BENCH_LAST_WORD};
  const unsigned runs = 20 * options->runs;
  double cyto_best = INFINITY, lua_best = INFINITY;
  setenv("ENGINE", options->engine, true);
  for (unsigned run = 0; run < runs; run++) {
    cyto_best = fmin(cyto_best, bench_time_command(&cyto, 42));
    lua_best = fmin(lua_best, bench_time_command(&lua, 42));
  }
  if (isinf(lua_best)) errx(2, "lua5.4 is not on PATH; run `make setup`");
  printf("\nA one-line program, best of %u: cyto run takes %.2f ms and lua5.4 %.2f ms, so %.2fx "
         "the time.\n",
         runs, cyto_best, lua_best, cyto_best / lua_best);
}

static void print_heading(const bench_options *options) {
  static const char *const names[] = {"ms",      "10x: ms", "growth", "MB",
                                      "10x: MB", "growth",  "B/agent"};
  printf("%u agents and ten times as many, on engine %s with 1 thread: the medians of %u pairs of "
         "runs, and peak memory.\n\n%-8s",
         agent_counts[FEW], options->engine, options->runs, "work");
  for (size_t i = 0; i < BENCH_COUNT(names); i++) bench_print_text(names[i]);
  putchar('\n');
}

int main(int argc, char **argv) {
  const bench_options options = bench_parse_options(argc, argv, 25, rows);
  setlinebuf(stdout);
  print_heading(&options);
  for (size_t i = 0; i < WORLD_ROWS; i++)
    if (bench_is_chosen(&options, rows[i])) measure_world(rows[i], &options);
  if (bench_is_chosen(&options, START_ROW)) measure_start(&options);
  printf("\nEvery answer is right.\n");
  return 0;
}
