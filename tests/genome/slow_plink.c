#include "scoring.h"

START_TEST(a_cohort_agrees_with_plink) {
  check_generated_cohort("secure-128", true, _i);
}
END_TEST

void add_tests(TCase *tests) {
  if (shell("command -v plink2").status != 0)
    skip_all("plink2 is not installed");
  tcase_add_loop_test(tests, a_cohort_agrees_with_plink, 0, COHORT_KINDS);
}
