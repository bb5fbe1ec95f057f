// cyto run.
#include "host/command/command.h"
#include "host/command/json.h"
#include "host/command/printer.h"
#include "host/command/trouble.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

static const char help[] =
    "Usage: cyto run PROGRAM... [OPTION]...\n"
    "Runs a world, by default on engine fast. A PROGRAM is assembly (.s, .asm, or - for standard\n"
    "input), bytecode (.bin), or a folder of such files. With several programs, agent i runs\n"
    "number i modulo their count.\n"
    "It prints what the agents put out or, if that is nothing, their state.\n";

// About this many steps pass between two looks at the terminal.
enum { STEPS_PER_STRETCH = 1 << 24 };

static volatile sig_atomic_t interrupted;

static void note_interrupt(int number) { interrupted = number; }

/// The first Ctrl-C stops the run between ticks, so that no output is lost. A second one kills.
static void catch_interrupt(void) {
  const struct sigaction action = {.sa_handler = note_interrupt,
                                   .sa_flags = SA_RESETHAND | SA_RESTART};
  struct sigaction before;
  if (sigaction(SIGINT, NULL, &before) == 0 && before.sa_handler != SIG_IGN)
    sigaction(SIGINT, &action, NULL);
}

static cyto_result run_world(const host_job *job, cyto_world *world, cyto_summary *summary,
                             cyto_error *error) {
  const uint64_t stretch = STEPS_PER_STRETCH / job->parameters.agents / job->parameters.slice + 1;
  cyto_result result;
  catch_interrupt();
  do {
    const uint64_t left = job->ticks - summary->ticks;
    result = cyto_run(world, left < stretch ? left : stretch, summary, error);
    host_flush_output();
  } while (result == CYTO_OK && summary->outcome == CYTO_TICK_LIMIT &&
           summary->ticks < job->ticks && !interrupted);
  return result;
}

static void print_agent(cyto_world *world, uint32_t id, bool every_register) {
  cyto_agent agent;
  cyto_wait waiting;
  cyto_error error;
  host_check(cyto_read_agent(world, id, &agent, &waiting, &error), &error);
  printf("agent %u: %s", id, cyto_status_name(agent.status));
  if (agent.fault) printf(" (%s)", cyto_fault_name(agent.fault));
  if (waiting) printf(" (waiting: %s)", cyto_wait_name(waiting));
  if (every_register || agent.status != CYTO_HALTED) printf(", pc %u", agent.pc);
  if (every_register) printf(", atp %u", agent.atp);
  for (int i = 0; i < (every_register ? CYTO_REGISTERS : 1); i++) {
    const cyto_cell cell = agent.registers[i];
    if (i == 0 || cell.value || cell.doubt)
      printf(", R%d = %s", i, host_format_cell(cell, CYTO_OUTPUT_INT).text);
  }
  putchar('\n');
}

static void print_state(const host_job *job, cyto_world *world, const cyto_summary *summary) {
  host_print_summary(stdout, summary);
  for (uint32_t id = 0; id < job->show && !ferror(stdout); id++)
    print_agent(world, id, job->show_given);
  const uint32_t hidden = job->parameters.agents - job->show;
  if (hidden && !job->show_given)
    printf("and %u more agent%s (--show all)\n", hidden, host_plural(hidden));
}

/// Standard output has the program's own bytes and no others, unless --show asks for more.
static void print_ending(const host_job *job, cyto_world *world, const cyto_summary *summary,
                         host_printer *printer) {
  const bool is_taken =
      printer->has_printed || (job->dump_shared && host_is_standard_output(job->dump_shared));
  const bool shows_state = job->show_given ? job->show > 0 : !is_taken;
  if (shows_state || isatty(STDOUT_FILENO)) host_close_line(printer);
  if (shows_state) {
    print_state(job, world, summary);
  } else if (summary->outcome == CYTO_TICK_LIMIT) {
    host_flush_output();
    host_print_summary(stderr, summary);
  }
}

static void dump_shared(const host_job *job, cyto_world *world) {
  const uint32_t size = job->parameters.shared;
  uint32_t *words = host_allocated(malloc(size ? size : 1));
  cyto_error error;
  host_check(cyto_read_shared(world, 0, size / 4, words, &error), &error);
  host_write_file(job->dump_shared, words, size);
  free(words);
}

static _Noreturn void stop_for_interrupt(host_printer *printer, const cyto_summary *summary) {
  if (isatty(STDOUT_FILENO)) host_close_line(printer);
  host_flush_output();
  fprintf(stderr, "cyto: interrupted; --ticks %" PRIu64 " --show all shows where the agents were\n",
          summary->ticks);
  raise(SIGINT);
  abort();
}

int host_run_command(int argc, char **argv) {
  host_job job = host_read_job(argc, argv, help);
  if (job.json && job.dump_shared && host_is_standard_output(job.dump_shared))
    host_die("--json and --dump-shared cannot both have standard output");
  host_printer printer = {.agents = job.parameters.agents};
  host_output_log log = {0};
  cyto_config config = host_job_config(&job);
  config.engine = job.engine_count ? job.engines[job.engine_count - 1] : NULL;
  config.on_output = job.json ? host_log_outputs : host_print_outputs;
  config.context = job.json ? (void *)&log : &printer;

  cyto_world *world = NULL;
  cyto_summary summary = {0};
  cyto_error error;
  host_check(host_start_world(&job, &config, &world, &error), &error);
  const cyto_result result = run_world(&job, world, &summary, &error);
  host_finish_printing(&printer);
  host_check(result, &error);
  if (interrupted) stop_for_interrupt(&printer, &summary);
  if (job.dump_shared) dump_shared(&job, world);
  if (job.json)
    host_print_run_json(world, &summary, job.show, &log);
  else
    print_ending(&job, world, &summary, &printer);
  host_flush_output();
  host_report_trouble(&job, world, &summary);

  cyto_destroy(world);
  free(log.outputs);
  host_free_job(&job);
  return host_exit_status(&summary);
}
