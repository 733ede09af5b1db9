#include "trial.h"

#include <stdlib.h>

#define ENCRYPT "he encrypt --quiet --key k/secret.key "
#define COLUMNS \
  " --column w:40.0..99.9 --column n:-4..11 --column 'sex:{M,F}' --column ill:bool --group arm "

void make_trial(const char *preset) {
  ck_assert_int_eq(shell("he keygen --preset %s --out k", preset).status, 0);
  write_text("a.csv", "arm,w,n,sex,ill\ndrug,68.3,3,F,yes\nnone,NA,-4,M,no\ndrug,80.0,NA,M,no\n"
                      "none,55.5,11,F,NA\n");
  write_text("b.csv", "arm,w,n,sex,ill\ndrug,91.1,11,NA,yes\ndrug,NA,0,F,no\nnone,40.0,2,F,yes\n");
  succeeds(ENCRYPT "--out a.he --csv a.csv" COLUMNS);
  succeeds(ENCRYPT "--out b.he --csv b.csv --public-missing" COLUMNS);
}

void gives(const char *arguments, const char *expected) {
  char *explain, *run;
  ck_assert_int_gt(asprintf(&explain, "he explain --json %s", arguments), 0);
  ck_assert_int_gt(asprintf(&run, RUN "--json %s", arguments), 0);
  assert_same_counts(explain, run);
  prints("true" SHOW, expected);
  free(explain);
  free(run);
}

void check_pooled_gaps(const char *preset) {
  make_trial(preset);
  gives("--overall --decimals 2 'count(w), sum(w), mean(n), argmax(n), countif(isna(n))' a.he b.he",
        "5\n334.9\n3.83\n4\n1\n");
  prints(RUN "--overall 'sum(n where arm == \"drug\"), countif(ill || n > 5)' b.he a.he" SHOW,
         "14\n4\n");
}

void check_group_medians(const char *preset) {
  make_trial(preset);
  gives("--decimals 2 'm = median(n), q = quantile(ill, 0.75), c = count(w)' a.he b.he",
        "arm,m,q,c\ndrug,3.00,1.00,3\nnone,2.00,0.75,2\n");
  gives("--by sex --decimals 1 'm = median(n)' b.he a.he", "sex,m\nM,-4.0\nF,2.5\nNA,11.0\n");
}
