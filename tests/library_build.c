// The built libraries and their header, as a user gets them.
#include "tests/support.h"

#include <string.h>

Test(library, the_header_stands_alone) {
  test_write_file("use.c", "#include <cyto.h>\nint main(void) { return !cyto_engine_name(0); }\n");
  const test_result compiled = test_shell(
      IN_SCRATCH
      "gcc -std=c11 -Wall -Wextra -Wpedantic -Werror -fsyntax-only "
      "-I\"$BUILD/include\" use.c && g++ -fsyntax-only -I\"$BUILD/include\" -x c++ use.c");
  cr_expect_eq(compiled.status, 0, "%s", compiled.errors);
}

Test(library, both_libraries_export_just_what_the_header_declares) {
  const test_result declared = test_shell(
      "grep -v 'typedef\\|//' host/cyto.h | grep -o 'cyto_[a-z_]*(' | tr -d '(' | sort -u");
  EXPECT_CONTAINS(declared.output, "cyto_run\n");
  cr_expect_str_eq(test_shell("nm -D --defined-only -j \"$BUILD/libcyto.so\" | sort").output,
                   declared.output);
  cr_expect_str_eq(test_shell("nm -g --defined-only -j \"$BUILD/libcyto.a\" | sort").output,
                   declared.output);
}

// Left out are the tables that only the loader writes, and what CUDA's own code keeps: the handles
// of kernels, CUB's notes of how many devices there are and which code they run, and the byte by
// which CUB's <iostream> starts up.
Test(library, there_is_no_global_state) {
  const test_result objects = test_shell("objdump -t \"$BUILD/libcyto.a\" | grep ' O '");
  EXPECT_CONTAINS(objects.output, " ref_engine\n");
  const test_result writable = test_shell(
      "objdump -t \"$BUILD/libcyto.a\" | grep -E ' [O ] (\\.t?data|\\.t?bss|\\*COM\\*)' | "
      "grep -vE ' d  |\\.data\\.rel\\.ro|DW\\.ref\\.|__nv_|__cuda|__device_stub__|"
      "3cub.*(DeviceCountCachedValue|GetPerDeviceAttributeCache)|_ZStL8__ioinit$'");
  cr_expect_str_eq(writable.output, "");
}

Test(library, the_version_is_the_headers_and_names_the_shared_library) {
  cr_expect_str_eq(cyto_version(), CYTO_VERSION);
  const int minor_end = (int)(strrchr(CYTO_VERSION, '.') - CYTO_VERSION);
  EXPECT_CONTAINS(test_shell("readelf -d \"$BUILD/libcyto.so\"").output,
                  test_format("soname: [libcyto.so.%.*s]", minor_end, CYTO_VERSION));
}

Test(library, the_manuals_host_runs_with_the_shared_library) {
  const test_result result =
      test_shell("sed -n '/^```c$/,/^```$/p' docs/library.md | sed '1d;/^```$/,$d' | "
                 "gcc -x c - -I\"$BUILD/include\" -L\"$BUILD\" -lcyto -Wl,-rpath,\"$BUILD\" "
                 "-o \"$SCRATCH/square\" && \"$SCRATCH/square\"");
  cr_expect_str_eq(result.output, "81\n", "%s", result.errors);
}

/// Its output is a program, which is tried here on inputs that evolution never saw.
Test(library, evolution_finds_the_same_solution_on_every_engine) {
  const test_result first = test_shell("evolve ref 4");
  cr_assert_eq(first.status, 0, "%s", first.errors);
  EXPECT_CONTAINS(first.output, "; generation 0: error");
  FOR_EACH_ENGINE(engine) {
    if (strcmp(engine, "ref") != 0)
      cr_expect_str_eq(test_shell("evolve %s 4", engine).output, first.output, "on %s", engine);
  }
  cr_expect_str_neq(test_shell("evolve fast 3").output, first.output);
  for (uint32_t x = 100; x < 100000; x *= 7) {
    const cyto_config config =
        test_config("ref", 1, test_format("MOVI R1, %u\n%s", x, first.output));
    cyto_world *world = test_create(&config);
    test_run(world, CYTO_NO_TICK_LIMIT);
    cr_expect_eq(test_agent(world, 0).registers[0].value, x * x * x * x + x * x * x + x * x + x);
  }
}
