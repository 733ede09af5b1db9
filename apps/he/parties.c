#include "parties.h"

#include "common/cells.h"
#include "common/progress.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

app_status parties_start(parties *out, app_context *owner, const char *preset) {
  *out = (parties){.owner = owner};
  APP_TRY(app_start_like(&out->server, owner));
  return app_check(owner, he_params_preset(owner->ev, &out->params, preset, 1));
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

app_status parties_compute(parties *both, ciphertexts *out, calculation *work, noise_trace *trace) {
  *out = (ciphertexts){new_ints(work->input_count), new_ints(work->output_count), work->input_count,
                       work->output_count};
  APP_TRY(parties_make_keys(both));
  APP_TRY(encrypt_inputs(both, out, work));
  if (trace)
    trace_watch(trace, both->server.ev, both->owner->ev, both->secret_key);
  APP_TRY(evaluate(&both->server, out, work->program));
  return check_outputs(both, out, work);
}

static char *padded_hex(mpz_srcptr value, size_t bits) {
  const size_t needed = mpz_sizeinbase(value, 16), padded = (bits + 3) / 4;
  const size_t zeros = padded > needed ? padded - needed : 0;
  char *text = app_zeroed(zeros + needed + 2, 1);
  memset(text, '0', zeros);
  (void)mpz_get_str(text + zeros, 16, value);
  return text;
}

static char *output_text(app_context *app, const ciphertexts *done, const calculation *work,
                         size_t output) {
  if (work->source->circuit_path)
    return padded_hex(work->outputs[output], he_int_bits(done->outputs[output]));
  he_type *type = NULL;
  /* Only memory can fail here. */
  if (he_type_new(app->ev, &type, he_int_type(done->outputs[output])) != HE_OK)
    (void)app_need(NULL);
  char *text = app_value_text(type, work->known_outputs[output]);
  he_type_free(type);
  return text;
}

static void print_json(const parties *both, json_t *values, size_t bits, app_counts counts) {
  json_t *object = json_object();
  app_json_set(object, "value", json_incref(json_array_get(values, 0)));
  app_json_set(object, "values", json_incref(values));
  app_json_set(object, "bits", json_integer((json_int_t)bits));
  app_json_merge(object, app_json_preset(both->params));
  app_json_counts(object, counts);
  app_json_set(object, "keygen_seconds", json_real(round(both->keygen_seconds * 1e9) / 1e9));
  app_json_print(object);
}

app_status parties_report(parties *both, const ciphertexts *done, const calculation *work,
                          size_t count) {
  const app_counts counts = app_counts_spent(both->server.ev);
  json_t *values = json_array();
  for (size_t i = 0; i < count; i++) {
    char *text = output_text(both->owner, done, work, i);
    if (both->owner->json)
      app_json_append(values, work->known_outputs[i] ? app_json_text(text) : json_null());
    else
      (void)puts(text);
    free(text);
  }
  if (both->owner->json)
    print_json(both, values, he_int_bits(done->outputs[0]), counts);
  json_decref(values);
  APP_TRY(app_flush(both->owner));
  app_report_counts(both->owner, counts);
  return APP_OK;
}
