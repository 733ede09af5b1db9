/* The slots of a polynomial add up to N times its constant coefficient. */
#include "engine/packed/extract.h"

#include "engine/packed/rns.h"

enum { N = HE_BFV_DEGREE, LEVEL = HE_BFV_LEAST_LEVEL };

static double sum_of(const double *row, const he_ntt_prime *prime) {
  int64_t sum = 0;
  for (size_t j = 0; j < N; j++)
    sum += (int64_t)row[j];
  return (double)(sum % (int64_t)prime->q);
}

/* Multiplies by the mask times `factor`, modulo t. Of c0 only the constant coefficient is made. */
static void apply_mask(const he_bfv_ring *ring, double constants[LEVEL], he_bfv_rows slice,
                       double factor, he_bfv_extract_scratch *s) {
  he_bfv_scale_row(ring, s->scaled.at, s->mask.at, factor, HE_BFV_PLAIN);
  s->reversed.at[0] = s->scaled.at[0];
  for (size_t j = 1; j < N; j++)
    s->reversed.at[j] = -s->scaled.at[N - j];
  for (size_t i = 0; i < LEVEL; i++) {
    double *product = s->products[i].at;
    const double *body = slice[i], *reversed = s->reversed.at;
    ring->kernel->dot(product, &body, &reversed, 1, N, &ring->primes[i]);
    constants[i] = sum_of(product, &ring->primes[i]);
    ring->kernel->forward(product, s->scaled.at, &ring->primes[i]);
    he_bfv_multiply_rows(ring, product, product, s->spectra[i].at, i);
  }
}

void he_bfv_extract(const he_bfv_ring *ring, he_bfv_sample *samples, const uint32_t *factors,
                    size_t count, he_bfv_rows slice, const uint8_t *mask,
                    he_bfv_extract_scratch *scratch) {
  double to_fractions[LEVEL], to_torus[LEVEL], constants[LEVEL];
  const double *products[LEVEL];
  for (size_t i = 0; i < LEVEL; i++) {
    to_fractions[i] = he_bfv_inverse_of(ring, 0, LEVEL, i);
    to_torus[i] = 0x1p32 * ring->primes[i].reciprocal;
    products[i] = scratch->products[i].at;
    he_bfv_scale_row(ring, scratch->spectra[i].at, slice[LEVEL + i], to_fractions[i], i);
    if (mask)
      ring->kernel->forward(scratch->spectra[i].at, scratch->spectra[i].at, &ring->primes[i]);
  }
  if (mask)
    he_bfv_encode(ring, scratch->mask.at, mask);

  for (size_t k = 0; k < count; k++) {
    const double factor = he_ntt_times(factors[k], N, &ring->primes[HE_BFV_PLAIN]);
    if (mask)
      apply_mask(ring, constants, slice, factor, scratch);
    for (size_t i = 0; !mask && i < LEVEL; i++) {
      he_bfv_scale_row(ring, scratch->products[i].at, scratch->spectra[i].at, factor, i);
      constants[i] = he_ntt_times(slice[i][0], factor, &ring->primes[i]);
    }
    double body = 0, *rounded = scratch->scaled.at;
    for (size_t i = 0; i < LEVEL; i++)
      body += to_torus[i] * he_ntt_times(constants[i], to_fractions[i], &ring->primes[i]);
    samples[k].body += (uint32_t)(int64_t)he_ntt_round(body);
    ring->kernel->round(rounded, products, to_torus, LEVEL, N);
    for (size_t j = 0; j < N; j++)
      samples[k].mask[j] += (uint32_t)(int64_t)rounded[j];
  }
}
