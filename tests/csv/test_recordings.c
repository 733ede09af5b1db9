/* The reader alone, on whole real files. */
#include "csv/reader.h"
#include "recordings.h"
#include "support/test.h"

START_TEST(intervals_have_the_known_count_and_sum) {
  recording known = recording_at(_i);
  const char *missing = "@", *const * labels;
  char path[4096];
  snprintf(path, sizeof path, "%s/%s", outside_data("ecg"), known.file);
  const csv_options options = {
      .columns = {&known.column, 1}, .scales = {&known.scale, 1}, .missing = {&missing, 1}};
  csv_report report = {0};
  csv_reader *reader;
  ck_assert_int_eq(csv_reader_open(&reader, path, NULL, &options, &report), CSV_OK);
  long count = 0, sum = 0;
  const mpz_srcptr *cells;
  while (csv_reader_next(reader, &labels, &cells) == CSV_OK) {
    count += cells[0] != NULL;
    sum += cells[0] ? mpz_get_si(cells[0]) : 0;
  }
  ck_assert_str_eq(report.message, "");
  ck_assert_uint_eq(report.note_count, 0);
  ck_assert_int_eq(count, (long)known.count);
  ck_assert_int_eq(sum, (long)known.sum);
  csv_reader_free(reader);
}
END_TEST

void add_tests(TCase *tests) {
  outside_data("ecg");
  tcase_add_loop_test(tests, intervals_have_the_known_count_and_sum, 0, RECORDINGS);
}
