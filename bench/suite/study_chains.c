/* Ripples against prefix networks on secure-128, on more threads than this machine need have. */
#include "suite/program.h"

#include "api/program.h"
#include "eval/fastest.h"
#include "eval/simulation.h"

static bool add_row(bench_session *bench, bench_table *table, const he_program *program,
                    const char *name, unsigned threads) {
  const he_params *params = &program->params;
  he_plan plans[2] = {0};
  double seconds[2];
  he_error error;
  bool ok = true;
  for (size_t i = 0; ok && i < 2; i++)
    ok = he_plan_make_fastest(&plans[i], program->lowered.circuit, params, NULL, (he_threshold){0},
                              i ? threads : 1, &error) == HE_OK &&
         he_plan_simulate(&seconds[i], &plans[i], params, threads, &error) == HE_OK;
  if (ok) {
    he_counters counters = {0};
    he_counters_add_plan(&counters, &plans[1], params);
    bench_cell_text(table, "%s", name);
    bench_cell_number(table, threads, BENCH_PLAIN);
    bench_cell_number(table, counters.figures[HE_DENOISES], BENCH_PLAIN);
    bench_cell_number(table, plans[1].depth, BENCH_PLAIN);
    bench_cell_number(table, seconds[0] / seconds[1], BENCH_TIMES);
  }
  he_plan_clear(&plans[0]);
  he_plan_clear(&plans[1]);
  return ok || BENCH_FAIL(bench, "%s", error.message);
}

static bool simulate(bench_session *bench, bench_table *table, he_evaluator *ev,
                     const he_params *params, suite_formula formula) {
  he_program *program = NULL;
  bool ok = suite_ok(bench, ev,
                     he_program_parse(ev, &program, formula.text, strlen(formula.text), NULL, 0)) &&
            suite_ok(bench, ev, he_program_declare(ev, program, "a", "i64", NULL)) &&
            suite_ok(bench, ev, he_program_declare(ev, program, "b", "i64", NULL)) &&
            suite_ok(bench, ev, he_program_compile(ev, program, params));
  for (unsigned threads = 1; ok && threads <= 64; threads *= 2)
    ok = add_row(bench, table, program, formula.name, threads);
  he_program_free(program);
  return ok;
}

bool study_chains(bench_session *bench) {
  static const suite_formula formulas[] = {{"less", "a<b"}, {"add", "a+b"}};
  bench_table *table = bench_table_new(bench, "chains", "Chains of carries on i64, simulated",
                                       "program|threads|denoises|depth|simulated speed-up");
  bench_note(table, "Simulated, not measured: the scheduler on secure-128, with a core for each "
                    "thread, against the ripple on as many. The study `threads` measures them.");
  he_evaluator *ev = app_need(he_evaluator_new());
  he_params *params = NULL;
  bool ok = suite_ok(bench, ev, he_params_preset(ev, &params, "secure-128", 1));
  for (size_t i = 0; ok && i < HE_COUNT_OF(formulas); i++)
    ok = simulate(bench, table, ev, params, formulas[i]);
  he_params_free(params);
  he_evaluator_free(ev);
  return ok;
}
