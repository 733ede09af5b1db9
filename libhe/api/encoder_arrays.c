/* Whole columns from plain arrays. */
#include <float.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "api/encoder.h"
#include "base/fit.h"
#include "base/memory.h"

enum { DOUBLE_TEXT_BYTES = 40 };

typedef struct {
  he_encoder *encoder;
  const char *const *const *labels;
  size_t label_count;
  const he_array *arrays;
  const char *date_format;
  mpz_t *values;     /* [column] */
  mpz_srcptr *cells; /* [column] */
  const char *row_labels[HE_MAX_LABELS];
} source;

/* The fewest digits that give the double back, so that 2.675 rounds as its text does. */
static void print_double(char out[DOUBLE_TEXT_BYTES], double value) {
  char local[DOUBLE_TEXT_BYTES];
  for (int digits = 15; digits <= 17; digits++) {
    (void)snprintf(local, sizeof local, "%.*g", digits, value);
    if (strtod(local, NULL) == value)
      break;
  }
  /* The application's locale may have another decimal mark. */
  const int whole = (int)strspn(local, "+-0123456789einf");
  (void)snprintf(out, DOUBLE_TEXT_BYTES, "%.*s%s%s", whole, local, local[whole] ? "." : "",
                 local + whole + strcspn(local + whole, "0123456789"));
}

/* False if the double needs its text. A decimal of up to DBL_DIG digits that rounds to a double is
 * its shortest, and the quotient of two exact doubles is that rounding. */
static bool read_short_double(mpz_t out, const he_type *type, double value) {
  if (type->places > DBL_DIG)
    return false;
  double unit = 1;
  for (unsigned i = 0; i < type->places; i++)
    unit *= 10;
  const double digits = round(value * unit);
  if (fabs(digits) >= 1e15 || digits / unit != value)
    return false;
  mpz_set_d(out, digits);
  return he_type_holds(type, out);
}

static he_status read_double(mpz_t out, bool *rounded, const he_type *type, double value,
                             he_error *error) {
  if (type->kind == HE_NUMBER && read_short_double(out, type, value))
    return HE_OK;
  char text[DOUBLE_TEXT_BYTES];
  print_double(text, value);
  if (type->kind == HE_NUMBER)
    return he_value_read_or_advise(out, rounded, type, text, (he_notation){0}, error);
  const double whole = round(value);
  *rounded = whole != value;
  if (isinf(value) || (*rounded && type->kind != HE_DURATION))
    return HE_FAIL(error, HE_ERR_RANGE, "%s is not a whole number", text);
  mpz_set_d(out, whole);
  return he_type_check_or_advise(type, out, error);
}

static bool is_missing(const he_array *array, size_t row) {
  if (array->missing && array->missing[row])
    return true;
  if (array->element == HE_DOUBLES)
    return isnan(((const double *)array->values)[row]);
  return array->element == HE_TEXTS && !((const char *const *)array->values)[row];
}

static he_status read_cell(source *s, bool *rounded, size_t column, size_t row, he_error *error) {
  const he_array *array = &s->arrays[column];
  const he_type *type = &s->encoder->schema.columns[column].type;
  mpz_ptr out = s->values[column];
  s->cells[column] = is_missing(array, row) ? NULL : out;
  if (!s->cells[column])
    return HE_OK;
  if (array->element == HE_TEXTS)
    return he_value_read_or_advise(out, rounded, type, ((const char *const *)array->values)[row],
                                   (he_notation){.date_format = s->date_format}, error);
  if (array->element == HE_DOUBLES)
    return read_double(out, rounded, type, ((const double *)array->values)[row], error);
  mpz_set_si(out, ((const int64_t *)array->values)[row]);
  return he_type_check_or_advise(type, out, error);
}

static he_status blame(he_status status, const char *name, size_t row, he_error *error) {
  char place[160];
  (void)snprintf(place, sizeof place, "%.100s[%zu]", name, row);
  he_error_prefix(error, place);
  return status;
}

static he_status read_row(source *s, size_t row, bool counts, he_error *error) {
  const he_schema *schema = &s->encoder->schema;
  for (size_t i = 0; i < s->label_count; i++) {
    /* Beside an empty label, a job would take NA for a text like any other. */
    const char *label = s->labels[i][row];
    s->row_labels[i] = label && *label ? label : "NA";
    if (he_text_check(s->row_labels[i], "a label", error) != HE_OK)
      return blame(HE_ERR_LIMIT, schema->label_headings[i], row, error);
  }
  for (size_t i = 0; i < schema->column_count; i++) {
    bool rounded = false;
    const he_status status = read_cell(s, &rounded, i, row, error);
    if (status != HE_OK)
      return blame(status, schema->columns[i].name, row, error);
    s->encoder->columns[i].rounded += counts && rounded;
  }
  return HE_OK;
}

/* Every row is checked before any is added. */
static he_status add_rows(he_evaluator *ev, source *s, size_t rows) {
  for (size_t row = 0; row < rows; row++)
    HE_TRY(read_row(s, row, false, &ev->work.error));
  for (size_t row = 0; row < rows; row++) {
    /* The share of the chunk that this row may complete. */
    const size_t held = HE_MIN(row, s->encoder->rows);
    ev->work.progress_from = (double)(row - held) / (double)rows;
    ev->work.progress_width = (double)(held + 1) / (double)rows;
    HE_TRY(read_row(s, row, true, &ev->work.error));
    HE_TRY(he_encoder_put(ev, s->encoder, s->row_labels, s->cells));
  }
  return HE_OK;
}

he_status he_encoder_add_arrays(he_evaluator *ev, he_encoder *encoder,
                                const char *const *const *labels, size_t label_count,
                                const he_array *columns, size_t count, size_t rows,
                                const char *date_format) {
  HE_ENTER(ev, encoder && columns && (labels || label_count == 0));
  he_error *error = &ev->work.error;
  HE_TRY(he_encoder_expect(encoder, label_count, count, error));
  for (size_t i = 0; i < label_count; i++)
    HE_ENTER(ev, labels[i] || rows == 0);
  for (size_t i = 0; i < count; i++) {
    HE_ENTER(ev, columns[i].values || rows == 0);
    if ((unsigned)columns[i].element > HE_TEXTS)
      return HE_FAIL(error, HE_ERR_ARGUMENT, "array %zu has no known kind of element", i);
  }
  source s = {.encoder = encoder,
              .labels = labels,
              .label_count = label_count,
              .arrays = columns,
              .date_format = date_format,
              .values = he_alloc(count, sizeof *s.values),
              .cells = he_alloc(count, sizeof(mpz_srcptr))};
  const bool allocated = s.values && s.cells;
  for (size_t i = 0; allocated && i < count; i++)
    mpz_init(s.values[i]);
  const he_status status = allocated ? add_rows(ev, &s, rows) : HE_FAIL_MEMORY(error);
  for (size_t i = 0; allocated && i < count; i++)
    he_mpz_clear_secret(s.values[i]);
  he_free(s.values);
  he_free((void *)s.cells);
  return status;
}

uint64_t he_encoder_rounded(const he_encoder *encoder, size_t column) {
  return encoder && column < encoder->schema.column_count ? encoder->columns[column].rounded : 0;
}
