#include "experiment.h"

#include "common/progress.h"
#include "outcome.h"
#include "show.h"

#include <math.h>
#include <stdlib.h>

/* There are no hints to attack, so the estimate is given too many to matter. */
enum { MOST_HINTS = 1 << 20 };

typedef struct {
  app_context *app;
  const char *name;
  he_experiment *key;
  noise_trace *trace;
  bool shows;
  uint64_t steps;
} experiment;

static double log2_of_magnitude(mpz_srcptr x) {
  long exponent = 0;
  const double mantissa = fabs(mpz_get_d_2exp(&exponent, x));
  return mpz_sgn(x) ? (double)exponent + log2(mantissa) : 0;
}

static void observe(void *context, const char *gate, const mpz_t ciphertext, double bound_bits,
                    bool overflows) {
  experiment *e = context;
  const mpz_srcptr p = he_experiment_secret(e->key);
  if (e->shows)
    show_bit(e->app, ++e->steps, gate, ciphertext, p, overflows);
  if (!e->trace)
    return;
  mpz_t q, noise;
  mpz_inits(q, noise, NULL);
  split_ciphertext(q, noise, ciphertext, p);
  trace_add(e->trace, gate, bound_bits, log2_of_magnitude(noise), 0);
  mpz_clears(q, noise, NULL);
}

/* A wrong result keeps its trace, which shows why. */
static app_status compute(experiment *e, calculation *work) {
  app_context *app = e->app;
  bool *is_na = app_keep(app, app_zeroed(work->output_count, sizeof *is_na));
  if (e->shows)
    show_key(app, he_experiment_secret(e->key), he_experiment_modulus(e->key));
  app_step_begin(app, "computing");
  const he_status status =
      he_experiment_run(app->ev, work->outputs, is_na, work->output_count, e->key, work->program,
                        work->known_inputs, work->input_count, observe, e);
  app_step_end(app);
  const app_status outcome = app_check(app, status);
  for (size_t i = 0; i < work->output_count; i++)
    work->known_outputs[i] = is_na[i] ? NULL : work->outputs[i];
  const plot_levels levels = {e->name, NAN, log2_of_magnitude(he_experiment_secret(e->key)) - 1,
                              "p/2"};
  if (e->trace && (status == HE_OK || status == HE_ERR_NOISE))
    APP_TRY(trace_save(app, e->trace, work->source, levels));
  return outcome;
}

static app_status run(experiment *e, calculation *work, const parameter_options *numbers) {
  app_context *app = e->app;
  const double began = app_seconds();
  APP_TRY(app_check(
      app, he_experiment_new(app->ev, &e->key, numbers->rho, numbers->eta, numbers->gamma)));
  outcome_facts facts = {.preset = e->name, .keygen_seconds = app_seconds() - began};
  he_attack cheapest = {0};
  size_t count = 0;
  APP_TRY(app_check(app, he_integer_attacks(app->ev, &count, &cheapest, 1, numbers->rho,
                                            numbers->eta, numbers->gamma, MOST_HINTS)));
  facts.security_bits = (unsigned)fmax(cheapest.bits, 0);
  app_warn(app, "--no-denoise is for study, and insecure; use secure-128 for real data");
  APP_TRY(compute(e, work));
  return outcome_print(app, work, work->output_count, app->ev, facts);
}

app_status experiment_run(app_context *app, calculation *work, const parameter_options *numbers,
                          noise_trace *trace, bool shows) {
  experiment e = {app, numbers->preset ? numbers->preset : "custom", .trace = trace,
                  .shows = shows};
  const app_status status = run(&e, work, numbers);
  he_experiment_free(e.key);
  return status;
}
