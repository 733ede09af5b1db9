/* Secret randomness from a stream, with no branch or index on what is drawn. */
#ifndef HE_ENGINE_SAMPLE_H
#define HE_ENGINE_SAMPLE_H

#include "base/random.h"

enum { HE_GAUSSIAN_MAX_MAGNITUDE = 90 };

/* A discrete Gaussian is the sum of 2^i x_i over `parts` narrow ones, each drawn from a table. */
typedef struct {
  unsigned parts, entries;
  uint64_t tail[HE_GAUSSIAN_MAX_MAGNITUDE]; /* 2^63 times the chance that |x_i| > index */
} he_gaussian;

/* `sigma` is a fraction of the torus, from 3 * 2^-32 to 2^-4. */
he_status he_gaussian_init(he_gaussian *gaussian, double sigma, he_error *error);
/* Fails unless samples would have that deviation. Every new table has passed this. */
he_status he_gaussian_check(const he_gaussian *gaussian, double sigma, he_error *error);
/* Adds a sample to each number. */
void he_add_gaussian(uint32_t *numbers, size_t count, const he_gaussian *gaussian,
                     he_stream *stream);

/* Bit i of `bytes`, lowest first, as 0 or 1. */
void he_spread_bits(uint32_t *out, const uint8_t *bytes, size_t count);

#endif
