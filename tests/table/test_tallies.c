/* Sums over rows, which tallies serve. */
#include "table/sample.h"

#include <stdlib.h>

#include "base/container.h"
#include "base/endian.h"
#include "base/memory.h"

static double denoises(const party *p) {
  return he_evaluator_figure(p->ev, HE_DENOISES);
}

/* A column x whose row i is low + i % cycle. With `groups`, row i is labelled i % groups. */
static he_table *column_of(party *p, const he_key *key, const char *type, int rows, int low,
                           int cycle, int groups) {
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  mpz_t x;
  mpz_init(x);
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, key, NULL, groups ? "site" : NULL, NULL));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, true));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", type, NULL));
  for (int i = 0; i < rows; i++) {
    char label[16];
    (void)snprintf(label, sizeof label, "%d", groups ? i % groups : 0);
    mpz_set_si(x, low + i % cycle);
    require_ok(p->ev,
               he_encoder_add_row(p->ev, encoder, groups ? label : NULL, &(mpz_srcptr){x}, 1));
  }
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  mpz_clear(x);
  return table;
}

static void expect_total(party *p, const char *text, he_table *const *tables, size_t count,
                         long total) {
  char expected[32];
  (void)snprintf(expected, sizeof expected, "%ld\n", total);
  ck_assert_str_eq(print_job(p, text, tables, count), expected);
}

static void free_tables(he_table **tables, size_t count) {
  for (size_t i = 0; i < count; i++)
    he_table_free(tables[i]);
}

START_TEST(a_column_of_ones_is_counted_on_each_side_of_a_full_tally) {
  static const int rows[] = {1,   2,   7,    8,    9,    255,  256,   257,
                             263, 264, 4095, 4096, 4097, 8191, 65535, 65536};
  party p = party_new(ON_LATTICE);
  for (size_t i = 0; i < HE_COUNT_OF(rows); i++) {
    he_table *table = column_of(&p, _i ? p.public : p.secret, "u1", rows[i], 1, 1, 0);
    expect_total(&p, "sum(x)", &table, 1, rows[i]);
    ck_assert_double_le(denoises(&p), HE_MIN(rows[i] - 1, 32 + rows[i] / 150));
    he_table_free(table);
  }
  party_free(&p);
}
END_TEST

static int value_of(int formula, int x, int y, int t) {
  const int values[] = {x, 3 * x - 1000 * y + 7, x + t, -t * 77 - y * 4,
                        (x + 16) / 4 - 4 + (y & 5)};
  return values[formula];
}

START_TEST(linear_sums_skip_missing_cells_in_each_group) {
  static const char *const programs[] = {"sum(x)", "sum(3*x - 1000*y + 7)", "sum(x + t)",
                                         "sum(-t*77 - (y << 2))", "sum((x >> 2) + (y & 5))"};
  party p = party_new(ON_LATTICE);
  const sample *s = sample_draw(1500, true);
  he_table *tables[] = {sample_encrypt(&p, p.secret, s, 0, 700),
                        sample_encrypt(&p, p.public, s, 700, 1400),
                        sample_encrypt(&p, p.secret, s, 1400, 1500), NULL};
  require_ok(p.ev, he_table_of_values(p.ev, &tables[3], &(const char *){"t"},
                                      &(const he_int *){party_encrypt(&p, 0, "i8", -101)}, 1));
  const char *printed = print_job(&p, programs[_i], tables, 4);
  for (int group = 0; group < SAMPLE_GROUPS; group++) {
    long total = 0, rows = 0;
    for (size_t i = 0; i < s->rows; i++)
      if (s->group[i] == group && (s->x[i] != MISSING || !strchr(programs[_i], 'x')) &&
          (s->y[i] != MISSING || !strchr(programs[_i], 'y'))) {
        total += value_of(_i, s->x[i], s->y[i], -101);
        rows++;
      }
    char line[64];
    (void)snprintf(line, sizeof line, rows ? "%s,%ld\n" : "%s,NA\n", sample_labels[group], total);
    assert_contains(printed, line);
  }
  ck_assert_double_lt(denoises(&p), 1500);
  free_tables(tables, 4);
  party_free(&p);
}
END_TEST

START_TEST(groups_gain_even_with_a_row_or_two_in_each_piece) {
  enum { GROUPS = 150, ROWS = 100 * GROUPS };
  party p = party_new(ON_LATTICE);
  he_table *table = column_of(&p, p.secret, "u2", ROWS, 0, 3, GROUPS);
  const char *printed = print_job(&p, "sum(x)", &table, 1);
  ck_assert(strncmp(printed, "0,0\n1,100\n2,200\n3,0\n", 20) == 0 &&
            strstr(printed, "\n149,200\n"));
  ck_assert_double_le(denoises(&p), 10 * GROUPS);
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(a_narrow_signed_column_pools_with_a_wide_one) {
  party p = party_new(ON_LATTICE);
  he_table *tables[] = {column_of(&p, p.secret, "i3", 800, -4, 8, 0),
                        column_of(&p, p.secret, "i12", 600, -2000, 3, 0),
                        column_of(&p, p.secret, "100..103", 400, 100, 4, 0),
                        column_of(&p, p.secret, "i3", 3, -4, 1, 0)};
  expect_total(&p, "sum(x)", tables, 4, -400 - 1999 * 600 + 40600 - 12);
  ck_assert_double_lt(denoises(&p), 300);
  free_tables(tables, 4);
  party_free(&p);
}
END_TEST

START_TEST(tables_with_the_same_noise_do_not_share_a_tally) {
  enum { COPIES = 12, ROWS = 20 };
  party p = party_new(ON_LATTICE);
  he_table *tables[COPIES];
  for (int i = 0; i < COPIES; i++) {
    he_evaluator_seed_insecure(p.ev, 1);
    tables[i] = column_of(&p, p.secret, "u4", ROWS, i, 1, 0);
  }
  expect_total(&p, "sum(x)", tables, COPIES, ROWS * COPIES * (COPIES - 1) / 2);
  ck_assert_double_ge(denoises(&p), 9 * COPIES); /* each is read out by itself */
  ;

  he_program *program = party_parse(&p, "sum(x)");
  he_job *job = NULL;
  require_refused(
      p.ev,
      he_job_new(p.ev, &job, program, (const he_table *[]){tables[0], tables[0], tables[0]}, 3, 0),
      HE_ERR_FORMAT, "same table");
  he_program_free(program);
  free_tables(tables, COPIES);
  party_free(&p);
}
END_TEST

START_TEST(one_value_in_many_stacked_files_does_not_share_a_tally) {
  enum { FILES = 40 };
  party p = party_new(ON_LATTICE);
  he_table *tables[FILES];
  party_encrypt(&p, 1, "u1", 1);
  for (int i = 0; i < FILES; i++) {
    party_encrypt(&p, 0, "u1", 1);
    require_ok(p.ev, he_table_of_values(p.ev, &tables[i], (const char *[]){"own", "shared"},
                                        (const he_int *const *)p.ints, 2));
  }
  expect_total(&p, "sum(own)", tables, FILES, FILES);
  ck_assert_double_eq(denoises(&p), 6);
  expect_total(&p, "sum(shared)", tables, FILES, FILES);
  ck_assert_double_ge(denoises(&p), FILES - 6);
  free_tables(tables, FILES);
  party_free(&p);
}
END_TEST

static bool stop_past_half(void *context, double done) {
  (void)context;
  return done < 0.5;
}

START_TEST(a_checkpoint_keeps_tallies_unread) {
  party p = party_new(ON_LATTICE);
  he_table *table = column_of(&p, p.public, "i4", 5003, -8, 13, 0), *result = NULL;
  expect_total(&p, "sum(x)", &table, 1, -10017);
  const double unbroken = denoises(&p);
  he_program *program = party_parse(&p, "sum(x)");
  he_evaluator_reset(p.ev);
  for (int resumes = 0; resumes < 2; resumes++) {
    he_job *job = NULL;
    require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *[]){table}, 1, 0));
    require_ok(p.ev, he_job_start(p.ev, job, NULL, "kept"));
    ck_assert(he_job_has_chunk(job, 5) == resumes && !he_job_has_chunk(job, 15));
    he_evaluator_set_progress(p.ev, resumes ? NULL : stop_past_half, NULL);
    ck_assert_int_eq(he_job_finish(p.ev, &result, job), resumes ? HE_OK : HE_ERR_CANCELLED);
    ck_assert_double_eq(denoises(&p), resumes ? unbroken : 0);
    he_job_free(job);
  }
  ck_assert_str_eq(party_print(&p, result), "-10017\n");
  he_table_free(result);
  he_table_free(table);
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(a_partial_result_cannot_claim_more_rows_than_its_chunk_has) {
  /* By docs/file-format.md: the first group's label is "0", and its count comes before its sum. */
  enum { CHAIN_AT = HE_HEADER_BYTES - HE_DIGEST_BYTES, COUNT_AT = 184 + 40 + 4 + 2 };
  static const uint32_t claims[] = {11, 21, 5000, 10};
  party p = party_new(ON_LATTICE);
  he_table *table = column_of(&p, p.public, "u1", 20, 1, 1, 2), *result = NULL;
  he_program *program = party_parse(&p, "sum(x)");
  he_job *job = NULL;
  void *made;
  size_t size;
  require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *[]){table}, 1, 0));
  require_ok(p.ev, he_job_compute_chunk(p.ev, &made, &size, job, 0));
  require_ok(p.ev, he_job_start(p.ev, job, NULL, NULL));
  uint8_t *bytes = made, *rows = bytes + COUNT_AT + 8 * _i;
  ck_assert_uint_eq(he_load_u32(rows), 10);
  for (size_t i = 0; i < HE_COUNT_OF(claims); i++) {
    he_error error;
    he_store_u32(rows, claims[i]);
    const he_span sealed = {bytes + CHAIN_AT, size - HE_DIGEST_BYTES - CHAIN_AT};
    ck_assert(!he_digest_of((he_digest *)(bytes + size - HE_DIGEST_BYTES), &sealed, 1, &error));
    ck_assert_int_eq(he_job_accept_chunk(p.ev, job, bytes, size),
                     claims[i] == 10 ? HE_OK : HE_ERR_FORMAT);
  }
  require_ok(p.ev, he_job_finish(p.ev, &result, job));
  ck_assert_str_eq(party_print(&p, result), "0,10\n1,10\n");
  he_bytes_free(made, size);
  he_job_free(job);
  he_table_free(result);
  he_table_free(table);
  he_program_free(program);
  party_free(&p);
}
END_TEST

static double cost_of(party *p, const char *text, const he_table *table) {
  he_program *program = party_parse(p, text);
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(p->ev, he_job_new(p->ev, &job, program, &table, 1, 0));
  require_ok(p->ev, he_job_cost(p->ev, &cost, job));
  const double figure = he_cost_figure(cost, 0, HE_DENOISES);
  he_cost_free(cost);
  he_job_free(job);
  he_program_free(program);
  return figure;
}

START_TEST(declared_rows_cost_what_stored_ones_do) {
  static const char *const programs[] = {"sum(x)", "sum(5*x + 1), sum(x*x*x*x*x*x*x*x*x*x*x*x)"};
  enum { ROWS = 400000 };
  party p = party_new(ON_LATTICE);
  he_table *tables[] = {column_of(&p, p.secret, "u2", ROWS, 0, 4, 0), NULL};
  require_ok(p.ev, he_table_sketch_public_missing(p.ev, &tables[1], p.params, ROWS,
                                                  &(const char *){"x"}, &(const char *){"u2"}, 1));
  ck_assert_double_eq(cost_of(&p, programs[_i], tables[1]), cost_of(&p, programs[_i], tables[0]));
  free_tables(tables, 2);
  party_free(&p);
}
END_TEST

START_TEST(a_few_rows_take_no_more_denoises_than_adders_do) {
  /* The counts are those of 0.1.0, which had no tallies. */
  static const struct {
    const char *text, *totals;
    int rows, denoises;
  } cases[] = {{"sum(u16(x))", "131069\n", 3, 19},
               {"sum(u16(x))", "131072\n", 5, 29},
               {"sum(u64(x))", "36893488147419103232\n", 5, 77},
               {"sum(x*257)", "-771\n", 2, 18}};
  party p = party_new(ON_LATTICE);
  for (size_t i = 0; i < HE_COUNT_OF(cases); i++) {
    he_table *table = column_of(&p, p.secret, "i3", cases[i].rows, -2, 5, 0);
    ck_assert_str_eq(print_job(&p, cases[i].text, &table, 1), cases[i].totals);
    ck_assert_double_le(denoises(&p), cases[i].denoises);
    he_table_free(table);
  }
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_column_of_ones_is_counted_on_each_side_of_a_full_tally, 0, 2);
  tcase_add_loop_test(tests, linear_sums_skip_missing_cells_in_each_group, 0, 5);
  tcase_add_test(tests, groups_gain_even_with_a_row_or_two_in_each_piece);
  tcase_add_test(tests, a_narrow_signed_column_pools_with_a_wide_one);
  tcase_add_test(tests, tables_with_the_same_noise_do_not_share_a_tally);
  tcase_add_test(tests, one_value_in_many_stacked_files_does_not_share_a_tally);
  tcase_add_test(tests, a_few_rows_take_no_more_denoises_than_adders_do);
  tcase_add_test(tests, a_checkpoint_keeps_tallies_unread);
  tcase_add_loop_test(tests, a_partial_result_cannot_claim_more_rows_than_its_chunk_has, 0, 2);
  tcase_add_loop_test(tests, declared_rows_cost_what_stored_ones_do, 0, 2);
}
