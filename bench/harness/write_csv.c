/* Tables for programs, as RFC 4180: numbers in seconds, bytes and shares of 1, and beside each
 * repeated measurement its statistics. */
#include "common/cells.h"
#include "harness/write.h"

#include <stdlib.h>

static const char *const statistics[] = {"spread", "least",      "most",
                                         "mean",   "confidence", "repeats"};
enum { STATISTICS = sizeof statistics / sizeof *statistics };

static void write_member(FILE *out, const json_t *cell, const char *key) {
  if (json_object_get(cell, key))
    fprintf(out, "%.10g", bench_number_of(cell, key));
}

static bool is_repeated(const json_t *rows, size_t column) {
  for (size_t row = 0; row < json_array_size(rows); row++)
    if (json_object_get(json_array_get(json_array_get(rows, row), column), "repeats"))
      return true;
  return false;
}

static void write_line(FILE *out, const json_t *table, const json_t *cells) {
  const json_t *headings = json_object_get(table, "columns");
  for (size_t column = 0; column < json_array_size(headings); column++) {
    const json_t *cell = json_array_get(cells, column);
    fputs(column > 0 ? "," : "", out);
    if (json_is_string(cell))
      app_write_label(out, json_string_value(cell));
    write_member(out, cell, "value");
    if (!is_repeated(json_object_get(table, "rows"), column))
      continue;
    for (size_t i = 0; i < STATISTICS; i++) {
      fputc(',', out);
      if (cells == headings && json_is_string(cell)) {
        char *heading = app_format("%s %s", json_string_value(cell), statistics[i]);
        app_write_label(out, heading);
        free(heading);
      }
      write_member(out, cell, statistics[i]);
    }
  }
  fputs("\r\n", out);
}

void bench_write_csv(FILE *out, const json_t *table) {
  const json_t *rows = json_object_get(table, "rows");
  write_line(out, table, json_object_get(table, "columns"));
  for (size_t row = 0; row < json_array_size(rows); row++)
    write_line(out, table, json_array_get(rows, row));
}
