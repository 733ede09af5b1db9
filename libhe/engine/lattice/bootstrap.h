/* The bootstrap, over a batch. It turns a phase in [0, 1/2) into a fresh 0, and any other into a
 * fresh 1. Its steps are separate so that the noise of each can be measured. */
#ifndef HE_ENGINE_LATTICE_BOOTSTRAP_H
#define HE_ENGINE_LATTICE_BOOTSTRAP_H

#include "engine/lattice/offers.h"
#include "engine/lattice/pair.h"

typedef struct he_lattice_slice_scratch he_lattice_slice_scratch;

typedef struct {
  he_lattice_slice_scratch *slices; /* made on first use */
  size_t count;
  bool shares; /* it is alone, and offers half of each step to an idle thread */
  he_lattice_offers offers;
  he_lattice_bit bits[HE_TORUS_MAX_BATCH]; /* the inputs, and in the end the outputs */
  uint64_t salts[HE_TORUS_MAX_BATCH];
  he_torus_factors digits[HE_TORUS_MAX_BATCH];
  he_torus_row switched[HE_TORUS_MAX_BATCH]; /* a mask of n numbers, then the body */
  he_torus_quad accumulators[HE_TORUS_MAX_BATCH];
  _Alignas(64) uint8_t kernel_scratch[];
} he_lattice_batch;

static inline size_t he_lattice_batch_bytes(const he_torus_kernel *kernel) {
  return sizeof(he_lattice_batch) + he_lattice_pair_bytes(kernel);
}

/* From `bits` to `switched`, which has the same phase under the small key. */
void he_lattice_switch_key(he_lattice_batch *batch, const he_lattice_eval_key *key);
/* Takes `switched` to modulus 2N, where a phase j stands for [j, j + 1) / 2N. */
void he_lattice_switch_modulus(he_lattice_batch *batch, const he_lattice_eval_key *key);
/* From `switched` to `accumulators`, whose phase is -1/8 in every coefficient, times X^-j. */
void he_lattice_rotate(he_lattice_batch *batch, const he_lattice_eval_key *key);

/* Chooses whether it shares, does all three, and goes back to `bits`. */
void he_lattice_bootstrap(he_lattice_batch *batch, const he_lattice_eval_key *key);

#endif
