#include "engine/integer/integer.h"

#include <string.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/integer/cost.h"
#include "engine/integer/shape.h"

extern const he_server he_integer_server;

/* With one slot. An eta of 0 follows the noise that a denoise leaves. */
static const struct {
  const char *name;
  uint64_t rho, eta, gamma, hints;
} presets[] = {
    {"paper-1024", 8, 1024, 2048, 1024}, {"paper-2048", 8, 2048, 4096, 1024},
    {"paper-4096", 8, 4096, 8192, 1024}, {"paper-8192", 8, 8192, 16384, 1024},
    {"toy", 26, 0, 196608, 150},         {"small", 41, 0, 1000000, 555},
    {"medium", 56, 0, 4750000, 2070},    {"large", 71, 0, 21200000, 7965},
};

void he_integer_custom(he_params *out, uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints) {
  out->engine = &he_integer_engine;
  memset(out->numbers, 0, sizeof out->numbers);
  out->numbers[HE_RHO] = rho;
  out->numbers[HE_ETA] = eta;
  out->numbers[HE_GAMMA] = gamma;
  out->numbers[HE_HINTS] = hints;
}

static const char *preset_name(size_t index) {
  return index < HE_COUNT_OF(presets) ? presets[index].name : NULL;
}

static he_status preset_numbers(he_params *out, size_t index, he_error *error) {
  (void)error;
  const uint64_t added_slots = out->slots - 1;
  const uint64_t rho = presets[index].rho, hints = presets[index].hints + added_slots;
  const uint64_t eta =
      presets[index].eta ? presets[index].eta : 2 * he_shape_denoised_bits(rho, hints) + 28;
  he_integer_custom(out, rho, eta, presets[index].gamma + added_slots * eta, hints);
  return HE_OK;
}

static he_status derive(he_params *params, he_error *error) {
  HE_TRY(he_shape_derive(params, error));
  params->server = &he_integer_server;
  he_integer_derive_costs(params);
  return HE_OK;
}

static const char *number(const he_params *params, size_t index, double *value) {
  static const char *const names[HE_INTEGER_NUMBERS] = {"rho", "eta", "gamma", "hints"};
  if (index >= HE_INTEGER_NUMBERS)
    return NULL;
  if (value)
    *value = (double)params->numbers[index];
  return names[index];
}

static size_t attacks(const he_params *params, he_attack out[HE_MAX_ATTACKS]) {
  const he_shape *shape = he_shape_of(params);
  return he_integer_cost_attacks(out, shape->rho, shape->eta, shape->gamma, shape->hints,
                                 params->slots);
}

static uint64_t packed_bytes(const he_params *params, he_packing packing, uint64_t count) {
  const he_shape *shape = he_shape_of(params);
  if (packing == HE_PACKED_SECRET)
    return HE_SEED_BYTES + count * shape->stored_limbs * 8;
  return count * shape->limbs * 8;
}

const he_engine he_integer_engine = {
    .name = "integer",
    .stored_id = 1,
    .preset_name = preset_name,
    .preset_numbers = preset_numbers,
    .derive = derive,
    .number = number,
    .attacks = attacks,
    .packed_bytes = packed_bytes,
};
