#include "schemes/day.h"

#include "csv/reader.h"
#include "schemes/ciphers/ciphers.h"

enum { QUICK_BEATS = 64, MOST_BEATS = 1 << 20, LONGEST_MS = 2047 };

static bool read_beats(bench_session *bench, job_input *out, csv_reader **reader,
                       csv_report *report) {
  const char *path = bench->options.day;
  const csv_options options = {.columns = {(const char *[]){"rr=#1:0..2047"}, 1}};
  const char *const *labels;
  const mpz_srcptr *cells = NULL;
  uint64_t sum = 0;
  csv_status status = csv_reader_open(reader, path, NULL, &options, report);
  while (status == CSV_OK && (status = csv_reader_next(*reader, &labels, &cells)) == CSV_OK) {
    if (!cells[0])
      return BENCH_FAIL(bench, "%s: beat %zu is not from 0 to %d ms", path, out->rows + 1,
                        LONGEST_MS);
    sum += mpz_get_ui(cells[0]);
    if (out->rows == MOST_BEATS || sum >> ADDITIVE_SUM_BITS)
      return BENCH_FAIL(bench, "%s has over 2^20 beats, or lasts 2^%d ms", path, ADDITIVE_SUM_BITS);
    out->beats[out->rows++] = (uint32_t)mpz_get_ui(cells[0]);
  }
  if (status != CSV_END)
    return BENCH_FAIL(bench, "%s", report->message);
  return out->rows > 0 || BENCH_FAIL(bench, "%s has no beats", path);
}

bool day_load(bench_session *bench, job_input *out) {
  *out = (job_input){JOB_MEAN, .is_day = true};
  if (!bench->options.day) {
    out->rows = bench->options.quick ? QUICK_BEATS : SURVEY_BEATS;
    return true;
  }
  out->beats = app_zeroed(MOST_BEATS, sizeof *out->beats);
  csv_reader *reader = NULL;
  csv_report report = {0};
  const bool ok = read_beats(bench, out, &reader, &report);
  for (size_t i = 0; i < report.note_count; i++)
    fprintf(stderr, "he-bench: %s\n", report.notes[i]);
  csv_reader_free(reader);
  return ok;
}
