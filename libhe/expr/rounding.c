#include "expr/rounding.h"

/* The floor of x >= 0, or with `below` the greatest integer under it. With `to_nearest`, half the
 * denominator is added first. Its bounds say how many steps the long division needs. */
static uint32_t floor_of_magnitude(he_graph *graph, he_fraction x, uint32_t below,
                                   bool to_nearest) {
  const he_bounds bounds = he_fraction_bounds(graph, x);
  const double most = he_up(he_up(bounds.high + bounds.error) + (to_nearest ? 0.5 : 0));
  x = he_fraction_expanded(graph, x);
  if (to_nearest)
    x.numerator =
        he_graph_binary(graph, HE_GRAPH_ADD, x.numerator, he_graph_shift(graph, x.denominator, -1));
  uint32_t dividend = he_graph_binary(graph, HE_GRAPH_SUBTRACT, x.numerator, below);
  /* It is negative only where the value is NA. */
  if (mpz_sgn(he_graph_low(graph, dividend)) < 0)
    dividend = he_graph_wrap(graph, dividend,
                             (he_width){(uint16_t)he_graph_bits(graph, x.numerator), false});
  const size_t bits = isinf(most) ? SIZE_MAX : (size_t)ilogb(fmax(most, 1)) + 1;
  return he_graph_short_quotient(graph, dividend, x.denominator, bits);
}

/* The floor of a root is that of the root of the floor, and r rounds as floor(2r) + 1 halves. */
static uint32_t root_of_magnitude(he_graph *graph, he_fraction x, uint32_t below, bool to_nearest) {
  if (to_nearest)
    x = he_fraction_scaled(graph, x, 2, 2);
  const uint32_t root =
      he_graph_unary(graph, HE_GRAPH_SQRT, floor_of_magnitude(graph, x, below, false));
  return to_nearest
             ? he_graph_shift(graph, he_graph_binary(graph, HE_GRAPH_ADD, root, HE_GRAPH_ONE), -1)
             : root;
}

static uint32_t round_computed(he_graph *graph, he_fraction x, bool root, he_rounding rounding,
                               double nudge) {
  const uint32_t negative = he_fraction_is_negative(graph, x);
  const uint32_t below = rounding == HE_DOWNWARD ? negative : HE_GRAPH_ZERO;
  he_fraction size = he_fraction_abs(graph, x);
  if (nudge > 0)
    size = he_fraction_sum(graph, size, he_fraction_about(graph, nudge));
  const uint32_t whole = (root ? root_of_magnitude : floor_of_magnitude)(graph, size, below,
                                                                         rounding == HE_TO_NEAREST);
  const uint32_t opposite = rounding == HE_DOWNWARD
                                ? he_graph_unary(graph, HE_GRAPH_COMPLEMENT, whole)
                                : he_graph_binary(graph, HE_GRAPH_SUBTRACT, HE_GRAPH_ZERO, whole);
  return he_graph_select(graph, negative, opposite, whole);
}

static double round_bound(double x, he_rounding rounding) {
  return rounding == HE_TO_ZERO ? trunc(x) : rounding == HE_DOWNWARD ? floor(x) : round(x);
}

static he_bounds bounds_of(const he_graph *graph, he_fraction x, bool root) {
  const he_bounds bounds = he_fraction_bounds(graph, x);
  return root ? he_bounds_root(bounds) : bounds;
}

he_fraction he_round(he_graph *graph, he_fraction x, bool root, he_rounding rounding) {
  const he_bounds bounds = bounds_of(graph, x, root);
  double nudge = x.bounds.error;
  if (rounding == HE_DOWNWARD && nudge > 0) {
    x = he_fraction_sum(graph, x, he_fraction_about(graph, nudge));
    nudge = 0;
  }
  const bool is_integer = !root && x.denominator == HE_GRAPH_ONE && x.over == HE_GRAPH_ONE;
  he_fraction out = he_fraction_of(is_integer ? he_fraction_expanded(graph, x).numerator
                                              : round_computed(graph, x, root, rounding, nudge));
  const double slack = 3 * bounds.error; /* with the nudge */
  out.bounds = he_bounds_between(round_bound(he_down(bounds.low - slack), rounding),
                                 round_bound(he_up(bounds.high + slack), rounding));
  return out;
}

he_fraction he_approximate(he_graph *graph, he_fraction x, bool root, long bits) {
  he_bounds bounds = bounds_of(graph, x, root);
  x = he_fraction_scaled(graph, x, 2, root ? 2 * bits : bits);
  he_fraction out = he_fraction_scaled(
      graph, he_fraction_of(round_computed(graph, x, root, HE_TO_ZERO, 0)), 2, -bits);
  bounds.error = he_up(bounds.error + ldexp(1, (int)-HE_MIN(bits, 510)));
  out.bounds = bounds;
  return out;
}
