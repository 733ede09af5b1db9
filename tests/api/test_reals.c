/* Real values and NA in compiled programs, and the passes of a job. */
#include "support/party.h"

static const char *text_of(party *p, const he_int *x) {
  static char text[64];
  require_ok(p->ev, he_decrypt_text(p->ev, text, sizeof text, p->secret, x));
  return text;
}

START_TEST(operations_take_decimals) {
  party p = party_new(_i);
  he_int *w = party_encrypt(&p, 0, "0.0..9.9", 25), *n = party_encrypt(&p, 1, "u2", 3),
         *out = p.ints[2];
  require_ok(p.ev, he_add(p.ev, out, w, n));
  ck_assert_str_eq(text_of(&p, out), "5.5");
  require_ok(p.ev, he_div(p.ev, out, out, n));
  ck_assert_str_eq(text_of(&p, out), "1.8333");
  require_refused(p.ev, he_rem(p.ev, out, w, n), HE_ERR_PROGRAM, "may have a fraction");
  party_free(&p);
}
END_TEST

START_TEST(a_program_takes_an_na_only_if_it_was_told) {
  party p = party_new(_i);
  he_int *quotient = p.ints[1], *zero = party_encrypt(&p, 0, "u2", 0);
  require_ok(p.ev, he_div(p.ev, quotient, party_encrypt(&p, 2, "u2", 3), zero));
  const he_int *inputs[] = {quotient};
  he_program *program = party_parse(&p, "coalesce(q, 2) / 3.0");
  require_ok(p.ev, he_program_declare(p.ev, program, "q", "u3", NULL));
  require_ok(p.ev, he_program_compile(p.ev, program, p.params));
  require_refused(p.ev, he_program_run(p.ev, &p.ints[3], 1, program, inputs, 1), HE_ERR_RANGE,
                  "he_program_declare_like");
  const he_int *decimal = party_encrypt(&p, 4, "0.0..0.7", 1);
  require_refused(p.ev, he_program_run(p.ev, &p.ints[3], 1, program, &decimal, 1), HE_ERR_RANGE,
                  "0.0..0.7");
  require_ok(p.ev, he_program_declare_like(p.ev, program, "q", quotient));
  require_ok(p.ev, he_program_set_decimals(p.ev, program, 2));
  require_ok(p.ev, he_program_compile(p.ev, program, p.params));
  require_ok(p.ev, he_program_run(p.ev, &p.ints[3], 1, program, inputs, 1));
  ck_assert_str_eq(text_of(&p, p.ints[3]), "0.67");
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(verifying_allows_only_approximations_a_unit) {
  static const struct {
    long third, curve;
    bool last_is_na;
    size_t first_wrong;
  } cases[] = {{3333, 27183, true, 3},
               {3334, 27183, true, 0},
               {3333, 27182, true, 3},
               {3333, 27185, true, 1},
               {3333, 27183, false, 2}};
  party p = party_new(ON_INTEGERS);
  he_program *program = party_parse(&p, "x / 3.0, exp(x), log(x - 1)");
  require_ok(p.ev, he_program_declare(p.ev, program, "x", "u2", NULL));
  require_ok(p.ev, he_program_compile(p.ev, program, p.params));
  mpz_t one, third, curve;
  mpz_inits(third, curve, NULL);
  mpz_init_set_ui(one, 1);
  const mpz_srcptr inputs[] = {one};
  for (size_t i = 0, first_wrong; i < sizeof cases / sizeof *cases; i++) {
    mpz_set_si(third, cases[i].third);
    mpz_set_si(curve, cases[i].curve);
    const mpz_srcptr outputs[] = {third, curve, cases[i].last_is_na ? NULL : one};
    require_ok(p.ev, he_program_verify(p.ev, &first_wrong, program, outputs, 3, inputs, 1));
    ck_assert_uint_eq(first_wrong, cases[i].first_wrong);
  }
  const mpz_ptr targets[] = {third, third, curve};
  require_refused(p.ev, he_program_interpret(p.ev, targets, 3, NULL, program, inputs, 1), HE_ERR_NA,
                  "result3");
  mpz_clears(one, third, curve, NULL);
  he_program_free(program);
  party_free(&p);
}
END_TEST

static he_table *encrypt_column(party *p) {
  int64_t cells[] = {5, 1, 7, 2};
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  require_ok(p->ev, he_encoder_new(p->ev, &encoder, p->secret, NULL, NULL, NULL));
  require_ok(p->ev, he_encoder_add_column(p->ev, encoder, "x", "u3", NULL));
  require_ok(p->ev, he_encoder_add_arrays(p->ev, encoder, NULL, 0,
                                          &(he_array){HE_INT64S, cells, NULL}, 1, 4, NULL));
  require_ok(p->ev, he_encoder_finish(p->ev, &table, encoder));
  he_encoder_free(encoder);
  return table;
}

/* The worker computes two of the three passes, and he_job_finish the last. */
START_TEST(another_job_follows_the_passes) {
  party p = party_new(_i);
  he_table *table = encrypt_column(&p), *result = NULL;
  he_program *program = party_parse(&p, "median(x) * 10");
  he_job *job = NULL, *worker = NULL;
  require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *[]){table}, 1, 0));
  require_ok(p.ev, he_job_new(p.ev, &worker, program, (const he_table *[]){table}, 1, 0));
  require_ok(p.ev, he_job_start(p.ev, job, NULL, NULL));
  ck_assert_uint_eq(he_job_passes(job), 3);
  void *chunk, *start;
  size_t chunk_size, start_size;
  for (int pass = 0; pass < 2; pass++) {
    require_ok(p.ev, he_job_compute_chunk(p.ev, &chunk, &chunk_size, worker, 0));
    require_ok(p.ev, he_job_accept_chunk(p.ev, job, chunk, chunk_size));
    require_ok(p.ev, he_job_next_pass(p.ev, &start, &start_size, job));
    require_refused(p.ev, he_job_accept_chunk(p.ev, job, chunk, chunk_size), HE_ERR_FORMAT, "pass");
    require_refused(p.ev, he_job_enter_pass(p.ev, worker, chunk, chunk_size), HE_ERR_FORMAT,
                    "he_job_next_pass");
    require_ok(p.ev, he_job_enter_pass(p.ev, worker, start, start_size));
    he_bytes_free(chunk, chunk_size);
    he_bytes_free(start, start_size);
  }
  require_refused(p.ev, he_job_next_pass(p.ev, &start, &start_size, job), HE_ERR_ARGUMENT,
                  "last pass");
  require_ok(p.ev, he_job_finish(p.ev, &result, job));
  ck_assert_str_eq(party_print(&p, result), "35\n");
  he_table_free(result);
  he_job_free(worker);
  he_job_free(job);
  he_program_free(program);
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, operations_take_decimals, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, a_program_takes_an_na_only_if_it_was_told, 0, PARTY_ENGINES);
  tcase_add_test(tests, verifying_allows_only_approximations_a_unit);
  tcase_add_loop_test(tests, another_job_follows_the_passes, 0, PARTY_KINDS);
}
