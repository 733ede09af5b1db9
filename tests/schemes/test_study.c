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
  ck_assert_int_eq(shell("grep '^| BGV' out/schemes-summary.md | grep -q 'not run'").status, 0);
  ck_assert_str_eq(shell("grep '^| libhe' out/schemes-summary.md | grep -Ecv 'cannot|not run'").out,
                   "1\n");
  ck_assert_str_eq(shell("grep -c 'did not measure' page.md").out, "0\n");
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

/* Otherwise a scheme that always said yes, or no, would pass. */
START_TEST(even_four_beats_have_both_outcomes) {
  ck_assert_uint_gt(job_answer(JOB_LONG_QT, 4), 0);
  ck_assert_uint_lt(job_answer(JOB_LONG_QT, 4), 4);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, every_row_runs_or_says_why_not);
  tcase_add_test(tests, a_wrong_answer_fails_the_run);
  tcase_add_test(tests, even_four_beats_have_both_outcomes);
}
