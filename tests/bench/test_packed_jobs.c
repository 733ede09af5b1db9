/* he-bench packed, and the plain answers that it checks against. */
#include "packed/beats.h"
#include "session.h"

#include <math.h>

START_TEST(a_quick_run_times_a_given_day) {
  write_text("day", "rr\r\n789\r\n399\r\nNA\r\n400\r\n352\r\n\r\n");
  const outcome run = shell("he-bench --quick --quiet --repeats 1 packed --day day --out out");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_file_has("out/packed.md", " | 0, 1, NA, 0, 1 |");
  assert_file_has("out/packed.md", "The day is recorded");
  assert_file_has("out/packed-layouts.md", " | 9.73 MB | ");
}
END_TEST

START_TEST(a_wrong_answer_fails_the_run) {
  write_text("day", "789\n399\n");
  write_text("liar",
             "#!/bin/sh\n[ $1 = decrypt ] || exec he \"$@\"\necho '{\"values\": [\"2\"]}'\n");
  const outcome run = shell("chmod +x liar; he-bench --quick packed --day day --peer he=./liar");
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, "countif(rr < 400) gave a wrong result");
}
END_TEST

START_TEST(a_trial_without_its_columns_is_refused) {
  write_text("trial", "RR,QT\n900,400\n");
  const outcome run = shell("he-bench --quick packed --trial trial");
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, "EXTRT");
}
END_TEST

START_TEST(plain_answers_pass_over_missing_cells) {
  beat rows[] = {{1000, 500, 0}, {1000, 501, 1}, {NAN, 600, 1}, {400, 400, 1}, {1200, NAN, 0}};
  const beat_table table = {rows, 5, 2};
  static const struct {
    beats_answer_fn *answer;
    size_t count;
    double results[3];
  } cases[] = {{beats_mean, 1, {900}},
               {beats_sd, 1, {346.4102}},
               {beats_argmax, 1, {5}},
               {beats_count_long_qt, 2, {0, 2}},
               {beats_quartiles_of_qt, 3, {475, 500.5, 525.75}}};
  double found[8] = {0};
  ck_assert_uint_eq(cases[_i].answer(found, &table), cases[_i].count);
  for (size_t i = 0; i < cases[_i].count; i++)
    ck_assert_double_eq_tol(found[i], cases[_i].results[i], 1e-4);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_quick_run_times_a_given_day);
  tcase_add_test(tests, a_wrong_answer_fails_the_run);
  tcase_add_test(tests, a_trial_without_its_columns_is_refused);
  tcase_add_loop_test(tests, plain_answers_pass_over_missing_cells, 0, 5);
}
