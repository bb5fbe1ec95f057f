// Times two threads against one, and checks every answer.
//
// The cores of a shared machine change speed one by one, so best times would flatter one thread, which
// needs only one of them to be fast. Each ratio here is the median over runs that follow one another.
#include "tests/bench/measure.h"
#include "tests/bench/worlds.h"

#include <err.h>
#include <pthread.h>
#include <stdio.h>

static const char *const rows[] = {"hash",   "collatz", "mandel", "ring",
                                   "random", "gather",  nullptr};
enum { FEW = 65536, MANY = 1000000 };

typedef struct trial {
  const bench_population *made;
  bench_setting setting;
  const bench_result *baseline;
  double milliseconds;
} trial;

static void *run_trial(void *argument) {
  trial *t = argument;
  const bench_result run = bench_run_world(t->made, t->setting);
  bench_check_answer(t->made->work.name, t->setting, &run, t->baseline);
  t->milliseconds = run.milliseconds;
  return nullptr;
}

static double time_on(trial t, uint32_t threads) {
  t.setting.threads = threads;
  run_trial(&t);
  return t.milliseconds;
}

/// The time for each world when two run at once. They share nothing, so this is the machine's limit.
static double time_apart(trial t) {
  cpu_set_t others;
  pthread_attr_t elsewhere;
  pthread_t thread;
  if (sched_getaffinity(0, sizeof others, &others) != 0) err(2, "sched_getaffinity");
  CPU_CLR(sched_getcpu(), &others);
  trial other = t;
  if (pthread_attr_init(&elsewhere) ||
      pthread_attr_setaffinity_np(&elsewhere, sizeof others, &others) ||
      pthread_create(&thread, &elsewhere, run_trial, &other))
    errx(2, "cannot start a thread on a second processor");
  run_trial(&t);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&elsewhere);
  return 1 / (1 / t.milliseconds + 1 / other.milliseconds);
}

enum { ONE_THREAD, TWO_THREADS, TIMES, GAIN = TIMES, LIMIT, COLUMNS };

static void measure(bench_workload work, const bench_options *options, bench_mean means[COLUMNS]) {
  static double figures[COLUMNS][BENCH_MOST_ROUNDS];
  bench_population made = bench_prepare(work);
  const bench_result baseline = bench_run_baseline(&made);
  const trial t = {&made, {options->engine, .threads = 1}, .baseline = &baseline};
  size_t rounds = 0;
  for (unsigned run = 0; run < options->runs; run++) {
    BENCH_FOR_A_WHILE {
      if (rounds == BENCH_MOST_ROUNDS) break;
      const double apart = time_apart(t), one = time_on(t, 1), two = time_on(t, 2);
      figures[ONE_THREAD][rounds] = one;
      figures[TWO_THREADS][rounds] = two;
      figures[GAIN][rounds] = one / two;
      figures[LIMIT][rounds++] = one / apart;
    }
  }
  bench_release(&made);

  printf("%-8s", work.name);
  bench_print_number(work.agents, 0);
  for (size_t i = 0; i < COLUMNS; i++) {
    const double median = bench_median_of(figures[i], rounds);
    if (i < TIMES)
      bench_print_number(median, 1);
    else
      bench_print_ratio(median);
    bench_add(&means[i], median);
  }
  putchar('\n');
}

static void measure_kind(const bench_options *options, bench_kind kind, uint32_t agents) {
  bench_mean means[COLUMNS] = {};
  for (const char *const *row = rows; *row; row++) {
    bench_workload work = bench_find_workload(*row);
    work.agents = agents;
    if (work.kind == kind && bench_is_chosen(options, *row)) measure(work, options, means);
  }
  if (means[GAIN].count < 2) return;
  printf("%-*s", 8 + BENCH_CELL * (1 + TIMES), "geometric mean");
  for (size_t i = TIMES; i < COLUMNS; i++) bench_print_ratio(bench_mean_of(means[i]));
  putchar('\n');
}

int main(int argc, char **argv) {
  static const char *const names[] = {"agents", "1 thread", "2 threads", "2 vs 1", "apart"};
  const bench_options options = bench_parse_options(argc, argv, 15, rows);
  setlinebuf(stdout);
  printf("Threads on engine %s: milliseconds to make the world and run it, as medians of at least "
         "%u.\n"
         "`apart` is what the machine gains by running two worlds at once, each on one "
         "thread.\n\n%-8s",
         options.engine, options.runs, "work");
  for (size_t i = 0; i < BENCH_COUNT(names); i++) bench_print_text(names[i]);
  putchar('\n');
  measure_kind(&options, BENCH_COMPUTING, FEW);
  measure_kind(&options, BENCH_COMPUTING, MANY);
  measure_kind(&options, BENCH_MESSAGING, MANY);
  printf("\nEvery answer is right.\n");
  return 0;
}
