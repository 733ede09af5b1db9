/* The cure for a cell that its type does not hold. */
#include <stdlib.h>
#include <string.h>

#include "common/cells.h"
#include "common/progress.h"
#include "csv/state.h"

enum { BATCH = 4096, MOST_ROWS = 1000000, TYPE_BYTES = 400 };

typedef struct {
  const csv_request *request;
  const csv_column *column;
  char *texts[BATCH];
  size_t count;
  char type[TYPE_BYTES]; /* that fits the batches so far; "" before the first */
} survey;

static bool fit_from(survey *s, const char *base) {
  return he_type_fit(s->request->ev, s->type, sizeof s->type, base, (const char *const *)s->texts,
                     s->count, s->column->factor, s->request->date_format) == HE_OK;
}

/* A type that has held no cell yet may be of the wrong kind altogether. */
static bool fit_batch(survey *s) {
  const csv_column *column = s->column;
  const bool keeps_type = column->typed || column->factor;
  const bool fits = s->type[0] ? fit_from(s, s->type)
                               : (keeps_type && fit_from(s, column->type)) ||
                                     (!(keeps_type && column->has_value) && fit_from(s, NULL));
  while (s->count > 0)
    free(s->texts[--s->count]);
  return fits;
}

/* Reads on, so that one more try is enough. What it meets there is not reported. */
static bool fit_column(survey *s, csv_reader *reader, csv_column *column, csv_next_fn *next) {
  const bool is_list = he_type_kind(column->parsed) == HE_CATEGORY;
  for (size_t i = 0; i < 2 && column->has_value && !column->typed && !column->factor; i++)
    s->texts[s->count++] = app_decimal(i ? column->most : column->least, 0);
  size_t rows = 0;
  do {
    const char *text;
    if (csv_plain_cell(reader, &text, column) && text && (is_list || !csv_is_missing_mark(text)))
      s->texts[s->count++] = app_format("%s", text);
    if (s->count == BATCH && !fit_batch(s))
      return false;
  } while (++rows < MOST_ROWS && !app_interrupted() && next(reader) == CSV_OK);
  return fit_batch(s);
}

/* As -1, -99 or 9999.0. */
static bool is_missing_code(const char *cell) {
  const char *digits = cell + (*cell == '-');
  const size_t nines = strspn(digits, "9");
  return strcmp(cell, "-1") == 0 ||
         (nines >= (*cell == '-' ? 1 : 2) && !digits[nines + strspn(digits + nines, ".,09")]);
}

void csv_advise(csv_reader *reader, csv_column *column, csv_next_fn *next) {
  csv_report *report = reader->report;
  char *cell = app_format("%s", csv_record_cell(&reader->record, column->index));
  const bool is_mark = csv_is_missing_mark(cell);
  const he_value_kind kind = he_type_kind(column->parsed);
  const csv_report cause = *report;
  survey *s = app_zeroed(1, sizeof *s);
  s->request = &reader->request;
  s->column = column;
  const bool fits = (!is_mark || kind == HE_CATEGORY) && fit_column(s, reader, column, next);
  *report = cause;
  if (fits)
    csv_add_cure(report, "the type %s would fit", s->type);
  if (is_mark || is_missing_code(cell))
    csv_add_cure(report, "if it marks a missing value, add --na '%s'", cell);
  else if (!fits && kind == HE_DATE && !csv_has_short_years(reader->request.date_format))
    csv_add_cure(report, "name the format with --date-format");
  if (column->met_fraction)
    csv_add_cure(report, "or change the unit, as with --scale %.*s=1000", CSV_SHOWN(column->name));
  free(s);
  free(cell);
}
