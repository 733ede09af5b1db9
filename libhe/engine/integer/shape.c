#include "engine/integer/shape.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/random.h"
#include "engine/integer/bound.h"

_Static_assert(sizeof(he_shape) <= sizeof((he_params){0}.derived), "the shape must fit");

enum {
  STATISTICAL_BITS = 128, /* the spare bits that make a remainder as good as uniform */
  COFACTOR_BITS = 256     /* the least that x0 has beyond the secrets */
};

static uint64_t divide_up(uint64_t a, uint64_t b) {
  return (a + b - 1) / b;
}

size_t he_offset_of_modulus(void) {
  return HE_SEED_BYTES;
}

size_t he_offset_of_zero(const he_shape *shape, size_t index) {
  return he_offset_of_modulus() + (1 + index) * shape->stored_limbs * 8;
}

size_t he_offset_of_unit(const he_shape *shape, size_t slot) {
  return he_offset_of_zero(shape, shape->zeros + slot);
}

size_t he_offset_of_solved_hint(const he_shape *shape, size_t slot) {
  return he_offset_of_modulus() + (shape->stored_limbs + slot * (shape->limbs + 1)) * 8;
}

size_t he_offset_of_subset(const he_shape *shape, size_t subset, size_t hint) {
  return he_offset_of_solved_hint(shape, shape->slots) +
         (subset * shape->hints + hint) * shape->stored_limbs * 8;
}

double he_shape_hint_bytes(const he_shape *shape) {
  return 16.0 * (double)shape->hints * (double)shape->limbs;
}

/* D = (16 hints (2^(rho + 5) + 1) + 39)^16 / 16!, rounded up. */
static void denoised_noise(mpz_t out, uint64_t rho, uint64_t hints) {
  mpz_ui_pow_ui(out, 2, rho + 5);
  mpz_add_ui(out, out, 1);
  mpz_mul_ui(out, out, 16 * hints);
  mpz_add_ui(out, out, 39);
  mpz_pow_ui(out, out, 16);
  mpz_cdiv_q_ui(out, out, HE_FACTORIAL_16);
}

uint64_t he_shape_denoised_bits(uint64_t rho, uint64_t hints) {
  mpz_t noise;
  mpz_init(noise);
  denoised_noise(noise, rho, hints);
  mpz_sub_ui(noise, noise, 1);
  const uint64_t bits = mpz_sizeinbase(noise, 2);
  mpz_clear(noise);
  return bits;
}

static he_status check_range(const char *name, uint64_t value, uint64_t most, he_error *error) {
  if (value < 1 || value > most)
    return HE_FAIL(error, HE_ERR_PARAMS, "%s must be from 1 to %" PRIu64 ", not %" PRIu64, name,
                   most, value);
  return HE_OK;
}

/* Two more bits hold an adder's three products. */
static uint64_t least_eta_for(uint64_t rho, uint64_t hints) {
  return 2 * he_shape_denoised_bits(rho, hints) + 2 + HE_LIMIT_MARGIN_BITS;
}

static he_status check_rho_leaves_an_eta(const he_shape *shape, he_error *error) {
  uint64_t most = shape->rho;
  while (least_eta_for(most, shape->hints) > HE_MAX_ETA)
    most--;
  if (most < shape->rho)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "rho must be at most %" PRIu64 " with %" PRIu64 " hints, not %" PRIu64
                   ": more noise needs an eta above its limit of %d",
                   most, shape->hints, shape->rho, HE_MAX_ETA);
  return HE_OK;
}

static he_status check_numbers(const he_shape *shape, he_error *error) {
  HE_TRY(check_range("rho", shape->rho, HE_MAX_RHO, error));
  HE_TRY(check_range("hints", shape->hints, HE_MAX_HINTS, error));

  const uint64_t least_hints = HE_SUBSET_SIZE - 1 + shape->slots;
  if (shape->hints < least_hints)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "hints must be at least %" PRIu64 ", not %" PRIu64
                   ": a denoise needs a secret subset of %d, with one of its own for each slot",
                   least_hints, shape->hints, HE_SUBSET_SIZE);

  HE_TRY(check_rho_leaves_an_eta(shape, error));
  HE_TRY(check_range("eta", shape->eta, HE_MAX_ETA, error));
  HE_TRY(check_range("gamma", shape->gamma, HE_MAX_GAMMA, error));

  const uint64_t least_eta = least_eta_for(shape->rho, shape->hints);
  if (shape->eta < least_eta)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "eta must be at least %" PRIu64 ", not %" PRIu64 ": a denoise leaves %" PRIu64
                   " bits of noise, and an adder of such bits could not be denoised again",
                   least_eta, shape->eta, he_shape_denoised_bits(shape->rho, shape->hints));

  const uint64_t least_gamma = shape->slots * shape->eta + COFACTOR_BITS;
  if (shape->gamma < least_gamma)
    return HE_FAIL(error, HE_ERR_PARAMS,
                   "gamma must be at least %" PRIu64 ", not %" PRIu64
                   ": it holds eta bits for each slot, and %d more",
                   least_gamma, shape->gamma, COFACTOR_BITS);
  return HE_OK;
}

static void derive_sizes(he_params *params, he_shape *shape) {
  shape->limbs = divide_up(shape->gamma, 64);
  shape->secret_limbs = divide_up(shape->eta, 64);
  shape->stored_limbs = divide_up(shape->slots * shape->eta + STATISTICAL_BITS, 64);
  while (UINT64_C(1) << 2 * shape->rotations < shape->slots)
    shape->rotations++;

  /* With fewer than 2^21 zeros, these multipliers keep a new bit 10 bits under the limit. */
  const uint64_t widest_weight_bits = shape->eta - shape->rho - 40;
  const uint64_t entropy_bits = shape->gamma + STATISTICAL_BITS;
  shape->zeros = HE_MAX(shape->hints, divide_up(entropy_bits, widest_weight_bits));
  shape->weight_bits = divide_up(entropy_bits, shape->zeros);

  params->bit_bytes = divide_up(shape->limbs, 8) * 64;
  params->key_bytes[HE_SECRET_KEY] = shape->slots * shape->secret_limbs * 8;
  params->key_bytes[HE_PUBLIC_KEY] = he_offset_of_unit(shape, shape->slots);
  params->key_bytes[HE_EVAL_KEY] = he_offset_of_subset(shape, 1 + shape->rotations, 0);
}

/* The bound on `terms` * 2^shift + 1, which overwrites `terms`. */
static he_bound fresh_bound(mpz_t terms, uint64_t shift) {
  mpz_mul_2exp(terms, terms, shift);
  mpz_add_ui(terms, terms, 1);
  return he_bound_of_integer_up(terms);
}

static void derive_noise(he_params *params, he_shape *shape) {
  mpz_t x;
  mpz_init_set_ui(x, 1);
  params->encrypted_by[HE_SECRET_KEY] = HE_PACKED_SECRET;
  params->encrypted_by[HE_PUBLIC_KEY] = HE_PACKED_PUBLIC;
  params->fresh[HE_PACKED_SECRET] = fresh_bound(x, shape->rho + 1);

  /* The weighted zeros, a unit for each slot, and the encryption's own noise. */
  mpz_ui_pow_ui(x, 2, shape->weight_bits);
  mpz_mul_ui(x, x, shape->zeros);
  mpz_add_ui(x, x, shape->slots + 1);
  params->fresh[HE_PACKED_PUBLIC] = fresh_bound(x, shape->rho + 1);

  /* A mask sums one member of the encrypted subset for each slot. */
  mpz_set_ui(x, shape->slots);
  params->fresh[HE_PACKED_WHOLE] = fresh_bound(x, shape->rho + 5);

  denoised_noise(x, shape->rho, shape->hints);
  shape->denoised = he_bound_of_integer_up(x);

  const uint64_t limit_bits = shape->eta - HE_LIMIT_MARGIN_BITS;
  shape->limit = he_bound_power_of_two(limit_bits);
  mpz_ui_pow_ui(x, 2, limit_bits);
  mpz_fdiv_q_ui(x, x, 3);
  mpz_sqrt(x, x);
  shape->threshold = he_bound_of_integer_up(x);
  mpz_clear(x);

  params->limit_bits = (double)limit_bits;
  params->threshold_bits = he_bound_log2_up(shape->threshold);
}

he_status he_shape_derive(he_params *params, he_error *error) {
  for (size_t i = HE_INTEGER_NUMBERS; i < HE_MAX_NUMBERS; i++)
    if (params->numbers[i])
      return HE_FAIL(error, HE_ERR_PARAMS, "the integer engine has only %d numbers",
                     HE_INTEGER_NUMBERS);
  he_shape *shape = (he_shape *)params->derived;
  *shape = (he_shape){.rho = params->numbers[HE_RHO],
                      .eta = params->numbers[HE_ETA],
                      .gamma = params->numbers[HE_GAMMA],
                      .hints = params->numbers[HE_HINTS],
                      .slots = params->slots};
  HE_TRY(check_numbers(shape, error));
  derive_sizes(params, shape);
  derive_noise(params, shape);
  return HE_OK;
}
