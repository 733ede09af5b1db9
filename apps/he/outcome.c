#include "outcome.h"

#include "common/cells.h"
#include "common/report.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static char *padded_hex(mpz_srcptr value, size_t bits) {
  const size_t needed = mpz_sizeinbase(value, 16), padded = (bits + 3) / 4;
  const size_t zeros = padded > needed ? padded - needed : 0;
  char *text = app_zeroed(zeros + needed + 2, 1);
  memset(text, '0', zeros);
  (void)mpz_get_str(text + zeros, 16, value);
  return text;
}

static char *output_text(app_context *app, const calculation *work, size_t output) {
  if (work->source->circuit_path)
    return padded_hex(work->outputs[output], he_program_output_bits(work->program, output));
  he_type *type = NULL;
  /* Only memory can fail here. */
  if (he_type_new(app->ev, &type, he_program_output_type(work->program, output)) != HE_OK)
    (void)app_need(NULL);
  char *text = app_value_text(type, work->known_outputs[output]);
  he_type_free(type);
  return text;
}

static void print_json(json_t *values, size_t bits, const he_evaluator *server,
                       outcome_facts facts) {
  json_t *object = json_object();
  app_json_set(object, "value", json_incref(json_array_get(values, 0)));
  app_json_set(object, "values", json_incref(values));
  app_json_set(object, "bits", json_integer((json_int_t)bits));
  app_json_set(object, "preset", app_json_text(facts.preset));
  app_json_set(object, "security_bits", json_integer(facts.security_bits));
  app_json_counts(object, app_counts_spent(server));
  app_json_set(object, "depth", app_json_number(he_evaluator_figure(server, HE_DEPTH)));
  app_json_set(object, "keygen_seconds", json_real(round(facts.keygen_seconds * 1e9) / 1e9));
  app_json_print(object);
}

app_status outcome_print(app_context *app, const calculation *work, size_t count,
                         const he_evaluator *server, outcome_facts facts) {
  json_t *values = json_array();
  for (size_t i = 0; i < count; i++) {
    char *text = output_text(app, work, i);
    if (app->json)
      app_json_append(values, work->known_outputs[i] ? app_json_text(text) : json_null());
    else
      (void)puts(text);
    free(text);
  }
  if (app->json)
    print_json(values, he_program_output_bits(work->program, 0), server, facts);
  json_decref(values);
  APP_TRY(app_flush(app));
  app_report_counts(app, app_counts_spent(server));
  return APP_OK;
}
