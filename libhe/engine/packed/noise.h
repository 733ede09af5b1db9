/* The packed engine's noise model. docs/packed-engine.md derives it. */
#ifndef HE_ENGINE_PACKED_NOISE_H
#define HE_ENGINE_PACKED_NOISE_H

#include "engine/slice_server.h"

/* A slice's phase is Q (m/t + v), modulo Q. Its noise is the largest |v(z)| at any complex root z
 * of X^N + 1, times the Q of the top level, which is over 2^419.97. These are log2 of it. */
enum {
  HE_BFV_SECRET_NOISE_BITS = 14, /* E + N/2, in the terms of noise.c */
  HE_BFV_PUBLIC_NOISE_BITS = 23  /* E (sqrt(8) R + 1 + S) + N/2 */
};

/* A hand-over multiplies v by at most sqrt(N) t/2 < 2^22.001. These leave a slot within 2^-18 of
 * its phase, and a total within 2^-8 if its weights add up to HE_BFV_MOST_TOTAL. */
#define HE_BFV_KEPT_NOISE_BITS (419.9 - 40)
#define HE_BFV_TOTALLED_NOISE_BITS (419.9 - 45)

void he_bfv_noise_model(he_slice_noise_model *out);

#endif
