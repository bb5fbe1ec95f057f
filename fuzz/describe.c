// An input as text. All but the programs is in comments, so one program assembles as it stands.
#include "fuzz/harness.h"

#include "host/cyto.h"
#include "spec/opcodes.h"

#include <inttypes.h>
#include <stdlib.h>

static void describe_world(const fuzz_plan *plan, FILE *stream) {
#define PRINT_FLAG(type, name, ...) \
  fprintf(stream, " --" #name " %" PRIu64, (uint64_t)plan->parameters.name);
  fputc(';', stream);
  CYTO_PARAMETERS(PRINT_FLAG)
  fprintf(stream,
          " --ticks %u\n; Eager engines run with --threads %u. Vectors have at most %u bits.\n",
          plan->ticks, plan->threads, plan->vector_bits);
}

static void describe_host(const fuzz_header *header, const fuzz_plan *plan, FILE *stream) {
  if (header->host_calls) {
    fputs("; The host answers the services whose number modulo 8 is one of:", stream);
    for (uint32_t i = 0; i < 8; i++)
      if (fuzz_has_host_call(header, CYTO_FIRST_HOST_CALL + i)) fprintf(stream, " %u", i);
    fputc('\n', stream);
  }
  for (const fuzz_write *write = header->write; write < header->write + plan->write_count;
       write++) {
    const fuzz_span span = fuzz_span_of(write, plan);
    if (span.count == 0) continue;
    fprintf(stream, "; Before tick %u the host sets ", span.tick);
    if (span.shared)
      fputs("shared words", stream);
    else
      fprintf(stream, "R%u, at doubt %u, of agents", span.reg, write->cell.doubt);
    fprintf(stream, " %u to %u: 0x%X, then in steps of 0x%X.\n", span.first,
            span.first + span.count - 1, write->cell.value, write->step);
  }
}

static void describe_program(const fuzz_input *input, const fuzz_plan *plan, uint32_t index,
                             FILE *stream) {
  if (plan->program_count > 1) {
    fprintf(stream, "\n; Program %u, for agents:", index);
    for (uint32_t id = 0; id < plan->parameters.agents; id++)
      if (fuzz_program_of(&input->header, id) == index) fprintf(stream, " %u", id);
  }
  char *text = NULL;
  cyto_error error;
  const cyto_program program = {input->code[index].bytes, input->code[index].length};
  fprintf(stream, "\n%s",
          cyto_disassemble(program, &text, &error) == CYTO_OK ? text : error.message);
  free(text);
}

void fuzz_describe(const fuzz_input *input, FILE *stream) {
  const fuzz_plan plan = fuzz_plan_of(&input->header);
  describe_world(&plan, stream);
  describe_host(&input->header, &plan, stream);
  for (uint32_t i = 0; i < plan.program_count; i++) describe_program(input, &plan, i, stream);
}
