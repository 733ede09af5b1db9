/* Packed tables with awkward inputs: other types, missing single values, and earlier results. */
#include "table/twins.h"

#include <stdlib.h>

#include "base/memory.h"

START_TEST(a_single_value_may_be_na) {
  twins t = twins_new(300, false, false);
  party *p = &t.p;
  for (size_t packs = 0; packs < 2; packs++) {
    require_ok(p->ev, he_evaluator_set_layout(p->ev, packs ? HE_LAYOUT_PACKED : HE_LAYOUT_COMPACT));
    he_table *single =
        run_job(p, _i ? "u = t where t > 0; u" : "u = t where t < 0; u", &t.compact[1], 1);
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

/* One column, whose row i holds low + 7i modulo `count`. With `gaps`, every fifth is missing. */
typedef struct {
  const char *name, *type;
  int64_t low, count;
  size_t rows;
  bool gaps, shows_gaps;
} column;

static he_table *encrypt_column(party *p, he_layout layout, column c) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t value;
  mpz_init(value);
  require_ok(p->ev, he_evaluator_set_layout(p->ev, layout));
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->secret, NULL, NULL, NULL));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, c.shows_gaps));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, c.name, c.type, NULL));
  for (size_t row = 0; row < c.rows; row++) {
    mpz_set_si(value, c.low + 7 * (int64_t)row % c.count);
    const mpz_srcptr cell = c.gaps && row % 5 == 2 ? NULL : value;
    require_ok(p->ev, he_encoder_add_row(p->ev, encoder, NULL, &cell, 1));
  }
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  mpz_clear(value);
  return table;
}

static void free_tables(he_table **tables, size_t count) {
  while (count-- > 0)
    he_table_free(tables[count]);
}

static void check_alike(party *p, const char *text, he_table *const *packed,
                        he_table *const *compact, size_t count) {
  char *expected = strdup(print_job(p, text, compact, count));
  const char *printed = print_job(p, text, packed, count);
  require(strcmp(printed, expected) == 0, "%s gives\n%.200s\nand not\n%.200s", text, printed,
          expected);
  free(expected);
}

/* No range has the 0 that missing cells and spare slots hold. */
START_TEST(tables_of_other_widths_pool_and_their_results_are_inputs) {
  static const column columns[2][3] = {{{"x", "3..6", 3, 4, 90, true, true},
                                        {"x", "9..20", 9, 12, 70, true, false},
                                        {"x", "5..5", 5, 1, 60, false, true}},
                                       {{"x", "-4..-2", -4, 3, 90, true, true},
                                        {"x", "-19..-9", -19, 11, 70, true, true},
                                        {"x", "-3..-1", -3, 3, 0, false, false}}};
  static const char *const programs[] = {
      "sum(x), count(x), sum(x * x), min(x), median(x)",
      "sum(coalesce(60 / x, 1)), countif(isna(x) || abs(x) > 3), sum(coalesce(abs(x - 4), 9))",
      "coalesce(x * 3 - 1, 0), x > 4 || x < -3"};
  party p = party_new(ON_SLICES);
  he_table *packed[4], *compact[4];
  for (size_t i = 0; i < 3; i++) {
    packed[i] = encrypt_column(&p, HE_LAYOUT_PACKED, columns[_i][i]);
    compact[i] = encrypt_column(&p, HE_LAYOUT_COMPACT, columns[_i][i]);
  }
  for (size_t i = 0; i < HE_COUNT_OF(programs); i++)
    check_alike(&p, programs[i], packed, compact, 3);
  packed[3] = run_job(&p, "z = x % 3 - 1; z", packed, 3);
  compact[3] = run_job(&p, "z = x % 3 - 1; z", compact, 3);
  check_alike(&p, "sum(z), sum(z * z), max(z), median(z)", packed + 3, compact + 3, 1);
  check_alike(&p, "z < 0", packed + 3, compact + 3, 1);
  free_tables(packed, 4);
  free_tables(compact, 4);
  party_free(&p);
}
END_TEST

static he_table *run_joined(party *p, const char *text, he_table *const tables[2]) {
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  he_table *result = NULL;
  require_ok(p->ev, he_job_new_by(p->ev, &job, program, (const he_table *const *)tables, 2, 0, NULL,
                                  0, HE_JOIN));
  require_ok(p->ev, he_job_start(p->ev, job, NULL, NULL));
  require_ok(p->ev, he_job_finish(p->ev, &result, job));
  he_job_free(job);
  he_program_free(program);
  return result;
}

START_TEST(a_join_beside_a_short_block_shows_no_later_row_in_its_spare_slots) {
  party p = party_new(ON_SLICES);
  he_table *parts[] = {
      encrypt_column(&p, HE_LAYOUT_PACKED, (column){"x", "u1", 0, 2, 300, false, true}),
      encrypt_column(&p, HE_LAYOUT_PACKED, (column){"x", "u1", 1, 1, 20, false, true})};
  he_table *sides[] = {
      run_job(&p, "z = !x; z", parts, 2),
      encrypt_column(&p, HE_LAYOUT_PACKED, (column){"y", "u2", 0, 4, 320, false, true})};
  he_table *results[] = {run_joined(&p, "y * z", sides),
                         run_joined(&p, "sum(y * z), max(y * z), median(y * z)", sides),
                         run_joined(&p, "y > 1, z", sides)};
  ck_assert_uint_eq(count_spare_ones(&p, results[0]) + count_spare_ones(&p, results[2]), 0);
  ck_assert_int_eq(he_table_layout(results[2]), HE_LAYOUT_MIXED);
  ck_assert_str_eq(party_print(&p, results[1]), "150,2,0\n");
  free_tables(results, 3);
  free_tables(sides, 2);
  free_tables(parts, 2);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, tables_of_other_widths_pool_and_their_results_are_inputs, 0, 2);
  tcase_add_test(tests, a_join_beside_a_short_block_shows_no_later_row_in_its_spare_slots);
  tcase_add_loop_test(tests, a_single_value_may_be_na, 0, 2);
  tcase_add_test(tests, a_later_power_may_narrow_a_ranked_value);
}
