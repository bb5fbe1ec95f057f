// Times populations through the library, and checks every answer. A time runs from the making of
// the world to its last tick. The programs are built in, so this runs from any folder.
#include "host/cyto.h"
#include "spec/opcodes.h"
#include "tests/bench/kernels/kernels.h"
#include "tests/bench/measure.h"
#include "tests/bench/messages/messages.h"
#include "tests/bench/random.h"

#include <err.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define EMBED(folder, name)                                   \
  __asm__(".pushsection .rodata\n" #name "_source:\n"         \
          ".incbin \"tests/bench/" #folder "/" #name ".s\"\n" \
          ".byte 0\n.popsection");                            \
  extern const char name##_source[] __attribute__((visibility("hidden")))

EMBED(kernels, hash);
EMBED(kernels, collatz);
EMBED(kernels, mandel);
EMBED(messages, ring);
EMBED(messages, random);
EMBED(messages, gather);

typedef enum { COMPUTING, MESSAGING, PROGRAMS, KINDS } kind;
static const char *const kind_names[KINDS] = {"computing", "messaging", "programs"};

/// A row is measured against its C function, or against the reference engine if it has none.
typedef struct workload {
  const char *name;
  kind kind;
  uint32_t agents;
  const char *source;                                    // NULL gives each agent a random program
  uint32_t (*compute)(uint32_t items);                   // each agent does one item
  uint32_t (*exchange)(uint32_t agents, uint32_t ticks); // each agent sends one message a tick
  uint32_t ticks;
} workload;

static const workload workloads[] = {
    {"hash", COMPUTING, 65536, hash_source, .compute = bench_hash},
    {"collatz", COMPUTING, 65536, collatz_source, .compute = bench_collatz},
    {"mandel", COMPUTING, 65536, mandel_source, .compute = bench_mandel},
    {"ring", MESSAGING, 1000000, ring_source, .exchange = bench_ring, .ticks = 32},
    {"random", MESSAGING, 1000000, random_source, .exchange = bench_random, .ticks = 32},
    {"gather", MESSAGING, 1000000, gather_source, .exchange = bench_gather, .ticks = 8},
    {"programs", PROGRAMS, 100000, .source = NULL},
};
enum { WORKLOADS = BENCH_COUNT(workloads) };

static cyto_error failure;

static void require(cyto_result result) {
  if (result != CYTO_OK) errx(2, "%s", failure.message);
}

static void *allocate(size_t count, size_t size) {
  void *block = calloc(count, size);
  if (!block) err(2, "calloc");
  return block;
}

// Programs

enum { INSTRUCTIONS = 64, MOST_BYTES = INSTRUCTIONS * CYTO_SIZE_RI, USED_REGISTERS = 8 };

/// Straight-line arithmetic, as genetic programming makes it. Returns the length.
static uint32_t write_random_program(uint32_t id, uint8_t *code) {
  static const uint8_t binary[] = {CYTO_CADD, CYTO_CSUB, CYTO_CMUL, CYTO_CMIN, CYTO_CMAX,
                                   CYTO_CLT,  CYTO_AND,  CYTO_OR,   CYTO_XOR,  CYTO_SHL,
                                   CYTO_SHR,  CYTO_FCVT, CYTO_FADD, CYTO_FMUL};
  uint8_t *next = code;
  for (uint32_t i = 0; i < INSTRUCTIONS; i++) {
    const uint32_t bits = bench_draw(id, i), choice = bits % (BENCH_COUNT(binary) + 2);
    const uint8_t rd = (bits >> 8) % USED_REGISTERS, rs = (bits >> 12) % USED_REGISTERS;
    if (i >= USED_REGISTERS && choice < BENCH_COUNT(binary)) {
      next = mempcpy(next, (uint8_t[]){binary[choice], rd, rs}, CYTO_SIZE_RR);
      continue;
    }
    const uint8_t load[] = {CYTO_MOVI, (uint8_t)i, (uint8_t)(bits >> 16), (uint8_t)(bits >> 24)};
    const uint8_t add[] = {CYTO_ADDI, rd, load[2], load[3]};
    next = mempcpy(next, i < USED_REGISTERS ? load : add, CYTO_SIZE_RI);
  }
  return (uint32_t)(next - code);
}

/// All that a run needs and that is not timed.
typedef struct population {
  const workload *work;
  cyto_assembly *assembly;
  uint8_t *code;
  cyto_program *programs;
  uint32_t program_count;
  cyto_cell *r1, *r2;
} population;

static population prepare(const workload *work) {
  population made = {.work = work, .program_count = work->source ? 1 : work->agents};
  made.programs = allocate(made.program_count, sizeof *made.programs);
  if (work->source) {
    require(cyto_assemble(work->source, strlen(work->source), &made.assembly, &failure));
    made.programs[0] = cyto_assembly_program(made.assembly);
  } else {
    uint8_t *next = made.code = allocate(work->agents, MOST_BYTES);
    for (uint32_t id = 0; id < work->agents; id++) {
      made.programs[id] = (cyto_program){next, write_random_program(id, next)};
      next += made.programs[id].length;
    }
  }
  // A kernel does the items from R2 + 1 to R1; a message program runs for R1 ticks.
  made.r1 = allocate(work->agents, sizeof *made.r1);
  made.r2 = allocate(work->agents, sizeof *made.r2);
  for (uint32_t id = 0; id < work->agents; id++) {
    made.r1[id].value = work->compute ? id + 1 : work->ticks;
    made.r2[id].value = id;
  }
  return made;
}

static void release(population *made) {
  if (made->assembly) cyto_assembly_free(made->assembly);
  free(made->code);
  free(made->programs);
  free(made->r1);
  free(made->r2);
}

// Runs

typedef struct result {
  double milliseconds;
  cyto_digest answer; // a checksum in decimal, or the world's digest
} result;

static cyto_digest as_answer(uint32_t checksum) {
  cyto_digest answer;
  snprintf(answer.text, sizeof answer.text, "%u", checksum);
  return answer;
}

static cyto_digest answer_of(cyto_world *world, const workload *work) {
  if (!work->source) {
    cyto_digest digest;
    require(cyto_compute_digest(world, &digest, &failure));
    return digest;
  }
  uint32_t sum = 0;
  for (uint32_t id = 0; id < work->agents; id++) {
    cyto_agent agent;
    require(cyto_read_agent(world, id, &agent, NULL, &failure));
    sum += agent.registers[0].value;
  }
  return as_answer(BENCH_CHECKSUM(sum));
}

static result run_world(const population *made, const char *engine, uint32_t threads) {
  const workload *work = made->work;
  cyto_config config = {.parameters = cyto_default_parameters(work->agents),
                        .programs = made->programs,
                        .program_count = made->program_count,
                        .engine = engine,
                        .threads = threads};
  // The longest slice, so that one agent can read millions of messages in a few ticks.
  if (work->exchange) config.parameters.slice = 1 << 20;

  const double start = bench_now();
  cyto_world *world;
  cyto_summary summary;
  require(cyto_create(&config, &world, &failure));
  if (work->source) require(cyto_write_register(world, 0, work->agents, 1, made->r1, &failure));
  if (work->compute) require(cyto_write_register(world, 0, work->agents, 2, made->r2, &failure));
  require(cyto_run(world, CYTO_NO_TICK_LIMIT, &summary, &failure));
  const double milliseconds = bench_now() - start;

  if (summary.outcome != CYTO_FINISHED || summary.faulted)
    errx(1, "%s: engine %s %s, with %u faults", work->name, engine,
         cyto_outcome_name(summary.outcome), summary.faulted);
  const result run = {milliseconds, answer_of(world, work)};
  cyto_destroy(world);
  return run;
}

static result run_baseline(const population *made) {
  const workload *work = made->work;
  if (!work->source) return run_world(made, "ref", 1);
  const double start = bench_now();
  const uint32_t checksum =
      work->compute ? work->compute(work->agents) : work->exchange(work->agents, work->ticks);
  return (result){bench_now() - start, as_answer(checksum)};
}

/// The best times: best[0] of the baseline, and best[n] of the engine on n threads.
static void measure(const workload *work, const bench_options *options, uint32_t most_threads,
                    double best[3]) {
  population made = prepare(work);
  for (unsigned i = 0; i < options->runs; i++) {
    const result baseline = run_baseline(&made);
    best[0] = fmin(best[0], baseline.milliseconds);
    for (uint32_t threads = 1; threads <= most_threads; threads++) {
      const result run = run_world(&made, options->engine, threads);
      if (strcmp(run.answer.text, baseline.answer.text) != 0)
        errx(1, "%s: the answer is %s, but engine %s with --threads %u gave %s", work->name,
             baseline.answer.text, options->engine, threads, run.answer.text);
      best[threads] = fmin(best[threads], run.milliseconds);
    }
  }
  release(&made);
}

int main(int argc, char **argv) {
  const char *names[WORKLOADS + 1] = {0};
  for (size_t i = 0; i < WORKLOADS; i++) names[i] = workloads[i].name;
  const bench_options options = bench_parse_options(argc, argv, 3, names);
  const bool threaded = strcmp(options.engine, "fast") == 0; // no other engine starts threads

  setlinebuf(stdout);
  printf("Populations on engine %s: milliseconds to make the world and run it, best of %u.\n\n"
         "%-10s %8s %8s %9s %9s %12s%s\n",
         options.engine, options.runs, "work", "agents", "baseline", "its time",
         threaded ? "1 thread" : options.engine, "vs baseline",
         threaded ? " 2 threads  vs 1 thread" : "");

  bench_mean speeds[KINDS] = {0}, gains[KINDS] = {0};
  for (const workload *work = workloads; work < workloads + WORKLOADS; work++) {
    if (!bench_is_chosen(&options, work->name)) continue;
    double best[3] = {INFINITY, INFINITY, INFINITY};
    measure(work, &options, threaded ? 2 : 1, best);
    printf("%-10s %8u %8s %9.1f %9.1f %11.2fx", work->name, work->agents,
           work->source ? "native C" : "ref", best[0], best[1], best[0] / best[1]);
    if (threaded) printf(" %9.1f %11.2fx", best[2], best[1] / best[2]);
    putchar('\n');
    bench_add(&speeds[work->kind], best[0] / best[1]);
    bench_add(&gains[work->kind], best[1] / best[2]);
  }

  for (size_t i = 0; i < KINDS; i++) {
    if (speeds[i].count < 2) continue;
    printf("geometric mean, %-32s %11.2fx", kind_names[i], bench_mean_of(speeds[i]));
    if (threaded) printf(" %21.2fx", bench_mean_of(gains[i]));
    putchar('\n');
  }
  printf("\nEvery answer is right.\n");
  return 0;
}
