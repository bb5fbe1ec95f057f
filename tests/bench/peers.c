// Times one agent beside native C and other interpreters, each as a whole process, and checks every
// answer.
#include "tests/bench/measure.h"
#include "tests/bench/process.h"

#include <stdio.h>
#include <stdlib.h>

#define NATIVE_LINE(program) BUILD_FOLDER "/bench/" program " $KERNEL $SIZE"
#define LUA_LINE(program) program " tests/bench/kernels/kernels.lua $KERNEL $SIZE " KERNEL_FOLDER
#define CYTO_LINE(program, folder) \
  BUILD_FOLDER program " run " folder "/$KERNEL.s --set R1=$SIZE --engine $ENGINE --json"

typedef enum { NATIVE, LUA, LUAJIT, WASM3, IWASM, CYTO, CYTO_DOUBT, CYTO_CLANG, PEERS } peer;

static const struct {
  const char *name;
  bench_command command;
  bool computes_in_doubles;
} peers[PEERS] = {
    [NATIVE] = {"native C", {.lines = {NATIVE_LINE("native")}}, false},
    [LUA] = {"lua5.4", {.lines = {LUA_LINE("lua5.4")}}, true},
    [LUAJIT] = {"luajit", {.lines = {LUA_LINE("luajit -joff")}}, true},
    [WASM3] = {"wasm3", {.lines = BENCH_WASM3_LINES}, false},
    [IWASM] = {"iwasm", {.lines = BENCH_WASM_LINES("iwasm --interp -f")}, false},
    [CYTO] = {"cyto", {{CYTO_LINE("/cyto", KERNEL_FOLDER)}, BENCH_JSON_R0}, false},
    [CYTO_DOUBT] = {"doubt", {{CYTO_LINE("/cyto", DOUBT_FOLDER)}, BENCH_JSON_R0}, false},
    [CYTO_CLANG] = {"clang", {{CYTO_LINE("/clang/cyto", KERNEL_FOLDER)}, BENCH_JSON_R0}, false},
};

/// The speed of `subject` against the fastest of a range of peers.
static const struct {
  const char *name;
  peer subject, first_rival, last_rival;
} ratios[] = {
    {"vs C", CYTO, NATIVE, NATIVE},    {"vs Lua", CYTO, LUA, LUAJIT},
    {"vs best", CYTO, LUA, IWASM},     {"doubt", CYTO_DOUBT, LUA, IWASM},
    {"clang", CYTO_CLANG, LUA, IWASM},
};
enum { RATIOS = BENCH_COUNT(ratios) };

typedef struct kernel {
  const char *name;
  uint32_t size;
} kernel;

#define KERNEL(name, size, ...) {#name, size},
#define KERNEL_NAME(name, ...) #name,
static const kernel tuning_kernels[] = {BENCH_TUNING_KERNELS(KERNEL){}};
static const kernel held_out_kernels[] = {BENCH_HELD_OUT_KERNELS(KERNEL){}};
static const char *const kernel_names[] = {BENCH_KERNELS(KERNEL_NAME) nullptr};

/// The peers take turns, so that a slow spell of the machine falls on all alike.
static void time_kernel(const kernel *work, unsigned runs, double best[PEERS]) {
  bench_choose_kernel(work->name, work->size);
  const uint32_t with_floats = bench_answer_of(NATIVE_LINE("native"));
  const uint32_t with_doubles = bench_answer_of(NATIVE_LINE("native-double"));
  for (peer i = 0; i < PEERS; i++) best[i] = INFINITY;
  while (runs--)
    for (peer i = 0; i < PEERS; i++) {
      const uint32_t expected = peers[i].computes_in_doubles ? with_doubles : with_floats;
      BENCH_FOR_A_WHILE best[i] = fmin(best[i], bench_time_command(&peers[i].command, expected));
    }
}

static void print_row(const char *name, const double best[PEERS], bench_mean means[RATIOS]) {
  printf("%-8s", name);
  for (peer i = 0; i < PEERS; i++) bench_print_number(best[i], 1);
  for (size_t i = 0; i < RATIOS; i++) {
    double rival = INFINITY;
    for (peer j = ratios[i].first_rival; j <= ratios[i].last_rival; j++)
      rival = fmin(rival, best[j]);
    bench_print_ratio(rival / best[ratios[i].subject]);
    bench_add(&means[i], rival / best[ratios[i].subject]);
  }
  putchar('\n');
}

static void measure_set(const kernel *set, const char *caption, const bench_options *options) {
  bench_mean means[RATIOS] = {};
  for (const kernel *work = set; work->name; work++) {
    if (!bench_is_chosen(options, work->name)) continue;
    double best[PEERS];
    time_kernel(work, options->runs, best);
    print_row(work->name, best, means);
  }
  if (means[0].count == 0) return;
  printf("%-*s", 8 + BENCH_CELL * PEERS, caption);
  for (size_t i = 0; i < RATIOS; i++) bench_print_ratio(bench_mean_of(means[i]));
  printf("\n\n");
}

static void print_heading(const bench_options *options) {
  printf("One agent on engine %s: milliseconds for the whole process, best in %u rounds.\n"
         "luajit runs with -joff.\n"
         "`doubt` is cyto with doubt in its registers, and `clang` is cyto built by clang. "
         "Ratios are cyto's\nspeed against C, the faster Lua, and (the last three) the best other "
         "interpreter.\n\n%-8s",
         options->engine, options->runs, "kernel");
  for (peer i = 0; i < PEERS; i++) bench_print_text(peers[i].name);
  for (size_t i = 0; i < RATIOS; i++) bench_print_text(ratios[i].name);
  putchar('\n');
}

int main(int argc, char **argv) {
  const bench_options options = bench_parse_options(argc, argv, 5, kernel_names);
  setenv("ENGINE", options.engine, true);
  setlinebuf(stdout);
  print_heading(&options);
  measure_set(tuning_kernels, "geometric mean, tuning kernels", &options);
  measure_set(held_out_kernels, "geometric mean, held-out kernels", &options);
  printf("Every answer is right. A dash is a program that is not on PATH.\n");
  return 0;
}
