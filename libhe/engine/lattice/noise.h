/* The lattice engine's noise model. docs/lattice-engine.md derives its figures. */
#ifndef HE_ENGINE_LATTICE_NOISE_H
#define HE_ENGINE_LATTICE_NOISE_H

#include "engine/server.h"

/* Standard deviations in steps of 2^-32, rounded up. */
enum {
  HE_LATTICE_SECRET_DEVIATION = 5,
  HE_LATTICE_PUBLIC_DEVIATION = 256,
  HE_LATTICE_FINE_SECRET_DEVIATION = 65552, /* these two once the bit is scaled to 1/4 */
  HE_LATTICE_FINE_PUBLIC_DEVIATION = 190 << 10,
  HE_LATTICE_SLOT_DEVIATION = 280000, /* of a hand-over; docs/packed-engine.md has it */
  HE_LATTICE_BOOTSTRAP_DEVIATION = 2170000
};

/* The most that the squares of a tally's weights may add up to, unless every weight is 1 or -1. The
 * public key's is far lower, since bits that share a mask share noise. */
enum { HE_LATTICE_SECRET_TALLY_SQUARES = 1 << 18, HE_LATTICE_PUBLIC_TALLY_SQUARES = 700 };

/* Rounding a short run's bodies adds 21.5 to a variance of 16.01, and is no heavier in its tail. */
enum { HE_LATTICE_SHORT_DEVIATION = 100352, HE_LATTICE_SHORT_TALLY_SQUARES = 110000 };

/* The most that the sum of an adder's inputs, and that any wire, may carry: 230 and 300 times the
 * variance of a bootstrap's output. Standard deviations again, rounded down. */
enum { HE_LATTICE_ADDER_BUDGET = 32909679, HE_LATTICE_WIRE_BUDGET = 37585502 };

/* A Gaussian strays this many standard deviations with a probability under 2^-128. */
#define HE_LATTICE_TAIL 13.11

/* A bound is a standard deviation, plus this flag if the phase may be m/4 + 1/2. */
#define HE_LATTICE_DIRTY ((he_bound)1 << 32)

bool he_lattice_bound_is_valid(const he_params *params, he_bound bound);
double he_lattice_bound_bits(const he_params *params, he_bound bound);
void he_lattice_noise_of_bound(const he_params *params, he_noise *out, he_bound bound);
he_bound he_lattice_bound_of_noise(const he_params *params, const he_noise *noise);
int he_lattice_noise_of_gate(const he_params *params, he_noise *const out[2],
                             const he_noise_query *query);

#endif
