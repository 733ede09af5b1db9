/* Real values, NA, secret groups and passes, from `he encrypt` to `he decrypt`. */
#include "trial.h"

static const char *const presets[] = {"paper-1024", "toy --slots 3"};

START_TEST(secret_and_public_gaps_pool) {
  check_pooled_gaps(presets[_i]);
}
END_TEST

START_TEST(rows_keep_their_kinds_and_gaps) {
  make_trial(presets[_i]);
  gives("'sex = sex, v = coalesce(w, n) where arm != \"none\", q = 12 / n, t = ill ? n : 0' a.he "
        "b.he",
        "arm,sex,v,q,t\ndrug,F,68.3,4,3\nnone,M,NA,-3,0\ndrug,M,80.0,NA,0\nnone,F,NA,1,NA\n"
        "drug,NA,91.1,1,11\ndrug,F,0.0,NA,0\nnone,F,NA,6,2\n");
  prints("mv r.he rows.he && " RUN "--overall 'mean(v where sex == \"F\"), count(q)' rows.he" SHOW,
         "34.1500\n5\n");
}
END_TEST

START_TEST(an_encrypted_column_groups) {
  make_trial(presets[_i]);
  gives("--by sex --decimals 1 'c = count(n), m = mean(w)' a.he b.he",
        "sex,c,m\nM,1,80.0\nF,4,54.6\nNA,1,91.1\n");
  prints(RUN "--by arm --by ill 's = sum(n)' a.he b.he" SHOW,
         "arm,ill,s\ndrug,0,0\ndrug,1,14\ndrug,NA,NA\nnone,0,-4\nnone,1,2\nnone,NA,11\n");
}
END_TEST

START_TEST(each_group_has_its_own_median) {
  check_group_medians(presets[0]);
}
END_TEST

START_TEST(a_stored_result_keeps_its_meaning) {
  make_trial(presets[0]);
  succeeds(RUN
           "--overall 'm = mean(w), t = sum(n), e = mean(w where n > 11)' a.he && mv r.he s.he");
  prints(RUN "'m + 1, t / 4, coalesce(e, 0.5)' s.he" SHOW, "68.9333\n2.5000\n0.5000\n");
  prints(RUN "--overall 'countif(w > m), count(w + e), sum(n + t)' s.he a.he" SHOW, "2\n0\n40\n");
}
END_TEST

START_TEST(texts_that_mean_nothing_are_refused) {
  make_trial(presets[0]);
  is_refused((refusal){RUN "'mean(w where arm == \"Drug\")' a.he", 2,
                       "no row has \"Drug\" as its arm; rows have \"drug\", \"none\""});
  is_refused((refusal){RUN "'mean(w where arm > 1)' a.he", 2, "is a label"});
  is_refused((refusal){RUN "'mean(sex)' a.he", 2, "a text is not a number"});
}
END_TEST

START_TEST(a_median_resumes_from_any_pass) {
  make_column(600);
  succeeds(RUN "--checkpoint c 'median(x), argmax(x)' t.he");
  const double all =
      number_at(json_from("he explain --json 'median(x), argmax(x)' t.he"), "denoises");
  succeeds("rm r.he c/$(ls c | sed -n 5p) c/$(ls c | tail -1)");
  ck_assert_double_lt(
      number_at(json_from(RUN "--json --checkpoint c 'median(x), argmax(x)' t.he"), "denoises"),
      all / 2);
  prints("true" SHOW, "6.0000\n13\n");
  assert_same_counts("he explain --json --preset paper-1024 --rows 600 'median(x), argmax(x)' x:u4",
                     RUN "--json 'median(x), argmax(x)' t.he");
}
END_TEST

static double denoises(const char *format, int number, const char *more) {
  char command[2000];
  (void)snprintf(command, sizeof command, format, number, more);
  return number_at(json_from(command), "denoises");
}

START_TEST(costs_keep_their_bounds) {
  static const struct {
    const char *type;
    int rows, bits;
  } medians[] = {{"u3", 10, 3},
                 {"i8", 12, 8},
                 {"i8", 3000, 8},
                 {"0..2047", 80441, 11},
                 {"100.0..220.0", 500, 12}};
  for (int i = 0; i < COUNT(medians); i++)
    ck_assert_double_le(
        denoises("he explain --json --rows %d 'median(x)' x:%s", medians[i].rows, medians[i].type),
        medians[i].rows * (medians[i].bits + 2) * (medians[i].bits + 2));
  ck_assert_double_le(denoises("he explain --json --rows %d 'mean(x)' x:%s", 80441, "0..2047"),
                      2000);
  char bytes[256 * 4 + 1], *end = bytes;
  for (int i = 0; i < 256; i++)
    end += sprintf(end, "%s%d", i ? "," : "", (int)random_below(256));
  ck_assert_double_le(
      denoises("he explain --json --preset secure-128 i:u%d -f - <<E\nlookup(i, [%s])\nE\n", 8,
               bytes),
      500);
}
END_TEST

START_TEST(eval_and_the_prompt_take_every_kind) {
  prints("he eval --decimals 2 'w / 3, s, d + 1, 1/z, logistic(0.5)' w=68.3 's:{F,M}=M' "
         "d=2020-02-28 z=0",
         "22.77\nM\n2020-02-29\nNA\n0.62\n");
  write_text("lines",
             "q = 1 / 0\ns:{a,b} = b\nh = sort(2.5, 1)\ncoalesce(q, h_2 / 3), s == \"b\"\n");
  prints("he eval --decimals 1 <lines", "NA\n1.0\n2.5\n0.8\n1\n");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, secret_and_public_gaps_pool, 0, 2);
  tcase_add_loop_test(tests, rows_keep_their_kinds_and_gaps, 0, 2);
  tcase_add_loop_test(tests, an_encrypted_column_groups, 0, 2);
  tcase_add_test(tests, each_group_has_its_own_median);
  tcase_add_test(tests, a_stored_result_keeps_its_meaning);
  tcase_add_test(tests, texts_that_mean_nothing_are_refused);
  tcase_add_test(tests, a_median_resumes_from_any_pass);
  tcase_add_test(tests, costs_keep_their_bounds);
  tcase_add_test(tests, eval_and_the_prompt_take_every_kind);
}
