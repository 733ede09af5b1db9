/* Feeds a reader's rows to an encoder. */
#include <sys/stat.h>

#include "csv/state.h"

enum { ROWS_PER_REPORT = 64 };

typedef struct {
  csv_reader *reader;
  he_evaluator *ev;
  const he_key *key;
  he_encoder *encoder;
  he_progress_fn *progress;
  void *context;
  uint64_t file_bytes; /* 0 for a pipe */
} encryption;

static csv_status library_failed(const encryption *job, csv_status status) {
  snprintf(job->reader->report.message, CSV_MESSAGE_BYTES, "%s", he_message(job->ev));
  return status;
}

/* The encoder refuses a row as a whole, so the cell at fault is found by trying each alone. */
static csv_status refuse_row(const encryption *job, he_status cause) {
  csv_reader *reader = job->reader;
  if (cause != HE_ERR_RANGE && cause != HE_ERR_LIMIT && cause != HE_ERR_ARGUMENT)
    return library_failed(job, CSV_FAILED);
  csv_complain(&reader->report, reader->record.line, 0, "%s", he_message(job->ev));
  he_int *trial = cause == HE_ERR_RANGE ? he_int_new() : NULL;
  for (size_t i = 0; trial && i < reader->request.value_count; i++) {
    const csv_column *column = &reader->request.columns[i];
    if (!reader->cells[i] ||
        he_encrypt_mpz(job->ev, trial, job->key, column->type, column->value) != HE_ERR_RANGE)
      continue;
    csv_complain(&reader->report, reader->record.line, column->index + 1,
                 "%.*s%s%s is outside %s, the type of %s",
                 CSV_SHOWN(csv_record_cell(&reader->record, column->index)),
                 column->scale ? " times " : "", column->scale ? column->scale : "", column->type,
                 column->name);
    break;
  }
  he_int_free(trial);
  return CSV_FAILED;
}

static bool report_progress(const encryption *job) {
  if (!job->progress || !job->file_bytes || job->reader->rows % ROWS_PER_REPORT != 0)
    return true;
  double done = csv_lines_bytes_taken(&job->reader->lines) / (double)job->file_bytes;
  return job->progress(job->context, done > 1 ? 1 : done);
}

static csv_status encode(const encryption *job) {
  csv_reader *reader = job->reader;
  size_t count = reader->request.value_count;
  for (size_t i = 0; i < count; i++) {
    const csv_column *column = &reader->request.columns[i];
    he_status added =
        he_encoder_add_column(job->ev, job->encoder, column->name, column->type, column->scale);
    if (added != HE_OK)
      return library_failed(job, added == HE_ERR_MEMORY ? CSV_FAILED : CSV_BAD_ARGUMENT);
  }
  const char *label;
  const mpz_srcptr *cells;
  csv_status status;
  while ((status = csv_reader_next(reader, &label, &cells)) == CSV_OK) {
    he_status added = he_encoder_add_row(job->ev, job->encoder, label, cells, count);
    if (added != HE_OK)
      return refuse_row(job, added);
    if (!report_progress(job)) {
      csv_complain(&reader->report, 0, 0, "cancelled");
      return CSV_FAILED;
    }
  }
  return status == CSV_END ? CSV_OK : status;
}

csv_status csv_reader_encrypt(csv_reader *reader, he_evaluator *ev, he_table **out,
                              const he_key *key, const char *path, he_progress_fn *progress,
                              void *context) {
  encryption job = {reader, ev, key, NULL, progress, context, 0};
  struct stat input;
  if (fstat(fileno(reader->stream), &input) == 0 && S_ISREG(input.st_mode))
    job.file_bytes = (uint64_t)input.st_size;
  if (he_encoder_new(ev, &job.encoder, key, path, csv_reader_label_heading(reader), NULL) != HE_OK)
    return library_failed(&job, CSV_FAILED);
  csv_status status = encode(&job);
  if (status == CSV_OK && he_encoder_finish(ev, out, job.encoder) != HE_OK)
    status = library_failed(&job, CSV_FAILED);
  he_encoder_free(job.encoder);
  return status;
}
