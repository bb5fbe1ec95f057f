// What the benchmark programs share: options, the clock, means and cells of tables.
#ifndef CYTO_TESTS_BENCH_MEASURE_H
#define CYTO_TESTS_BENCH_MEASURE_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>

#define BENCH_COUNT(array) (sizeof(array) / sizeof *(array))

typedef struct bench_options {
  const char *engine;
  unsigned runs; // each time is the best of this many
  char **names;  // the rows to run; all if there are none
  int name_count;
} bench_options;

/// Reads `[--engine NAME] [--runs N] [ROW]...`, or exits. `rows` ends with nullptr.
bench_options bench_parse_options(int argc, char **argv, unsigned runs, const char *const *rows);
bool bench_is_chosen(const bench_options *options, const char *row);

/// Milliseconds on a steady clock.
double bench_now(void);

/// Repeats what follows for a while, and does it at least once. A few short runs could all fall in one
/// busy spell of a shared machine.
enum { BENCH_WHILE_MS = 500 };
#define BENCH_FOR_A_WHILE for (double end_ = bench_now() + BENCH_WHILE_MS; bench_now() < end_;)

enum { BENCH_MOST_ROUNDS = 4096 }; // of which a median is taken
/// Sorts the figures.
double bench_median_of(double *figures, size_t count);

enum { BENCH_CELL = 10 }; // the width of a column

void bench_print_text(const char *text);
/// These print a dash for a figure that was not measured, and so is not finite.
void bench_print_number(double number, int decimals);
void bench_print_ratio(double ratio);

/// A geometric mean in the making.
typedef struct bench_mean {
  double log_sum;
  unsigned count;
} bench_mean;

static inline void bench_add(bench_mean *mean, double ratio) {
  mean->log_sum += log(ratio);
  mean->count++;
}

static inline double bench_mean_of(bench_mean mean) { return exp(mean.log_sum / mean.count); }

#endif
