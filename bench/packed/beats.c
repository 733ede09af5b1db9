#include "packed/beats.h"

#include "csv/reader.h"
#include "suite/suite.h"

static double draw(unsigned least, unsigned most) {
  return (double)(least + suite_random() % (most - least + 1));
}

void beats_generate(beat_table *out, size_t count, unsigned least_rr, unsigned most_rr) {
  *out = (beat_table){app_zeroed(count, sizeof *out->rows), count, 1};
  for (size_t row = 0; row < count; row++)
    out->rows[row] = (beat){.rr = draw(least_rr, most_rr), .qt = draw(330, 560)};
}

void beats_generate_trial(beat_table *out, size_t count) {
  enum { ARMS = 5, RUN = 48, ROWS_TO_A_MISSING = 400 };
  beats_generate(out, count, 600, 1500);
  out->groups = HE_MIN(ARMS, (count + RUN - 1) / RUN);
  for (size_t row = 0; row < count; row++) {
    out->rows[row].group = row / RUN % ARMS;
    if (row % ROWS_TO_A_MISSING == 1)
      out->rows[row].qt = NAN;
  }
}

/* Groups are numbered as they appear. BEATS_MOST_GROUPS if there is no room for a new one. */
static size_t group_of(char **known, size_t *count, const char *label) {
  size_t group = 0;
  while (group < BEATS_MOST_GROUPS && known[group] && strcmp(known[group], label) != 0)
    group++;
  if (group < BEATS_MOST_GROUPS && !known[group]) {
    known[group] = app_format("%s", label);
    ++*count;
  }
  return group;
}

static double value_of(mpz_srcptr cell) {
  return cell ? mpz_get_d(cell) : NAN;
}

static bool read_rows(bench_session *bench, beat_table *out, const char *path,
                      const csv_options *options) {
  const bool is_trial = options->groups.count > 0;
  char *known[BEATS_MOST_GROUPS] = {0};
  csv_reader *reader = NULL;
  csv_report report = {0};
  const char *const *labels = NULL;
  const mpz_srcptr *cells = NULL;
  *out = (beat_table){0};
  size_t capacity = 0;
  csv_status status = csv_reader_open(&reader, path, NULL, options, &report);
  while (status == CSV_OK && (status = csv_reader_next(reader, &labels, &cells)) == CSV_OK) {
    const size_t group = group_of(known, &out->groups, is_trial ? labels[0] : "");
    if (group == BEATS_MOST_GROUPS)
      break;
    if (out->count == capacity) {
      capacity = 2 * capacity + 1;
      out->rows = app_resize(out->rows, capacity, sizeof *out->rows);
    }
    out->rows[out->count++] =
        (beat){value_of(cells[0]), is_trial ? value_of(cells[1]) : NAN, group};
  }
  for (size_t i = 0; i < report.note_count; i++)
    fprintf(stderr, "he-bench: %s\n", report.notes[i]);
  for (size_t group = 0; group < out->groups; group++)
    free(known[group]);
  csv_reader_free(reader);
  if (status == CSV_OK)
    return BENCH_FAIL(bench, "%s has over %d treatments", path, BEATS_MOST_GROUPS);
  if (status != CSV_END)
    return BENCH_FAIL(bench, "%s", report.message);
  return out->count > 0 || BENCH_FAIL(bench, "%s has no beats", path);
}

bool beats_read_day(bench_session *bench, beat_table *out, const char *path) {
  const csv_options options = {.columns = {(const char *[]){"rr=#1:0..2047"}, 1}};
  return read_rows(bench, out, path, &options);
}

bool beats_read_trial(bench_session *bench, beat_table *out, const char *path) {
  const csv_options options = {.columns = {(const char *[]){"rr:0..2047", "qt:0..1023"}, 2},
                               .groups = {(const char *[]){"EXTRT"}, 1}};
  return read_rows(bench, out, path, &options);
}

static void write_cell(FILE *out, double value) {
  if (isnan(value))
    fputs("NA,", out);
  else
    fprintf(out, "%.0f,", value);
}

void beats_write(FILE *out, const void *table) {
  const beat_table *beats = table;
  fputs("rr,qt,arm\n", out);
  for (const beat *row = beats->rows; row < beats->rows + beats->count; row++) {
    write_cell(out, row->rr);
    write_cell(out, row->qt);
    fprintf(out, "arm%02zu\n", row->group);
  }
}

/* Of (rr - centre)^power, over the cells that are present. */
static double power_sum(const beat_table *table, double centre, double power) {
  double sum = 0;
  for (size_t row = 0; row < table->count; row++)
    if (!isnan(table->rows[row].rr))
      sum += pow(table->rows[row].rr - centre, power);
  return sum;
}

size_t beats_sum(double *out, const beat_table *table) {
  *out = power_sum(table, 0, 1);
  return 1;
}

size_t beats_mean(double *out, const beat_table *table) {
  *out = power_sum(table, 0, 1) / power_sum(table, 0, 0);
  return 1;
}

size_t beats_sd(double *out, const beat_table *table) {
  const double count = power_sum(table, 0, 0), mean = power_sum(table, 0, 1) / count;
  *out = count > 1 ? sqrt(power_sum(table, mean, 2) / (count - 1)) : NAN;
  return 1;
}

size_t beats_argmax(double *out, const beat_table *table) {
  size_t first = 0;
  for (size_t row = 1; row < table->count; row++)
    if (table->rows[row].rr > table->rows[first].rr)
      first = row;
  *out = (double)first + 1;
  return 1;
}

static size_t count_below(double *out, const beat_table *table, double limit) {
  for (size_t row = 0; row < table->count; row++)
    *out += table->rows[row].rr < limit;
  return 1;
}

size_t beats_count_below_3(double *out, const beat_table *table) {
  return count_below(out, table, 3);
}

size_t beats_count_below_400(double *out, const beat_table *table) {
  return count_below(out, table, 400);
}

size_t beats_flag_below_400(double *out, const beat_table *table) {
  for (size_t row = 0; row < table->count; row++)
    out[row] = isnan(table->rows[row].rr) ? NAN : (double)(table->rows[row].rr < 400);
  return table->count;
}

size_t beats_count_long_qt(double *out, const beat_table *table) {
  for (const beat *row = table->rows; row < table->rows + table->count; row++)
    out[row->group] += row->qt * row->qt > 250 * row->rr;
  return table->groups;
}

static int compare_doubles(const void *a, const void *b) {
  const double x = *(const double *)a, y = *(const double *)b;
  return (x > y) - (x < y);
}

size_t beats_quartiles_of_qt(double *out, const beat_table *table) {
  enum { QUARTILES = 3 };
  double *sorted = app_zeroed(table->count, sizeof *sorted);
  size_t count = 0;
  for (size_t row = 0; row < table->count; row++)
    if (!isnan(table->rows[row].qt))
      sorted[count++] = table->rows[row].qt;
  qsort(sorted, count, sizeof *sorted, compare_doubles);
  for (size_t i = 0; i < QUARTILES; i++) {
    const double rank = (double)(i + 1) / 4 * fmax((double)count - 1, 0);
    const double below = sorted[(size_t)rank], above = sorted[(size_t)ceil(rank)];
    out[i] = count > 0 ? below + (rank - floor(rank)) * (above - below) : NAN;
  }
  free(sorted);
  return QUARTILES;
}
