#include "engine/packed/ring.h"

#include <pthread.h>

#include "base/float_state.h"

int64_t he_bfv_prime(size_t index) {
  /* The largest under 2^(420/9). */
  static const uint16_t multiples[HE_BFV_PRIMES] = {52000, 51967, 51948, 51903, 51891, 51868, 51855,
                                                    51852, 51840, 51825, 51796, 51793, 51762, 51750,
                                                    51741, 51717, 51672, 51661, 51643};
  return (int64_t)multiples[index] * 2 * HE_BFV_DEGREE * HE_BFV_PLAIN_MODULUS + 1;
}

static he_ntt_prime primes[HE_BFV_PRIMES + 1];
static double inverses[HE_BFV_PRIMES][HE_BFV_PRIMES];
static uint16_t places[HE_BFV_DEGREE]; /* of each slot, in a spectrum */

static void make_tables(void) {
  const fenv_t state = he_float_enter();
  for (size_t j = 0; j < HE_BFV_PRIMES; j++) {
    const int64_t q = he_bfv_prime(j);
    he_ntt_prime_init(&primes[j], q);
    for (size_t i = 0; i < HE_BFV_PRIMES; i++)
      inverses[i][j] = he_ntt_power((double)(he_bfv_prime(i) - q), (uint64_t)q - 2, &primes[j]);
  }
  he_ntt_prime_init(&primes[HE_BFV_PLAIN], HE_BFV_PLAIN_MODULUS);
  for (size_t slot = 0; slot < HE_BFV_DEGREE; slot++)
    places[slot] = (uint16_t)he_ntt_place_of(slot);
  he_float_leave(&state);
}

he_bfv_ring he_bfv_ring_for(he_vectors vectors) {
  static pthread_once_t once = PTHREAD_ONCE_INIT;
  (void)pthread_once(&once, make_tables);
  return (he_bfv_ring){he_ntt_kernel_for(vectors), primes,
                       (const double(*)[HE_BFV_PRIMES])inverses};
}

void he_bfv_encode(const he_bfv_ring *ring, double *out, const uint8_t *slots) {
  for (size_t slot = 0; slot < HE_BFV_DEGREE; slot++)
    out[places[slot]] = slots[slot];
  ring->kernel->inverse(out, out, &ring->primes[HE_BFV_PLAIN]);
}

void he_bfv_decode(const he_bfv_ring *ring, uint8_t *slots, double *polynomial) {
  ring->kernel->forward(polynomial, polynomial, &ring->primes[HE_BFV_PLAIN]);
  for (size_t slot = 0; slot < HE_BFV_DEGREE; slot++)
    slots[slot] = (uint8_t)((uint32_t)(int32_t)polynomial[places[slot]] & 1);
}
