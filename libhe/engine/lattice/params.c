#include "engine/lattice/lattice.h"

#include <string.h>

#include "base/memory.h"
#include "engine/lattice/noise.h"
#include "engine/lattice/runs.h"
#include "engine/lattice/server.h"
#include "engine/lattice/slices.h"
#include "engine/packed/gates.h"
#include "engine/packed/noise.h"

typedef struct {
  const char *name;
  double value;
} named_number;

/* All but the last are DEFAULT_PARAMETERS_KS_PBS, of the Boolean API of Zama's TFHE-rs 1.8. */
static const named_number secure_128[HE_LATTICE_NUMBERS] = {
    [HE_LATTICE_SMALL_DIMENSION] = {"n", HE_LATTICE_MAX_SMALL},
    [HE_LATTICE_SMALL_SIGMA] = {"lwe_sigma", 1.8304520733507305e-5},
    [HE_LATTICE_RANK] = {"k", HE_TORUS_RANK},
    [HE_LATTICE_DEGREE] = {"degree", HE_TORUS_DEGREE},
    [HE_LATTICE_LARGE_SIGMA] = {"glwe_sigma", 9.315272083503367e-10},
    [HE_LATTICE_BOOTSTRAP_BASE_BITS] = {"bootstrap_base_bits", HE_TORUS_BASE_BITS},
    [HE_LATTICE_BOOTSTRAP_LEVELS] = {"bootstrap_levels", HE_TORUS_LEVELS},
    [HE_LATTICE_SWITCH_BASE_BITS] = {"switch_base_bits", HE_TORUS_SWITCH_BASE_BITS},
    [HE_LATTICE_SWITCH_LEVELS] = {"switch_levels", HE_TORUS_SWITCH_LEVELS},
    [HE_LATTICE_TORUS_BITS] = {"torus_bits", 32},
    [HE_LATTICE_PACKED_DEGREE] = {"packed_degree", HE_BFV_DEGREE}};

/* These follow from the packed degree, and are not stored. */
static const named_number packed_part[] = {{"packed_plain_modulus", HE_BFV_PLAIN_MODULUS},
                                           {"packed_modulus_bits", HE_BFV_MODULUS_BITS},
                                           {"packed_sigma", HE_BFV_SIGMA}};

static bool is_sigma(size_t index) {
  return index == HE_LATTICE_SMALL_SIGMA || index == HE_LATTICE_LARGE_SIGMA;
}

/* A sigma is stored as the bits of its IEEE 754 double. */
static uint64_t stored_number(size_t index) {
  if (index >= HE_LATTICE_NUMBERS)
    return 0;
  uint64_t number = (uint64_t)secure_128[index].value;
  if (is_sigma(index))
    memcpy(&number, &secure_128[index].value, sizeof number);
  return number;
}

double he_lattice_sigma(const he_params *params, size_t which) {
  double sigma;
  memcpy(&sigma, &params->numbers[which], sizeof sigma);
  return sigma;
}

static const char *preset_name(size_t index) {
  return index == 0 ? "secure-128" : NULL;
}

/* secure-128 had no packed part in format 1. */
static const char *earlier_preset(const he_params *params) {
  for (size_t i = 0; i < HE_MAX_NUMBERS; i++)
    if (params->numbers[i] != (i == HE_LATTICE_PACKED_DEGREE ? 0 : stored_number(i)))
      return NULL;
  return preset_name(0);
}

static he_status check_one_slot(const he_params *params, he_error *error) {
  if (params->slots != 1)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "secure-128 has one slot, not %u; only the integer presets can have more",
                   params->slots);
  return HE_OK;
}

static he_status preset_numbers(he_params *out, size_t index, he_error *error) {
  (void)index;
  for (size_t i = 0; i < HE_MAX_NUMBERS; i++)
    out->numbers[i] = stored_number(i);
  return check_one_slot(out, error);
}

static he_status check_numbers(const he_params *params, he_error *error) {
  const uint64_t n = params->numbers[HE_LATTICE_SMALL_DIMENSION];
  if (n < 1 || n > HE_LATTICE_MAX_SMALL)
    return HE_FAIL(error, HE_ERR_PARAMS, "the lattice engine needs n from 1 to %d",
                   HE_LATTICE_MAX_SMALL);
  for (size_t i = HE_LATTICE_SMALL_DIMENSION + 1; i < HE_MAX_NUMBERS; i++)
    if (params->numbers[i] != stored_number(i) &&
        (i != HE_LATTICE_PACKED_DEGREE || params->numbers[i] != 0))
      return HE_FAIL(error, HE_ERR_PARAMS, "the lattice engine needs the numbers of secure-128");
  return check_one_slot(params, error);
}

static void set_gate_costs(he_params *params) {
  const double addition = 3e-7;
  const double bootstrap = 2e-5 + 6e-6 * (double)he_lattice_small_dimension(params);
  params->batch_cost = 0.6 * bootstrap; /* reading the key */
  for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++) {
    params->gate_denoises[gate] = he_lattice_gate_bootstraps(gate);
    params->gate_cost[gate] = he_lattice_gate_bootstraps(gate) ? bootstrap : addition;
  }
}

static void set_fine_packing(he_params *params, he_kind kind, he_packing packing, he_bound bound,
                             uint32_t most_squares) {
  const unsigned bits = he_lattice_scale_bits(packing);
  params->encrypted_by[kind] = packing;
  params->fresh[packing] = bound;
  params->tally[packing] = (he_tally_limits){bits, most_squares, 1 << (bits - 2)};
}

static void set_packed_part(he_params *params) {
  params->slices = (he_slice_limits){0};
  params->slice_server = NULL;
  for (he_packing packing = HE_PACKED_SLICES_SECRET; packing < HE_PACKINGS; packing++)
    params->fresh[packing] = 0;
  if (params->numbers[HE_LATTICE_PACKED_DEGREE] == 0)
    return;
  params->slices = (he_slice_limits){.slots = HE_BFV_DEGREE,
                                     .modulus = HE_BFV_PLAIN_MODULUS,
                                     .most_total = HE_BFV_MOST_TOTAL,
                                     .kept_noise = HE_BFV_KEPT_NOISE_BITS,
                                     .totalled_noise = HE_BFV_TOTALLED_NOISE_BITS,
                                     .hand_over_cost = he_bfv_hand_over_cost(),
                                     .slot_bound = HE_LATTICE_SLOT_DEVIATION};
  params->slice_server = &he_lattice_slice_server;
  params->fresh[HE_PACKED_SLICES_SECRET] =
      HE_BFV_SECRET_NOISE_BITS * (he_bound)HE_SLICE_BOUND_STEPS;
  params->fresh[HE_PACKED_SLICES_PUBLIC] =
      HE_BFV_PUBLIC_NOISE_BITS * (he_bound)HE_SLICE_BOUND_STEPS;
  params->key_bytes[HE_SECRET_KEY] += HE_BFV_SECRET_KEY_BYTES;
  params->key_bytes[HE_PUBLIC_KEY] += HE_BFV_PUBLIC_KEY_BYTES;
  params->key_bytes[HE_EVAL_KEY] = he_lattice_relinearisation_at(params) + HE_BFV_EVAL_KEY_BYTES;
}

static he_status derive(he_params *params, he_error *error) {
  HE_TRY(check_numbers(params, error));
  params->server = &he_lattice_server;
  params->bit_bytes = sizeof(he_lattice_bit);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    params->key_bytes[kind] = he_lattice_packed_part_at(params, kind);
  set_packed_part(params);
  params->batch = HE_MAX_BATCH;
  set_gate_costs(params);
  params->fresh[HE_PACKED_WHOLE] = 0;
  params->fresh[HE_PACKED_SECRET] = HE_LATTICE_SECRET_DEVIATION;
  params->fresh[HE_PACKED_PUBLIC] = HE_LATTICE_PUBLIC_DEVIATION;
  set_fine_packing(params, HE_SECRET_KEY, HE_PACKED_FINE_SECRET, HE_LATTICE_FINE_SECRET_DEVIATION,
                   HE_LATTICE_SECRET_TALLY_SQUARES);
  set_fine_packing(params, HE_PUBLIC_KEY, HE_PACKED_FINE_PUBLIC, HE_LATTICE_FINE_PUBLIC_DEVIATION,
                   HE_LATTICE_PUBLIC_TALLY_SQUARES);
  params->fresh[HE_PACKED_SHORT] = HE_LATTICE_SHORT_DEVIATION;
  params->tally[HE_PACKED_SHORT] = params->tally[HE_PACKED_FINE_SECRET];
  params->tally[HE_PACKED_SHORT].most_squares = HE_LATTICE_SHORT_TALLY_SQUARES;
  params->threshold_bits = he_lattice_bound_bits(params, HE_LATTICE_ADDER_BUDGET);
  params->limit_bits = he_lattice_bound_bits(params, HE_LATTICE_WIRE_BUDGET);
  return HE_OK;
}

static const char *number(const he_params *params, size_t index, double *value) {
  if (index >= (he_params_have_slices(params) ? HE_LATTICE_NUMBERS + HE_COUNT_OF(packed_part)
                                              : HE_LATTICE_PACKED_DEGREE))
    return NULL;
  if (index >= HE_LATTICE_NUMBERS) {
    *value = packed_part[index - HE_LATTICE_NUMBERS].value;
    return packed_part[index - HE_LATTICE_NUMBERS].name;
  }
  *value = is_sigma(index) ? he_lattice_sigma(params, index) : (double)params->numbers[index];
  return secure_128[index].name;
}

/* On the small key, which is weaker than the large one, and on the packed part. docs/security.md
 * has the method. */
static size_t attacks(const he_params *params, he_attack out[HE_MAX_ATTACKS]) {
  if (he_lattice_small_dimension(params) != HE_LATTICE_MAX_SMALL) {
    out[0] = (he_attack){"lattice reduction", "these numbers have no estimate", 0};
    return 1;
  }
  const char *basis = "the Lattice Estimator, in operations";
  out[0] = (he_attack){"dual hybrid", basis, 132.0};
  out[1] = (he_attack){"primal, by decoding", basis, 136.9};
  out[2] = (he_attack){"primal, by a shortest vector", basis, 139.7};
  if (!he_params_have_slices(params))
    return 3;
  out[3] = (he_attack){"packed, primal by decoding", basis, 131.5};
  out[4] = (he_attack){"packed, primal by a shortest vector", basis, 131.7};
  out[5] = (he_attack){"packed, dual hybrid", basis, 132.5};
  return 6;
}

static uint64_t packed_bytes(const he_params *params, he_packing packing, uint64_t count) {
  (void)params;
  if (he_packing_is_sliced(packing))
    return he_bfv_run_bytes(packing, count);
  const uint64_t blocks = (count + HE_TORUS_DEGREE - 1) / HE_TORUS_DEGREE;
  switch (packing) {
  case HE_PACKED_SECRET:
  case HE_PACKED_FINE_SECRET:
    return HE_SEED_BYTES + 4 * count;
  case HE_PACKED_SHORT:
    return HE_SEED_BYTES + (HE_LATTICE_SHORT_BITS * count + 7) / 8;
  case HE_PACKED_PUBLIC:
    return blocks * HE_LATTICE_MASK_BYTES + 4 * count;
  case HE_PACKED_FINE_PUBLIC:
    return blocks * (HE_LATTICE_MASK_BYTES + HE_LATTICE_SIGN_BYTES) + 4 * count;
  default:
    return count * HE_LATTICE_WHOLE_BYTES;
  }
}

const he_engine he_lattice_engine = {.name = "lattice",
                                     .stored_id = 2,
                                     .presets_only = true,
                                     .preset_name = preset_name,
                                     .preset_numbers = preset_numbers,
                                     .earlier_preset = earlier_preset,
                                     .derive = derive,
                                     .number = number,
                                     .attacks = attacks,
                                     .packed_bytes = packed_bytes,
                                     .shorten = he_lattice_shorten};
