#include "parties.h"

#include "common/progress.h"
#include "outcome.h"
#include "show.h"

#include <stdlib.h>

app_status parties_start(parties *out, app_context *owner, const parameter_options *numbers,
                         const char *usual, const char *threshold) {
  *out = (parties){.owner = owner};
  APP_TRY(app_start_like(&out->server, owner));
  APP_TRY(parameters_choose(owner, &out->params, numbers, usual, 1));
  APP_TRY(parameters_set_threshold(owner, out->params, threshold));
  return parameters_set_threshold(&out->server, out->params, threshold);
}

static void forget_keys(parties *both) {
  he_key_free(both->secret_key);
  he_key_free(both->eval_key);
  both->secret_key = both->eval_key = NULL;
}

void parties_clear(parties *both) {
  app_clear(&both->server);
  forget_keys(both);
  he_params_free(both->params);
}

static app_status make_keys(parties *both) {
  app_context *owner = both->owner, *server = &both->server;
  app_step_begin(owner, "making keys");
  he_status status = he_keygen(owner->ev, &both->secret_key, NULL, &both->eval_key, both->params);
  app_step_end(owner);
  APP_TRY(app_check(owner, status));
  app_step_begin(server, "expanding the key");
  status = he_evaluator_set_key(server->ev, both->eval_key);
  app_step_end(server);
  return app_check(server, status);
}

app_status parties_make_keys(parties *both) {
  if (both->secret_key)
    return APP_OK;
  const double began = app_seconds();
  const app_status status = make_keys(both);
  both->keygen_seconds = app_seconds() - began;
  if (status != APP_OK)
    forget_keys(both);
  return status;
}

static he_int **new_ints(size_t count) {
  he_int **ints = app_zeroed(count, sizeof(he_int *));
  for (size_t i = 0; i < count; i++)
    ints[i] = app_need(he_int_new());
  return ints;
}

static void free_ints(he_int **ints, size_t count) {
  for (size_t i = 0; i < count; i++)
    he_int_free(ints[i]);
  free(ints);
}

void ciphertexts_clear(ciphertexts *done) {
  free_ints(done->inputs, done->input_count);
  free_ints(done->outputs, done->output_count);
  *done = (ciphertexts){0};
}

static app_status encrypt_inputs(parties *both, ciphertexts *out, const calculation *work) {
  app_context *owner = both->owner;
  he_status status = HE_OK;
  app_step_begin_by_hand(owner, "encrypting");
  for (size_t i = 0; i < work->input_count && status == HE_OK; i++) {
    if (!app_step_advance(owner, (double)i / (double)work->input_count))
      status = HE_ERR_CANCELLED;
    else if (work->kept[i])
      status = he_copy(owner->ev, out->inputs[i], work->kept[i]);
    else
      status = he_encrypt_mpz(owner->ev, out->inputs[i], both->secret_key,
                              he_program_input_type(work->program, i), work->inputs[i]);
  }
  app_step_end(owner);
  return app_check(owner, status);
}

static app_status evaluate(app_context *server, ciphertexts *out, const he_program *program) {
  he_evaluator_reset(server->ev);
  app_step_begin(server, "computing");
  const he_status status = he_program_run(server->ev, out->outputs, out->output_count, program,
                                          (const he_int *const *)out->inputs, out->input_count);
  app_step_end(server);
  return app_check(server, status);
}

static app_status check_outputs(parties *both, const ciphertexts *done, calculation *work) {
  app_context *owner = both->owner;
  for (size_t i = 0; i < work->output_count; i++) {
    const he_status status =
        he_decrypt_mpz(owner->ev, work->outputs[i], both->secret_key, done->outputs[i]);
    if (status != HE_ERR_NA)
      APP_TRY(app_check(owner, status));
    work->known_outputs[i] = status == HE_OK ? work->outputs[i] : NULL;
  }
  size_t wrong = 0;
  APP_TRY(app_check(owner,
                    he_program_verify(owner->ev, &wrong, work->program, work->known_outputs,
                                      work->output_count, work->known_inputs, work->input_count)));
  if (wrong < work->output_count)
    return APP_FAIL(owner, APP_FAILED,
                    "the encrypted %s differs from plain arithmetic; this is a fault in libhe, so "
                    "please report it",
                    he_program_output_name(work->program, wrong));
  return APP_OK;
}

/* The owner looks at each bit that the server makes. */
typedef struct {
  parties *both;
  noise_trace *trace;
  uint64_t steps;
  mpz_t p, number;
  he_status status; /* the first failure */
} watcher;

static void observe(void *context, const char *gate, uint64_t denoises, const he_int *bit) {
  watcher *w = context;
  parties *both = w->both;
  double measured = 0;
  if (w->trace && w->status == HE_OK)
    w->status = he_noise_measure(both->owner->ev, &measured, both->secret_key, bit);
  if (w->trace)
    trace_add(w->trace, gate, he_noise_bound(bit), measured, denoises);
  if (both->shows && w->status == HE_OK)
    w->status = he_int_ciphertext(both->owner->ev, w->number, bit, 0);
  if (both->shows && w->status == HE_OK)
    show_bit(&both->server, ++w->steps, gate, w->number, w->p, false);
}

static app_status evaluate_watched(watcher *w, ciphertexts *out, const he_program *program) {
  parties *both = w->both;
  app_context *owner = both->owner;
  if (both->shows) {
    APP_TRY(app_check(owner, he_key_integer(owner->ev, w->p, both->secret_key)));
    APP_TRY(app_check(owner, he_key_integer(owner->ev, w->number, both->eval_key)));
    show_key(owner, w->p, w->number);
  }
  he_evaluator_set_observer(both->server.ev, both->shows || w->trace ? observe : NULL, w);
  const app_status status = evaluate(&both->server, out, program);
  he_evaluator_set_observer(both->server.ev, NULL, NULL);
  return status == APP_OK ? app_check(owner, w->status) : status;
}

app_status parties_compute(parties *both, ciphertexts *out, calculation *work, noise_trace *trace) {
  *out = (ciphertexts){new_ints(work->input_count), new_ints(work->output_count), work->input_count,
                       work->output_count};
  APP_TRY(parties_make_keys(both));
  APP_TRY(encrypt_inputs(both, out, work));
  watcher w = {.both = both, .trace = trace};
  mpz_inits(w.p, w.number, NULL);
  const app_status status = evaluate_watched(&w, out, work->program);
  mpz_clears(w.p, w.number, NULL);
  return status == APP_OK ? check_outputs(both, out, work) : status;
}

app_status parties_report(parties *both, const calculation *work, size_t count) {
  const outcome_facts facts = {he_params_name(both->params), he_params_security_bits(both->params),
                               both->keygen_seconds};
  return outcome_print(both->owner, work, count, both->server.ev, facts);
}
