/* Fails each allocation of a job on packed rows in turn. A dry run builds all the circuits that the
 * run does, and costs no encryption. */
#include "base/error.h"
#include "base/memory.h"
#include "faults/faults.h"
#include "support/party.h"

typedef struct {
  he_evaluator *ev;
  he_table *table;
  he_program *program;
  he_job *job;
  he_cost *cost;
} dry_run;

static he_status make_job(dry_run *d, const he_params *params, const char *text) {
  if (!(d->ev = he_evaluator_new()))
    return HE_ERR_MEMORY;
  HE_TRY(he_evaluator_set_threads(d->ev, 1));
  HE_TRY(he_table_sketch(d->ev, &d->table, params, 300, (const char *[]){"x", "y", "z"},
                         (const char *[]){"u2", "1..6", "i13"}, 3));
  HE_TRY(he_program_parse(d->ev, &d->program, text, strlen(text), NULL, 0));
  return he_job_new(d->ev, &d->job, d->program, (const he_table *[]){d->table}, 1, 0);
}

/* Gives the products, or with `only_cuts` the chunks; -1 if it failed for lack of memory. */
static double try_job(const he_params *params, const char *text, bool only_cuts) {
  dry_run d = {0};
  he_status status = make_job(&d, params, text);
  if (status == HE_OK && !only_cuts)
    status = he_job_cost(d.ev, &d.cost, d.job);
  require(status == HE_OK || status == HE_ERR_MEMORY, "%s: %s", text, he_message(d.ev));
  const double products = status != HE_OK ? -1
                          : only_cuts     ? (double)he_job_chunks(d.job)
                                          : he_cost_figure(d.cost, 0, HE_PRODUCTS);
  he_cost_free(d.cost);
  he_job_free(d.job);
  he_program_free(d.program);
  he_table_free(d.table);
  he_evaluator_free(d.ev);
  return products;
}

START_TEST(running_out_of_memory_is_reported_and_leaks_nothing) {
  static const char *const texts[] = {
      "countif(x*x*x > y*y && z > 9), sum(x * y), max(x)", "abs(z - y) > 3, 9 / y, min(x, z) * y",
      "any((z * z * 3 + x) * y % 3 > 0)", "argmax(x * y > 4)", "z * z + y"};
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  require_ok(ev, he_params_preset(ev, &params, "secure-128", 1));
  /* The last three have a rest, whose rows allocate far more than the sweep can afford. */
  const bool only_cuts = _i == 4;
  const long stride = _i >= 2 && !only_cuts ? 37 : 1;
  const double products = try_job(params, texts[_i], only_cuts);
  ck_assert_double_gt(products, 0);
  bool came = true;
  for (long calls = (long)random_below(stride); came; calls += stride) {
    long leaked;
    fault_arm(FAULT_OF_MEMORY, calls);
    const double found = try_job(params, texts[_i], only_cuts);
    came = fault_disarm(&leaked);
    require((found == products || (came && found < 0)) && leaked == 0,
            "fault %ld: %g products, and %ld blocks leaked", calls, found, leaked);
  }
  he_params_free(params);
  he_evaluator_free(ev);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, running_out_of_memory_is_reported_and_leaks_nothing, 0, 5);
}
