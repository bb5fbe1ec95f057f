// The assembler and the disassembler, as cyto.h offers them.
#include "host/world.h"
#include "lang/assembler.h"
#include "lang/disassembler.h"

struct cyto_assembly {
  lang_assembly inner;
};

cyto_result host_check_program(cyto_program program, cyto_error *error) {
  if (program.length > CYTO_PROGRAM_LIMIT)
    return HOST_BAD_INPUT(error, "a program of %u bytes is past the limit of 16 MiB",
                          program.length);
  if (program.length && !program.code)
    return HOST_BAD_INPUT(error, "a program of %u bytes has NULL for its code", program.length);
  return CYTO_OK;
}

cyto_result cyto_assemble(const char *source, size_t size, cyto_assembly **assembly,
                          cyto_error *error) {
  HOST_REQUIRE(assembly, error);
  *assembly = NULL;
  if (size == 0) source = "";
  HOST_REQUIRE(source, error);
  cyto_assembly *made = malloc(sizeof *made);
  if (!made) return HOST_FAIL(error, CYTO_ERROR_MEMORY, "out of memory");
  cyto_error unwanted;
  const femode_t caller_mode = host_enter_default_mode();
  const cyto_result result = lang_assemble(source, size, &made->inner, error ? error : &unwanted);
  fesetmode(&caller_mode);
  if (result == CYTO_OK)
    *assembly = made;
  else
    free(made);
  return result;
}

cyto_program cyto_assembly_program(const cyto_assembly *assembly) {
  // Even an empty program has an address, so that it can go to memcpy() and fwrite().
  if (!assembly || !assembly->inner.code) return (cyto_program){(const uint8_t *)"", 0};
  return (cyto_program){assembly->inner.code, assembly->inner.length};
}

uint32_t cyto_assembly_line(const cyto_assembly *assembly, uint32_t address) {
  return assembly ? lang_source_line(&assembly->inner, address) : 0;
}

void cyto_assembly_free(cyto_assembly *assembly) {
  if (assembly) lang_free_assembly(&assembly->inner);
  free(assembly);
}

cyto_result cyto_disassemble(cyto_program program, char **text, cyto_error *error) {
  HOST_REQUIRE(text, error);
  *text = NULL;
  HOST_TRY(host_check_program(program, error));
  *text = lang_disassemble(program);
  return *text ? CYTO_OK : HOST_FAIL(error, CYTO_ERROR_MEMORY, "out of memory while disassembling");
}
