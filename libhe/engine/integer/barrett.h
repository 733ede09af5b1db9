/* Barrett's modular multiplication on the floating-point transform. It needs the vector kernels. */
#ifndef HE_ENGINE_INTEGER_BARRETT_H
#define HE_ENGINE_INTEGER_BARRETT_H

#include "base/error.h"
#include "kernel/processor.h"

/* Below this, GMP is as fast as the shortest transform. */
enum { HE_BARRETT_LEAST_BITS = 4096 };

typedef struct he_barrett he_barrett;

/* Needs an odd modulus x0 of exactly `bits` bits. */
he_status he_barrett_new(he_barrett **out, const mp_limb_t *modulus, uint64_t bits,
                         he_vectors vectors, he_error *error);
void he_barrett_free(he_barrett *barrett);
double he_barrett_memory_bytes(uint64_t bits, unsigned threads);
/* Of a scratch area, which is aligned to 64 bytes. */
size_t he_barrett_scratch_bytes(const he_barrett *barrett);

/* Needs:  operands in [0, x0).
 * Gives:  a number in [-x0, 8 x0) that is congruent to ab, or to ab + c(a + b). It lies in the
 *         scratch, in two's complement, with one limb more than x0 has. */
mp_limb_t *he_barrett_mul(const he_barrett *barrett, void *scratch, const mp_limb_t *a,
                          const mp_limb_t *b);
mp_limb_t *he_barrett_majority(const he_barrett *barrett, void *scratch, const mp_limb_t *a,
                               const mp_limb_t *b, const mp_limb_t *c);

#endif
