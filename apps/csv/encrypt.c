/* Feeds a table's rows to an encoder. */
#include <inttypes.h>
#include <sys/stat.h>

#include "common/progress.h"
#include "common/report.h"
#include "csv/reader.h"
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

static app_status refuse_row(encryption *job, he_status cause) {
  if (cause != HE_ERR_LIMIT)
    return app_check(job->app, cause);
  csv_complain(&job->report, job->reader->record.line, 0, "%s", he_message(job->app->ev));
  return check_read(job, CSV_FAILED);
}

static app_status describe(encryption *job, const csv_options *options) {
  app_context *app = job->app;
  const csv_request *request = &job->reader->request;
  APP_TRY(app_check(app,
                    he_encoder_set_public_missing(app->ev, job->encoder, options->public_missing)));
  for (size_t i = 0; i < request->value_count; i++) {
    const csv_column *column = &request->columns[i];
    APP_TRY(app_check(app, he_encoder_add_column(app->ev, job->encoder, column->name, column->type,
                                                 csv_column_scale(column))));
    if (column->lags)
      APP_TRY(app_check(app, he_encoder_set_lag(app->ev, job->encoder, i)));
  }
  for (size_t i = request->value_count; i < request->count; i++) {
    const csv_column *group = &request->columns[i];
    APP_TRY(app_check(app, he_encoder_add_label(app->ev, job->encoder, group->heading)));
    app_warn(app, "the group %s is not encrypted: the server will see each row's label",
             group->name);
  }
  return APP_OK;
}

/* Adding no rows ends the columns, so that what is wrong with them is not blamed on a line. */
static app_status end_columns(encryption *job, size_t label_count, size_t count) {
  app_context *app = job->app;
  const char *const *const *labels = app_keep(app, app_zeroed(label_count, sizeof *labels));
  const he_array *columns = app_keep(app, app_zeroed(count, sizeof *columns));
  return app_check(app, he_encoder_add_arrays(app->ev, job->encoder, labels, label_count, columns,
                                              count, 0, NULL));
}

static void report_rounding(app_context *app, const csv_request *request) {
  for (size_t i = 0; i < request->value_count; i++) {
    const csv_column *column = &request->columns[i];
    if (column->rounded)
      app_note(app, "%" PRIu64 " cell%s of %s %s rounded to fit %s", column->rounded,
               app_plural((double)column->rounded), column->name,
               column->rounded == 1 ? "was" : "were", column->type);
  }
}

static app_status encode(encryption *job, const char *out_path, const csv_options *options) {
  app_context *app = job->app;
  csv_reader *reader = job->reader;
  const size_t count = reader->request.value_count;
  APP_TRY(app_check_file(
      app, he_encoder_new(app->ev, &job->encoder, job->key, out_path, NULL, NULL), out_path));
  APP_TRY(describe(job, options));
  APP_TRY(end_columns(job, options->groups.count, count));
  app_step_begin_by_hand(app, "encrypting");
  struct stat input;
  const bool has_size = fstat(fileno(reader->lines.source), &input) == 0 && S_ISREG(input.st_mode);
  const char *const *labels;
  const mpz_srcptr *cells;
  csv_status status;
  while ((status = csv_reader_next(reader, &labels, &cells)) == CSV_OK) {
    he_status added = he_encoder_add_labelled_row(app->ev, job->encoder, labels,
                                                  options->groups.count, cells, count);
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
    status = encode(&job, out_path, options);
  if (status == APP_OK)
    status = app_check_file(app, he_encoder_finish(app->ev, out, job.encoder), out_path);
  if (status == APP_OK)
    report_rounding(app, &job.reader->request);
  he_encoder_free(job.encoder);
  csv_reader_free(job.reader);
  return status;
}
