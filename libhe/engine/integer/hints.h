/* Steps 1 and 2 of a denoise: products of a batch with the hints and with the encrypted subset.
 * Each is a matrix with one row for each hint, either kept in memory or streamed from its seed. */
#ifndef HE_ENGINE_INTEGER_HINTS_H
#define HE_ENGINE_INTEGER_HINTS_H

#include "base/work.h"
#include "engine/integer/seeded.h"
#include "kernel/keystream.h"
#include "kernel/tiles.h"

typedef struct {
  he_seeded_set set;
  const he_tile_kernels *kernels;
  he_tile_arrange_fn *arrange;
  he_keystream keystream;
  size_t rows, width;  /* in limbs; both padded with zeros as the kernels need */
  mp_limb_t *resident; /* by block of columns, then by row; NULL if streamed */
} he_matrix;

/* Streamed, until he_matrix_expand keeps it in memory. */
he_matrix he_matrix_of(const he_seeded_set *set, he_vectors vectors);
he_status he_matrix_expand(he_matrix *matrix, he_work *work);
void he_matrix_clear(he_matrix *matrix);

/* One thread's working memory, for up to `capacity` ciphertexts at once. */
typedef struct he_batch he_batch;

he_batch *he_batch_new(const he_shape *shape, size_t capacity);
void he_batch_free(he_batch *batch);
double he_batch_bytes(const he_shape *shape, size_t capacity);

/* Step 1: sets the weights of ciphertext k to z_i = round(16 c_k y_i) mod 32, in [-16, 16).
 *
 * Each 32-bit digit of c meets only the 64 bits of y_i that matter most to z_i. That lowers 16 c
 * y_i by less than 2^-27 for each digit, and so by less than 1/16 within HE_MAX_GAMMA. */
he_status he_batch_weigh(he_batch *batch, const he_matrix *hints, const mp_limb_t *const *c,
                         size_t count);
/* Instead sets the first weights of ciphertext 0 to `on`, and the others to 0. */
void he_batch_select(he_batch *batch, const uint8_t *on, size_t count);

/* Step 2: sums the first `rows` rows under the weights of each ciphertext in [first, end). */
he_status he_batch_combine(he_batch *batch, const he_matrix *subset, size_t rows, size_t first,
                           size_t end);
/* That sum, as a wide number, which the caller may overwrite. */
mp_limb_t *he_batch_sum(const he_batch *batch, size_t index);

#endif
