#include "suite/program.h"

#include "api/evaluator.h"

enum { MOST_INPUTS = 16 };

const suite_formula suite_operations[SUITE_OPERATIONS] = {{"add", "a+b"},      {"subtract", "a-b"},
                                                          {"less", "a<b"},     {"equal", "a==b"},
                                                          {"multiply", "a*b"}, {"divide", "a/b"}};

typedef struct {
  bench_session *bench;
  const suite_program *spec;
  const suite_keys *keys;
  he_program *program;
  size_t input_count;
  mpz_t plain[MOST_INPUTS];
  he_int *inputs[MOST_INPUTS], *result;
  double calls, denoises, seconds, denoising_seconds; /* over all samples */
} trial;

static bool passed(const trial *at, he_status status) {
  return suite_ok(at->bench, at->keys->ev, status);
}

/* The programs share an evaluator. */
static bool take_settings(const trial *at) {
  at->keys->ev->work.threshold = at->spec->threshold;
  return passed(at, he_evaluator_set_threads(at->keys->ev, at->spec->threads));
}

static bool compile(trial *at) {
  const suite_program *spec = at->spec;
  he_evaluator *ev = at->keys->ev;
  char type[16];
  snprintf(type, sizeof type, "%c%u", spec->wraps ? 'u' : 'i', spec->bits);
  if (!passed(at, he_program_parse(ev, &at->program, spec->formula.text, strlen(spec->formula.text),
                                   spec->wraps ? type : NULL, HE_ENCRYPT_LITERALS)))
    return false;
  if (he_program_inputs(at->program) > MOST_INPUTS)
    return BENCH_FAIL(at->bench, "%s has too many inputs", spec->formula.text);
  while (at->input_count < he_program_inputs(at->program)) {
    const size_t i = at->input_count++;
    mpz_init(at->plain[i]);
    at->inputs[i] = app_need(he_int_new());
    const char *name = he_program_input_name(at->program, i);
    if (!he_program_literal(at->program, i, at->plain[i]) &&
        !passed(at, he_program_declare(ev, at->program, name, type, NULL)))
      return false;
  }
  return take_settings(at) && passed(at, he_program_compile(ev, at->program, at->keys->params));
}

/* Uniform operands would nearly never be equal, and their quotient would be 0 or 1. */
static void draw_operand(trial *at, size_t index) {
  const unsigned bits = at->spec->bits;
  const uint64_t word = suite_random() >> (64 - bits);
  mpz_ptr value = at->plain[index];
  mpz_import(value, 1, 1, sizeof word, 0, 0, &word);
  if (!at->spec->wraps && mpz_tstbit(value, bits - 1)) {
    mpz_clrbit(value, bits - 1);
    mpz_com(value, value);
  }
  if (index > 0 && suite_random() % 4 == 0)
    mpz_set(value, at->plain[0]);
  else if (index > 0)
    mpz_tdiv_q_2exp(value, value, suite_random() % bits);
}

static bool prepare(void *context) {
  trial *at = context;
  he_evaluator *ev = at->keys->ev;
  for (size_t i = 0; i < at->input_count; i++) {
    if (!he_program_literal(at->program, i, at->plain[i]))
      draw_operand(at, i);
    if (!passed(at, he_encrypt_mpz(ev, at->inputs[i], at->keys->secret,
                                   he_program_input_type(at->program, i), at->plain[i])))
      return false;
  }
  he_int_free(at->result);
  at->result = app_need(he_int_new());
  he_evaluator_reset(ev);
  return take_settings(at);
}

static bool evaluate(void *context) {
  trial *at = context;
  at->calls++;
  return passed(at, he_program_run(at->keys->ev, &at->result, 1, at->program,
                                   (const he_int *const *)at->inputs, at->input_count));
}

static bool check(void *context) {
  trial *at = context;
  he_evaluator *ev = at->keys->ev;
  at->denoises += he_evaluator_figure(ev, HE_DENOISES);
  at->seconds += he_evaluator_figure(ev, HE_EVAL_SECONDS);
  at->denoising_seconds += he_evaluator_figure(ev, HE_DENOISE_SECONDS);
  mpz_srcptr inputs[MOST_INPUTS] = {0};
  for (size_t i = 0; i < at->input_count; i++)
    inputs[i] = at->plain[i];
  mpz_t decrypted;
  mpz_init(decrypted);
  const he_status status = he_decrypt_mpz(ev, decrypted, at->keys->secret, at->result);
  const mpz_srcptr output = status == HE_ERR_NA ? NULL : decrypted;
  size_t first_wrong = 0;
  const bool right = (!output || passed(at, status)) &&
                     passed(at, he_program_verify(ev, &first_wrong, at->program, &output, 1, inputs,
                                                  at->input_count)) &&
                     first_wrong == 1;
  mpz_clear(decrypted);
  return right;
}

static void release(trial *at) {
  for (size_t i = 0; i < at->input_count; i++) {
    mpz_clear(at->plain[i]);
    he_int_free(at->inputs[i]);
  }
  he_int_free(at->result);
  he_program_free(at->program);
  if (at->keys)
    at->keys->ev->work.threshold = (he_threshold){0};
}

static void announce(const bench_session *bench, const suite_program *program) {
  if (program->bits > 0)
    bench_progress(bench, "%s, %u bits, on %s", program->formula.name, program->bits,
                   program->preset);
  else
    bench_progress(bench, "the %s expression on %s", program->formula.name, program->preset);
}

bool suite_time_programs(bench_session *bench, suite_outcome *out, const suite_program *programs,
                         size_t count, unsigned repeats) {
  trial *trials = app_zeroed(count, sizeof *trials);
  bench_task *tasks = app_zeroed(count, sizeof *tasks);
  bench_samples *seconds = app_zeroed(count, sizeof *seconds);
  bool ok = true;
  for (size_t i = 0; ok && i < count; i++) {
    trials[i] = (trial){.bench = bench, .spec = &programs[i]};
    trials[i].keys = suite_keys_of(bench, programs[i].preset);
    tasks[i] = (bench_task){programs[i].formula.text, &trials[i], prepare, evaluate, check, 1};
    ok = trials[i].keys && compile(&trials[i]);
  }
  announce(bench, programs);
  ok = ok && bench_measure(bench, seconds, tasks, count, repeats);
  for (size_t i = 0; i < count; i++) {
    out[i] = (suite_outcome){seconds[i], trials[i].denoises / trials[i].calls,
                             trials[i].denoising_seconds / trials[i].seconds};
    release(&trials[i]);
  }
  free(trials);
  free(tasks);
  free(seconds);
  return ok;
}

void suite_cells_of_outcome(bench_table *table, const suite_outcome *outcome) {
  bench_cell_samples(table, &outcome->seconds, BENCH_SECONDS);
  bench_cell_number(table, outcome->denoises, BENCH_PLAIN);
  bench_cell_number(table, outcome->denoising_share, BENCH_SHARE);
}
