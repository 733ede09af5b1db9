/* What each known attack on the integer scheme costs. docs/security.md gives the models. */
#ifndef HE_ENGINE_INTEGER_ESTIMATE_H
#define HE_ENGINE_INTEGER_ESTIMATE_H

#include "engine/params.h"

/* The attacks, in the order in which they are costed. */
typedef enum {
  HE_ATTACK_NOISE,
  HE_ATTACK_LATTICE_2012,
  HE_ATTACK_LATTICE,
  HE_ATTACK_FACTOR,
  HE_ATTACK_MIDDLE,
  HE_ATTACK_KNAPSACK,
  HE_INTEGER_ATTACKS
} he_integer_attack;

/* Needs:  nothing; `gamma` and `hints` include what the slots add.
 * Gives:  HE_INTEGER_ATTACKS costs in log2 cycles, each finite, at least 0 and rounded down. */
size_t he_integer_cost_attacks(he_attack out[HE_MAX_ATTACKS], uint64_t rho, uint64_t eta,
                               uint64_t gamma, uint64_t hints, unsigned slots);
/* Costs the attacks on any numbers that make sense, whether or not they can denoise. */
he_status he_integer_estimate(he_attack out[HE_MAX_ATTACKS], size_t *count, uint64_t rho,
                              uint64_t eta, uint64_t gamma, uint64_t hints, he_error *error);

#endif
