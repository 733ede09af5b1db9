/* Shallow circuits on real ciphertexts: for single values, and never for the rows of a table. */
#include "support/party.h"

static double run_on(party *p, const he_program *program, unsigned threads, int64_t a, int64_t b) {
  const he_int *inputs[] = {party_encrypt(p, 0, "i16", a), party_encrypt(p, 1, "i16", b)};
  he_cost *cost = NULL;
  require_ok(p->ev, he_evaluator_set_threads(p->ev, threads));
  require_ok(p->ev, he_program_cost(p->ev, &cost, program, NULL, 0));
  he_evaluator_reset(p->ev);
  require_ok(p->ev, he_program_run(p->ev, &p->ints[2], 2, program, inputs, 2));
  ck_assert_int_eq(party_decrypt(p, p->ints[2]), a < b);
  ck_assert_int_eq(party_decrypt(p, p->ints[3]), 1365 * a - b);
  ck_assert_double_eq(he_cost_figure(cost, 0, HE_DENOISES),
                      he_evaluator_figure(p->ev, HE_DENOISES));
  ck_assert_double_eq(he_cost_figure(cost, 0, HE_DEPTH), he_evaluator_figure(p->ev, HE_DEPTH));
  he_cost_free(cost);
  return he_evaluator_figure(p->ev, HE_DEPTH);
}

/* The multiple is summed in tallies, whose read-outs the network keeps. */
START_TEST(a_program_follows_the_threads_of_each_run) {
  party p = party_new(ON_LATTICE);
  he_program *program = party_parse(&p, "a < b, 1365 * a - b");
  require_ok(p.ev, he_program_declare(p.ev, program, "a", "i16", NULL));
  require_ok(p.ev, he_program_declare(p.ev, program, "b", "i16", NULL));
  require_ok(p.ev, he_program_compile(p.ev, program, p.params));
  const double ripple = run_on(&p, program, 1, -32768, 32767);
  ck_assert_double_lt(run_on(&p, program, 16, -12345, -12344), ripple);
  ck_assert_double_lt(run_on(&p, program, 16, 32767, -1), ripple);
  he_program_free(program);
  party_free(&p);
}
END_TEST

static double denoises_of_job(party *p, const char *text, uint64_t rows, unsigned threads) {
  he_program *program = party_parse(p, text);
  he_table *table = NULL;
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(p->ev, he_evaluator_set_threads(p->ev, threads));
  require_ok(p->ev, he_table_sketch(p->ev, &table, p->params, rows, (const char *[]){"a", "b"},
                                    (const char *[]){"i32", "i32"}, 2));
  require_ok(p->ev, he_job_new(p->ev, &job, program, (const he_table *[]){table}, 1, 4));
  require_ok(p->ev, he_job_cost(p->ev, &cost, job));
  const double denoises = he_cost_figure(cost, 0, HE_DENOISES);
  he_cost_free(cost);
  he_job_free(job);
  he_table_free(table);
  he_program_free(program);
  return denoises;
}

START_TEST(only_jobs_of_single_values_follow_the_threads) {
  party p = party_new(ON_LATTICE);
  ck_assert_double_gt(denoises_of_job(&p, "a < b", 0, 16), denoises_of_job(&p, "a < b", 0, 1));
  ck_assert_double_eq(denoises_of_job(&p, "a < b", 1, 16), denoises_of_job(&p, "a < b", 1, 1));
  ck_assert_double_eq(denoises_of_job(&p, "max(a)", 2, 16), denoises_of_job(&p, "max(a)", 2, 1));
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_program_follows_the_threads_of_each_run);
  tcase_add_test(tests, only_jobs_of_single_values_follow_the_threads);
}
