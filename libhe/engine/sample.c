#include "engine/sample.h"

#include <math.h>

#include "base/memory.h"
#include "base/mpfr_state.h"

/* Each step of the sum is z = x + 2y, where x has deviation s >= 4 and y has s' >= s. The chance of
 * z is a Gaussian in z, times the sum over all y of a shifted Gaussian of deviation
 * w = s s' / sqrt(s^2 + 4 s'^2) > 1.78. By Poisson summation, that sum is the same for every shift
 * to within 2 exp(-2 pi^2 w^2) < 2^-89, so z is a discrete Gaussian too. Taking as many parts as
 * possible keeps s under 4 sqrt(5), and the table's reach above ten deviations. */
#define LEAST_PART_VARIANCE 16.0

enum { PRECISION_BITS = 128, CHUNK = 64 };

/* MPFR rounds correctly, so the table is the same on every machine. */
static void fill_table(he_gaussian *gaussian, double variance) {
  const size_t reach = (size_t)(10 * sqrt(variance)) + 1;
  const he_mpfr_state state = he_mpfr_enter();
  mpfr_t tails[HE_GAUSSIAN_MAX_MAGNITUDE + 1], weight;
  mpfr_init2(weight, PRECISION_BITS);
  for (size_t x = 0; x <= reach; x++)
    mpfr_init2(tails[x], PRECISION_BITS);

  mpfr_set_zero(tails[reach], 1);
  for (size_t x = reach; x > 0; x--) {
    mpfr_set_si(weight, -(long)(x * x), MPFR_RNDN);
    mpfr_div_d(weight, weight, 2 * variance, MPFR_RNDN);
    mpfr_exp(weight, weight, MPFR_RNDN);
    mpfr_add(tails[x - 1], tails[x], weight, MPFR_RNDN);
  }
  /* The weight of one side, which has half of 0. */
  mpfr_add_d(weight, tails[0], 0.5, MPFR_RNDN);
  gaussian->entries = 0;
  for (size_t x = 0; x < reach; x++) {
    mpfr_div(tails[x], tails[x], weight, MPFR_RNDN);
    mpfr_mul_2ui(tails[x], tails[x], 63, MPFR_RNDN);
    gaussian->tail[x] = mpfr_get_uj(tails[x], MPFR_RNDN);
    gaussian->entries += gaussian->tail[x] != 0;
  }

  for (size_t x = 0; x <= reach; x++)
    mpfr_clear(tails[x]);
  mpfr_clear(weight);
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  he_mpfr_leave(state);
}

he_status he_gaussian_check(const he_gaussian *gaussian, double sigma, he_error *error) {
  double part_variance = 0;
  for (size_t x = 0; x < gaussian->entries; x++)
    part_variance += (double)(2 * x + 1) * ldexp((double)gaussian->tail[x], -63);
  const double variance = part_variance * (ldexp(1, 2 * (int)gaussian->parts) - 1) / 3;
  if (!(fabs(variance / ldexp(sigma * sigma, 64) - 1) < 1e-9))
    return HE_FAIL(error, HE_ERR_SYSTEM,
                   "MPFR gave a wrong table of noise, so nothing can be encrypted safely");
  return HE_OK;
}

he_status he_gaussian_init(he_gaussian *gaussian, double sigma, he_error *error) {
  if (!(sigma >= 0x3p-32 && sigma <= 0x1p-4))
    return HE_FAIL(error, HE_ERR_PARAMS, "noise needs a deviation from 3 * 2^-32 to 2^-4, not %g",
                   sigma);
  const double variance = ldexp(sigma * sigma, 64);
  double squared_weights = 1;
  for (gaussian->parts = 1; variance / (4 * squared_weights + 1) >= LEAST_PART_VARIANCE;
       gaussian->parts++)
    squared_weights = 4 * squared_weights + 1;
  fill_table(gaussian, variance / squared_weights);
  return he_gaussian_check(gaussian, sigma, error);
}

/* The top 63 bits choose the magnitude, and the lowest the sign. */
static uint32_t sample_part(const he_gaussian *gaussian, uint64_t random) {
  uint64_t magnitude = 0;
  for (size_t x = 0; x < gaussian->entries; x++)
    magnitude += ((random >> 1) - gaussian->tail[x]) >> 63;
  const uint64_t negative = random & 1;
  return (uint32_t)((magnitude ^ -negative) + negative);
}

void he_add_gaussian(uint32_t *numbers, size_t count, const he_gaussian *gaussian,
                     he_stream *stream) {
  uint64_t random[CHUNK];
  for (size_t done = 0; done < count; done += CHUNK) {
    const size_t size = HE_MIN(count - done, CHUNK);
    for (unsigned part = 0; part < gaussian->parts; part++) {
      he_stream_read_u64(stream, random, size);
      for (size_t i = 0; i < size; i++)
        numbers[done + i] += sample_part(gaussian, random[i]) << part;
    }
  }
  he_wipe(random, sizeof random);
}

void he_spread_bits(uint32_t *out, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    out[i] = (bytes[i / 8] >> (i % 8)) & 1;
}
