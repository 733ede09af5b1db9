/* From the packed engine's secret to the large key, so that slots and totals become bits. */
#ifndef HE_ENGINE_LATTICE_HAND_OVER_H
#define HE_ENGINE_LATTICE_HAND_OVER_H

#include "engine/lattice/shape.h"
#include "engine/packed/extract.h"

/* With Y = X^32, the packed secret is the sum of X^i s_i(Y): a module key of rank 32 over the large
 * key's ring. Row 32 l + i encrypts s_i times the weight of level l of the bootstrap's gadget. */
typedef struct {
  he_torus_spectrum rows[HE_LATTICE_HAND_OVER_ROWS];
  he_torus_roots roots;
} he_lattice_hand_over_key;

/* From a whole evaluation key. Fails only if its seed could not be expanded. */
he_status he_lattice_hand_over_key_expand(he_lattice_hand_over_key *key, const he_params *params,
                                          const uint8_t *stored);

typedef struct {
  he_torus_quad digits[HE_TORUS_LEVELS];
  he_torus_spectrum spectrum, sum;
} he_lattice_hand_over_scratch;

/* Gives the sample's phase, plus noise with a deviation under HE_LATTICE_SLOT_DEVIATION. */
void he_lattice_hand_over(he_lattice_bit *out, const he_bfv_sample *sample,
                          const he_lattice_hand_over_key *key,
                          he_lattice_hand_over_scratch *scratch);

#endif
