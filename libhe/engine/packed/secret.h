/* The packed engine's ternary secret. No branch or index depends on it. */
#ifndef HE_ENGINE_PACKED_SECRET_H
#define HE_ENGINE_PACKED_SECRET_H

#include "engine/packed/shape.h"

/* The most that |s(z)|^2 may be at any complex root z of X^N + 1: 16 times its mean. */
#define HE_BFV_MOST_SECRET_SQUARE (16 * 2.0 / 3 * HE_BFV_DEGREE)

/* Draws a secret that is within that bound, as HE_BFV_SECRET_KEY_BYTES. */
he_status he_bfv_secret_draw(uint8_t *stored, const he_seed *seed, he_error *error);

/* Coefficient j of a stored secret. */
static inline int he_bfv_secret_at(const uint8_t *stored, size_t j) {
  const int pair = stored[j / 4] >> 2 * (j % 4);
  return (pair & 1) - (pair >> 1 & 1);
}

/* A uniform ternary polynomial, stored as a secret is. */
void he_bfv_draw_ternary(uint8_t *stored, he_stream *stream);

#endif
