/* Products of slices, in three steps: so that a factor is extended once, however often it is used,
 * and a sum of products is relinearised once. */
#ifndef HE_ENGINE_PACKED_PRODUCT_H
#define HE_ENGINE_PACKED_PRODUCT_H

#include "engine/packed/rns.h"
#include "engine/slice_server.h"

/* Spectra: [digit][c * HE_BFV_LEVELS + prime]. */
typedef struct {
  he_bfv_row rows[HE_BFV_LEVELS][2 * HE_BFV_LEVELS];
} he_bfv_relinearisation_key;

/* Threads may expand different digits at once. Fails only if a seed could not be expanded. */
he_status he_bfv_expand_digit(const he_bfv_ring *ring, he_bfv_relinearisation_key *key,
                              const uint8_t *stored, size_t digit);

/* A factor is the spectra of two polynomials modulo QP, and a tensor is those of three. */
void he_bfv_make_factor(const he_bfv_ring *ring, he_bfv_rows factor, he_bfv_rows slice,
                        size_t level);

/* Sets a tensor to the sum of one product or more, and of `sum` unless that is NULL. Needs: the
 * magnitudes of all the weights that ever enter it add up to at most HE_BFV_MOST_WEIGHT. */
#define HE_BFV_MOST_WEIGHT 0x1p31
void he_bfv_multiply(const he_bfv_ring *ring, he_bfv_rows tensor, he_bfv_rows sum,
                     const he_slice_operand *products, size_t count, size_t level);

/* Gives a slice at the level `to`, which is at most the tensor's. It spoils the tensor. */
void he_bfv_relinearise(const he_bfv_ring *ring, he_bfv_rows slice, he_bfv_rows tensor,
                        const he_bfv_relinearisation_key *key, size_t level, size_t to);

#endif
