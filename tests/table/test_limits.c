/* The limits of docs/api.md, from both sides. */
#include "table/sample.h"

#include <stdlib.h>
#include <unistd.h>

#include "table/schema.h"

START_TEST(a_label_may_have_4096_bytes) {
  static char text[HE_MAX_TEXT_BYTES + 2];
  memset(text, 'a', HE_MAX_TEXT_BYTES + 1);
  const char *too_long = text, *longest = text + 1;
  const mpz_srcptr missing = NULL;
  party p = party_new(ON_INTEGERS);
  he_encoder *encoder = NULL;
  he_table *table = NULL;
  require_refused(p.ev, he_encoder_new(p.ev, &encoder, p.secret, NULL, too_long, NULL),
                  HE_ERR_LIMIT, "4096");
  require_refused(p.ev, he_encoder_new(p.ev, &encoder, p.secret, NULL, NULL, too_long),
                  HE_ERR_LIMIT, "4096");
  require_ok(p.ev, he_encoder_new(p.ev, &encoder, p.secret, NULL, longest, longest));
  require_refused(p.ev, he_encoder_add_column(p.ev, encoder, too_long, "u1", NULL), HE_ERR_LIMIT,
                  "4096");
  require_refused(p.ev, he_encoder_add_column(p.ev, encoder, "x", "u1", too_long), HE_ERR_LIMIT,
                  "4096");
  require_ok(p.ev, he_encoder_add_column(p.ev, encoder, longest, "u1", longest));
  require_refused(p.ev, he_encoder_add_row(p.ev, encoder, too_long, &missing, 1), HE_ERR_LIMIT,
                  "4096");
  require_ok(p.ev, he_encoder_add_row(p.ev, encoder, longest, &missing, 1));
  require_ok(p.ev, he_encoder_finish(p.ev, &table, encoder));
  ck_assert_uint_eq(strlen(party_print(&p, table)), HE_MAX_TEXT_BYTES + strlen(",NA\n"));
  ck_assert_uint_eq(strlen(he_table_note(table)), HE_MAX_TEXT_BYTES);
  he_table_free(table);
  he_encoder_free(encoder);
  party_free(&p);
}
END_TEST

static he_status sketch(party *p, he_table **out, uint64_t rows) {
  return he_table_sketch(p->ev, out, p->params, rows, (const char *[]){"x"},
                         (const char *[]){"u64"}, 1);
}

START_TEST(rows_places_and_chunks_have_limits) {
  party p = party_new(ON_LATTICE);
  he_table *tables[2] = {0};
  const he_table *const *inputs = (const he_table *const *)tables;
  he_program *light = party_parse(&p, "mean(x >> 63)"), *heavy = party_parse(&p, "x / (x >> 9)");
  he_job *job = NULL;
  require_refused(p.ev, sketch(&p, &tables[0], HE_MAX_ROWS + 1), HE_ERR_LIMIT, "1000000000");
  require_ok(p.ev, sketch(&p, &tables[0], HE_MAX_ROWS));
  require_ok(p.ev, sketch(&p, &tables[1], 1));
  require_refused(p.ev, he_job_new(p.ev, &job, light, inputs, 2, 0), HE_ERR_LIMIT, "1000000000");
  require_refused(p.ev, he_job_new(p.ev, &job, heavy, inputs, 1, 0), HE_ERR_LIMIT, "16777216");
  require_refused(p.ev, he_job_new(p.ev, &job, light, inputs, 1, 101), HE_ERR_LIMIT, "100");
  require_ok(p.ev, he_job_new(p.ev, &job, light, inputs, 1, 100));
  require_refused(p.ev, he_job_set_places(p.ev, job, 0, 101), HE_ERR_LIMIT, "100");
  require_ok(p.ev, he_job_set_places(p.ev, job, 0, 100));
  he_job_free(job);
  he_program_free(light);
  he_program_free(heavy);
  he_table_free(tables[0]);
  he_table_free(tables[1]);
  party_free(&p);
}
END_TEST

static double memory_of_sums(party *p, int groups, double *output_bytes) {
  he_table *table = sample_one_row_a_group(p, "u8", 0, groups);
  he_program *program = party_parse(p, "sum(x)");
  he_job *job = NULL;
  he_cost *cost = NULL;
  require_ok(p->ev, he_job_new(p->ev, &job, program, (const he_table *[]){table}, 1, 0));
  require_ok(p->ev, he_job_cost(p->ev, &cost, job));
  require_ok(p->ev, he_cost_check_memory(p->ev, cost));
  const double memory = he_cost_figure(cost, 0, HE_MEMORY_BYTES);
  *output_bytes = he_cost_figure(cost, 0, HE_OUTPUT_BYTES);
  he_cost_free(cost);
  he_job_free(job);
  he_program_free(program);
  he_table_free(table);
  return memory;
}

/* Every group's total is held until the last row, however small the chunks are. */
START_TEST(a_cost_counts_the_totals_of_the_groups) {
  party p = party_new(ON_INTEGERS);
  double few, many;
  const double growth = memory_of_sums(&p, 768, &many) - memory_of_sums(&p, 256, &few);
  ck_assert_double_ge(growth, many - few);
  party_free(&p);
}
END_TEST

static long read_calls(void) {
  char text[512] = "";
  FILE *file = fopen("/proc/self/io", "r");
  ck_assert(file && fread(text, 1, sizeof text - 1, file) > 0 && fclose(file) == 0);
  return strtol(strstr(text, "syscr:") + strlen("syscr:"), NULL, 10);
}

/* Asking the system for its limits on memory takes longer than a small group's work. */
START_TEST(the_system_is_not_asked_once_for_each_group) {
  enum { GROUPS = 1000 };
  party p = party_of_preset("secure-128");
  he_table *table = sample_one_row_a_group(&p, "u1", 0, GROUPS);
  const long before = read_calls();
  he_table *result = run_job(&p, "max(x)", &table, 1);
  ck_assert_int_lt(read_calls() - before, GROUPS / 4);
  ck_assert_int_eq(he_table_rows(result), GROUPS);
  he_table_free(result);
  he_table_free(table);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  if (access("/proc/self/io", R_OK) == 0)
    tcase_add_test(tests, the_system_is_not_asked_once_for_each_group);
  tcase_add_test(tests, a_cost_counts_the_totals_of_the_groups);
  tcase_add_test(tests, a_label_may_have_4096_bytes);
  tcase_add_test(tests, rows_places_and_chunks_have_limits);
}
