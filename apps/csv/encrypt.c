/* Feeds a table's rows to an encoder. */
#include <sys/stat.h>

#include "common/progress.h"
#include "csv/state.h"

typedef struct {
  app_context *app;
  const he_key *key;
  csv_report report;
  size_t notes_printed;
  csv_reader *reader;
  he_encoder *encoder;
} encryption;

/* Prints the new notes, and then the reason for a failure. */
static app_status check_read(encryption *job, csv_status status) {
  while (job->notes_printed < job->report.note_count)
    app_note(job->app, "%s", job->report.notes[job->notes_printed++]);
  if (status == CSV_OK || status == CSV_END)
    return APP_OK;
  if (app_interrupted())
    return app_check(job->app, HE_ERR_CANCELLED);
  return APP_FAIL(job->app, status == CSV_BAD_ARGUMENT ? APP_MISTAKE : APP_FAILED, "%s",
                  job->report.message);
}

/* The encoder refuses a row as a whole, so the cell at fault is found by trying each alone. */
static app_status refuse_row(encryption *job, he_status cause) {
  const csv_reader *reader = job->reader;
  if (cause != HE_ERR_RANGE && cause != HE_ERR_LIMIT && cause != HE_ERR_ARGUMENT)
    return app_check(job->app, cause);
  csv_complain(&job->report, reader->record.line, 0, "%s", he_message(job->app->ev));
  he_int *trial = cause == HE_ERR_RANGE ? he_int_new() : NULL;
  for (size_t i = 0; trial && i < reader->request.value_count; i++) {
    const csv_column *column = &reader->request.columns[i];
    if (!reader->cells[i] ||
        he_encrypt_mpz(job->app->ev, trial, job->key, column->type, column->value) != HE_ERR_RANGE)
      continue;
    csv_complain(&job->report, reader->record.line, column->index + 1,
                 "%.*s%s%s is outside %s, the type of %s",
                 CSV_SHOWN(csv_record_cell(&reader->record, column->index)),
                 column->scale ? " times " : "", column->scale ? column->scale : "", column->type,
                 column->name);
    break;
  }
  he_int_free(trial);
  return check_read(job, CSV_FAILED);
}

static app_status encode(encryption *job, const char *out_path) {
  app_context *app = job->app;
  csv_reader *reader = job->reader;
  const size_t count = reader->request.value_count;
  const char *label = csv_reader_label_heading(reader);
  if (label)
    app_warn(app, "the group %s is not encrypted: the server will see each row's label",
             reader->request.columns[count].name);
  app_step_begin_by_hand(app, "encrypting");
  APP_TRY(app_check_file(
      app, he_encoder_new(app->ev, &job->encoder, job->key, out_path, label, NULL), out_path));
  for (size_t i = 0; i < count; i++) {
    const csv_column *column = &reader->request.columns[i];
    APP_TRY(app_check(app, he_encoder_add_column(app->ev, job->encoder, column->name, column->type,
                                                 column->scale)));
  }
  struct stat input;
  const bool has_size = fstat(fileno(reader->lines.source), &input) == 0 && S_ISREG(input.st_mode);
  const mpz_srcptr *cells;
  csv_status status;
  while ((status = csv_reader_next(reader, &label, &cells)) == CSV_OK) {
    he_status added = he_encoder_add_row(app->ev, job->encoder, label, cells, count);
    if (added != HE_OK)
      return refuse_row(job, added);
    const double taken = csv_lines_bytes_taken(&reader->lines);
    if (has_size && !app_step_advance(app, taken / (double)input.st_size))
      return app_check(app, HE_ERR_CANCELLED);
  }
  return check_read(job, status);
}

app_status csv_encrypt(app_context *app, he_table **out, const he_key *key, const char *out_path,
                       const char *path, const csv_options *options) {
  encryption job = {.app = app, .key = key};
  app_status status =
      check_read(&job, csv_reader_open(&job.reader, path, NULL, options, &job.report));
  if (status == APP_OK)
    status = encode(&job, out_path);
  if (status == APP_OK)
    status = app_check_file(app, he_encoder_finish(app->ev, out, job.encoder), out_path);
  he_encoder_free(job.encoder);
  csv_reader_free(job.reader);
  return status;
}
