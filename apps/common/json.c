#include "common/report.h"

#include "common/text.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { SIGNIFICANT_DIGITS = 15 };

json_t *app_json_text(const char *text) {
  if (!text)
    return json_null();
  char *valid = app_valid_text(text);
  json_t *string = app_need(json_string(valid));
  free(valid);
  return string;
}

json_t *app_json_number(double number) {
  if (!isfinite(number))
    return json_null();
  const bool whole = number == floor(number) && fabs(number) < 0x1p63;
  return whole ? json_integer((json_int_t)number) : json_real(number);
}

void app_json_set(json_t *object, const char *key, json_t *value) {
  if (json_object_set_new(object, key, value) != 0)
    (void)app_need(NULL);
}

void app_json_append(json_t *list, json_t *value) {
  if (json_array_append_new(list, value) != 0)
    (void)app_need(NULL);
}

void app_json_merge(json_t *object, json_t *value) {
  if (json_object_update_new(object, value) != 0)
    (void)app_need(NULL);
}

json_t *app_json_preset(const he_params *params) {
  json_t *object = json_object();
  app_json_set(object, "preset", app_json_text(he_params_name(params)));
  app_json_set(object, "security_bits", json_integer(he_params_security_bits(params)));
  return object;
}

json_t *app_json_groups(const he_table *table) {
  json_t *groups = json_array();
  for (size_t i = 0; i < he_table_labels(table); i++)
    app_json_append(groups, app_json_text(he_table_label_name(table, i)));
  return groups;
}

json_t *app_json_names(const he_table *table) {
  json_t *names = json_array();
  for (size_t i = 0; i < he_table_columns(table); i++)
    app_json_append(names, app_json_text(he_table_column_name(table, i)));
  return names;
}

json_t *app_json_written(const char *path, const he_table *table) {
  json_t *object = app_json_preset(he_table_params(table));
  app_json_set(object, "out", app_json_text(path));
  app_json_set(object, "bytes", json_integer((json_int_t)he_table_bytes(table)));
  app_json_set(object, "rows", json_integer((json_int_t)he_table_rows(table)));
  app_json_set(object, "names", app_json_names(table));
  return object;
}

void app_json_counts(json_t *object, app_counts counts) {
  app_json_set(object, "denoises", app_json_number(counts.denoises));
  app_json_set(object, "full_adders", app_json_number(counts.full_adders));
  app_json_set(object, "and_gates", app_json_number(counts.and_gates));
  app_json_set(object, "xor_gates", app_json_number(counts.xor_gates));
  app_json_set(object, "products", app_json_number(counts.products));
  app_json_set(object, "hand_overs", app_json_number(counts.hand_overs));
  app_json_set(object, "eval_seconds", app_json_number(round(counts.eval_seconds * 1e9) / 1e9));
  app_json_set(object, "denoise_seconds",
               app_json_number(round(counts.denoise_seconds * 1e9) / 1e9));
}

void app_json_print(json_t *value) {
  char *text = app_need(json_dumps(value, JSON_REAL_PRECISION(SIGNIFICANT_DIGITS)));
  (void)puts(text);
  free(text);
  json_decref(value);
}
