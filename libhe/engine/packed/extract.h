/* Turns a sum over slots into one LWE ciphertext on a torus of 2^32 steps. */
#ifndef HE_ENGINE_PACKED_EXTRACT_H
#define HE_ENGINE_PACKED_EXTRACT_H

#include "engine/packed/ring.h"

/* Its phase is the body plus the constant coefficient of mask * s. */
typedef struct {
  uint32_t mask[HE_BFV_DEGREE], body;
} he_bfv_sample;

typedef struct {
  he_bfv_row spectra[HE_BFV_LEAST_LEVEL], products[HE_BFV_LEAST_LEVEL], mask, scaled, reversed;
} he_bfv_extract_scratch;

/* Adds factors[i] * T / t to the phase of samples[i], where T is the sum of a slice's slots: of
 * those whose byte in `mask` is 1, or of all if it is NULL. The slice is at the least level. Its
 * noise is multiplied by at most sqrt(N) t/2, whatever the factor. */
void he_bfv_extract(const he_bfv_ring *ring, he_bfv_sample *samples, const uint32_t *factors,
                    size_t count, he_bfv_rows slice, const uint8_t *mask,
                    he_bfv_extract_scratch *scratch);

#endif
