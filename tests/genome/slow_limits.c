#include "scoring.h"

START_TEST(a_score_past_the_limit_is_refused) {
  make_keys("paper-1024");
  shell("(echo rsID,effect_allele,dosage_0_weight,dosage_1_weight,dosage_2_weight;"
        "yes rs1,G,0,1,3 | head -3333334) > s");
  assert_refused(encrypt_genotypes("s", "23andme.txt"), 1,
                 "line 3333335: the file is past the limit", "dosages.he");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_score_past_the_limit_is_refused);
}
