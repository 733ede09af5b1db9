/* What is known of a real value from public data alone, in doubles that are rounded against us.
 *
 * A step's range holds whatever its wires carry. These bounds are tighter, since they speak of the
 * true value, and only where that is not NA. */
#ifndef HE_EXPR_BOUNDS_H
#define HE_EXPR_BOUNDS_H

#include <math.h>

#include <gmp.h>

typedef struct {
  double low, high;
  double least; /* its magnitude is 0 or at least this */
  double gap; /* it differs between two rows by at least this, or else is computed alike in both */
  double error; /* how far the computed value may be from it */
} he_bounds;

static inline he_bounds he_bounds_between(double low, double high) {
  return (he_bounds){.low = low, .high = high};
}

/* Each covers the rounding of a few operations. Magnitudes go outward to stay within 2^-500 and
 * 2^500, or to 0 or infinity, so that no product of two underflows or overflows. */
double he_up(double x);
double he_down(double x);
/* a / b, for b > 0. It has yet to be rounded up or down. */
double he_ratio(const mpz_t a, const mpz_t b);
/* A product in which 0 outweighs infinity. */
double he_times(double a, double b);

he_bounds he_bounds_of_range(const mpz_t low, const mpz_t high);
double he_bounds_magnitude(he_bounds x);
he_bounds he_bounds_negated(he_bounds x);
he_bounds he_bounds_abs(he_bounds x);
he_bounds he_bounds_sum(he_bounds x, he_bounds y);
he_bounds he_bounds_product(he_bounds x, he_bounds y);
/* Needs: x.error <= x.least / 4. */
he_bounds he_bounds_reciprocal(he_bounds x);
/* Of a value that is x or y. */
he_bounds he_bounds_either(he_bounds x, he_bounds y);
/* Of a weighted mean of such values, whose weights are multiples of 1/parts. */
he_bounds he_bounds_average(he_bounds x, double parts);
/* Of the root of |x|, with the sign of x. */
he_bounds he_bounds_root(he_bounds x);

#endif
