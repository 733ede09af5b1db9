#include "commands.h"
#include "common/cells.h"
#include "common/files.h"
#include "common/progress.h"
#include "common/text.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* Rows are printed as they come, so memory does not grow with them. The file and the key are
 * checked first, and the heading waits for the first row. */
typedef struct {
  app_context *app;
  he_key *key;
  he_table *table;
  bool names;
  uint64_t rows_printed;
} decryption;

static json_t *json_cells(const he_table *table, const char *const *labels, const mpz_srcptr *cells,
                          size_t count) {
  json_t *row = json_array();
  for (size_t i = 0; labels && i < he_table_labels(table); i++)
    app_json_append(row, app_json_text(labels[i]));
  for (size_t i = 0; i < count; i++) {
    char *text = cells[i] ? app_value_text(he_type_of_column(table, i), cells[i]) : NULL;
    app_json_append(row, app_json_text(text));
    free(text);
  }
  return row;
}

static void print_json_part(const char *before, json_t *value) {
  char *text = app_need(json_dumps(value, JSON_ENCODE_ANY));
  printf("%s%s", before, text);
  free(text);
  json_decref(value);
}

static void print_json_values(const he_table *table, const mpz_srcptr *cells, size_t count) {
  json_t *object = json_object(), *values = json_cells(table, NULL, cells, count);
  app_json_set(object, "value", json_incref(json_array_get(values, 0)));
  app_json_set(object, "values", values);
  app_json_set(object, "names", app_json_names(table));
  app_json_print(object);
}

static void print_heading(const decryption *d) {
  const he_table *table = d->table;
  if (d->app->json) {
    print_json_part("{\"group\": ", app_json_text(he_table_label_heading(table)));
    print_json_part(", \"groups\": ", app_json_groups(table));
    print_json_part(", \"names\": ", app_json_names(table));
    printf(", \"rows\": [");
    return;
  }
  for (size_t i = 0; i < he_table_labels(table); i++) {
    app_write_label(stdout, he_table_label_name(table, i));
    putchar(',');
  }
  for (size_t i = 0; i < he_table_columns(table); i++) {
    app_write_label(stdout, he_table_column_name(table, i));
    putchar(i + 1 < he_table_columns(table) ? ',' : '\n');
  }
}

static void print_values(const decryption *d, const mpz_srcptr *cells, size_t count) {
  for (size_t i = 0; i < count; i++) {
    char *name = app_printable(he_table_column_name(d->table, i));
    char *text = app_value_text(he_type_of_column(d->table, i), cells[i]);
    app_make_printable(text, strlen(text), '?');
    printf("%s%s%s\n", d->names ? name : "", d->names ? " = " : "", text);
    free(name);
    free(text);
  }
}

/* Quotes tell a listed text NA from a missing cell. */
static void print_cell(const he_type *type, mpz_srcptr cell) {
  char *text = app_value_text(type, cell);
  if (!cell || (he_type_kind(type) != HE_CATEGORY && he_type_kind(type) != HE_TEXT))
    (void)fputs(text, stdout);
  else if (strcmp(text, "NA") == 0)
    (void)fputs("\"NA\"", stdout);
  else
    app_write_label(stdout, text);
  free(text);
}

static void print_cells(const he_table *table, const char *const *labels, const mpz_srcptr *cells,
                        size_t count) {
  for (size_t i = 0; i < he_table_labels(table); i++) {
    app_write_label(stdout, labels[i]);
    putchar(',');
  }
  for (size_t i = 0; i < count; i++) {
    print_cell(he_type_of_column(table, i), cells[i]);
    putchar(i + 1 < count ? ',' : '\n');
  }
}

static bool print_row(void *context, const char *const *labels, const mpz_srcptr *cells,
                      size_t count) {
  decryption *d = context;
  const bool single = he_table_is_single(d->table);
  if (d->rows_printed == 0 && !single)
    print_heading(d);
  if (single && d->app->json)
    print_json_values(d->table, cells, count);
  else if (single)
    print_values(d, cells, count);
  else if (d->app->json)
    print_json_part(d->rows_printed ? ", " : "", json_cells(d->table, labels, cells, count));
  else
    print_cells(d->table, labels, cells, count);
  d->rows_printed++;
  return !ferror(stdout) && !app_interrupted();
}

static app_status decrypt_file(app_context *app, decryption *d, int argc, char **argv) {
  const char *key_path = NULL;
  const app_option options[] = {
      {"key", "KEY", "secret.key", .text = &key_path, .required = true},
      {"names", NULL, "print single values as NAME = VALUE", .flag = &d->names},
      {0}};
  const app_command command = {
      "he decrypt", "--key DIR/secret.key [--names] FILE",
      "Prints single values a line each, and columns as CSV with a header.", options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  APP_TRY(app_expect_operands(app, &command, 1));
  const char *path = app->operands.items[0];
  APP_TRY(app_load_key(app, &d->key, key_path, APP_TO_DECRYPT));
  APP_TRY(app_load_table(app, &d->table, path, d->key, key_path));

  /* On a terminal the rows are their own progress, and a bar would break into them. */
  if (!isatty(STDOUT_FILENO))
    app_step_begin(app, "decrypting");
  const he_status status = he_table_decrypt_labelled(app->ev, d->key, d->table, print_row, d);
  app_step_end(app);
  if (ferror(stdout))
    return app_flush(app);
  APP_TRY(app_check_file(app, status, path));
  if (d->rows_printed == 0)
    print_heading(d);
  if (app->json && !he_table_is_single(d->table))
    (void)puts("]}");
  return APP_OK;
}

app_status decrypt_command(app_context *app, int argc, char **argv) {
  decryption d = {.app = app};
  const app_status status = decrypt_file(app, &d, argc, argv);
  he_table_free(d.table);
  he_key_free(d.key);
  return status;
}
