/* The primes, their tables, and a kernel to compute with. */
#ifndef HE_ENGINE_PACKED_RING_H
#define HE_ENGINE_PACKED_RING_H

#include "engine/packed/shape.h"

/* The primes of Q come first. A product at level l also uses the first l + 1 of the others, whose
 * product is P. Last is t. */
enum { HE_BFV_PRIMES = 2 * HE_BFV_LEVELS + 1, HE_BFV_PLAIN = HE_BFV_PRIMES };

typedef struct {
  const he_ntt_kernel *kernel;
  const he_ntt_prime *primes;
  const double (*inverses)[HE_BFV_PRIMES]; /* [i][j]: of prime i, modulo prime j */
} he_bfv_ring;

/* Each is 1 modulo 2N t, and they are within 1% of each other. */
int64_t he_bfv_prime(size_t index);
/* The tables are made at the first call, and are shared by the whole process. */
he_bfv_ring he_bfv_ring_for(he_vectors vectors);

/* Modulo a prime of Q, this is (Q - 1)/t at every level. */
static inline double he_bfv_delta(const he_bfv_ring *ring, size_t prime) {
  return (ring->primes[prime].q - 1) / HE_BFV_PLAIN_MODULUS;
}

/* out = weight * in, on a whole row. */
static inline void he_bfv_scale_row(const he_bfv_ring *ring, double *out, const double *in,
                                    double weight, size_t prime) {
  ring->kernel->combine(out, &in, &weight, 1, HE_BFV_DEGREE, &ring->primes[prime]);
}

/* The coefficients of a product, from the spectra of its factors. */
static inline void he_bfv_multiply_rows(const he_bfv_ring *ring, double *out, const double *a,
                                        const double *b, size_t prime) {
  ring->kernel->dot(out, &a, &b, 1, HE_BFV_DEGREE, &ring->primes[prime]);
  ring->kernel->inverse(out, out, &ring->primes[prime]);
}

/* The polynomial modulo t whose slots are these bytes. Constant-time. */
void he_bfv_encode(const he_bfv_ring *ring, double *out, const uint8_t *slots);
/* The lowest bit of each slot. It spoils the polynomial. Constant-time. */
void he_bfv_decode(const he_bfv_ring *ring, uint8_t *slots, double *polynomial);

#endif
