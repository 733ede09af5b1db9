#include <stdlib.h>
#include <string.h>

#include "api/evaluator.h"
#include "base/memory.h"
#include "engine/integer/integer.h"
#include "engine/registry.h"

static he_status hand_over(he_evaluator *ev, he_params **out, const he_params *params) {
  he_params *copy = he_alloc(1, sizeof *copy);
  if (!copy)
    return HE_FAIL_MEMORY(&ev->work.error);
  *copy = *params;
  *out = copy;
  return HE_OK;
}

he_status he_params_preset(he_evaluator *ev, he_params **out, const char *name, unsigned slots) {
  HE_ENTER(ev, out && name);
  he_params params;
  HE_TRY(he_params_of_preset(&params, name, slots, &ev->work.error));
  return hand_over(ev, out, &params);
}

he_status he_params_custom(he_evaluator *ev, he_params **out, uint64_t rho, uint64_t eta,
                           uint64_t gamma, uint64_t hints, unsigned slots) {
  HE_ENTER(ev, out);
  he_params params = {.slots = slots};
  he_integer_custom(&params, rho, eta, gamma, hints);
  HE_TRY(he_params_complete(&params, &ev->work.error));
  return hand_over(ev, out, &params);
}

void he_params_free(he_params *params) {
  he_free(params);
}

const char *he_params_name(const he_params *params) {
  return params ? params->name : NULL;
}

const char *he_params_engine(const he_params *params) {
  return params ? params->engine->name : NULL;
}

unsigned he_params_slots(const he_params *params) {
  return params ? params->slots : 0;
}

const char *he_params_number(const he_params *params, size_t index, double *value) {
  return params && value ? params->engine->number(params, index, value) : NULL;
}

double he_params_noise_threshold(const he_params *params) {
  return params ? params->threshold_bits : 0;
}

double he_params_noise_limit(const he_params *params) {
  return params ? params->limit_bits : 0;
}

double he_params_noise_denoised(const he_params *params) {
  return params ? he_denoised_bits(params) : 0;
}

static int cheaper_first(const void *a, const void *b) {
  const he_attack *x = a, *y = b;
  return x->bits != y->bits ? (x->bits > y->bits) - (x->bits < y->bits) : strcmp(x->name, y->name);
}

static size_t sort_into(he_attack *out, size_t capacity, he_attack *attacks, size_t count) {
  qsort(attacks, count, sizeof *attacks, cheaper_first);
  for (size_t i = 0; out && i < capacity && i < count; i++)
    out[i] = attacks[i];
  return count;
}

size_t he_params_attacks(const he_params *params, he_attack *out, size_t capacity) {
  he_attack attacks[HE_MAX_ATTACKS];
  return params ? sort_into(out, capacity, attacks, params->engine->attacks(params, attacks)) : 0;
}

unsigned he_params_security_bits(const he_params *params) {
  he_attack cheapest = {0};
  (void)he_params_attacks(params, &cheapest, 1);
  return cheapest.bits > 0 ? (unsigned)cheapest.bits : 0;
}

bool he_params_is_secure(const he_params *params) {
  return he_params_security_bits(params) >= 128;
}

he_status he_integer_attacks(he_evaluator *ev, size_t *count, he_attack *out, size_t capacity,
                             uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints) {
  HE_ENTER(ev, count);
  he_attack attacks[HE_MAX_ATTACKS];
  size_t found;
  HE_TRY(he_integer_estimate(attacks, &found, rho, eta, gamma, hints, &ev->work.error));
  *count = sort_into(out, capacity, attacks, found);
  return HE_OK;
}
