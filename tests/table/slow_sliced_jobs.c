/* Whatever runs on a compact table runs on a packed one, pools with it, and can be shared out. */
#include "table/twins.h"

#include <stdlib.h>

#include "base/memory.h"

START_TEST(packed_rows_give_what_compact_ones_do) {
  static const char *const programs[] = {
      "mean(x), sd(x), corr(x, y)",
      "min(x), max(y), median(x), quantile(y, 0.9), any(x > 19), all(y < 7)",
      "hist(x, -5, 15, 10)",
      "sum(x * t), countif(y > t + 6)",
      "mean(x where arm != \"arm 2\" && y > 1), sum(coalesce(y, x, 9)), countif(isna(x))",
      "argmax(y), sum(y)",
      "median(y > 3 ? t : 0), sum(x)",
      "x + y, y where x > t",
      "coalesce(y, 5) * (arm == \"placebo\")"};
  twins t = twins_new(300, _i % 2, _i / 2);
  for (size_t i = 0; i < HE_COUNT_OF(programs); i++)
    twins_check(&t, programs[i]);
  twins_free(&t);
}
END_TEST

START_TEST(packed_and_compact_tables_pool) {
  twins t = twins_new(600, true, false);
  party *p = &t.p;
  he_table *parts[3] = {sample_encrypt(p, p->public, t.rows, 0, 290), NULL,
                        sample_encrypt_hiding_missing(p, p->secret, t.rows, 320, 600)};
  require_ok(p->ev, he_evaluator_set_layout(p->ev, HE_LAYOUT_COMPACT));
  parts[1] = sample_encrypt(p, p->secret, t.rows, 290, 320);
  static const char *const programs[] = {"sum(x * y), count(x), max(y)", "y > 3"};
  for (size_t i = 0; i < HE_COUNT_OF(programs); i++) {
    char *expected = strdup(print_job(p, programs[i], t.compact, 1));
    require(strcmp(print_job(p, programs[i], parts, 3), expected) == 0, "%s differs", programs[i]);
    free(expected);
  }
  for (size_t i = 0; i < HE_COUNT_OF(parts); i++)
    he_table_free(parts[i]);
  twins_free(&t);
}
END_TEST

/* Two running partials fill up, and a third is left. */
START_TEST(counts_of_values_are_merged_over_many_tables) {
  enum { TABLES = 67, ROWS = 40 };
  static const char text[] = "median(y), quantile(y, 0.3), min(y), sum(y)";
  twins t = twins_new((size_t)TABLES * ROWS, true, false);
  he_table *parts[TABLES];
  char *expected = strdup(print_job(&t.p, text, t.packed, 1));
  require_ok(t.p.ev, he_evaluator_set_layout(t.p.ev, HE_LAYOUT_PACKED));
  for (size_t i = 0; i < TABLES; i++)
    parts[i] = sample_encrypt(&t.p, t.p.secret, t.rows, i * ROWS, (i + 1) * ROWS);
  ck_assert_str_eq(print_job(&t.p, text, parts, TABLES), expected);
  ck_assert_double_gt(he_evaluator_figure(t.p.ev, HE_PRODUCTS), 0);
  for (size_t i = 0; i < TABLES; i++)
    he_table_free(parts[i]);
  free(expected);
  twins_free(&t);
}
END_TEST

static he_job *new_job(twins *t, const he_program *program) {
  he_job *job = NULL;
  require_ok(t->p.ev, he_job_new(t->p.ev, &job, program, (const he_table *const *)t->packed, 2, 0));
  return job;
}

/* Last first, so that no piece finds the slices that the one before it left. */
START_TEST(pieces_are_computed_elsewhere_and_kept_in_a_checkpoint) {
  static const char text[] = "sum(x), countif((y > 2) * 3 + t > 0 || x == 7), median(y)";
  twins t = twins_new(700, false, false);
  he_evaluator *ev = t.p.ev;
  char *expected = strdup(print_job(&t.p, text, t.compact, 2));
  he_program *program = party_parse(&t.p, text);
  he_job *job = new_job(&t, program), *worker = new_job(&t, program);
  ck_assert_uint_gt(he_job_chunks(job), 2);
  require_ok(ev, he_job_start(ev, job, NULL, "kept"));
  for (uint64_t chunk = he_job_chunks(job); chunk-- > 0;) {
    void *bytes;
    size_t size;
    if (chunk == 1)
      continue;
    require_ok(ev, he_job_compute_chunk(ev, &bytes, &size, worker, chunk));
    require_ok(ev, he_job_accept_chunk(ev, job, bytes, size));
    he_bytes_free(bytes, size);
  }
  he_job_free(job);
  job = new_job(&t, program);
  require_ok(ev, he_job_start(ev, job, NULL, "kept"));
  ck_assert(he_job_has_chunk(job, 0) && !he_job_has_chunk(job, 1));
  he_table *result = NULL;
  require_ok(ev, he_job_finish(ev, &result, job));
  ck_assert_str_eq(party_print(&t.p, result), expected);
  he_table_free(result);
  he_job_free(job);
  he_job_free(worker);
  he_program_free(program);
  free(expected);
  twins_free(&t);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, packed_rows_give_what_compact_ones_do, 0, 4);
  tcase_add_test(tests, packed_and_compact_tables_pool);
  tcase_add_test(tests, counts_of_values_are_merged_over_many_tables);
  tcase_add_test(tests, pieces_are_computed_elsewhere_and_kept_in_a_checkpoint);
}
