#include "expr/bounds.h"

#include <stdbool.h>

static const double TINY = 0x1p-500, VAST = 0x1p500;

double he_up(double x) {
  if (isnan(x) || x > VAST)
    return INFINITY;
  if (x < -VAST)
    return -VAST;
  if (fabs(x) < TINY)
    return x > 0 ? TINY : 0;
  return x + fabs(x) * 0x1p-48;
}

double he_down(double x) {
  return -he_up(-x);
}

double he_ratio(const mpz_t a, const mpz_t b) {
  long above, below;
  const double ratio = mpz_get_d_2exp(&above, a) / mpz_get_d_2exp(&below, b);
  return ldexp(ratio, (int)fmax(fmin((double)(above - below), 510), -510));
}

double he_times(double a, double b) {
  return a == 0 || b == 0 ? 0 : a * b;
}

he_bounds he_bounds_of_range(const mpz_t low, const mpz_t high) {
  mpz_t one;
  mpz_init_set_ui(one, 1);
  const he_bounds bounds =
      he_bounds_between(he_down(he_ratio(low, one)), he_up(he_ratio(high, one)));
  mpz_clear(one);
  return bounds;
}

double he_bounds_magnitude(he_bounds x) {
  return fmax(-x.low, x.high);
}

he_bounds he_bounds_negated(he_bounds x) {
  return (he_bounds){-x.high, -x.low, x.least, x.gap, x.error};
}

he_bounds he_bounds_abs(he_bounds x) {
  if (x.low >= 0 || x.high <= 0)
    return x.low >= 0 ? x : he_bounds_negated(x);
  return (he_bounds){0, he_bounds_magnitude(x), x.least, 0, x.error};
}

he_bounds he_bounds_sum(he_bounds x, he_bounds y) {
  const bool may_cancel = !(x.low >= 0 && y.low >= 0) && !(x.high <= 0 && y.high <= 0);
  return (he_bounds){he_down(x.low + y.low), he_up(x.high + y.high),
                     may_cancel ? 0 : fmin(x.least, y.least), 0, he_up(x.error + y.error)};
}

he_bounds he_bounds_product(he_bounds x, he_bounds y) {
  const double a = he_times(x.low, y.low), b = he_times(x.low, y.high);
  const double c = he_times(x.high, y.low), d = he_times(x.high, y.high);
  const double error = he_times(he_bounds_magnitude(x) + x.error, y.error) +
                       he_times(he_bounds_magnitude(y), x.error);
  return (he_bounds){he_down(fmin(fmin(a, b), fmin(c, d))), he_up(fmax(fmax(a, b), fmax(c, d))),
                     he_down(x.least * y.least), 0, he_up(error)};
}

he_bounds he_bounds_reciprocal(he_bounds x) {
  const double most = he_up(1 / x.least);
  /* |1/x - 1/x'| = |x - x'| / |x x'|, and |x'| is at least 3/4 of |x|. */
  return (he_bounds){x.low >= 0 ? he_down(1 / x.high) : -most,
                     x.high <= 0 ? he_up(1 / x.low) : most, he_down(1 / he_bounds_magnitude(x)), 0,
                     he_up(he_times(x.error, he_up(most * most * 4 / 3)))};
}

he_bounds he_bounds_either(he_bounds x, he_bounds y) {
  return (he_bounds){fmin(x.low, y.low), fmax(x.high, y.high), fmin(x.least, y.least), 0,
                     fmax(x.error, y.error)};
}

he_bounds he_bounds_average(he_bounds x, double parts) {
  const bool has_one_sign = x.low >= 0 || x.high <= 0;
  return (he_bounds){x.low, x.high, has_one_sign ? he_down(x.least / parts) : 0, 0, x.error};
}

static double signed_root(double x) {
  return copysign(sqrt(fabs(x)), x);
}

he_bounds he_bounds_root(he_bounds x) {
  /* The root is steepest at 0. */
  const bool is_clear = x.low > 0 && x.error <= x.low;
  const double error = is_clear ? x.error / sqrt(x.low) : sqrt(2 * x.error);
  return (he_bounds){
      he_down(signed_root(x.low)), he_up(signed_root(x.high)), he_down(sqrt(x.least)),
      x.gap > 0 ? he_down(x.gap / 2 / he_up(sqrt(he_bounds_magnitude(x)))) : 0, he_up(error)};
}
