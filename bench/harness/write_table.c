/* Tables for people: on the terminal and in Markdown. */
#include "harness/table.h"
#include "harness/write.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static size_t column_count(const json_t *table) {
  return json_array_size(json_object_get(table, "columns"));
}

/* Line 0 is the headings. */
static size_t line_count(const json_t *table) {
  return 1 + json_array_size(json_object_get(table, "rows"));
}

static const json_t *cell_at(const json_t *table, size_t line, size_t column) {
  return json_array_get(line == 0 ? json_object_get(table, "columns")
                                  : json_array_get(json_object_get(table, "rows"), line - 1),
                        column);
}

static bool shows_confidence(const json_t *table) {
  return json_is_true(json_object_get(table, "show_confidence"));
}

static char *cell_text(const json_t *table, size_t line, size_t column) {
  const json_t *cell = cell_at(table, line, column);
  if (!json_is_object(cell))
    return app_format("%s", json_is_string(cell) ? json_string_value(cell) : "");
  const double repeats = bench_number_of(cell, "repeats");
  const bool of_mean = repeats > 1 && shows_confidence(table);
  const double value = bench_number_of(cell, of_mean ? "mean" : "value");
  const app_text label = bench_label_of(value, bench_unit_named(bench_text_of(cell, "unit")));
  if (repeats == 1 || !json_object_get(cell, of_mean ? "confidence" : "spread"))
    return app_format("%s%s", label.text, repeats == 1 ? " †" : "");
  const double spread = bench_number_of(cell, of_mean ? "confidence" : "spread");
  return app_format("%s ±%.0f%%", label.text, spread > 0 ? 100 * spread / fabs(value) : 0);
}

static bool is_numeric(const json_t *table, size_t column) {
  for (size_t line = 1; line < line_count(table); line++)
    if (json_is_object(cell_at(table, line, column)))
      return true;
  return false;
}

/* The table's notes, and then what its marks mean. */
static json_t *notes_of(const json_t *table) {
  double fewest = INFINITY, most = 0;
  bool any_single = false;
  for (size_t line = 1; line < line_count(table); line++)
    for (size_t column = 0; column < column_count(table); column++) {
      const double repeats = bench_number_of(cell_at(table, line, column), "repeats");
      any_single = any_single || repeats == 1;
      fewest = repeats > 1 ? fmin(fewest, repeats) : fewest;
      most = fmax(most, repeats);
    }
  json_t *notes = app_need(json_array());
  json_array_extend(notes, json_object_get(table, "notes"));
  if (most > 1) {
    char *runs =
        fewest < most ? app_format("%.0f to %.0f", fewest, most) : app_format("%.0f", most);
    json_array_append_new(
        notes, shows_confidence(table)
                   ? json_sprintf("Means of %s runs, ± half the 95%% confidence interval.", runs)
                   : json_sprintf("Medians of %s runs, ± half the interquartile range.", runs));
    free(runs);
  }
  if (any_single)
    json_array_append_new(notes, json_string("† Run once."));
  return notes;
}

static size_t characters_in(const char *text) {
  size_t count = 0;
  for (; *text; text++)
    count += (*text & 0xC0) != 0x80;
  return count;
}

static size_t column_width(const json_t *table, size_t column) {
  size_t width = 0;
  for (size_t line = 0; line < line_count(table); line++) {
    char *text = cell_text(table, line, column);
    if (characters_in(text) > width)
      width = characters_in(text);
    free(text);
  }
  return width;
}

void bench_write_text(FILE *out, const json_t *table) {
  fprintf(out, "%s\n\n", bench_text_of(table, "title"));
  for (size_t line = 0; line < line_count(table); line++) {
    int spaces = 0;
    for (size_t column = 0; column < column_count(table); column++) {
      char *text = cell_text(table, line, column);
      const int padding = (int)(column_width(table, column) - characters_in(text));
      const int before = is_numeric(table, column) ? padding : 0;
      spaces += 2 + before;
      if (*text) {
        fprintf(out, "%*s%s", spaces, "", text);
        spaces = 0;
      }
      spaces += padding - before;
      free(text);
    }
    fputc('\n', out);
  }
  json_t *notes = notes_of(table);
  for (size_t i = 0; i < json_array_size(notes); i++)
    fprintf(out, "%s  %s\n", i == 0 ? "\n" : "", json_string_value(json_array_get(notes, i)));
  json_decref(notes);
  fputc('\n', out);
}

void bench_escape_markdown(FILE *out, const char *text) {
  for (; *text; text++) {
    if (strchr("\\`*_[]<>|&~$", *text))
      fputc('\\', out);
    fputc(*text == '\n' || *text == '\r' ? ' ' : *text, out);
  }
}

void bench_write_markdown_rows(FILE *out, const json_t *table) {
  for (size_t line = 0; line < line_count(table); line++) {
    for (size_t column = 0; column < column_count(table); column++) {
      char *text = cell_text(table, line, column);
      fputs("| ", out);
      bench_escape_markdown(out, text);
      fputc(' ', out);
      free(text);
    }
    fputs("|\n", out);
    for (size_t column = 0; line == 0 && column < column_count(table); column++)
      fputs(is_numeric(table, column) ? "|--:" : "|---", out);
    fputs(line == 0 ? "|\n" : "", out);
  }
}

void bench_write_markdown(FILE *out, const json_t *table) {
  bench_write_markdown_rows(out, table);
  json_t *notes = notes_of(table);
  for (size_t i = 0; i < json_array_size(notes); i++) {
    fputs(i == 0 ? "\n" : "", out);
    bench_escape_markdown(out, json_string_value(json_array_get(notes, i)));
    fputc('\n', out);
  }
  json_decref(notes);
}
