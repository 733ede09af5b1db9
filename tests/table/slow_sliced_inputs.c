/* Packed tables with awkward inputs: other types, missing single values, and earlier results. */
#include "table/twins.h"

START_TEST(a_single_value_may_be_na) {
  twins t = twins_new(300, false, false);
  party *p = &t.p;
  for (size_t packs = 0; packs < 2; packs++) {
    require_ok(p->ev, he_evaluator_set_layout(p->ev, packs ? HE_LAYOUT_PACKED : HE_LAYOUT_COMPACT));
    he_table *single = run_job(p, _i ? "u = t where t > 0; u" : "u = t where t < 0; u", &t.compact[1], 1);
    twins with = t;
    with.packed[1] = with.compact[1] = single;
    twins_check(&with, "sum(isna(u) + isna(x))");
    he_table_free(single);
  }
  twins_free(&t);
}
END_TEST

START_TEST(a_later_power_may_narrow_a_ranked_value) {
  twins t = twins_new(300, false, false);
  twins_check(&t, "z = coalesce(y % 4, 0) - 1; max(z*z*z), median(z*z*z), sum(z^3)");
  twins_free(&t);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_single_value_may_be_na, 0, 2);
  tcase_add_test(tests, a_later_power_may_narrow_a_ranked_value);
}
