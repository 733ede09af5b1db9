#include "commands.h"
#include "common/cells.h"
#include "common/files.h"
#include "grid.h"
#include "layout.h"

#include <inttypes.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
  const char *kind, *fingerprint;
  const he_params *params;
  uint64_t bytes;
  const he_table *table; /* NULL for a key */
} description;

static const char *text_or_null(const char *text) {
  return text && *text ? text : NULL;
}

static json_t *column_object(const he_table *table, size_t i) {
  static const char *const kinds[] = {"number", "bool", "category", "date", "duration", "text"};
  const he_type *type = he_type_of_column(table, i);
  json_t *column = json_object();
  app_json_set(column, "name", app_json_text(he_table_column_name(table, i)));
  app_json_set(column, "type", app_json_text(he_table_column_type(table, i)));
  app_json_set(column, "kind", app_json_text(kinds[he_type_kind(type)]));
  app_json_set(column, "real", json_boolean(he_type_is_real(type)));
  app_json_set(column, "scale", app_json_text(text_or_null(he_table_column_scale(table, i))));
  app_json_set(column, "places", json_integer(he_table_column_places(table, i)));
  app_json_set(column, "missing", json_integer((json_int_t)he_table_column_missing(table, i)));
  app_json_set(column, "secret_missing", json_boolean(he_type_is_nullable(type)));
  app_json_set(column, "bound_bits", app_json_number(he_table_column_noise(table, i)));
  return column;
}

static void print_json(const description *d) {
  json_t *object = json_object();
  app_json_set(object, "kind", app_json_text(d->kind));
  app_json_set(object, "fingerprint", app_json_text(d->fingerprint));
  app_json_set(object, "bytes", json_integer((json_int_t)d->bytes));
  app_json_merge(object, app_json_preset(d->params));
  describe_params(object, d->params);
  if (d->table) {
    json_t *columns = json_array();
    for (size_t i = 0; i < he_table_columns(d->table); i++)
      app_json_append(columns, column_object(d->table, i));
    app_json_set(object, "single", json_boolean(he_table_is_single(d->table)));
    app_json_set(object, "layout", app_json_text(layout_name(d->table)));
    app_json_set(object, "rows", json_integer((json_int_t)he_table_rows(d->table)));
    app_json_set(object, "group", app_json_text(he_table_label_heading(d->table)));
    app_json_set(object, "groups", app_json_groups(d->table));
    app_json_set(object, "note", app_json_text(text_or_null(he_table_note(d->table))));
    app_json_set(object, "columns", columns);
  }
  app_json_print(object);
}

/* A file's text must not steer the terminal. */
static const char *printable(app_context *app, const char *text) {
  return app_keep(app, app_printable(text));
}

static const char *missing_cells(app_context *app, const he_table *table, size_t column) {
  const uint64_t known = he_table_column_missing(table, column);
  if (!he_type_is_nullable(he_type_of_column(table, column)))
    return app_keep(app, app_format("%" PRIu64, known));
  return known ? app_keep(app, app_format("%" PRIu64 " + secret", known)) : "secret";
}

static void print_columns(app_context *app, const he_table *table) {
  text_grid grid = {.alignment = "llrrrr"};
  grid_add(&grid, "name\ttype\tscale\tplaces\tmissing\tnoise bound");
  for (size_t i = 0; i < he_table_columns(table); i++) {
    const char *scale = text_or_null(he_table_column_scale(table, i));
    grid_add(&grid, "%s\t%s\t%s\t%u\t%s\t%.1f of %.1f bits",
             printable(app, he_table_column_name(table, i)),
             printable(app, he_table_column_type(table, i)), printable(app, scale ? scale : "1"),
             he_table_column_places(table, i), missing_cells(app, table, i),
             he_table_column_noise(table, i), he_params_noise_limit(he_table_params(table)));
  }
  putchar('\n');
  grid_print(&grid);
}

static void print_text(app_context *app, const description *d) {
  text_grid grid = {.alignment = "ll"};
  grid_add(&grid, "kind\t%s", d->kind);
  grid_add(&grid, "preset\t%s (%s engine)", he_params_name(d->params), he_params_engine(d->params));
  grid_add(&grid, "security\t%u bits%s", he_params_security_bits(d->params),
           app_is_secure(d->params) ? "" : ", insecure");
  grid_add(&grid, "slots\t%u", he_params_slots(d->params));
  grid_add(&grid, "fingerprint\t%s", d->fingerprint);
  grid_add(&grid, "size\t%s", app_size((double)d->bytes).text);
  if (d->table && app_is_secure(d->params))
    grid_add(&grid, "layout\t%s", layout_name(d->table));
  if (d->table && !he_table_is_single(d->table))
    grid_add(&grid, "rows\t%" PRIu64, he_table_rows(d->table));
  for (size_t i = 0; i < he_table_labels(d->table); i++)
    grid_add(&grid, "group\t%s (public)", printable(app, he_table_label_name(d->table, i)));
  if (d->table && text_or_null(he_table_note(d->table)))
    grid_add(&grid, "note\t%s", printable(app, he_table_note(d->table)));
  grid_print(&grid);
  if (d->table)
    print_columns(app, d->table);
}

static void print_description(app_context *app, description d) {
  if (app->json)
    print_json(&d);
  else
    print_text(app, &d);
}

static app_status describe_table(app_context *app, const char *path) {
  he_table *table = NULL;
  APP_TRY(app_load_table(app, &table, path, NULL, NULL));
  print_description(app, (description){"ciphertexts", he_table_fingerprint(table),
                                       he_table_params(table), he_table_bytes(table), table});
  he_table_free(table);
  return APP_OK;
}

static app_status describe_key(app_context *app, const char *path) {
  he_key *key = NULL;
  APP_TRY(app_check_file(app, he_key_load(app->ev, &key, path), path));
  const he_kind kind = he_key_kind(key);
  const char *name = strchr(app_kind_text(kind), ' ') + 1; /* without its article */
  struct stat file = {0};
  (void)stat(path, &file);
  print_description(app, (description){name, he_key_fingerprint(key), he_key_params(key),
                                       (uint64_t)file.st_size, NULL});
  he_key_free(key);
  return APP_OK;
}

app_status info_command(app_context *app, int argc, char **argv) {
  const app_command command = {
      "he info", "[OPTION]... FILE",
      "Checks a key or an encrypted file, and prints what is public about it.", NULL, false};
  APP_TRY(app_parse(app, &command, argc, argv));
  APP_TRY(app_expect_operands(app, &command, 1));
  const char *path = app->operands.items[0];
  he_kind kind = HE_CIPHERTEXTS;
  APP_TRY(app_check_file(app, he_file_kind(app->ev, &kind, path), path));
  return kind == HE_CIPHERTEXTS ? describe_table(app, path) : describe_key(app, path);
}
