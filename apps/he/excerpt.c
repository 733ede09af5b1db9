#include "excerpt.h"

#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/utf8.h>

enum { WINDOW = 70, LEAD_IN = 40, BRIEF_HALF = 20 };

size_t excerpt_characters(const char *text, size_t bytes) {
  size_t count = 0;
  for (size_t at = 0; at < bytes; count++)
    U8_FWD_1(text, at, bytes);
  return count;
}

/* The position `count` characters after `at`, or `limit`. */
static size_t forward(const char *text, size_t at, int32_t count, size_t limit) {
  int32_t end = (int32_t)at;
  U8_FWD_N(text, end, (int32_t)limit, count);
  return (size_t)end;
}

static size_t backward(const char *text, size_t at, int32_t count, size_t limit) {
  int32_t begin = (int32_t)at;
  U8_BACK_N((const uint8_t *)text, (int32_t)limit, begin, count);
  return (size_t)begin;
}

static size_t line_start(const char *text, size_t at) {
  const char *newline = memrchr(text, '\n', at);
  return newline ? (size_t)(newline - text) + 1 : 0;
}

void excerpt_place(size_t *line, size_t *column, const char *text, size_t at) {
  const size_t start = line_start(text, at);
  *line = 1;
  for (size_t i = 0; i < start; i++)
    *line += text[i] == '\n';
  *column = excerpt_characters(text + start, at - start) + 1;
}

/* Tabs and other controls become spaces, so that each character takes one cell. */
static char *flattened(const char *text, size_t begin, size_t end) {
  char *copy = app_zeroed(end - begin + 1, 1);
  memcpy(copy, text + begin, end - begin);
  app_make_printable(copy, end - begin, ' ');
  return copy;
}

char *excerpt_with_caret(const char *text, size_t bytes, size_t begin, size_t end) {
  const char *newline = memchr(text + begin, '\n', bytes - begin);
  const size_t start = line_start(text, begin), stop = newline ? (size_t)(newline - text) : bytes;
  const bool fits = forward(text, start, WINDOW, stop) == stop;
  const size_t from = fits ? start : backward(text, begin, LEAD_IN, start);
  const size_t to = forward(text, from, WINDOW, stop);
  const char *opening = from > start ? "..." : "";

  char carets[WINDOW + 1] = "^";
  end = end < to ? end : to;
  const size_t width = end > begin ? excerpt_characters(text + begin, end - begin) : 0;
  memset(carets, '^', width < WINDOW ? width : WINDOW);
  const size_t indent = strlen(opening) + excerpt_characters(text + from, begin - from);
  char *line = flattened(text, from, to);
  char *both = app_format("  %s%s%s\n  %*s%s", opening, line, to < stop ? "..." : "", (int)indent,
                          "", carets);
  free(line);
  return both;
}

char *excerpt_brief(const char *text, size_t begin, size_t end) {
  if (forward(text, begin, 2 * BRIEF_HALF + sizeof " ... ", end) == end)
    return flattened(text, begin, end);
  char *head = flattened(text, begin, forward(text, begin, BRIEF_HALF, end));
  char *tail = flattened(text, backward(text, end, BRIEF_HALF, begin), end);
  char *both = app_format("%s ... %s", head, tail);
  free(head);
  free(tail);
  return both;
}
