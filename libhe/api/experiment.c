/* Running a program with no denoise, as both parties at once, to see where it goes wrong. */
#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "api/execute.h"
#include "api/plain.h"
#include "api/program.h"
#include "base/memory.h"
#include "engine/laboratory.h"

struct he_experiment {
  he_somewhat_key key;
};

he_status he_experiment_new(he_evaluator *ev, he_experiment **out, uint64_t rho, uint64_t eta,
                            uint64_t gamma) {
  HE_ENTER(ev, out);
  he_error *error = &ev->work.error;
  HE_TRY(he_somewhat_check(rho, eta, gamma, error));
  HE_TRY(he_memory_check(error, (double)gamma, "this key"));
  he_seed seed;
  HE_TRY(he_evaluator_draw(ev, &seed));
  he_experiment *experiment = he_alloc(1, sizeof *experiment);
  he_stream stream;
  he_stream_open(&stream, &seed);
  he_wipe(&seed, sizeof seed);
  if (experiment)
    he_somewhat_keygen(&experiment->key, rho, eta, gamma, &stream);
  const he_status status = he_stream_close(&stream, error);
  if (!experiment)
    return HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    *out = experiment;
  else
    he_experiment_free(experiment);
  return status;
}

void he_experiment_free(he_experiment *experiment) {
  if (experiment)
    he_somewhat_key_clear(&experiment->key);
  he_free(experiment);
}

mpz_srcptr he_experiment_secret(const he_experiment *experiment) {
  return experiment ? experiment->key.secret : NULL;
}

mpz_srcptr he_experiment_modulus(const he_experiment *experiment) {
  return experiment ? experiment->key.modulus : NULL;
}

typedef struct {
  mpz_t ciphertext;
  mpz_t noise; /* the owner's view: true until it passes p/2, and from then on modulo p */
  double bound_bits;
} traced_bit;

typedef struct {
  const he_somewhat_key *key;
  he_experiment_fn *observer;
  void *context;
  const he_plan *plan;
  traced_bit *bits; /* [value] */
  uint8_t *plain;   /* the circuit's inputs, and then its outputs */
  he_stream stream;
  uint64_t steps, first_overflow; /* counted from 1; 0 for none */
  const char *overflowed_gate;
  double gate_seconds;
} trial;

/* log2(2^a + 2^b). */
static double log_sum(double a, double b) {
  return isinf(a) || isinf(b) ? INFINITY : fmax(a, b) + log2(1 + exp2(-fabs(a - b)));
}

static void bound_gate(traced_bit *out, he_gate gate, const double in[3]) {
  const double pair = log_sum(in[0], in[1]); /* a NOT's second input is 2^0 */
  out[0].bound_bits = gate == HE_GATE_AND ? in[0] + in[1] : pair;
  out[1].bound_bits = in[0] + in[1];
  if (gate == HE_GATE_FULL_ADDER) {
    out[0].bound_bits = log_sum(pair, in[2]);
    out[1].bound_bits = log_sum(in[0] + in[1], pair + in[2]);
  }
}

/* The ciphertexts come from ciphertexts and x0 alone. The noises are followed beside them. */
static void run_gate(trial *t, traced_bit *out, const he_step *step) {
  mpz_srcptr ciphertexts[3] = {0}, noises[3] = {0};
  double bounds[3] = {0};
  for (unsigned i = 0; i < he_gate_inputs(step->gate); i++) {
    ciphertexts[i] = t->bits[step->in[i]].ciphertext;
    noises[i] = t->bits[step->in[i]].noise;
    bounds[i] = t->bits[step->in[i]].bound_bits;
  }
  const double began = he_seconds();
  he_somewhat_gate((mpz_ptr[]){out[0].ciphertext, out[1].ciphertext}, step->gate, ciphertexts);
  for (unsigned i = 0; i < he_gate_outputs(step->gate); i++)
    mpz_mod(out[i].ciphertext, out[i].ciphertext, t->key->modulus);
  t->gate_seconds += he_seconds() - began;
  he_somewhat_gate((mpz_ptr[]){out[0].noise, out[1].noise}, step->gate, noises);
  bound_gate(out, step->gate, bounds);
}

static void observe(trial *t, traced_bit *bit, const char *gate) {
  mpz_t reduced;
  mpz_init(reduced);
  he_somewhat_noise(reduced, t->key, bit->noise);
  const bool overflows = mpz_cmp(reduced, bit->noise) != 0;
  mpz_swap(bit->noise, reduced);
  he_mpz_clear_secret(reduced);
  t->steps++;
  if (overflows && !t->first_overflow) {
    t->first_overflow = t->steps;
    t->overflowed_gate = gate;
  }
  if (t->observer)
    t->observer(t->context, gate, bit->ciphertext, bit->bound_bits, overflows);
}

/* The plan's denoises are left out: each passes its input on. */
static void run_step(trial *t, uint32_t index) {
  const he_step *step = &t->plan->steps[index];
  traced_bit *out = &t->bits[2 * index];
  if (step->gate == HE_GATE_DENOISE) {
    mpz_set(out->ciphertext, t->bits[step->in[0]].ciphertext);
    mpz_set(out->noise, t->bits[step->in[0]].noise);
    out->bound_bits = t->bits[step->in[0]].bound_bits;
    return;
  }
  if (step->gate == HE_GATE_INPUT) {
    he_somewhat_encrypt(out->ciphertext, out->noise, t->key, t->plain[step->argument], &t->stream);
    out->bound_bits = log_sum((double)t->key->rho + 1, 0);
  } else if (step->gate == HE_GATE_CONSTANT) {
    mpz_set_ui(out->ciphertext, step->argument);
    mpz_set_ui(out->noise, step->argument);
  } else {
    run_gate(t, out, step);
  }
  for (unsigned i = 0; i < he_gate_outputs(step->gate); i++)
    observe(t, &out[i], he_gate_name(step->gate, i));
}

/* It stays valid, and owns no memory. */
static void release(traced_bit *bit) {
  mpz_clear(bit->ciphertext);
  he_mpz_clear_secret(bit->noise);
  mpz_inits(bit->ciphertext, bit->noise, NULL);
}

static he_status run_in_order(trial *t, he_schedule *schedule, he_work *work) {
  /* A product is twice as long as a ciphertext, and GMP needs room for several more. */
  const double bit_bytes = (double)(t->key->gamma + t->key->eta) / 4;
  HE_TRY(he_memory_check(&work->error, (double)(schedule->peak_bits + 16) * bit_bytes,
                         "this circuit"));
  for (uint32_t step = 0; he_schedule_take(schedule, &step, 1, 0);) {
    HE_TRY(he_work_progress(work, (double)step / (double)t->plan->step_count));
    run_step(t, step);
    he_value dead[HE_MOST_DEAD_VALUES];
    for (size_t count = he_schedule_finish(schedule, dead, step); count-- > 0;)
      release(&t->bits[dead[count]]);
  }
  return HE_OK;
}

static he_status run_plan(trial *t, he_evaluator *ev, const he_params *params, uint8_t *decrypted) {
  he_error *error = &ev->work.error;
  he_seed seed;
  HE_TRY(he_evaluator_draw(ev, &seed));
  he_stream_open(&t->stream, &seed);
  he_wipe(&seed, sizeof seed);
  const size_t values = 2 * t->plan->step_count;
  he_schedule schedule;
  he_status status = he_schedule_init(&schedule, t->plan, params, true, error);
  if (status == HE_OK && !(t->bits = he_alloc(values, sizeof *t->bits)))
    status = HE_FAIL_MEMORY(error);
  for (size_t i = 0; t->bits && i < values; i++)
    mpz_inits(t->bits[i].ciphertext, t->bits[i].noise, NULL);
  if (status == HE_OK)
    status = run_in_order(t, &schedule, &ev->work);
  for (size_t i = 0; status == HE_OK && i < t->plan->output_count; i++) {
    traced_bit *bit = &t->bits[t->plan->outputs[i]];
    he_somewhat_noise(bit->noise, t->key, bit->ciphertext);
    decrypted[i] = mpz_odd_p(bit->noise);
  }
  for (size_t i = 0; t->bits && i < values; i++) {
    mpz_clear(t->bits[i].ciphertext);
    he_mpz_clear_secret(t->bits[i].noise);
  }
  he_free(t->bits);
  he_schedule_clear(&schedule);
  return status == HE_OK ? he_stream_close(&t->stream, error)
                         : ((void)he_stream_close(&t->stream, NULL), status);
}

enum { SHOWN_DIGITS = 100 };

/* Wrong bits may be no value of the type, and then print as their integer. */
static void describe(char out[SHOWN_DIGITS + 4], const he_type *type, mpz_srcptr value) {
  char *text = value && he_type_holds(type, value) ? he_type_value_text(type, value) : NULL;
  const int length = text || !value ? snprintf(out, SHOWN_DIGITS + 1, "%s", text ? text : "NA")
                                    : gmp_snprintf(out, SHOWN_DIGITS + 1, "%Zd", value);
  if (length > SHOWN_DIGITS)
    (void)snprintf(out + SHOWN_DIGITS, 4, "...");
  he_free(text);
}

static he_status blame_noise(const trial *t, const char *name, const he_type *type,
                             mpz_srcptr decrypted, const he_plain_output *right, he_error *error) {
  char texts[2][SHOWN_DIGITS + 4];
  describe(texts[0], type, decrypted);
  describe(texts[1], type, right->is_na ? NULL : right->integer);
  return HE_FAIL(error, HE_ERR_NOISE,
                 "%.100s decrypted to %s, and the right value is %s: the noise first passed p/2 at "
                 "gate %" PRIu64 " (%s)",
                 name, texts[0], texts[1], t->first_overflow,
                 t->first_overflow ? t->overflowed_gate : "none");
}

/* Replaces each right output with the decrypted one, which may differ in an approximate place. */
static he_status check_outputs(const trial *t, he_plain_output *outputs, const he_program *program,
                               const uint8_t *decrypted, he_error *error) {
  he_status status = HE_OK;
  mpz_t value;
  mpz_init(value);
  for (size_t i = 0; status == HE_OK && i < program->output_count; i++) {
    const he_type *type = &program->lowered.results[i].type;
    he_error ignored;
    (void)he_plain_join(value, type, decrypted, 1, &ignored);
    decrypted += he_type_stored_bits(type);
    const bool is_na = type->nullable && decrypted[-1];
    if (!he_plain_output_allows(&outputs[i], is_na ? NULL : value))
      status = blame_noise(t, he_program_output_name(program, i), type, is_na ? NULL : value,
                           &outputs[i], error);
    mpz_swap(outputs[i].integer, value);
    outputs[i].is_na = is_na;
  }
  he_mpz_clear_secret(value);
  return status;
}

static he_status try_program(trial *t, he_evaluator *ev, he_plain_output *outputs,
                             const he_program *program, const mpz_srcptr *inputs) {
  const size_t input_bits = he_circuit_inputs(program->lowered.circuit);
  const size_t bits = input_bits + t->plan->output_count;
  if (!(t->plain = he_alloc(bits, 1)))
    return HE_FAIL_MEMORY(&ev->work.error);
  for (size_t i = 0, at = 0; i < program->input_count; i++) {
    he_plain_split(t->plain + at, 1, &program->inputs[i].type, inputs[i]);
    at += he_type_stored_bits(&program->inputs[i].type);
  }
  he_status status = run_plan(t, ev, &program->params, t->plain + input_bits);
  if (status == HE_OK) {
    he_counters before = ev->counters;
    he_counters_add_plan(&ev->counters, t->plan, &program->params);
    ev->counters.figures[HE_DENOISES] = before.figures[HE_DENOISES];
    ev->counters.figures[HE_DEPTH] = before.figures[HE_DEPTH];
    ev->counters.figures[HE_EVAL_SECONDS] += t->gate_seconds;
    status = check_outputs(t, outputs, program, t->plain + input_bits, &ev->work.error);
  }
  he_free_secret(t->plain, bits);
  return status;
}

he_status he_experiment_run(he_evaluator *ev, const mpz_ptr *outputs, bool *is_na,
                            size_t output_count, const he_experiment *experiment,
                            const he_program *program, const mpz_srcptr *inputs, size_t input_count,
                            he_experiment_fn *observer, void *context) {
  HE_ENTER(ev, outputs && is_na && experiment && program && (inputs || !input_count));
  he_error *error = &ev->work.error;
  HE_TRY(he_program_check_counts(program, output_count, input_count, error));
  for (size_t i = 0; i < output_count; i++)
    HE_ENTER(ev, outputs[i]);
  if (program->params.gate_denoises[HE_GATE_AND])
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "the program was compiled for %s, and an experiment needs the integer engine",
                   program->params.name);
  trial t = {&experiment->key, observer, context, .plan = &program->fresh_plan};
  he_plain_output *plain = NULL;
  he_status status = he_program_plain_outputs(&plain, program, inputs, error);
  if (status == HE_OK)
    status = try_program(&t, ev, plain, program, inputs);
  for (size_t i = 0; status == HE_OK && i < output_count; i++) {
    mpz_set(outputs[i], plain[i].integer);
    is_na[i] = plain[i].is_na;
  }
  he_plain_outputs_free(plain, output_count);
  return status;
}
