/* he-bench schemes, with no peer and with a false one. */
#include "schemes/job.h"
#include "support/test.h"

#define QUICK_RUN \
  "cp $(command -v he-bench) .; ln -sf $(command -v gnuplot) .; " \
  "HE_RABE_PEER= HE_LATTIGO_PEER= PATH=. he-bench schemes --quick --quiet --out out"

/* The copy is away from the build folder, and so finds none of its peers. */
START_TEST(every_row_runs_or_says_why_not) {
  const outcome run =
      shell(QUICK_RUN " --page page.md --template \"$SOURCE/bench/schemes/choosing.template.md\"");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_contains(run.out, "bench/peers/rabe/build.sh");
  assert_contains(run.out, "bench/peers/lattigo/build.sh");
  assert_contains(run.out, "overflows p");
  ck_assert_int_eq(shell("grep '^| AES' out/schemes-summary.md | grep -q cannot").status, 0);
  ck_assert_int_eq(shell("grep '^| BGV' out/schemes-computing.md | grep -q 'not run'").status, 0);
  ck_assert_str_eq(
      shell("grep '^| libhe' out/schemes-computing.md | grep -Ecv 'cannot|not run'").out, "1\n");
  ck_assert_str_eq(shell("grep -c 'did not measure' page.md").out, "3\n"); /* other studies */
  ck_assert_str_eq(shell("ls page").out,
                   "schemes-attributes-plot.svg\nschemes-genome-plot.svg\n"
                   "schemes-long-qt-plot.svg\nschemes-mean-plot.svg\nschemes-message-plot.svg\n");
}
END_TEST

START_TEST(a_wrong_answer_fails_the_run) {
  write_text("peer", "#!/bin/sh\necho 1 1 1 1 100 7\n");
  const outcome run = shell("chmod +x peer; " QUICK_RUN " --peer lattigo-peer=./peer");
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, "BGV gave 7 for the job mean");
}
END_TEST

START_TEST(a_day_is_timed_whole_and_says_where_it_is_from) {
  const outcome made_up = shell("he-bench --quick --quiet day");
  assert_contains(made_up.out, "A generated day of 64 beats");
  write_text("day", "Subject one\r\nrr\r\n789\r\n727\r\n0\r\n2047\r\n800\r\n900\r\n\r\n");
  const outcome run = shell("he-bench --quick --quiet day --day day --out out");
  ck_assert_msg(run.status == 0, "%s", run.err);
  assert_contains(run.err, "line");
  assert_contains(run.out, "A recorded day of 6 beats, with the sum 5,263.");
  ck_assert_str_eq(shell("grep -v '^| BGV' out/schemes-mean.md | grep -c ' | 6 | '").out, "5\n");
}
END_TEST

/* The peer adds rightly, and claims so many seconds a beat to encrypt and to add. */
START_TEST(a_day_of_over_a_minute_is_extrapolated) {
  static const char *const cases[][2] = {
      {"0.9 0.9", "| BGV | 64 | 57.6 s † | 57.6 s † |"},
      {"1 0.5", "| BGV | 4, extrapolated | 1.07 min † | 32 s † |"},
      {"0.5 1", "| BGV | 4, extrapolated | 32 s † | 1.07 min † |"}};
  write_text("peer", "#!/bin/sh\nset -- $SPEED\nawk -v e=$1 -v a=$2 'NR > 2 { n++; sum += $1 } "
                     "END { print 1, e * n, a * n, 1, n, sum }'\n");
  const outcome run = shell("chmod +x peer; SPEED='%s' he-bench --quick --quiet day --out out "
                            "--peer lattigo-peer=./peer && cat out/schemes-mean.md",
                            cases[_i][0]);
  assert_contains(run.out, cases[_i][1]);
}
END_TEST

START_TEST(a_bad_day_is_refused) {
  static const char *const cases[][2] = {{"printf '800\\n2048\\n'", "is outside 0..2047"},
                                         {"printf '800\\n-1\\n'", "is outside 0..2047"},
                                         {"printf '800\\nNA\\n800\\n'", "beat 2 is not"},
                                         {"yes 2000 | head -n 140000", "lasts 2^28 ms"},
                                         {"true", "no table"}};
  const outcome run = shell("%s > day; he-bench --quick day --day day", cases[_i][0]);
  ck_assert_int_eq(run.status, 1);
  assert_contains(run.err, cases[_i][1]);
}
END_TEST

/* The peer notes the job that it is asked for, and knows the mean and long QT. */
START_TEST(long_qt_asks_lattigo_for_all_the_work_and_for_the_comparison_alone) {
  write_text("peer", "#!/bin/sh\necho $1 >> asked\n"
                     "awk 'NR == 1 { rows = $1; width = $2 } NR > 1 + width { cell[n++] = $1 }\n"
                     "  END { for (i = 0; i < rows; i++)\n"
                     "          sum += width == 1 ? cell[i] : cell[2*i]^2 > 250 * cell[2*i + 1]\n"
                     "        print 1, 1, 1, 1, 1, sum }'\n");
  shell("chmod +x peer; he-bench --quick --quiet formulas --peer lattigo-peer=./peer");
  ck_assert_str_eq(shell("grep qt asked").out, "long-qt-table\nlong-qt\n");
}
END_TEST

/* Otherwise a scheme that always said yes, or no, would pass. */
START_TEST(even_four_beats_have_both_outcomes) {
  ck_assert_uint_gt(job_answer(&(job_input){JOB_LONG_QT, .rows = 4}), 0);
  ck_assert_uint_lt(job_answer(&(job_input){JOB_LONG_QT, .rows = 4}), 4);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, every_row_runs_or_says_why_not);
  tcase_add_test(tests, a_wrong_answer_fails_the_run);
  tcase_add_test(tests, a_day_is_timed_whole_and_says_where_it_is_from);
  tcase_add_loop_test(tests, a_day_of_over_a_minute_is_extrapolated, 0, 3);
  tcase_add_loop_test(tests, a_bad_day_is_refused, 0, 5);
  tcase_add_test(tests, long_qt_asks_lattigo_for_all_the_work_and_for_the_comparison_alone);
  tcase_add_test(tests, even_four_beats_have_both_outcomes);
}
