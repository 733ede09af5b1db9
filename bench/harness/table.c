#include "harness/table.h"

#include <math.h>
#include <string.h>

static const char *const unit_names[] = {"number", "seconds", "bytes", "ratio", "share"};

const char *bench_unit_name(bench_unit unit) {
  return unit_names[unit];
}

bench_unit bench_unit_named(const char *name) {
  for (size_t unit = 0; name && unit < sizeof unit_names / sizeof *unit_names; unit++)
    if (strcmp(name, unit_names[unit]) == 0)
      return (bench_unit)unit;
  return BENCH_PLAIN;
}

static app_text grouped(double whole, const char *suffix) {
  char digits[24];
  const int length = snprintf(digits, sizeof digits, "%.0f", fabs(whole));
  app_text label = {"-"};
  size_t at = whole < 0;
  for (int i = 0; i < length; i++) {
    if (i > 0 && (length - i) % 3 == 0)
      label.text[at++] = ',';
    label.text[at++] = digits[i];
  }
  snprintf(label.text + at, sizeof label.text - at, "%s", suffix);
  return label;
}

static app_text three_figures(double value, const char *suffix) {
  const double size = fabs(value);
  if (size >= 999.5 && size < 1e15)
    return grouped(value, suffix);
  app_text label;
  snprintf(label.text, sizeof label.text, "%.3g%s", value, suffix);
  return label;
}

typedef struct {
  double size;
  const char *suffix;
} multiple;

/* In the largest multiple that the value reaches. The list ends with a size of 0. */
static app_text scaled(double value, const multiple *multiples) {
  while (multiples[1].size > 0 && value >= 0.9995 * multiples[1].size)
    multiples++;
  return three_figures(value / multiples->size, multiples->suffix);
}

app_text bench_label_of(double value, bench_unit unit) {
  static const multiple times[] = {{1e-9, " ns"}, {1e-6, " µs"}, {1e-3, " ms"}, {1, " s"},
                                   {60, " min"},  {3600, " h"},  {0, NULL}};
  static const multiple sizes[] = {{1, " B"},    {1e3, " kB"},  {1e6, " MB"},
                                   {1e9, " GB"}, {1e12, " TB"}, {0, NULL}};
  switch (unit) {
  case BENCH_SECONDS:
    return value == 0 ? three_figures(0, " s") : scaled(value, times);
  case BENCH_BYTES:
    return scaled(value, sizes);
  case BENCH_TIMES:
    return three_figures(value, "×");
  case BENCH_SHARE:
    return three_figures(round(1000 * value) / 10, "%");
  default:
    return three_figures(value, "");
  }
}

static json_t *split_headings(const char *headings) {
  json_t *columns = app_need(json_array());
  for (const char *at = headings;; at++) {
    const size_t length = strcspn(at, "|");
    json_array_append_new(columns, json_stringn(at, length));
    at += length;
    if (!*at)
      return columns;
  }
}

bench_table *bench_table_new(bench_session *bench, const char *name, const char *title,
                             const char *headings) {
  json_t *table =
      app_need(json_pack("{sssssssos[]s[]}", "name", name, "study", bench->study, "title", title,
                         "columns", split_headings(headings), "rows", "notes"));
  json_array_append_new(json_object_get(bench->report, "tables"), table);
  return table;
}

void bench_table_show_confidence(bench_table *table) {
  json_object_set_new(table, "show_confidence", json_true());
}

/* The array's size if it is not there. */
static size_t index_of(const json_t *array, const json_t *item) {
  size_t index = 0;
  while (index < json_array_size(array) && !json_equal(json_array_get(array, index), item))
    index++;
  return index;
}

void bench_note(bench_table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  json_t *note = bench_vstring(format, arguments);
  va_end(arguments);
  json_t *notes = json_object_get(table, "notes");
  if (index_of(notes, note) == json_array_size(notes))
    json_array_append(notes, note);
  json_decref(note);
}

void bench_cell_json(bench_table *table, json_t *cell) {
  json_t *rows = json_object_get(table, "rows");
  json_t *row = json_array_get(rows, json_array_size(rows) - 1);
  if (!row || json_array_size(row) == json_array_size(json_object_get(table, "columns"))) {
    row = app_need(json_array());
    json_array_append_new(rows, row);
  }
  json_array_append_new(row, app_need(cell));
}

void bench_cell_text(bench_table *table, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  bench_cell_json(table, bench_vstring(format, arguments));
  va_end(arguments);
}

void bench_cell_blank(bench_table *table) {
  bench_cell_json(table, json_null());
}

void bench_cell_not_run(bench_table *table, const char *remedy) {
  bench_cell_text(table, "not run");
  bench_note(table, "Not run: %s", remedy);
}

void bench_cell_number(bench_table *table, double value, bench_unit unit) {
  bench_cell_json(table, isfinite(value)
                             ? json_pack("{sfss}", "value", value, "unit", unit_names[unit])
                             : json_null());
}

json_t *bench_samples_json(const bench_samples *samples, bench_unit unit) {
  const bench_summary summary = bench_summarise(samples);
  if (!isfinite(summary.mean))
    return json_null();
  return json_pack("{sfsssfsfsfsfsfsi}", "value", summary.median, "unit", unit_names[unit],
                   "spread", summary.spread, "least", summary.least, "most", summary.most, "mean",
                   summary.mean, "confidence", summary.confidence, "repeats", (int)samples->count);
}

void bench_cell_samples(bench_table *table, const bench_samples *samples, bench_unit unit) {
  bench_cell_json(table, bench_samples_json(samples, unit));
}

json_t *bench_table_select(const json_t *table, const char *headings) {
  json_t *wanted = split_headings(headings);
  json_t *part = app_need(json_pack("{sos[]}", "columns", wanted, "rows"));
  json_object_set(part, "show_confidence", json_object_get(table, "show_confidence"));
  const json_t *rows = json_object_get(table, "rows");
  for (size_t row = 0; row < json_array_size(rows); row++)
    for (size_t i = 0; i < json_array_size(wanted); i++) {
      const size_t column = index_of(json_object_get(table, "columns"), json_array_get(wanted, i));
      json_t *cell = json_array_get(json_array_get(rows, row), column);
      if (!cell) {
        json_decref(part);
        return NULL;
      }
      bench_cell_json(part, json_incref(cell));
    }
  return part;
}
