// Times populations through the library, and checks every answer.
#include "fast/lanes/gang.h"
#include "tests/bench/measure.h"
#include "tests/bench/process.h"
#include "tests/bench/worlds.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *const rows[] = {"hash", "collatz", "mandel", "primes",   "fib",
                                   "ring", "random",  "gather", "programs", nullptr};

/// The kinds that have a geometric mean.
static const char *const mean_names[BENCH_KINDS] = {[BENCH_COMPUTING] = "the computing rows",
                                                    [BENCH_MESSAGING] = "the messaging rows"};

enum { NO_VECTORS = 32 };

// Other engines have no lanes, so they get only the first two columns.
typedef enum { BASELINE, ONE_THREAD, NO_LANES, WASM3, COLUMNS } column;

/// Each column but ONE_THREAD also has a ratio with it.
static const struct {
  const char *name, *ratio_name;
  uint32_t vector_bits;
} settings[COLUMNS] = {
    [BASELINE] = {"baseline", "vs base", 0},
    [ONE_THREAD] = {"1 thread", nullptr, 0},
    [NO_LANES] = {"no lanes", "vs none", NO_VECTORS},
    [WASM3] = {"wasm3", "vs wasm3", 0},
};

static double time_wasm3(const bench_workload *work, const bench_result *baseline) {
  static const bench_command wasm3 = {.lines = BENCH_WASM3_LINES};
  if (work->kind != BENCH_COMPUTING) return INFINITY;
  bench_choose_kernel(work->name, work->agents);
  return bench_time_command(&wasm3, (uint32_t)strtoul(baseline->answer.text, nullptr, 10));
}

static double time_column(column which, const bench_population *made, const char *engine,
                          const bench_result *baseline) {
  if (which == BASELINE) return bench_run_baseline(made).milliseconds;
  if (which == WASM3) return time_wasm3(&made->work, baseline);
  const bench_setting setting = {engine, 1, settings[which].vector_bits};
  const bench_result run = bench_run_world(made, setting);
  bench_check_answer(made->work.name, setting, &run, baseline);
  return run.milliseconds;
}

static void measure(bench_workload work, const bench_options *options, column count,
                    double best[COLUMNS]) {
  bench_population made = bench_prepare(work);
  for (column i = 0; i < COLUMNS; i++) best[i] = INFINITY;
  const bench_result baseline = bench_run_baseline(&made);
  for (unsigned run = 0; run < options->runs; run++) {
    for (column i = 0; i < count; i++)
      BENCH_FOR_A_WHILE best[i] = fmin(best[i], time_column(i, &made, options->engine, &baseline));
  }
  bench_release(&made);
}

static void print_row(const bench_workload *work, column count, const double best[COLUMNS],
                      bench_mean means[COLUMNS]) {
  printf("%-8s", work->name);
  bench_print_number(work->agents, 0);
  for (column i = 0; i < count; i++) bench_print_number(best[i], 1);
  for (column i = 0; i < count; i++) {
    if (!settings[i].ratio_name) continue;
    const double ratio = best[i] / best[ONE_THREAD];
    bench_print_ratio(ratio);
    bench_add(&means[i], ratio);
  }
  putchar('\n');
}

static void print_means(const char *name, column count, const bench_mean means[COLUMNS]) {
  printf("mean of %-*s", BENCH_CELL * (1 + (int)count), name);
  for (column i = 0; i < count; i++)
    if (settings[i].ratio_name) bench_print_ratio(bench_mean_of(means[i]));
  putchar('\n');
}

/// The lowest limit under which the engine chooses the same lanes as with no limit.
static unsigned vector_bits_in_use(void) {
  unsigned bits = NO_VECTORS;
  while (fast_choose_lanes(bits) != fast_choose_lanes(0)) bits *= 2;
  return bits;
}

static void print_heading(const bench_options *options, column count) {
  printf("Populations on engine %s: milliseconds to make the world and run it.\n"
         "Each is the best in %u rounds, which repeat it for %d ms.\n"
         "The baseline is scalar C, or for `programs` the engine ref.\nMeans are geometric, and "
         "leave out primes (memory) and fib (calls).\n",
         options->engine, options->runs, BENCH_WHILE_MS);
  if (count > NO_LANES)
    printf("Lanes use %u-bit vectors. `no lanes` is 1 thread without them, and `vs` is the speed "
           "of 1 thread.\n",
           vector_bits_in_use());
  printf("\n%-8s", "work");
  bench_print_text("agents");
  for (column i = 0; i < count; i++)
    bench_print_text(i == ONE_THREAD && count < COLUMNS ? options->engine : settings[i].name);
  for (column i = 0; i < count; i++)
    if (settings[i].ratio_name) bench_print_text(settings[i].ratio_name);
  putchar('\n');
}

static void measure_rows(const bench_options *options, column count) {
  bench_mean means[BENCH_KINDS][COLUMNS] = {};
  for (const char *const *row = rows; *row; row++) {
    const bench_workload work = bench_find_workload(*row);
    if (!bench_is_chosen(options, *row)) continue;
    double best[COLUMNS];
    measure(work, options, count, best);
    print_row(&work, count, best, means[work.kind]);
  }
  for (bench_kind kind = 0; kind < BENCH_KINDS; kind++)
    if (mean_names[kind] && means[kind][BASELINE].count > 1)
      print_means(mean_names[kind], count, means[kind]);
}

int main(int argc, char **argv) {
  const bench_options options = bench_parse_options(argc, argv, 5, rows);
  const column count = strcmp(options.engine, "fast") == 0 ? COLUMNS : ONE_THREAD + 1;
  setlinebuf(stdout);
  print_heading(&options, count);

  measure_rows(&options, count);
  printf("\nEvery answer is right.\n");
  return 0;
}
