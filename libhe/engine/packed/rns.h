/* Moves a polynomial's coefficients between sets of primes, as Halevi, Polyakov and Shoup do. */
#ifndef HE_ENGINE_PACKED_RNS_H
#define HE_ENGINE_PACKED_RNS_H

#include "engine/packed/ring.h"

/* A polynomial modulo QP has this many rows: those of Q, and then those of P. */
static inline size_t he_bfv_wide_rows(size_t level) {
  return 2 * level + 1;
}

static inline size_t he_bfv_wide_prime(size_t level, size_t row) {
  return row < level ? row : HE_BFV_LEVELS + row - level;
}

/* The product of primes [first, end), modulo another. */
double he_bfv_product_of(const he_bfv_ring *ring, size_t first, size_t end, size_t prime);
/* The inverse of that, leaving out the other prime if it is among them. If x_i is x times this,
 * modulo each q_i of a set, then the sum of x_i / q_i is x over their product, modulo 1. */
double he_bfv_inverse_of(const he_bfv_ring *ring, size_t first, size_t end, size_t prime);

/* The rows modulo P of the centred polynomial that `in` is modulo Q. */
void he_bfv_extend(const he_bfv_ring *ring, he_bfv_rows out, he_bfv_rows in, size_t level);
/* Divides by primes [to, from) and rounds, and adds `plus` unless it is NULL. `out` may be either.
 */
void he_bfv_divide(const he_bfv_ring *ring, he_bfv_rows out, he_bfv_rows in, he_bfv_rows plus,
                   size_t from, size_t to);
/* Takes x modulo QP, with |x| < 0.49 QP, and leaves factor * round(t x / Q) in the rows of Q. The
 * factor is the primes [level, above). */
void he_bfv_scale(const he_bfv_ring *ring, he_bfv_rows rows, size_t level, size_t above);

#endif
