#include "table/sample.h"

#include <limits.h>
#include <math.h>

static char expected[1 << 16];
static size_t used;

static void forget(void) {
  used = 0;
  expected[0] = 0;
}

static void expect_label(const sample *s, int group) {
  if (s->labelled)
    used += (size_t)sprintf(expected + used, "%s,", sample_labels[group]);
}

static void expect(bool present, long value, char end) {
  used += (size_t)(present ? sprintf(expected + used, "%ld%c", value, end)
                           : sprintf(expected + used, "NA%c", end));
}

START_TEST(rows_keep_their_order_labels_and_missing_cells) {
  party p = party_new(_i);
  const sample *s = sample_draw(_i == ON_LATTICE ? 30 : 300, true);
  he_table *tables[] = {sample_encrypt(&p, p.secret, s, 0, s->rows - 7), NULL,
                        sample_encrypt(&p, p.public, s, s->rows - 7, s->rows)};
  const he_int *k = party_encrypt(&p, 0, "i4", -5);
  require_ok(p.ev, he_table_of_values(p.ev, &tables[1], (const char *[]){"k"}, &k, 1));
  for (size_t i = 0; i < s->rows; i++) {
    expect_label(s, s->group[i]);
    expect(s->x[i] != MISSING && s->y[i] != MISSING, s->x[i] * s->y[i] - 5, ',');
    expect(s->x[i] != MISSING, s->x[i] < 0, ',');
    expect(true, 5, '\n');
  }
  ck_assert_msg(strcmp(print_job(&p, "x * y + k, x < 0, -k", tables, 3), expected) == 0, "differs");
  for (size_t i = 0; i < 3; i++)
    he_table_free(tables[i]);
  party_free(&p);
}
END_TEST

static const char STATISTICS[] =
    "count(x), sum(x), min(x), max(x), mean(x), sd(x), countif(x > y), min(y + 2), all(y < 7)";

static void expect_statistics(const sample *s, int group) {
  long n = 0, sum = 0, squares = 0, low = LONG_MAX, high = LONG_MIN;
  long above = 0, low_y = LONG_MAX, high_y = -1;
  for (size_t i = 0; i < s->rows; i++) {
    const long x = s->x[i], y = s->y[i];
    if (s->group[i] == group && x != MISSING) {
      n++, sum += x, squares += x * x;
      low = x < low ? x : low, high = x > high ? x : high;
      above += y != MISSING && x > y;
    }
    if (s->group[i] == group && y != MISSING)
      low_y = y < low_y ? y : low_y, high_y = y > high_y ? y : high_y;
  }
  const double variance = n > 1 ? (double)(n * squares - sum * sum) / (double)(n * (n - 1)) : 0;
  expect_label(s, group);
  expect(true, n, ',');
  expect(n > 0, sum, ',');
  expect(n > 0, low, ',');
  expect(n > 0, high, ',');
  expect(n > 0, n ? lround((double)sum / (double)n) : 0, ',');
  expect(n > 1, lround(sqrt(variance)), ',');
  expect(true, above, ',');
  expect(high_y >= 0, high_y >= 0 ? low_y + 2 : 0, ',');
  expect(high_y >= 0, high_y < 7, '\n');
}

/* Eleven small tables make more pieces than may wait unmerged. */
START_TEST(column_functions_agree_with_plain_arithmetic) {
  enum { TABLES = 11 };
  const int kind = _i / 2;
  party p = party_new(kind);
  const size_t each = kind == ON_LATTICE ? 3 : 13;
  const sample *s = sample_draw(TABLES * each, _i % 2);
  he_table *tables[TABLES];
  for (size_t i = 0; i < TABLES; i++)
    tables[i] = sample_encrypt(&p, p.secret, s, i * each, (i + 1) * each);
  for (int group = 0; group < (s->labelled ? SAMPLE_GROUPS : 1); group++)
    expect_statistics(s, group);
  require_ok(p.ev, he_evaluator_set_threads(p.ev, 1 + _i % 2));
  ck_assert_str_eq(print_job(&p, STATISTICS, tables, TABLES), expected);
  for (size_t i = 0; i < TABLES; i++)
    he_table_free(tables[i]);
  party_free(&p);
}
END_TEST

START_TEST(few_rows_give_counts_and_missing_values) {
  party p = party_new(_i / 3);
  const sample *s = sample_draw(_i % 3, false);
  he_table *table = sample_encrypt(&p, p.secret, s, 0, s->rows);
  expect_statistics(s, 0);
  ck_assert_str_eq(print_job(&p, STATISTICS, &table, 1), expected);
  he_table_free(table);
  table = sample_encrypt(&p, p.secret, sample_draw(0, true), 0, 0);
  ck_assert_str_eq(print_job(&p, STATISTICS, &table, 1), "");
  ck_assert_str_eq(print_job(&p, "x + 1", &table, 1), "");
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(results_feed_the_next_job) {
  party p = party_new(_i);
  const sample *s = sample_draw(40, true);
  he_table *table = sample_encrypt(&p, p.secret, s, 0, s->rows);
  he_table *doubled = run_job(&p, "twice = 2 * x - y; twice", &table, 1);
  he_table *by_group = run_job(&p, "total = sum(twice); total", &doubled, 1);
  for (int group = 0; group < SAMPLE_GROUPS; group++) {
    long total = 0;
    for (size_t i = 0; i < s->rows; i++)
      if (s->group[i] == group && s->x[i] != MISSING && s->y[i] != MISSING)
        total += 2 * s->x[i] - s->y[i];
    expect_label(s, group);
    expect(group < SAMPLE_GROUPS - 1, total + 1, '\n');
  }
  ck_assert_str_eq(print_job(&p, "total + 1", &by_group, 1), expected);
  ck_assert_str_eq(print_job(&p, "max(total) + 1", &by_group, 1), expected);
  he_table_free(by_group);
  he_table_free(doubled);
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(a_total_joins_every_row_and_a_missing_one_spreads) {
  party p = party_new(_i);
  const sample *s = sample_draw(20, false);
  he_table *tables[] = {sample_encrypt(&p, p.secret, s, 0, s->rows), NULL};
  he_table *empty = sample_encrypt(&p, p.secret, s, 0, 0);
  long high = LONG_MIN, ties = 0;
  for (size_t i = 0; i < s->rows; i++)
    if (s->y[i] != MISSING && s->y[i] >= high)
      ties = s->y[i] == high ? ties + 1 : 1, high = s->y[i];
  expect(true, ties, ',');
  expect(true, ties + high, '\n');
  const char *program = "n = countif(y == top); n, n + top";
  tables[1] = run_job(&p, "top = max(y); top", tables, 1);
  ck_assert_str_eq(print_job(&p, program, tables, 2), expected);
  he_table_free(tables[1]);
  tables[1] = run_job(&p, "top = max(y); top", &empty, 1);
  ck_assert_str_eq(print_job(&p, program, tables, 2), "0,NA\n");
  require_refused(p.ev, he_table_value(p.ev, p.ints[0], tables[1], "top"), HE_ERR_NA, "is NA");
  he_table_free(tables[1]);
  he_table_free(tables[0]);
  he_table_free(empty);
  party_free(&p);
}
END_TEST

static he_cost *cost_of_sketch(he_evaluator *ev, const char *text, uint64_t rows, uint64_t *bytes) {
  he_params *params = NULL;
  he_table *table = NULL;
  he_program *program = NULL;
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(ev, he_evaluator_set_layout(ev, HE_LAYOUT_COMPACT));
  require_ok(ev, he_params_preset(ev, &params, "secure-128", 1));
  require_ok(ev, he_table_sketch_public_missing(ev, &table, params, rows, (const char *[]){"rr"},
                                                (const char *[]){"u11"}, 1));
  require_ok(ev, he_program_parse(ev, &program, text, strlen(text), NULL, 0));
  require_ok(ev, he_job_new(ev, &job, program, (const he_table *[]){table}, 1, 0));
  require_ok(ev, he_job_cost(ev, &cost, job));
  *bytes = he_table_bytes(table);
  he_job_free(job);
  he_program_free(program);
  he_table_free(table);
  he_params_free(params);
  return cost;
}

START_TEST(a_sum_costs_far_less_than_a_denoise_a_row) {
  he_evaluator *ev = he_evaluator_new();
  uint64_t bytes;
  he_cost *day = cost_of_sketch(ev, "sum(rr)", 80441, &bytes);
  ck_assert_double_le(he_cost_figure(day, 0, HE_DENOISES), 900);
  ck_assert_uint_le(bytes, 4.1 * 11 * 80441);
  he_cost *million = cost_of_sketch(ev, "sum(rr)", 1000000, &bytes);
  ck_assert_double_le(he_cost_figure(million, 0, HE_DENOISES), 8000);
  he_cost_free(day);
  he_cost_free(million);
  he_evaluator_free(ev);
}
END_TEST

START_TEST(a_billion_rows_are_costed) {
  he_evaluator *ev = he_evaluator_new();
  uint64_t bytes;
  he_cost *sum = cost_of_sketch(ev, "sum(rr)", 1000000000, &bytes);
  /* A tally of 255 chunks takes 16 denoises to read, and its bits as many adders. */
  ck_assert_double_eq_tol(he_cost_figure(sum, 0, HE_DENOISES) / (11e9 / 65280 * 32), 1, 0.1);
  he_cost *row = cost_of_sketch(ev, "rr + 1", 1, &bytes);
  he_cost *rows = cost_of_sketch(ev, "rr + 1", 1000000000, &bytes);
  ck_assert_double_gt(he_cost_figure(row, 0, HE_DENOISES), 0);
  ck_assert_double_eq(he_cost_figure(rows, 0, HE_DENOISES),
                      1e9 * he_cost_figure(row, 0, HE_DENOISES));
  he_cost_free(sum);
  he_cost_free(row);
  he_cost_free(rows);
  he_evaluator_free(ev);
}
END_TEST

enum { LIKE_CHUNKS = 25 };

/* Costs five rows, the like chunks and a part of one more. After the five, each sketch has at most
 * `most` chunks. */
static he_cost *cost_in_sketches(he_evaluator *ev, uint64_t *pieces, const he_params *params,
                                 const char *text, uint64_t most) {
  const uint64_t chunk = 256 * (uint64_t)he_params_slots(params);
  he_table *tables[LIKE_CHUNKS + 2] = {0};
  size_t count = 0;
  for (uint64_t size = 5, left = size + LIKE_CHUNKS * chunk + 100; left > 0;) {
    require_ok(ev, he_table_sketch_public_missing(ev, &tables[count++], params, size,
                                                  (const char *[]){"x"},
                                                  (const char *[]){"100..107"}, 1));
    left -= size;
    size = left < most * chunk ? left : most * chunk;
  }
  he_program *program = NULL;
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(ev, he_program_parse(ev, &program, text, strlen(text), NULL, 0));
  require_ok(ev, he_job_new(ev, &job, program, (const he_table *const *)tables, count, 0));
  require_ok(ev, he_job_cost(ev, &cost, job));
  *pieces = he_job_chunks(job);
  he_job_free(job);
  he_program_free(program);
  while (count > 0)
    he_table_free(tables[--count]);
  return cost;
}

/* A sketch of one chunk is costed piece by piece, as a real table is. */
START_TEST(like_chunks_cost_the_same_at_once_as_one_by_one) {
  static const struct {
    const char *preset, *text;
    unsigned slots, pieces_in_a_chunk;
  } cases[] = {{"paper-1024", "sum(x), count(x), max(x)", 1, 1},
               {"toy", "sum(x)", 3, 1},
               {"secure-128", "sum(x * x), max(x)", 1, 3},
               {"secure-128", "x * x * x", 1, 3}};
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  uint64_t pieces, same_pieces;
  require_ok(ev, he_evaluator_set_layout(ev, HE_LAYOUT_COMPACT));
  require_ok(ev, he_params_preset(ev, &params, cases[_i].preset, cases[_i].slots));
  he_cost *at_once = cost_in_sketches(ev, &pieces, params, cases[_i].text, LIKE_CHUNKS + 1);
  he_cost *each = cost_in_sketches(ev, &same_pieces, params, cases[_i].text, 1);
  ck_assert_uint_eq(pieces, same_pieces);
  ck_assert_uint_ge(pieces / LIKE_CHUNKS, cases[_i].pieces_in_a_chunk);
  for (size_t part = 0; part < he_cost_parts(each); part++)
    for (he_figure figure = HE_DENOISES; figure <= HE_XOR_GATES; figure++)
      ck_assert_double_eq(he_cost_figure(at_once, part, figure),
                          he_cost_figure(each, part, figure));
  ck_assert_double_eq(he_cost_figure(at_once, 0, HE_OUTPUT_BYTES),
                      he_cost_figure(each, 0, HE_OUTPUT_BYTES));
  he_cost_free(at_once);
  he_cost_free(each);
  he_params_free(params);
  he_evaluator_free(ev);
}
END_TEST

/* Twice eight, a merge of those two merges, and some over. */
START_TEST(merges_of_merges_keep_every_row) {
  enum { TABLES = 27 };
  party p = party_new(ON_INTEGERS);
  sample s = {.rows = TABLES};
  he_table *tables[TABLES];
  for (size_t i = 0; i < TABLES; i++) {
    s.x[i] = (int)i - 9;
    tables[i] = sample_encrypt(&p, p.secret, &s, i, i + 1);
  }
  ck_assert_str_eq(print_job(&p, "sum(x), min(x), max(x)", tables, TABLES), "108,-9,17\n");
  for (size_t i = 0; i < TABLES; i++)
    he_table_free(tables[i]);
  party_free(&p);
}
END_TEST

START_TEST(a_sketch_has_the_size_of_the_table) {
  party p = party_new(_i);
  he_table *table = sample_encrypt(&p, p.secret, sample_draw(1700, false), 0, 1700), *sketch = NULL;
  require_ok(p.ev, he_table_sketch_public_missing(p.ev, &sketch, p.params, 1700,
                                                  (const char *[]){"x", "y"},
                                                  (const char *[]){"-9..20", "u3"}, 2));
  ck_assert_uint_eq(he_table_bytes(sketch), he_table_bytes(table));
  require_refused(p.ev, he_table_save(p.ev, "s.he", sketch), HE_ERR_ARGUMENT, "sketch");
  he_table_free(sketch);
  he_table_free(table);
  party_free(&p);
}
END_TEST

static bool require_rising(void *context, double done) {
  double *last = context;
  require(done >= *last - 1e-9 && done <= 1, "progress went from %g to %g", *last, done);
  *last = done;
  return true;
}

static bool use_evaluator(void *context, const char *label, const mpz_srcptr *cells, size_t count) {
  const party *p = context;
  (void)label, (void)count;
  return !cells[0] || he_constant_mpz(p->ev, p->ints[0], cells[0]) == HE_OK;
}

START_TEST(a_row_callback_may_use_the_evaluator) {
  party p = party_new(ON_INTEGERS);
  he_table *table = sample_encrypt(&p, p.secret, sample_draw(600, false), 0, 600);
  double done = 0;
  he_evaluator_set_progress(p.ev, require_rising, &done);
  require_ok(p.ev, he_table_decrypt(p.ev, p.secret, table, use_evaluator, &p));
  ck_assert_double_ge(done, 0.8);
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_row_callback_may_use_the_evaluator);
  tcase_add_checked_fixture(tests, forget, NULL);
  tcase_add_loop_test(tests, rows_keep_their_order_labels_and_missing_cells, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, column_functions_agree_with_plain_arithmetic, 0, 2 * PARTY_KINDS);
  tcase_add_loop_test(tests, few_rows_give_counts_and_missing_values, 0, 3 * PARTY_KINDS);
  tcase_add_loop_test(tests, results_feed_the_next_job, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, a_total_joins_every_row_and_a_missing_one_spreads, 0, PARTY_KINDS);
  tcase_add_test(tests, a_sum_costs_far_less_than_a_denoise_a_row);
  tcase_add_test(tests, a_billion_rows_are_costed);
  tcase_add_test(tests, merges_of_merges_keep_every_row);
  tcase_add_loop_test(tests, like_chunks_cost_the_same_at_once_as_one_by_one, 0, 4);
  tcase_add_loop_test(tests, a_sketch_has_the_size_of_the_table, 0, PARTY_KINDS);
}
