#include "tests/bench/measure.h"

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

[[noreturn]] static void exit_with_usage(const char *program, const char *const *rows) {
  fprintf(stderr, "usage: %s [--engine NAME] [--runs 1..1000] [ROW]...\nrows:", program);
  for (; *rows; rows++) fprintf(stderr, " %s", *rows);
  fputc('\n', stderr);
  exit(2);
}

static bool is_row(const char *const *rows, const char *name) {
  while (*rows && strcmp(*rows, name) != 0) rows++;
  return *rows != nullptr;
}

bench_options bench_parse_options(int argc, char **argv, unsigned runs, const char *const *rows) {
  static const struct option flags[] = {
      {"engine", required_argument, nullptr, 'e'}, {"runs", required_argument, nullptr, 'r'}, {0}};
  bench_options options = {.engine = "fast", .runs = runs};
  for (int flag; (flag = getopt_long(argc, argv, "", flags, nullptr)) != -1;) {
    if (flag == 'e') {
      options.engine = optarg;
      continue;
    }
    char *end = nullptr;
    const unsigned long number = flag == 'r' ? strtoul(optarg, &end, 10) : 0;
    if (number < 1 || number > 1000 || *end) exit_with_usage(argv[0], rows);
    options.runs = (unsigned)number;
  }
  options.names = argv + optind;
  options.name_count = argc - optind;
  for (int i = 0; i < options.name_count; i++)
    if (!is_row(rows, options.names[i])) exit_with_usage(argv[0], rows);
  return options;
}

bool bench_is_chosen(const bench_options *options, const char *row) {
  for (int i = 0; i < options->name_count; i++)
    if (strcmp(options->names[i], row) == 0) return true;
  return options->name_count == 0;
}

double bench_now(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static int compare_figures(const void *a, const void *b) {
  return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

double bench_median_of(double *figures, size_t count) {
  qsort(figures, count, sizeof *figures, compare_figures);
  return (figures[(count - 1) / 2] + figures[count / 2]) / 2;
}

void bench_print_text(const char *text) { printf(" %*s", BENCH_CELL - 1, text); }

static void print_figure(double number, int decimals, const char *unit) {
  char text[32];
  snprintf(text, sizeof text, "%.*f%s", decimals, number, unit);
  bench_print_text(isfinite(number) ? text : "-");
}

void bench_print_number(double number, int decimals) { print_figure(number, decimals, ""); }
void bench_print_ratio(double ratio) { print_figure(ratio, 2, "x"); }
