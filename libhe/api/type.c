/* Types as handles, and values to and from text. */
#include <string.h>

#include "api/evaluator.h"
#include "api/int.h"
#include "base/fit.h"
#include "base/memory.h"
#include "table/table.h"

void he_type_free(he_type *type) {
  if (type)
    he_type_clear(type);
  he_free(type);
}

he_status he_type_new(he_evaluator *ev, he_type **out, const char *text) {
  HE_ENTER(ev, out && text);
  he_type *type = he_alloc(1, sizeof *type);
  if (!type)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_type_init(type);
  const he_status status = he_type_parse(type, text, &ev->work.error);
  if (status == HE_OK)
    *out = type;
  else
    he_type_free(type);
  return status;
}

const he_type *he_type_of_int(const he_int *x) {
  return x && x->state != HE_INT_EMPTY ? &x->type : NULL;
}

const he_type *he_type_of_column(const he_table *table, size_t column) {
  return column < he_table_columns(table) ? &table->schema.columns[column].type : NULL;
}

he_value_kind he_type_kind(const he_type *type) {
  return type ? type->kind : HE_NUMBER;
}

unsigned he_type_places(const he_type *type) {
  return type ? type->places : 0;
}

bool he_type_is_real(const he_type *type) {
  return type && type->real;
}

bool he_type_is_nullable(const he_type *type) {
  return type && type->nullable;
}

const char *he_type_category(const he_type *type, size_t integer) {
  return type && type->kind == HE_CATEGORY && integer < he_categories_count(type->categories)
             ? he_categories_text(type->categories, integer)
             : NULL;
}

he_status he_value_parse(he_evaluator *ev, mpz_t out, bool *rounded, const he_type *type,
                         const char *text, const char *scale, const char *date_format) {
  HE_ENTER(ev, out && type && text);
  bool inexact;
  mpz_t value;
  mpz_init(value);
  const he_status status = he_value_read(value, &inexact, type, text,
                                         (he_notation){scale, date_format}, &ev->work.error);
  if (status == HE_OK)
    mpz_set(out, value);
  if (status == HE_OK && rounded)
    *rounded = inexact;
  he_mpz_clear_secret(value);
  return status;
}

size_t he_value_print(char *out, size_t size, const he_type *type, const mpz_t value) {
  if (!type || !value)
    return 0;
  const size_t needed = he_type_value_bytes(type, value);
  if (out && size >= needed)
    he_type_print_value(out, type, value);
  return needed;
}

static he_status copy_text(char *out, size_t size, const he_type *type, he_error *error) {
  char *text = he_type_text(type);
  if (!text)
    return HE_FAIL_MEMORY(error);
  const bool fits = strlen(text) < size;
  if (fits)
    (void)stpcpy(out, text);
  he_free(text);
  return fits ? HE_OK : HE_FAIL(error, HE_ERR_LIMIT, "the type is longer than its buffer");
}

he_status he_type_fit(he_evaluator *ev, char *out, size_t size, const char *base,
                      const char *const *texts, size_t count, const char *scale,
                      const char *date_format) {
  HE_ENTER(ev, out && texts);
  for (size_t i = 0; i < count; i++)
    HE_ENTER(ev, texts[i]);
  he_error *error = &ev->work.error;
  he_type fit;
  he_type_init(&fit);
  he_status status = base ? he_type_parse(&fit, base, error) : HE_OK;
  if (status == HE_OK)
    status =
        he_fit(&fit, base ? &fit : NULL, texts, count, (he_notation){scale, date_format}, error);
  if (status == HE_OK)
    status = copy_text(out, size, &fit, error);
  he_type_clear(&fit);
  return status;
}
