#include "parameters.h"

#include <stdlib.h>
#include <string.h>

#define ADVICE "to compute without a denoise, use 'he eval --no-denoise'"

bool parameters_are_custom(const parameter_options *given) {
  return given->rho || given->eta || given->gamma || given->hints;
}

static app_status check_numbers(app_context *app, const parameter_options *given) {
  if (given->preset)
    return APP_FAIL(app, APP_MISTAKE,
                    "--preset does not go with --rho, --eta, --gamma and --hints");
  if (!given->rho || !given->eta || !given->gamma)
    return APP_FAIL(app, APP_MISTAKE, "--rho, --eta and --gamma are needed together");
  return APP_OK;
}

app_status parameters_choose(app_context *app, he_params **out, const parameter_options *given,
                             const char *usual, unsigned slots) {
  if (!parameters_are_custom(given))
    return app_check(app,
                     he_params_preset(app->ev, out, given->preset ? given->preset : usual, slots));
  APP_TRY(check_numbers(app, given));
  if (!given->hints)
    return APP_FAIL(app, APP_MISTAKE, "a denoise needs --hints too; " ADVICE);
  const he_status status =
      he_params_custom(app->ev, out, given->rho, given->eta, given->gamma, given->hints, slots);
  if (status == HE_ERR_PARAMS)
    return APP_FAIL(app, APP_MISTAKE, "%s; " ADVICE, he_message(app->ev));
  return app_check(app, status);
}

static uint64_t number_named(const he_params *params, const char *wanted) {
  double value = 0;
  const char *name;
  for (size_t i = 0; (name = he_params_number(params, i, &value)); i++)
    if (strcmp(name, wanted) == 0)
      return (uint64_t)value;
  return 0;
}

app_status parameters_find_numbers(app_context *app, parameter_options *given, const char *usual) {
  if (parameters_are_custom(given))
    return check_numbers(app, given);
  he_params *params = NULL;
  APP_TRY(parameters_choose(app, &params, given, usual, 1));
  *given = (parameter_options){he_params_name(params), number_named(params, "rho"),
                               number_named(params, "eta"), number_named(params, "gamma"), 0};
  he_params_free(params);
  if (!given->eta)
    return APP_FAIL(app, APP_MISTAKE, "--no-denoise needs the integer scheme, and %s is not that",
                    given->preset);
  return APP_OK;
}

app_status parameters_set_threshold(app_context *app, const he_params *params, const char *text) {
  if (!text)
    return APP_OK;
  char *end = NULL;
  const double bits = strtod(text, &end);
  if (end == text || *end)
    return APP_FAIL(app, APP_MISTAKE, "--threshold takes a number of bits, not '%.80s'", text);
  return app_check(app, he_evaluator_set_threshold(app->ev, params, bits));
}
