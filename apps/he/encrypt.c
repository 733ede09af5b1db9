#include "assignment.h"
#include "commands.h"
#include "common/files.h"
#include "common/progress.h"
#include "common/text.h"
#include "csv/reader.h"
#include "layout.h"

typedef struct {
  const char *key_path, *out_path, *csv_path;
  csv_options csv;
  layout_options layout;
  he_key *key;
  assignment_list values;
  he_table *table;
} encryption;

static app_status check_form(app_context *app, const encryption *e) {
  const csv_options *csv = &e->csv;
  if (e->csv_path && app->operands.count > 0)
    return APP_FAIL(app, APP_MISTAKE,
                    "'%s' does not go with --csv; put single values in a file of their own",
                    app->operands.items[0]);
  if (e->csv_path && csv->columns.count == 0)
    return APP_FAIL(app, APP_MISTAKE, "--csv needs at least one --column");
  if (!e->csv_path &&
      (csv->columns.count || csv->scales.count || csv->missing.count || csv->groups.count ||
       csv->lags.count || csv->public_missing || csv->no_header || csv->keep_totals ||
       csv->separator || csv->decimal_mark || csv->skip || csv->encoding))
    return APP_FAIL(app, APP_MISTAKE, "the options for a table need --csv TABLE");
  if (!e->csv_path && app->operands.count == 0)
    return APP_FAIL(app, APP_MISTAKE, "nothing to encrypt: give NAME=VALUE or --csv TABLE");
  return APP_OK;
}

static app_status read_options(app_context *app, encryption *e, int argc, char **argv) {
  const app_option options[] = {
      {"key", "KEY", "secret.key or public.key", .text = &e->key_path, .required = true},
      {"out", "FILE", "where to write the ciphertexts", .text = &e->out_path, .required = true},
      {"csv", "TABLE", "encrypt columns of TABLE, or - for standard input", .text = &e->csv_path},
      {"column", "NAME[=HEADER|=#INDEX][:T]", "a column to encrypt; may be repeated",
       .list = &e->csv.columns},
      {"scale", "NAME=FACTOR", "multiply a column and round it; may be repeated",
       .list = &e->csv.scales},
      {"group", "HEADER", "keep this column as a public label; may be repeated",
       .list = &e->csv.groups},
      {"lag", "NAME", "give a column the cell of the row above; may be repeated",
       .list = &e->csv.lags},
      {"public-missing", NULL, "let the server see which cells are missing",
       .flag = &e->csv.public_missing},
      LAYOUT_OPTIONS(&e->layout),
      {"date-format", "FORMAT", "how dates are written, such as '%d/%m/%Y'",
       .text = &e->csv.date_format},
      {"no-header", NULL, "the first line is data", .flag = &e->csv.no_header},
      {"na", "TEXT", "a cell with this text is missing; may be repeated", .list = &e->csv.missing},
      APP_ENCODING_OPTION(&e->csv.encoding),
      {"separator", "C", "the cell separator: a character, tab or space",
       .text = &e->csv.separator},
      {"decimal-mark", "C", "the decimal mark: . or ,", .text = &e->csv.decimal_mark},
      {"skip", "N", "drop N lines from the top", .text = &e->csv.skip},
      {"keep-totals", NULL, "rows labelled Total, Mean or the like are data",
       .flag = &e->csv.keep_totals},
      {0}};
  const app_command command = {
      "he encrypt",
      "--key KEY --out FILE NAME[:T]=VALUE...\n--key KEY --out FILE --csv TABLE --column NAME...",
      "Encrypts named values, or columns of a table. A type T is iN, uN, a range such as 0..1023\n"
      "or 0.0..200.0, bool, a list such as '{F,M}', date or duration. It is public, "
      "and " STORED_TYPE "\n"
      "unless given. The secret key makes much smaller files.",
      options, true};
  APP_TRY(app_parse(app, &command, argc, argv));
  APP_TRY(app_check_encoding(app, e->csv.encoding));
  APP_TRY(layout_set(app, e->layout));
  return check_form(app, e);
}

static app_status encrypt_value(app_context *app, const he_key *key, assignment *value) {
  value->encrypted = app_need(he_int_new());
  const he_status status = he_encrypt_mpz(app->ev, value->encrypted, key,
                                          value->type ? value->type : STORED_TYPE, value->value);
  if (status == HE_ERR_RANGE && !value->type)
    return APP_FAIL(app, APP_MISTAKE, "%s: %s; give it a wider type, as in %s:i64", value->name,
                    he_message(app->ev), value->name);
  return app_check_about(app, status, value->name);
}

/* A file of values is one row, so an encoder can say whether they are too wide before any is made.
 */
static app_status check_values_can_be_packed(app_context *app, const encryption *e) {
  const size_t count = e->values.count;
  const he_array *no_rows = app_keep(app, app_zeroed(count, sizeof *no_rows));
  he_encoder *encoder = NULL;
  he_status status = he_encoder_new(app->ev, &encoder, e->key, NULL, NULL, NULL);
  if (status == HE_OK)
    status = he_encoder_set_public_missing(app->ev, encoder, true);
  for (size_t i = 0; status == HE_OK && i < count; i++) {
    const assignment *value = &e->values.items[i];
    status = he_encoder_add_column(app->ev, encoder, value->name,
                                   value->type ? value->type : STORED_TYPE, NULL);
  }
  if (status == HE_OK)
    status = he_encoder_add_arrays(app->ev, encoder, NULL, 0, no_rows, count, 0, NULL);
  he_encoder_free(encoder);
  return app_check(app, status);
}

static app_status encrypt_values(app_context *app, encryption *e) {
  if (e->layout.packed)
    APP_TRY(check_values_can_be_packed(app, e));
  const size_t count = e->values.count;
  const char **names = app_keep(app, app_zeroed(count, sizeof(const char *)));
  const he_int **values = app_keep(app, app_zeroed(count, sizeof(const he_int *)));
  app_step_begin_by_hand(app, "encrypting");
  for (size_t i = 0; i < count; i++) {
    if (!app_step_advance(app, (double)i / (double)count))
      return app_check(app, HE_ERR_CANCELLED);
    APP_TRY(encrypt_value(app, e->key, &e->values.items[i]));
    names[i] = e->values.items[i].name;
    values[i] = e->values.items[i].encrypted;
  }
  APP_TRY(app_check(app, he_table_of_values(app->ev, &e->table, names, values, count)));
  return app_check_file(app, he_table_save(app->ev, e->out_path, e->table), e->out_path);
}

static app_status encrypt_file(app_context *app, encryption *e, int argc, char **argv) {
  APP_TRY(read_options(app, e, argc, argv));
  e->values.date_format = e->csv.date_format;
  APP_TRY(assignments_parse_operands(app, &e->values));
  APP_TRY(app_check_output(app, e->out_path, (const char *[]){e->key_path, e->csv_path}, 2));
  APP_TRY(app_load_key(app, &e->key, e->key_path, APP_TO_ENCRYPT));
  APP_TRY(e->csv_path ? csv_encrypt(app, &e->table, e->key, e->out_path, e->csv_path, &e->csv)
                      : encrypt_values(app, e));
  app_step_end(app);
  app_report_written(app, e->out_path, e->table);
  if (app->json)
    app_json_print(app_json_written(e->out_path, e->table));
  return APP_OK;
}

app_status encrypt_command(app_context *app, int argc, char **argv) {
  encryption e = {0};
  const app_status status = encrypt_file(app, &e, argc, argv);
  he_table_free(e.table);
  assignments_clear(&e.values);
  he_key_free(e.key);
  return status;
}
