/* Jobs on packed tables. slow_sliced_jobs.c has the dearer ones. */
#include "table/twins.h"

START_TEST(sums_in_groups_take_no_gate_for_a_row) {
  twins t = twins_new(300, _i, false);
  twins_check(&t, _i ? "sum(3*x - 10*y + t), count(y)" : "countif(y > 4), sum(x)");
  ck_assert_double_lt(he_evaluator_figure(t.p.ev, HE_DENOISES), 600);
  ck_assert_double_gt(he_evaluator_figure(t.p.ev, HE_HAND_OVERS), 0);
  twins_free(&t);
}
END_TEST

START_TEST(rows_stay_packed_and_a_rest_reads_their_slots) {
  twins t = twins_new(_i ? 40 : 300, true, false);
  twins_check(&t, _i ? "max(y > 2 && x < 0 ? t : 1)" : "y > 2");
  ck_assert_double_gt(he_evaluator_figure(t.p.ev, HE_PRODUCTS), 0);
  ck_assert((he_evaluator_figure(t.p.ev, HE_HAND_OVERS) > 0) == _i);
  twins_free(&t);
}
END_TEST

static void cost_of(double figures[3], he_evaluator *ev, const char *text, uint64_t rows) {
  he_params *params = NULL;
  he_table *table = NULL;
  he_program *program = NULL;
  he_job *job = NULL;
  require_ok(ev, he_params_preset(ev, &params, "secure-128", 1));
  require_ok(ev, he_table_sketch(ev, &table, params, rows, (const char *[]){"qt", "rr"},
                                 (const char *[]){"0..1023", "0..2047"}, 2));
  require_ok(ev, he_program_parse(ev, &program, text, strlen(text), NULL, 0));
  require_ok(ev, he_job_new(ev, &job, program, (const he_table *[]){table}, 1, 4));
  he_cost *cost = NULL;
  require_ok(ev, he_job_cost(ev, &cost, job));
  figures[0] = he_cost_figure(cost, 0, HE_DENOISES);
  figures[1] = he_cost_figure(cost, 0, HE_PRODUCTS);
  figures[2] = he_cost_figure(cost, 0, HE_MEMORY_BYTES);
  he_cost_free(cost);
  he_job_free(job);
  he_program_free(program);
  he_table_free(table);
  he_params_free(params);
}

START_TEST(usual_questions_keep_their_counts) {
  static const struct {
    const char *text;
    uint64_t rows;
    double most[2]; /* denoises, and products */
  } questions[] = {{"countif(rr < 400)", 80441, {80, 45}},
                   {"mean(rr)", 80441, {2180, 0}},
                   {"sd(rr)", 80441, {14000, 275}},
                   {"countif(qt*qt > 250*rr)", 80441, {80, 1200}},
                   {"quantile(qt, 0.25), median(qt), quantile(qt, 0.75)", 5232, {101000, 2400}},
                   {"sum(rr%101), sum(rr%103), sum(rr%105), sum(rr%107), sum(rr%109), sum(rr%111), "
                    "sum(rr%113), sum(rr%115), sum(rr%117), sum(rr%119), sum(rr%121), sum(rr%123)",
                    3000,
                    {1000, 4000}}};
  he_evaluator *ev = he_evaluator_new();
  require_ok(ev, he_evaluator_set_threads(ev, 1));
  double figures[3];
  cost_of(figures, ev, questions[_i].text, questions[_i].rows);
  ck_assert_double_le(figures[0], questions[_i].most[0]);
  ck_assert_double_le(figures[1], questions[_i].most[1]);
  ck_assert_double_lt(figures[2], 8e8);
  he_evaluator_free(ev);
}
END_TEST

START_TEST(counts_of_values_do_not_pile_up) {
  he_evaluator *ev = he_evaluator_new();
  require_ok(ev, he_evaluator_set_threads(ev, 1));
  double tenth[3], million[3];
  cost_of(tenth, ev, "median(qt >> 2)", 100000);
  cost_of(million, ev, "median(qt >> 2)", 1000000);
  ck_assert_double_gt(million[1], 0);
  ck_assert_double_lt(million[2], 1.1 * tenth[2]);
  he_evaluator_free(ev);
}
END_TEST

/* Each of 0 to 7 is in 40 rows, so these ranks lie just where the value changes. */
START_TEST(ranks_are_counted_on_slices_without_the_na_rows) {
  party p = party_new(ON_SLICES);
  sample rows = {.rows = 360};
  for (size_t i = 0; i < rows.rows; i++)
    rows.y[i] = i % 9 < 8 ? (int)(i % 9) : MISSING;
  he_table *table = sample_encrypt_hiding_missing(&p, p.secret, &rows, 0, rows.rows);
  ck_assert_str_eq(
      print_job(&p, "round(10 * median(y)), round(100 * quantile(y, 0.25)), min(9 - y)", &table, 1),
      "35,175,2\n");
  ck_assert_double_lt(he_evaluator_figure(p.ev, HE_DENOISES), 3 * 360);
  /* 21 counts, which leave the top of five bits unused. */
  ck_assert_str_eq(print_job(&p, "max(3 * y), round(10 * median(3 * y))", &table, 1), "21,105\n");
  he_table_free(table);
  party_free(&p);
}
END_TEST

/* A spare slot holds a 0, which passes the first test, and a packed single value is in all. */
START_TEST(spare_slots_are_not_counted_and_show_nothing) {
  party p = party_new(ON_SLICES);
  const sample rows = {.rows = 3, .x = {4, 5, 6}, .y = {0, 1, 7}};
  he_table *tables[2];
  require_ok(p.ev, he_evaluator_set_layout(p.ev, HE_LAYOUT_PACKED));
  tables[0] = sample_encrypt_hiding_missing(&p, p.secret, &rows, 0, rows.rows);
  require_ok(p.ev, he_table_of_values(p.ev, &tables[1], &(const char *){"t"},
                                      &(const he_int *){party_encrypt(&p, 0, "u1", 1)}, 1));
  ck_assert_str_eq(print_job(&p, "countif(y < 4)", tables, 1), "2\n");
  he_table *result = run_job(&p, "coalesce(y, 0) & 1 | t", tables, 2);
  ck_assert_int_eq(he_table_layout(result), HE_LAYOUT_PACKED);
  ck_assert_str_eq(party_print(&p, result), "1\n1\n1\n");
  ck_assert_uint_eq(count_spare_ones(&p, result), 0);
  he_table_free(result);
  he_table_free(tables[0]);
  he_table_free(tables[1]);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, ranks_are_counted_on_slices_without_the_na_rows);
  tcase_add_test(tests, spare_slots_are_not_counted_and_show_nothing);
  tcase_add_loop_test(tests, sums_in_groups_take_no_gate_for_a_row, 0, 2);
  tcase_add_loop_test(tests, rows_stay_packed_and_a_rest_reads_their_slots, 0, 2);
  tcase_add_loop_test(tests, usual_questions_keep_their_counts, 0, 6);
  tcase_add_test(tests, counts_of_values_do_not_pile_up);
}
