/* Tables on several threads. scripts/check-races runs this under ThreadSanitizer. */
#include <pthread.h>

#include "base/memory.h"
#include "table/sample.h"

enum { THREADS = 3, ROWS = 600 };

static he_table *encrypt_rows(party *p, const he_key *key, he_layout layout, size_t rows) {
  sample s = {.rows = rows};
  for (size_t i = 0; i < rows; i++) {
    s.x[i] = (int)(i % 30) - 9;
    s.y[i] = (int)(i % 8);
  }
  require_ok(p->ev, he_evaluator_set_threads(p->ev, THREADS));
  require_ok(p->ev, he_evaluator_set_layout(p->ev, layout));
  return sample_encrypt(p, key, &s, 0, rows);
}

START_TEST(tallies_are_encrypted_summed_and_read_on_threads) {
  party p = party_new(ON_LATTICE);
  he_table *table = encrypt_rows(&p, _i ? p.public : p.secret, HE_LAYOUT_COMPACT, ROWS);
  ck_assert_str_eq(print_job(&p, "sum(x + 2 * y)", &table, 1), "7500\n");
  he_table_free(table);
  party_free(&p);
}
END_TEST

/* Totals, then kept slices, and then a rest that reads slots. */
START_TEST(packed_rows_are_encrypted_and_computed_on_threads) {
  party p = party_new(ON_SLICES);
  he_table *table = encrypt_rows(&p, _i ? p.public : p.secret, HE_LAYOUT_PACKED, _i ? 4 : ROWS);
  if (_i) {
    ck_assert_str_eq(print_job(&p, "y > 1", &table, 1), "0\n0\n1\n1\n");
    ck_assert_str_eq(print_job(&p, "argmax(y > 1)", &table, 1), "3\n");
  } else {
    ck_assert_str_eq(print_job(&p, "countif(y > 4), sum(x)", &table, 1), "225,3300\n");
  }
  he_table_free(table);
  party_free(&p);
}
END_TEST

typedef struct {
  party own; /* with an evaluator of its own, and the shared keys */
  he_table *table, *result;
  pthread_t thread;
} user;

static void *count_rows(void *context) {
  user *u = context;
  u->result = run_job(&u->own, "countif(y > 1)", &u->table, 1);
  return NULL;
}

/* The key's packed part is expanded by whichever needs it first. */
START_TEST(evaluators_share_a_key_and_a_packed_table) {
  party p = party_new(ON_SLICES);
  he_table *table = encrypt_rows(&p, p.secret, HE_LAYOUT_PACKED, ROWS);
  user users[2];
  for (size_t i = 0; i < HE_COUNT_OF(users); i++) {
    users[i] = (user){p, .table = table};
    he_evaluator *ev = users[i].own.ev = he_evaluator_new();
    require_ok(ev, he_evaluator_set_threads(ev, 1 + (unsigned)i));
    require_ok(ev, he_evaluator_set_key(ev, p.eval));
    ck_assert_int_eq(pthread_create(&users[i].thread, NULL, count_rows, &users[i]), 0);
  }
  for (size_t i = 0; i < HE_COUNT_OF(users); i++)
    ck_assert_int_eq(pthread_join(users[i].thread, NULL), 0);
  for (size_t i = 0; i < HE_COUNT_OF(users); i++) {
    ck_assert_str_eq(party_print(&p, users[i].result), "450\n");
    he_table_free(users[i].result);
    he_evaluator_free(users[i].own.ev);
  }
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, tallies_are_encrypted_summed_and_read_on_threads, 0, 2);
  tcase_add_loop_test(tests, packed_rows_are_encrypted_and_computed_on_threads, 0, 2);
  tcase_add_test(tests, evaluators_share_a_key_and_a_packed_table);
}
