/* The limits that take a while to reach, from both sides and in 4 GB; and that of memory. */
#include "table/sample.h"

#include <malloc.h>
#include <sys/resource.h>

#include "job/groups.h"

static void cap_memory(rlim_t bytes) {
  ck_assert_int_eq(setrlimit(RLIMIT_AS, &(struct rlimit){bytes, bytes}), 0);
}

START_TEST(a_table_may_have_a_million_columns) {
  static char texts[HE_MAX_COLUMNS + 1][16];
  static const char *names[HE_MAX_COLUMNS + 1], *types[HE_MAX_COLUMNS + 1];
  cap_memory(4000000000);
  party p = party_new(ON_INTEGERS);
  he_table *table = NULL;
  for (int i = 0; i <= HE_MAX_COLUMNS; i++) {
    (void)snprintf(texts[i], sizeof *texts, "c%d", i);
    names[i] = texts[i];
    types[i] = "u1";
  }
  require_refused(p.ev,
                  he_table_sketch(p.ev, &table, p.params, 1, names, types, HE_MAX_COLUMNS + 1),
                  HE_ERR_LIMIT, "1048576");
  require_ok(p.ev, he_table_sketch(p.ev, &table, p.params, 1, names, types, HE_MAX_COLUMNS));
  ck_assert_str_eq(he_table_column_name(table, HE_MAX_COLUMNS - 1), "c1048575");
  he_table_free(table);
  party_free(&p);
}
END_TEST

START_TEST(a_column_function_takes_65536_groups) {
  cap_memory(4000000000);
  party p = party_new(ON_INTEGERS);
  he_table *tables[] = {sample_one_row_a_group(&p, "u1", 0, HE_MAX_GROUPS),
                        sample_one_row_a_group(&p, "u1", HE_MAX_GROUPS, 1)};
  assert_contains(print_job(&p, "sum(x)", tables, 1), "\n65534,1\n65535,1\n");
  he_program *program = party_parse(&p, "sum(x)");
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(p.ev, he_job_new(p.ev, &job, program, (const he_table *const *)tables, 2, 0));
  require_refused(p.ev, he_job_cost(p.ev, &cost, job), HE_ERR_LIMIT, "65536");
  he_job_free(job);
  he_program_free(program);
  he_table_free(tables[0]);
  he_table_free(tables[1]);
  party_free(&p);
}
END_TEST

START_TEST(work_too_large_for_memory_is_refused) {
  cap_memory(200000000);
  party p = party_of_preset("toy");
  he_params *wide = NULL;
  he_key *secret = NULL, *eval = NULL;
  he_int *x = party_encrypt(&p, 0, "u400", 7), *y = party_encrypt(&p, 1, "u400", 6);
  require_refused(p.ev, he_mul(p.ev, p.ints[2], x, y), HE_ERR_LIMIT, "MB of memory");
  require_refused(p.ev, he_encrypt(p.ev, x, p.public, "u8192", 7), HE_ERR_LIMIT, "MB of memory");
  require_ok(p.ev, he_params_preset(p.ev, &wide, "large", 1024));
  require_refused(p.ev, he_keygen(p.ev, &secret, NULL, &eval, wide), HE_ERR_LIMIT, "MB of memory");
  require_ok(p.ev, he_add(p.ev, x, x, y));
  ck_assert_int_eq(party_decrypt(&p, x), 13);
  he_params_free(wide);
  party_free(&p);
}
END_TEST

static he_program *compile_for(party *p, const char *text, const char *type, he_cost **cost) {
  he_program *program = party_parse(p, text);
  for (size_t i = 0; i < he_program_inputs(program); i++)
    require_ok(p->ev,
               he_program_declare(p->ev, program, he_program_input_name(program, i), type, NULL));
  require_ok(p->ev, he_program_compile(p->ev, program, p->params));
  require_ok(p->ev, he_program_cost(p->ev, cost, program, NULL, 0));
  return program;
}

START_TEST(a_cost_is_checked_against_either_limit_of_the_process) {
  party p = party_of_preset("toy");
  he_cost *cost = NULL;
  he_program_free(compile_for(&p, "~a", "u4000", &cost));
  require_ok(p.ev, he_cost_check_memory(p.ev, cost));
  const struct rlimit cap = {200000000, 200000000};
  ck_assert_int_eq(setrlimit(_i ? RLIMIT_DATA : RLIMIT_AS, &cap), 0);
  require_refused(p.ev, he_cost_check_memory(p.ev, cost), HE_ERR_LIMIT, "175 MB can be used");
  he_cost_free(cost);
  party_free(&p);
}
END_TEST

START_TEST(the_lookahead_shrinks_to_fit_a_small_memory) {
  party p = party_of_preset("toy");
  he_int *x = party_encrypt(&p, 0, "u64", 7), *y = party_encrypt(&p, 1, "u64", 6);
  require_ok(p.ev, he_evaluator_set_threads(p.ev, 1));
  ck_assert_int_eq(setrlimit(RLIMIT_DATA, &(struct rlimit){200000000, 200000000}), 0);
  require_ok(p.ev, he_mul(p.ev, x, x, y));
  ck_assert_int_eq(party_decrypt(&p, x), 42);
  party_free(&p);
}
END_TEST

static double allocated_bytes(void) {
  const struct mallinfo2 heap = mallinfo2();
  return (double)(heap.uordblks + heap.hblkhd);
}

static bool note_and_stop(void *context, double done) {
  *(double *)context = allocated_bytes();
  return done == 0;
}

/* Arrays grow by doubling, and room that is never touched takes no memory: hence the margin. */
START_TEST(a_cost_counts_the_program_and_its_inputs) {
  enum { TERMS = 10000 };
  static char text[8 * TERMS];
  static const he_int *inputs[TERMS];
  party p = party_of_preset("paper-1024");
  const double before = allocated_bytes();
  for (int i = 0, used = 0; i < TERMS; i++) {
    he_int *x = he_int_new();
    require_ok(p.ev, he_encrypt(p.ev, x, p.secret, "i8", 0));
    inputs[i] = x;
    used += sprintf(text + used, "+x%d", i);
  }
  he_cost *cost = NULL;
  he_program *program = compile_for(&p, text + 1, "i8", &cost);
  double running = 0;
  he_evaluator_set_progress(p.ev, note_and_stop, &running);
  ck_assert_int_eq(he_program_run(p.ev, p.ints, 1, program, inputs, TERMS), HE_ERR_CANCELLED);
  ck_assert_double_eq_tol(he_cost_figure(cost, 0, HE_MEMORY_BYTES) / (running - before), 1, 0.3);
  for (int i = 0; i < TERMS; i++)
    he_int_free((he_int *)inputs[i]);
  he_cost_free(cost);
  he_program_free(program);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, a_cost_counts_the_program_and_its_inputs);
  tcase_add_loop_test(tests, a_cost_is_checked_against_either_limit_of_the_process, 0, 2);
  tcase_add_test(tests, a_table_may_have_a_million_columns);
  tcase_add_test(tests, a_column_function_takes_65536_groups);
  tcase_add_test(tests, work_too_large_for_memory_is_refused);
  tcase_add_test(tests, the_lookahead_shrinks_to_fit_a_small_memory);
}
