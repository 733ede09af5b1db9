#include "faults/sweep.h"
#include "support/party.h"

START_TEST(every_failed_allocation_is_a_clean_error) {
  sweep(_i / SCENARIO_COUNT, _i % SCENARIO_COUNT, FAULT_OF_MEMORY, 1);
}
END_TEST

START_TEST(every_fault_in_storing_a_packed_table_is_a_clean_error) {
  sweep(ON_SLICES, LONG_TABLE_SCENARIO, (fault_kind)_i, 1);
}
END_TEST

START_TEST(so_is_each_under_one_kind_of_key) {
  sweep(party_kind_for(_i), _i, FAULT_OF_MEMORY, 1);
}
END_TEST

/* slow_sliced_jobs.c and slow_slices.c fail every allocation of their dry runs and of their gates.
 */
START_TEST(faults_in_jobs_on_packed_files_are_clean_errors) {
  const fault_kind kind = (fault_kind)(_i % FAULT_KINDS);
  sweep(ON_SLICES, FIRST_ON_SLICES + _i / FAULT_KINDS, kind, kind == FAULT_OF_MEMORY ? 5 : 1);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, so_is_each_under_one_kind_of_key, SCENARIO_COUNT, FIRST_ON_SLICES);
  tcase_add_loop_test(tests, faults_in_jobs_on_packed_files_are_clean_errors, 0,
                      FAULT_KINDS * (ALL_SCENARIOS - FIRST_ON_SLICES));
  tcase_add_loop_test(tests, every_fault_in_storing_a_packed_table_is_a_clean_error, 0,
                      FAULT_KINDS);
  tcase_add_loop_test(tests, every_failed_allocation_is_a_clean_error, 0,
                      PARTY_KINDS * SCENARIO_COUNT);
}
