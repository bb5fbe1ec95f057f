// What the tests share. A function here fails the test if it cannot do its job. Each test is a
// process of its own, so what these return need not be freed.
#ifndef CYTO_TESTS_SUPPORT_H
#define CYTO_TESTS_SUPPORT_H

#include "host/cyto.h"

#include <criterion/criterion.h>

/// The engines that can run on this machine, the reference first, and then nullptr.
const char *const *test_engines(void);
#define FOR_EACH_ENGINE(engine) \
  for (const char *const *next_ = test_engines(), *engine = *next_; engine; engine = *++next_)

cyto_program test_assemble(const char *source);
/// A world of `agents` that all run `source`, with the default parameters.
cyto_config test_config(const char *engine, uint32_t agents, const char *source);
cyto_world *test_create(const cyto_config *config);
cyto_summary test_run(cyto_world *world, uint64_t ticks);
cyto_agent test_agent(cyto_world *world, uint32_t id);

/// The next number of a seeded sequence.
uint32_t test_random(uint64_t *state);

[[gnu::format(printf, 1, 2)]] char *test_format(const char *format, ...);

/// The path of `name` in a folder of this test's own, which is removed when the test ends.
const char *test_path(const char *name);
/// Writes a file in that folder, and returns its path.
const char *test_write_file(const char *name, const char *text);
/// The file's bytes and a zero after them. `size` may be nullptr.
char *test_read_file(const char *path, size_t *size);

typedef struct test_result {
  int status;
  char *output, *errors;
} test_result;

/// Runs a shell command line in the root folder. `cyto` on its PATH is the command under test,
/// $BUILD is the build folder, and $SCRATCH is the test's own folder.
[[gnu::format(printf, 1, 2)]] test_result test_shell(const char *format, ...);

/// Starts such a line, to run it in the test's own folder.
#define IN_SCRATCH "cd \"$SCRATCH\" && "

#define EXPECT_CONTAINS(text, part) test_expect_contains(text, part, __FILE__, __LINE__)
void test_expect_contains(const char *text, const char *part, const char *file, int line);

#endif
