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

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, every_fault_in_storing_a_packed_table_is_a_clean_error, 0,
                      FAULT_KINDS);
  tcase_add_loop_test(tests, every_failed_allocation_is_a_clean_error, 0,
                      PARTY_KINDS * SCENARIO_COUNT);
}
