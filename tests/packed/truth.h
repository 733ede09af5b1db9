/* What the secret key shows of slices: their phases as integers, and their true noise. */
#ifndef TESTS_PACKED_TRUTH_H
#define TESTS_PACKED_TRUTH_H

#include "engine/packed/rns.h"
#include "packed/rig.h"

/* The product of `count` primes of a level's wide rows, from row `first`. */
void product_of_rows(mpz_t out, size_t level, size_t first, size_t count);
/* The packed part of the secret key. */
const uint8_t *rig_secret(const rig *r);
/* The largest magnitude of a real polynomial at a complex root of X^N + 1. */
double largest_at_roots(const double *coefficients);

typedef struct {
  size_t slices; /* that were measured */
  double least_room,
      end_room; /* bits from true noise to its bound: at any slice, and at the last */
  unsigned top_level;
} noise_report;

/* As trial_check, on one thread, and requires each slice that is made to be within its bound. */
noise_report trial_check_noise(trial *t, rig *r);

/* `depth` products in a row. Each squares the last, which is the worst case, or takes a new input.
 */
uint32_t trial_chain(trial *t, unsigned depth, bool squares);

#endif
