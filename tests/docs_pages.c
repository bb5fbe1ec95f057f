// The docs against the product. In a page, a `console` block is a transcript to repeat: `$` starts
// a command, `(cyto)` a line of its input, and `...` stands for any output. An `asm` block that
// begins with `; NAME.s` is a file for those commands.
#include "tests/support.h"

#include <fnmatch.h>
#include <glob.h>
#include <libgen.h>
#include <png.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static glob_t find_files(const char *pattern) {
  glob_t found;
  cr_assert_eq(glob(pattern, GLOB_BRACE, nullptr, &found), 0, "there is no %s", pattern);
  return found;
}

static bool matches(const char *output, const char *expected) {
  char *pattern = test_format("%s%s", expected, expected), *at = pattern;
  while (*expected) {
    const bool is_gap = starts_with(expected, "...");
    *at++ = is_gap ? '*' : '\\';
    if (is_gap)
      expected += 3;
    else
      *at++ = *expected++;
  }
  *at = '\0';
  return fnmatch(pattern, output, 0) == 0;
}

/// Repeats the command in `line` and the lines of `rest` that belong to it. Returns the next line.
static char *repeat_command(const char *page, char *line, char **rest) {
  const char *command = line + strlen("$ "), *input = "", *expected = "";
  while (line[strlen(line) - 1] == '\\')
    command = test_format("%s\n%s", command, line = strsep(rest, "\n"));
  while (line = strsep(rest, "\n"), !starts_with(line, "$ ") && !starts_with(line, "```")) {
    if (starts_with(line, "(cyto) "))
      input = test_format("%s%s\n", input, line + strlen("(cyto) "));
    else
      expected = test_format("%s%s\n", expected, line);
  }
  test_write_file(".input", input);
  const char *output = test_shell(IN_SCRATCH "{ %s\n} <.input 2>&1", command).output;
  cr_expect(matches(output, expected), "%s: %s\nprinted:\n%.3000s", page, command, output);
  return line;
}

static void write_program(char **rest) {
  char name[64], *text = strndup(*rest, (size_t)(strstr(*rest, "```") - *rest));
  if (sscanf(text, "; %63[a-z.]", name) == 1 && strstr(name, ".s")) test_write_file(name, text);
  free(text);
}

/// Returns the number of commands.
static int repeat_page(const char *page) {
  int count = 0;
  for (char *rest = test_read_file(page, nullptr), *line; (line = strsep(&rest, "\n"));) {
    if (strcmp(line, "```asm") == 0) write_program(&rest);
    if (strcmp(line, "```console") != 0) continue;
    for (line = strsep(&rest, "\n"); starts_with(line, "$ "); count++)
      line = repeat_command(page, line, &rest);
  }
  return count;
}

static void repeat_pages(const char *pattern) {
  cr_assert_eq(test_shell("ln -s \"$PWD/examples\" \"$SCRATCH\"").status, 0);
  const glob_t pages = find_files(pattern);
  for (size_t i = 0; i < pages.gl_pathc; i++)
    cr_expect_gt(repeat_page(pages.gl_pathv[i]), 0, "%s has no transcript", pages.gl_pathv[i]);
}

Test(docs, the_tutorial_prints_what_it_says) { repeat_pages("docs/tutorial.md"); }
Test(docs, the_examples_print_what_their_page_says) { repeat_pages("docs/examples.md"); }
Test(docs, the_reference_prints_what_it_says) { repeat_pages("docs/{command,debugging}.md"); }

Test(docs, the_readmes_program_prints_its_sum) {
  const test_result result =
      test_shell("sed -n '/^build.cyto run.*END/,/^END$/p' README.md | sed 's|^build/||' | sh");
  cr_expect_str_eq(result.output, "agent 0: 499500\n", "%s", result.errors);
}

Test(docs, the_readme_lists_every_page) {
  const glob_t pages = find_files("docs/*.md");
  const char *readme = test_read_file("README.md", nullptr);
  for (size_t i = 0; i < pages.gl_pathc; i++)
    cr_expect_not_null(strstr(readme, pages.gl_pathv[i]), "%s is not listed", pages.gl_pathv[i]);
}

Test(docs, links_lead_to_files) {
  const glob_t pages = find_files("{README,docs/*,spec/*}.md");
  for (size_t i = 0; i < pages.gl_pathc; i++) {
    const char *page = pages.gl_pathv[i], *folder = dirname(test_format("%s", page));
    for (const char *at = test_read_file(page, nullptr); (at = strstr(at, "]("));) {
      at += strlen("](");
      const char *path = test_format("%s/%.*s", folder, (int)strcspn(at, "#)"), at);
      cr_expect(strstr(path, "://") || access(path, F_OK) == 0, "%s links to %s", page, path);
    }
  }
}

/// Pixels are compared, since another zlib may give the same picture other bytes.
static const char *pixels_of(const char *path, size_t *size) {
  png_image image = {.version = PNG_IMAGE_VERSION};
  cr_assert(png_image_begin_read_from_file(&image, path), "%s: %s", path, image.message);
  image.format = PNG_FORMAT_RGB;
  *size = (size_t)PNG_IMAGE_SIZE(image);
  char *pixels = test_format("%*s", (int)*size, "");
  cr_assert(png_image_finish_read(&image, nullptr, pixels, 0, nullptr), "%s", path);
  return pixels;
}

Test(docs, the_pictures_are_what_the_examples_draw) {
  cr_assert_eq(test_shell("examples/draw.sh cyto \"$SCRATCH\"").status, 0);
  const glob_t pictures = find_files("docs/pictures/*");
  for (size_t i = 0; i < pictures.gl_pathc; i++) {
    const char *path = pictures.gl_pathv[i];
    size_t size, drawn_size;
    const char *kept = pixels_of(path, &size);
    const char *drawn = pixels_of(test_path(strrchr(path, '/') + 1), &drawn_size);
    cr_expect(size == drawn_size && memcmp(kept, drawn, size) == 0, "%s: make pictures", path);
  }
}
