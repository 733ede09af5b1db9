/* Whole columns into plain arrays. */
#include <math.h>
#include <stdlib.h>

#include "api/table_decrypt.h"
#include "base/memory.h"
#include "table/table.h"

typedef struct {
  const he_schema *schema;
  const he_array *arrays;
  size_t row;
  he_status status;
  he_error cause;
} sink;

/* Through text, since strtod rounds to nearest where GMP truncates. */
static double to_double(const mpz_t value, unsigned places) {
  char text[HE_MAX_BITS / 3 + 16];
  const int length = gmp_snprintf(text, sizeof text, "%Zde-%u", value, places);
  const double nearest = strtod(text, NULL);
  he_wipe(text, (size_t)length);
  return nearest;
}

static he_status store_cell(sink *s, const he_column *column, const he_array *array,
                            mpz_srcptr cell) {
  if (array->missing)
    array->missing[s->row] = !cell;
  if (array->element == HE_TEXTS) {
    ((const char **)array->values)[s->row] =
        cell ? he_categories_text(column->type.categories, mpz_get_ui(cell)) : NULL;
    return HE_OK;
  }
  if (array->element == HE_DOUBLES) {
    const double value = cell ? to_double(cell, column->type.places) : NAN;
    ((double *)array->values)[s->row] = value;
    if (!isinf(value))
      return HE_OK;
  } else if (!cell && !array->missing) {
    return HE_FAIL(&s->cause, HE_ERR_NA, "%.100s[%zu] is NA, and its array has no mask",
                   column->name, s->row);
  } else if (!cell || mpz_fits_slong_p(cell)) {
    ((int64_t *)array->values)[s->row] = cell ? mpz_get_si(cell) : 0;
    return HE_OK;
  }
  return HE_FAIL(&s->cause, HE_ERR_RANGE,
                 "%.100s[%zu] is too large for its array: call he_table_decrypt", column->name,
                 s->row);
}

static bool store_row(void *context, const char *const *labels, const mpz_srcptr *cells,
                      size_t count) {
  (void)labels;
  sink *s = context;
  for (size_t i = 0; s->status == HE_OK && i < count; i++)
    if (s->arrays[i].values)
      s->status = store_cell(s, &s->schema->columns[i], &s->arrays[i], cells[i]);
  s->row++;
  return s->status == HE_OK;
}

he_status he_table_decrypt_arrays(he_evaluator *ev, const he_array *columns, size_t count,
                                  size_t rows, const he_key *secret_key, const he_table *table) {
  HE_ENTER(ev, columns && secret_key && table);
  he_error *error = &ev->work.error;
  const he_schema *schema = &table->schema;
  if (count != schema->column_count || rows != table->rows)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the table needs %zu arrays of %zu rows",
                   schema->column_count, (size_t)table->rows);
  for (size_t i = 0; i < count; i++) {
    const he_element last = schema->columns[i].type.kind == HE_CATEGORY ? HE_TEXTS : HE_DOUBLES;
    if (columns[i].values && (unsigned)columns[i].element > last)
      return HE_FAIL(error, HE_ERR_ARGUMENT,
                     "'%.100s' decrypts to integers, to doubles or, if it is a category, to texts",
                     schema->columns[i].name);
  }
  sink s = {.schema = schema, .arrays = columns};
  const he_status status = he_table_decrypt_columns(ev, secret_key, table, columns, store_row, &s);
  return s.status == HE_OK ? status : HE_FAIL(error, s.status, "%s", s.cause.message);
}

static he_status gather_labels(he_buffer *out, he_chunk *chunk, const he_table *table,
                               he_error *error) {
  for (size_t index = 0; index < table->chunk_count; index++) {
    HE_TRY(he_table_read_outline(chunk, table, index, error));
    for (size_t row = 0; row < chunk->rows; row++)
      for (size_t i = 0; i < table->schema.label_count; i++)
        he_buffer_put_text(out, he_chunk_label(chunk, row, i));
  }
  return he_buffer_status(out, error);
}

he_status he_table_export_labels(he_evaluator *ev, void **bytes, size_t *size,
                                 const he_table *table) {
  HE_ENTER(ev, bytes && size && table);
  he_buffer labels = {0};
  he_chunk chunk = {0};
  const he_status status = gather_labels(&labels, &chunk, table, &ev->work.error);
  he_chunk_clear(&chunk);
  if (status == HE_OK) {
    *bytes = labels.bytes;
    *size = labels.size;
  } else {
    he_buffer_clear(&labels);
  }
  return status;
}
