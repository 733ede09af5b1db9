/* The options that choose parameters: a preset, or the integer scheme's own numbers. */
#ifndef APPS_HE_PARAMETERS_H
#define APPS_HE_PARAMETERS_H

#include "common/options.h"

/* NULL or 0 until they are given. */
typedef struct {
  const char *preset;
  uint64_t rho, eta, gamma, hints;
} parameter_options;

/* clang-format off */
#define NUMBER_OPTIONS(given) \
  {"rho", "R", "bits of fresh noise", .number = &(given)->rho, .least = 1, .most = INT64_MAX}, \
  {"eta", "E", "bits of the secret", .number = &(given)->eta, .least = 1, .most = INT64_MAX}, \
  {"gamma", "G", "bits of a ciphertext", .number = &(given)->gamma, .least = 1, \
   .most = INT64_MAX}, \
  {"hints", "H", "size of the hint set", .number = &(given)->hints, .least = 1, .most = INT64_MAX}
#define THRESHOLD_OPTION(given) \
  {"threshold", "BITS", "move the denoise threshold", .text = (given)}
/* clang-format on */

bool parameters_are_custom(const parameter_options *given);
/* `usual` is the preset if the options name nothing. */
app_status parameters_choose(app_context *app, he_params **out, const parameter_options *given,
                             const char *usual, unsigned slots);
/* For --no-denoise: fills in rho, eta and gamma from the preset, unless they were given. */
app_status parameters_find_numbers(app_context *app, parameter_options *given, const char *usual);
/* Gives app->ev the value of --threshold, which may be NULL. */
app_status parameters_set_threshold(app_context *app, const he_params *params, const char *text);

#endif
