/* Statistics on the presets where they take seconds. */
#include "trial.h"

START_TEST(secret_and_public_gaps_pool_on_the_lattice_engine) {
  check_pooled_gaps("secure-128");
}
END_TEST

START_TEST(each_group_has_its_own_median_with_slots) {
  check_group_medians("toy --slots 3");
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, secret_and_public_gaps_pool_on_the_lattice_engine);
  tcase_add_test(tests, each_group_has_its_own_median_with_slots);
}
