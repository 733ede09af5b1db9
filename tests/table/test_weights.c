/* Weighted sums along rows, against plain GMP. */
#include <stdlib.h>

#include "support/party.h"

enum { COLUMN_BITS = 8192, MOST_COLUMNS = 130, MOST_ROWS = 20 };

typedef struct {
  size_t rows, columns, column_bits;
  mpz_t bits[MOST_ROWS]; /* each row as one number */
  mpz_t sums[MOST_ROWS];
  he_table *table;
} weighed;

/* With a label, and a text between the columns. */
static void encrypt_rows(party *p, weighed *w, const he_key *key, bool all_ones) {
  he_encoder *encoder = NULL;
  mpz_t values[MOST_COLUMNS + 1];
  mpz_srcptr cells[MOST_COLUMNS + 1];
  char name[32], type[32];
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, key, NULL, "site", NULL));
  require_ok(p->ev, he_encoder_set_public_missing(p->ev, encoder, true));
  (void)snprintf(type, sizeof type, "u%zu", w->column_bits);
  for (size_t i = 0; i <= w->columns; i++) {
    (void)snprintf(name, sizeof name, "c%zu", i);
    require_ok(p->ev, he_encoder_add_column(p->ev, encoder, name, i == 1 ? "text1" : type, NULL));
    mpz_init(values[i]);
    cells[i] = values[i];
  }
  for (size_t row = 0; row < w->rows; row++) {
    mpz_inits(w->bits[row], w->sums[row], NULL);
    for (size_t bit = 0; bit < w->columns * w->column_bits; bit++)
      if (all_ones || random_below(2))
        mpz_setbit(w->bits[row], bit);
    for (size_t i = 0; i < w->columns; i++) {
      mpz_fdiv_q_2exp(values[i + (i > 0)], w->bits[row], i * w->column_bits);
      mpz_fdiv_r_2exp(values[i + (i > 0)], values[i + (i > 0)], w->column_bits);
    }
    mpz_set_ui(values[1], 'a' + row);
    require_ok(p->ev, he_encoder_add_row(p->ev, encoder, "x", cells, w->columns + 1));
  }
  require_ok(p->ev, he_encoder_finish(p->ev, &w->table, encoder));
  he_encoder_free(encoder);
  for (size_t i = 0; i <= w->columns; i++)
    mpz_clear(values[i]);
}

static void clear_rows(weighed *w) {
  for (size_t row = 0; row < w->rows; row++)
    mpz_clears(w->bits[row], w->sums[row], NULL);
  he_table_free(w->table);
}

static void weigh(party *p, weighed *w, he_weights *weights, size_t first, unsigned bits,
                  long weight) {
  mpz_t number;
  mpz_init_set_si(number, weight);
  require_ok(p->ev, he_weights_add(p->ev, weights, first, bits, number));
  for (size_t row = 0; row < w->rows; row++)
    for (unsigned i = 0; i < bits; i++)
      if (mpz_tstbit(w->bits[row], first + i))
        mpz_addmul_ui(w->sums[row], number, 1UL << i);
  mpz_clear(number);
}

/* The sums lose their last digit if `rounds`. */
static void check_sums(party *p, weighed *w, const he_weights *weights, bool rounds,
                       const char *checkpoint) {
  const he_weighted_sum sum = {.name = "s", .weights = weights};
  he_table *result = NULL;
  he_cost *cost = NULL;
  he_evaluator_reset(p->ev);
  require_ok(p->ev, he_table_weigh_cost(p->ev, &cost, w->table, &sum, 1));
  require_ok(p->ev, he_table_weigh(p->ev, &result, NULL, checkpoint, w->table, &sum, 1));
  if (!checkpoint)
    ck_assert(he_cost_figure(cost, 0, HE_DENOISES) == he_evaluator_figure(p->ev, HE_DENOISES));
  int64_t names[MOST_ROWS], got[MOST_ROWS];
  const he_array arrays[] = {{HE_INT64S, names, NULL}, {HE_INT64S, got, NULL}};
  require_ok(p->ev, he_table_decrypt_arrays(p->ev, arrays, 2, w->rows, p->secret, result));
  ck_assert_str_eq(he_table_label_heading(result), "site");
  for (size_t row = 0; row < w->rows; row++) {
    const long exact = mpz_get_si(w->sums[row]);
    ck_assert_int_eq(got[row], rounds ? (exact + (exact < 0 ? -5 : 5)) / 10 : exact);
    ck_assert_int_eq(names[row], 'a' + (int64_t)row);
  }
  he_cost_free(cost);
  he_table_free(result);
}

START_TEST(short_sums_round_half_away_from_zero) {
  party p = party_new(_i);
  weighed w = {.rows = MOST_ROWS, .columns = 2, .column_bits = 4};
  he_weights *weights = NULL;
  encrypt_rows(&p, &w, p.secret, false);
  require_ok(p.ev, he_weights_new(p.ev, &weights, 1));
  weigh(&p, &w, weights, 0, 1, -45);
  weigh(&p, &w, weights, 2, 3, 5);
  weigh(&p, &w, weights, 6, 2, -1);
  check_sums(&p, &w, weights, true, NULL);
  he_weights_free(weights);
  clear_rows(&w);
  party_free(&p);
}
END_TEST

/* The last row is long enough to be stored short. */
START_TEST(long_sums_fill_many_tallies) {
  party p = party_new(ON_LATTICE);
  weighed w = {.rows = 1, .columns = _i == 2 ? MOST_COLUMNS : 20, .column_bits = COLUMN_BITS};
  he_weights *weights = NULL;
  encrypt_rows(&p, &w, _i == 1 ? p.public : p.secret, false);
  if (_i == 2)
    ck_assert_uint_lt(he_table_bytes(w.table), 3.52 * MOST_COLUMNS * COLUMN_BITS);
  require_ok(p.ev, he_weights_new(p.ev, &weights, 0));
  const size_t end = w.columns * COLUMN_BITS;
  for (size_t bit = end - (size_t)20 * COLUMN_BITS; bit + 3 <= end; bit += 3 + random_below(8) / 7)
    weigh(&p, &w, weights, bit, 3, (long)random_below(128) - 64);
  check_sums(&p, &w, weights, false, NULL);
  ck_assert_double_lt(he_evaluator_figure(p.ev, HE_DENOISES), _i == 1 ? 3500 : 600);
  he_weights_free(weights);
  clear_rows(&w);
  party_free(&p);
}
END_TEST

START_TEST(a_tally_is_right_on_each_side_of_full) {
  party p = party_new(ON_LATTICE);
  weighed w = {.rows = 1, .columns = 9, .column_bits = COLUMN_BITS};
  encrypt_rows(&p, &w, p.secret, true);
  for (size_t count = 65534; count <= 65536; count++) {
    he_weights *weights = NULL;
    require_ok(p.ev, he_weights_new(p.ev, &weights, 0));
    mpz_set_ui(w.sums[0], 0);
    for (size_t bit = 0; bit < count; bit++)
      weigh(&p, &w, weights, bit, 1, _i ? -1 : 1);
    check_sums(&p, &w, weights, false, NULL);
    he_weights_free(weights);
  }
  clear_rows(&w);
  party_free(&p);
}
END_TEST

START_TEST(a_checkpoint_serves_only_its_own_weights) {
  party p = party_new(ON_LATTICE);
  weighed w = {.rows = 3, .columns = 2, .column_bits = 4};
  he_weights *weights = NULL;
  encrypt_rows(&p, &w, p.secret, false);
  require_ok(p.ev, he_weights_new(p.ev, &weights, 0));
  weigh(&p, &w, weights, 0, 6, 11);
  check_sums(&p, &w, weights, false, "kept");
  const double all = he_evaluator_figure(p.ev, HE_DENOISES);
  ck_assert_int_eq(remove("kept/chunk-000001.he"), 0);
  check_sums(&p, &w, weights, false, "kept");
  ck_assert(all > 0 && 3 * he_evaluator_figure(p.ev, HE_DENOISES) == all);
  weigh(&p, &w, weights, 7, 1, 1);
  const he_weighted_sum sum = {.name = "s", .weights = weights};
  require_refused(p.ev, he_table_weigh(p.ev, NULL, NULL, "kept", w.table, &sum, 1), HE_ERR_FORMAT,
                  "another job");
  he_weights_free(weights);
  clear_rows(&w);
  party_free(&p);
}
END_TEST

START_TEST(weights_must_rise_and_lie_within_the_row) {
  party p = party_new(ON_INTEGERS);
  weighed w = {.rows = 1, .columns = 2, .column_bits = 4};
  he_weights *weights = NULL;
  encrypt_rows(&p, &w, p.secret, true);
  require_ok(p.ev, he_weights_new(p.ev, &weights, 0));
  weigh(&p, &w, weights, 7, 2, 1);
  require_refused(p.ev, he_weights_add(p.ev, weights, 8, 1, w.sums[0]), HE_ERR_ARGUMENT, "above");
  require_refused(p.ev, he_weights_add(p.ev, weights, 9, 65, w.sums[0]), HE_ERR_LIMIT, "at most");
  const he_weighted_sum sum = {.name = "s", .weights = weights};
  require_refused(p.ev, he_table_weigh(p.ev, NULL, NULL, NULL, w.table, &sum, 1), HE_ERR_ARGUMENT,
                  "the 8 bits of a row");
  he_weights_free(weights);
  clear_rows(&w);
  party_free(&p);
}
END_TEST

START_TEST(packed_rows_are_refused) {
  party p = party_new(ON_SLICES);
  weighed w = {.rows = 1, .columns = 1, .column_bits = 1};
  he_weights *weights = NULL;
  require_ok(p.ev, he_evaluator_set_layout(p.ev, HE_LAYOUT_PACKED));
  encrypt_rows(&p, &w, p.secret, true);
  require_ok(p.ev, he_weights_new(p.ev, &weights, 0));
  const he_weighted_sum sum = {.name = "s", .weights = weights};
  require_refused(p.ev, he_table_weigh(p.ev, NULL, NULL, NULL, w.table, &sum, 1), HE_ERR_ARGUMENT,
                  "is packed");
  he_weights_free(weights);
  clear_rows(&w);
  party_free(&p);
}
END_TEST

/* Every weight is rounded the same way, and 125 of them use nearly all the room for errors. */
START_TEST(a_true_half_rounds_away_though_the_errors_add_up) {
  party p = party_new(ON_LATTICE);
  weighed w = {.rows = 1, .columns = 1, .column_bits = 125};
  encrypt_rows(&p, &w, p.secret, true);
  for (long tenths = -9; tenths <= 9; tenths += 2) {
    he_weights *weights = NULL;
    require_ok(p.ev, he_weights_new(p.ev, &weights, 1));
    mpz_set_ui(w.sums[0], 0);
    for (size_t bit = 0; bit < w.column_bits; bit++)
      weigh(&p, &w, weights, bit, 1, tenths);
    check_sums(&p, &w, weights, true, NULL);
    he_weights_free(weights);
  }
  clear_rows(&w);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_true_half_rounds_away_though_the_errors_add_up);
  tcase_add_test(tests, packed_rows_are_refused);
  tcase_add_loop_test(tests, short_sums_round_half_away_from_zero, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, long_sums_fill_many_tallies, 0, 3);
  tcase_add_loop_test(tests, a_tally_is_right_on_each_side_of_full, 0, 2);
  tcase_add_test(tests, a_checkpoint_serves_only_its_own_weights);
  tcase_add_test(tests, weights_must_rise_and_lie_within_the_row);
}
