/* Runs the console blocks of each page in order, in one folder. A line that starts with "$ " is a
 * command, and those after it are its standard output, where "..." stands for any lines. */
#include "support/test.h"

#include <glob.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static glob_t pages;

static const char *next_line(const char *text) {
  text = strchrnul(text, '\n');
  return *text ? text + 1 : text;
}

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static bool matches(const char *expected, const char *end, const char *got) {
  for (; expected < end; expected = next_line(expected), got = next_line(got)) {
    if (starts_with(expected, "...\n"))
      return matches(expected + 4, end, got) || (*got && matches(expected, end, next_line(got)));
    if (strncmp(expected, got, (size_t)(next_line(expected) - expected)) != 0)
      return false;
  }
  return !*got;
}

/* Returns the line after its output. */
static const char *run_example(const char *page, const char *line) {
  const char *command = line + 2, *expected = next_line(line);
  while (expected[-2] == '\\')
    expected = next_line(expected);
  const char *end = expected;
  while (*end && !starts_with(end, "$ ") && !starts_with(end, "```"))
    end = next_line(end);
  const int length = (int)(expected - command);
  const outcome got = shell("%.*s", length, command);
  ck_assert_msg(got.status == 0 && matches(expected, end, got.out),
                "%s: %.*sgave status %d and\n%.1500s%.500s", page, length, command, got.status,
                got.out, got.err);
  return end;
}

/* An anchor is its heading in lower case, with hyphens for spaces and no other punctuation. */
static bool has_heading(const char *page, const char *anchor, int length) {
  return shell("sed -n 's/^##* //p' '%s' | tr 'A-Z ' 'a-z-' | tr -cd 'a-z0-9_\\n-' | "
               "grep -qxF -e '%.*s'",
               page, length, anchor)
             .status == 0;
}

static void check_links(const char *page, const char *text) {
  for (const char *link = text; (link = strstr(link, "](")); link += 2) {
    const int length = (int)strcspn(link + 2, ")#");
    if (starts_with(link + 2, "http"))
      continue;
    const int folder = (int)(length ? (size_t)(strrchr(page, '/') + 1 - page) : strlen(page));
    char target[PATH_MAX];
    (void)snprintf(target, sizeof target, "%.*s%.*s", folder, page, length, link + 2);
    ck_assert_msg(access(target, F_OK) == 0, "%s links to %s, which is not there", page, target);
    const char *anchor = link + 2 + length;
    const int anchor_length = (int)strcspn(anchor, ")");
    ck_assert_msg(anchor_length == 0 || has_heading(target, anchor + 1, anchor_length - 1),
                  "%s links to %.*s, which %s lacks", page, anchor_length, anchor, target);
  }
}

START_TEST(a_page_is_true) {
  const char *page = pages.gl_pathv[_i];
  char *text = read_file(page, NULL);
  check_links(page, text);
  ck_assert_int_eq(shell("ln -s \"$SOURCE/examples\" examples").status, 0);
  bool in_console = false;
  for (const char *line = text; *line;) {
    if (starts_with(line, "```"))
      in_console = starts_with(line, "```console");
    line = in_console && starts_with(line, "$ ") ? run_example(page, line) : next_line(line);
  }
  free(text);
}
END_TEST

START_TEST(the_c_examples_run_as_the_manual_shows_them) {
  ck_assert_str_eq(shell("example-multiply_add").out, "100 * -7 + 7 = -693\n");
  ck_assert_str_eq(shell("example-column_mean").out, "3 beats, mean 816 ms\n");
  char *manual = read_file(source_path("docs/api.md"), NULL);
  char *example = read_file(source_path("examples/multiply_add.c"), NULL);
  ck_assert_msg(strstr(manual, example), "docs/api.md does not show multiply_add.c as it is");
  free(manual);
  free(example);
}
END_TEST

static const struct {
  const char *page, *template;
} generated[] = {{"docs/choosing.md", "bench/schemes/choosing.template.md"},
                 {"docs/security-calibration.md", "bench/security/calibration.template.md"}};

START_TEST(a_generated_page_has_the_words_of_its_template) {
  const outcome missing = shell("cd \"$SOURCE\" && grep -v '^{{' %s | grep -vxFf %s",
                                generated[_i].template, generated[_i].page);
  ck_assert_str_eq(missing.out, "");
  ck_assert_str_eq(missing.err, "");
}
END_TEST

void add_tests(TCase *tests) {
  if (glob(source_path("{.,docs}/*.md"), GLOB_BRACE, NULL, &pages) != 0)
    abort();
  tcase_add_loop_test(tests, a_page_is_true, 0, (int)pages.gl_pathc);
  tcase_add_loop_test(tests, a_generated_page_has_the_words_of_its_template, 0,
                      sizeof generated / sizeof *generated);
  tcase_add_test(tests, the_c_examples_run_as_the_manual_shows_them);
}
