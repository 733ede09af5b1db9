/* Arithmetic modulo x0, on residues of a fixed number of limbs. The owner uses it with a secret
 * modulus too, so closing a ring wipes it. */
#ifndef HE_ENGINE_INTEGER_RING_H
#define HE_ENGINE_INTEGER_RING_H

#include "base/error.h"
#include "kernel/processor.h"

typedef struct {
  uint64_t bits;
  mp_size_t limbs;
  const mp_limb_t *modulus;
  mp_limb_t leading;          /* the modulus's top 64 bits */
  struct he_barrett *barrett; /* NULL where GMP multiplies */
  mp_limb_t *folds;           /* for a short modulus, residues of powers of 2^64; or else NULL */
} he_ring;

/* Needs an odd modulus of exactly `bits` bits, at least 128, that outlives the ring. The vectors
 * must be available. Close the ring even if this fails. */
he_status he_ring_open(he_ring *ring, const mp_limb_t *modulus, uint64_t bits, he_vectors vectors,
                       he_error *error);
void he_ring_close(he_ring *ring);
/* At most, for the ring and this many scratch areas. */
double he_ring_memory_bytes(uint64_t bits, unsigned threads);
/* One thread's working memory for products. Release it with he_free. */
void *he_ring_scratch_new(const he_ring *ring);
size_t he_ring_scratch_bytes(const he_ring *ring);

/* Operands and results lie in [0, x0), and `out` may alias an operand. */
void he_ring_add(const he_ring *ring, mp_limb_t *out, const mp_limb_t *a, const mp_limb_t *b);
void he_ring_increment(const he_ring *ring, mp_limb_t *out, const mp_limb_t *a);
/* A square, with a == b, is faster. */
void he_ring_mul(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *a,
                 const mp_limb_t *b);
/* ab + c(a + b), with one reduction. */
void he_ring_majority(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *a,
                      const mp_limb_t *b, const mp_limb_t *c);

/* The residue of a number of any positive length. `out` has room for two residues, and does not
 * alias x. */
void he_ring_remainder(const he_ring *ring, void *scratch, mp_limb_t *out, const mp_limb_t *x,
                       mp_size_t limbs);

/* A wide number has one limb more than a residue, and is in two's complement. It gathers small
 * multiples of residues, and must stay under 2^56 x0 in magnitude. */
void he_wide_add_multiple(const he_ring *ring, mp_limb_t *wide, const mp_limb_t *a, int64_t factor);
/* Sets `wide`, which may alias the residue a, to a number in [-x0, 8 x0) congruent to its square.
 */
void he_wide_square(const he_ring *ring, void *scratch, mp_limb_t *wide, const mp_limb_t *a);
/* Leaves the residue, with a top limb of zero. */
void he_wide_reduce(const he_ring *ring, mp_limb_t *wide);

#endif
