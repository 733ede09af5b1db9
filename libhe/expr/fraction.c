#include "expr/fraction.h"

he_fraction he_fraction_of(uint32_t integer) {
  return (he_fraction){integer, HE_GRAPH_ONE, HE_GRAPH_ONE, HE_GRAPH_ONE,
                       he_bounds_between(-INFINITY, INFINITY)};
}

void he_fraction_unit(mpq_ptr out, const he_graph *graph, he_fraction x) {
  const bool failed = graph->failure != HE_OK; /* its steps may then be 0 */
  mpz_set(mpq_numref(out), he_graph_low(graph, failed ? HE_GRAPH_ONE : x.times));
  mpz_set(mpq_denref(out), he_graph_low(graph, failed ? HE_GRAPH_ONE : x.over));
}

static void set_unit(he_graph *graph, he_fraction *x, mpq_srcptr unit) {
  x->times = he_graph_constant(graph, mpq_numref(unit));
  x->over = he_graph_constant(graph, mpq_denref(unit));
}

static bool is_constant(const he_graph *graph, he_fraction x) {
  return he_graph_is_constant(graph, x.numerator) && x.denominator == HE_GRAPH_ONE;
}

bool he_fraction_value(mpq_ptr out, const he_graph *graph, he_fraction x) {
  he_fraction_unit(out, graph, x);
  mpz_mul(mpq_numref(out), mpq_numref(out), he_graph_low(graph, x.numerator));
  mpq_canonicalize(out);
  return is_constant(graph, x);
}

/* x times a positive factor. A constant numerator or denominator joins the unit too. */
static he_fraction with_factor(he_graph *graph, he_fraction x, mpq_srcptr factor) {
  if (graph->failure != HE_OK || x.numerator == HE_GRAPH_ZERO)
    return (he_fraction){HE_GRAPH_ZERO, HE_GRAPH_ONE, HE_GRAPH_ONE, HE_GRAPH_ONE, x.bounds};
  mpq_t unit;
  mpq_init(unit);
  he_fraction_unit(unit, graph, x);
  mpq_mul(unit, unit, factor);
  if (he_graph_is_constant(graph, x.denominator)) {
    mpz_mul(mpq_denref(unit), mpq_denref(unit), he_graph_low(graph, x.denominator));
    x.denominator = HE_GRAPH_ONE;
  }
  if (he_graph_is_constant(graph, x.numerator)) {
    mpz_mul(mpq_numref(unit), mpq_numref(unit), he_graph_low(graph, x.numerator));
    x.numerator = he_graph_small(graph, mpq_sgn(unit));
    mpq_abs(unit, unit);
  }
  mpq_canonicalize(unit);
  set_unit(graph, &x, unit);
  mpq_clear(unit);
  return x;
}

he_fraction he_fraction_constant(he_graph *graph, mpq_srcptr value) {
  he_fraction x = he_fraction_of(he_graph_constant(graph, mpq_numref(value)));
  x.denominator = he_graph_constant(graph, mpq_denref(value));
  mpq_t one;
  mpq_init(one);
  mpq_set_ui(one, 1, 1);
  x = with_factor(graph, x, one);
  mpq_clear(one);
  return x;
}

he_fraction he_fraction_scaled(he_graph *graph, he_fraction x, unsigned base, long exponent) {
  if (exponent == 0)
    return x;
  mpq_t factor;
  mpq_init(factor);
  mpz_ui_pow_ui(mpq_numref(factor), base, (unsigned long)(exponent < 0 ? -exponent : exponent));
  if (exponent < 0)
    mpq_inv(factor, factor);
  x = he_fraction_product(graph, x, he_fraction_constant(graph, factor));
  mpq_clear(factor);
  return x;
}

he_fraction he_fraction_about(he_graph *graph, double size) {
  if (size == 0)
    return he_fraction_of(HE_GRAPH_ZERO);
  return he_fraction_scaled(graph, he_fraction_of(HE_GRAPH_ONE), 2, ilogb(fmin(size, 0x1p500)) + 1);
}

static double value_at(const he_graph *graph, he_fraction x, const mpz_t numerator,
                       const mpz_t denominator) {
  mpz_t above, below;
  mpz_inits(above, below, NULL);
  mpz_mul(above, numerator, he_graph_low(graph, x.times));
  mpz_mul(below, denominator, he_graph_low(graph, x.over));
  const double value = he_ratio(above, below);
  mpz_clears(above, below, NULL);
  return value;
}

he_bounds he_fraction_bounds(const he_graph *graph, he_fraction x) {
  he_bounds b = x.bounds;
  if (graph->failure != HE_OK)
    return he_bounds_between(0, 0);
  const he_type *n = he_graph_range(graph, x.numerator), *d = he_graph_range(graph, x.denominator);
  const double low = he_down(value_at(graph, x, n->low, mpz_sgn(n->low) < 0 ? d->low : d->high));
  const double high = he_up(value_at(graph, x, n->high, mpz_sgn(n->high) < 0 ? d->high : d->low));
  b.low = fmax(b.low, he_down(low - b.error));
  b.high = fmin(b.high, he_up(high + b.error));
  if (b.error == 0) {
    mpz_srcptr one = he_graph_low(graph, HE_GRAPH_ONE);
    const double least = he_down(value_at(graph, x, one, d->high));
    b.least = fmax(b.least, least);
    b.gap = fmax(b.gap, he_down(least * he_down(he_ratio(one, d->high))));
  }
  b.least = fmax(b.least, fmax(b.low, -b.high));
  return b;
}

uint32_t he_fraction_widest(const he_graph *graph, he_fraction x) {
  const uint32_t others[] = {x.denominator, x.times, x.over};
  uint32_t widest = x.numerator;
  for (size_t i = 0; i < HE_COUNT_OF(others); i++)
    if (others[i] != HE_GRAPH_ONE && he_graph_bits(graph, others[i]) > he_graph_bits(graph, widest))
      widest = others[i];
  return widest;
}

/* A multiple of a multiple is made in one step. */
static uint32_t multiply(he_graph *graph, uint32_t x, uint32_t y) {
  const he_graph_step *step = &graph->steps[x];
  const uint32_t base = step->operands[0], factor = step->operands[1];
  if (step->op == HE_GRAPH_MULTIPLY && he_graph_is_constant(graph, factor) &&
      he_graph_is_constant(graph, y) && y != HE_GRAPH_ONE)
    return he_graph_binary(graph, HE_GRAPH_MULTIPLY, base,
                           he_graph_binary(graph, HE_GRAPH_MULTIPLY, factor, y));
  return he_graph_binary(graph, HE_GRAPH_MULTIPLY, x, y);
}

he_fraction he_fraction_expanded(he_graph *graph, he_fraction x) {
  return (he_fraction){multiply(graph, x.numerator, x.times),
                       multiply(graph, x.denominator, x.over), HE_GRAPH_ONE, HE_GRAPH_ONE,
                       x.bounds};
}

/* ---- Arithmetic --------------------------------------------------------------------------- */

he_fraction he_fraction_negated(he_graph *graph, he_fraction x) {
  x.numerator = multiply(graph, x.numerator, he_graph_small(graph, -1));
  x.bounds = he_bounds_negated(x.bounds);
  return x;
}

he_fraction he_fraction_abs(he_graph *graph, he_fraction x) {
  const he_bounds bounds = he_fraction_bounds(graph, x);
  if (bounds.low < bounds.error)
    x.numerator = he_graph_unary(graph, HE_GRAPH_ABS, x.numerator);
  x.bounds = he_bounds_abs(bounds);
  return x;
}

void he_fractions_share_unit(he_graph *graph, he_fraction *fractions, size_t count) {
  mpq_t shared, own;
  mpq_inits(shared, own, NULL);
  for (size_t i = 0; i < count; i++) {
    if (fractions[i].numerator == HE_GRAPH_ZERO)
      continue;
    he_fraction_unit(own, graph, fractions[i]);
    mpz_gcd(mpq_numref(shared), mpq_numref(shared), mpq_numref(own));
    mpz_lcm(mpq_denref(shared), mpq_denref(shared), mpq_denref(own));
  }
  if (mpq_sgn(shared) == 0)
    mpq_set_ui(shared, 1, 1);
  for (size_t i = 0; i < count; i++) {
    he_fraction *x = &fractions[i];
    he_fraction_unit(own, graph, *x);
    mpq_div(own, own, shared);
    x->numerator = multiply(graph, x->numerator, he_graph_constant(graph, mpq_numref(own)));
    set_unit(graph, x, shared);
  }
  mpq_clears(shared, own, NULL);
}

/* Gives the two one unit and one denominator. */
static void align(he_graph *graph, he_fraction pair[2]) {
  he_fractions_share_unit(graph, pair, 2);
  const uint32_t first = pair[0].denominator, second = pair[1].denominator;
  if (first == second)
    return;
  pair[0].numerator = multiply(graph, pair[0].numerator, second);
  pair[1].numerator = multiply(graph, pair[1].numerator, first);
  pair[0].denominator = pair[1].denominator = multiply(graph, first, second);
}

static he_fraction add(he_graph *graph, he_graph_op op, he_fraction x, he_fraction y) {
  const he_bounds a = he_fraction_bounds(graph, x), b = he_fraction_bounds(graph, y);
  he_fraction pair[] = {x, y};
  align(graph, pair);
  pair[0].numerator = he_graph_binary(graph, op, pair[0].numerator, pair[1].numerator);
  pair[0].bounds = he_bounds_sum(a, op == HE_GRAPH_ADD ? b : he_bounds_negated(b));
  pair[0].bounds.gap = is_constant(graph, x) ? b.gap : is_constant(graph, y) ? a.gap : 0;
  return pair[0];
}

he_fraction he_fraction_sum(he_graph *graph, he_fraction x, he_fraction y) {
  return add(graph, HE_GRAPH_ADD, x, y);
}

he_fraction he_fraction_difference(he_graph *graph, he_fraction x, he_fraction y) {
  return add(graph, HE_GRAPH_SUBTRACT, x, y);
}

static void cancel(uint32_t *numerator, uint32_t *denominator) {
  if (*numerator == *denominator)
    *numerator = *denominator = HE_GRAPH_ONE;
}

he_fraction he_fraction_product(he_graph *graph, he_fraction x, he_fraction y) {
  const he_bounds a = he_fraction_bounds(graph, x), b = he_fraction_bounds(graph, y);
  he_bounds bounds = he_bounds_product(a, b);
  if (is_constant(graph, x) || is_constant(graph, y))
    bounds.gap = he_down(is_constant(graph, x) ? a.least * b.gap : b.least * a.gap);
  mpq_t factor;
  mpq_init(factor);
  mpq_set_ui(factor, 1, 1);
  y = with_factor(graph, y, factor);
  he_fraction_unit(factor, graph, y);
  x = with_factor(graph, x, factor);
  cancel(&x.numerator, &y.denominator);
  cancel(&y.numerator, &x.denominator);
  x.numerator = multiply(graph, x.numerator, y.numerator);
  x.denominator = multiply(graph, x.denominator, y.denominator);
  x.bounds = bounds;
  mpq_set_ui(factor, 1, 1);
  x = with_factor(graph, x, factor);
  mpq_clear(factor);
  return x;
}

uint32_t he_fraction_is_negative(he_graph *graph, he_fraction x) {
  if (x.bounds.low >= x.bounds.error)
    return HE_GRAPH_ZERO;
  return he_graph_binary(graph, HE_GRAPH_LESS, x.numerator, HE_GRAPH_ZERO);
}

/* |x|, or 1 where x is 0. */
static uint32_t as_denominator(he_graph *graph, uint32_t *zero, uint32_t x) {
  const uint32_t size = he_graph_unary(graph, HE_GRAPH_ABS, x);
  *zero = he_graph_unary(graph, HE_GRAPH_ZERO_DIVISOR, size);
  const uint32_t merged = he_graph_binary(graph, HE_GRAPH_MERGE, size, *zero);
  if (merged == size || he_graph_is_constant(graph, merged))
    return merged;
  return he_graph_narrow(graph, merged, he_graph_low(graph, HE_GRAPH_ONE),
                         he_graph_high(graph, size));
}

he_fraction he_fraction_quotient(he_graph *graph, uint32_t *zero, he_fraction x, he_fraction y) {
  he_fraction inverse = {y.denominator, as_denominator(graph, zero, y.numerator), y.over, y.times,
                         he_bounds_reciprocal(he_fraction_bounds(graph, y))};
  if (*zero == HE_GRAPH_ONE)
    return he_fraction_of(HE_GRAPH_ZERO);
  const uint32_t negative = he_fraction_is_negative(graph, y);
  inverse.numerator = he_graph_select(
      graph, negative, multiply(graph, y.denominator, he_graph_small(graph, -1)), y.denominator);
  return he_fraction_product(graph, x, inverse);
}

/* ---- Comparing and choosing --------------------------------------------------------------- */

typedef void rounding_fn(mpz_ptr, mpz_srcptr, mpz_srcptr);

/* A constant, in whole units of x. */
static uint32_t in_units_of(he_graph *graph, he_fraction constant, he_fraction x,
                            rounding_fn *round) {
  mpq_t value, unit;
  mpq_inits(value, unit, NULL);
  (void)he_fraction_value(value, graph, constant);
  he_fraction_unit(unit, graph, x);
  mpq_div(value, value, unit);
  round(mpq_numref(value), mpq_numref(value), mpq_denref(value));
  const uint32_t step = he_graph_constant(graph, mpq_numref(value));
  mpq_clears(value, unit, NULL);
  return step;
}

uint32_t he_fraction_less(he_graph *graph, he_fraction x, he_fraction y) {
  he_fraction pair[] = {x, y};
  if (is_constant(graph, y) && x.denominator == HE_GRAPH_ONE)
    pair[1].numerator = in_units_of(graph, y, x, mpz_cdiv_q);
  else if (is_constant(graph, x) && y.denominator == HE_GRAPH_ONE)
    pair[0].numerator = in_units_of(graph, x, y, mpz_fdiv_q);
  else
    align(graph, pair);
  return he_graph_binary(graph, HE_GRAPH_LESS, pair[0].numerator, pair[1].numerator);
}

uint32_t he_fraction_equal(he_graph *graph, he_fraction x, he_fraction y) {
  he_fraction pair[] = {x, y};
  align(graph, pair);
  return he_graph_binary(graph, HE_GRAPH_EQUAL, pair[0].numerator, pair[1].numerator);
}

he_fraction he_fraction_select(he_graph *graph, uint32_t condition, he_fraction if_true,
                               he_fraction if_false) {
  if (he_graph_is_constant(graph, condition))
    return condition == HE_GRAPH_ONE ? if_true : if_false;
  he_fraction pair[] = {if_true, if_false};
  he_fractions_share_unit(graph, pair, 2);
  return (he_fraction){
      he_graph_select(graph, condition, pair[0].numerator, pair[1].numerator),
      he_graph_select(graph, condition, pair[0].denominator, pair[1].denominator), pair[0].times,
      pair[0].over,
      he_bounds_either(he_fraction_bounds(graph, if_true), he_fraction_bounds(graph, if_false))};
}

he_fraction he_fraction_extreme(he_graph *graph, he_graph_op op, he_fraction x, he_fraction y) {
  const he_bounds a = he_fraction_bounds(graph, x), b = he_fraction_bounds(graph, y);
  const bool is_min = op == HE_GRAPH_MIN;
  he_fraction pair[] = {x, y}, out;
  if (x.denominator == y.denominator) {
    he_fractions_share_unit(graph, pair, 2);
    out = pair[0];
    out.numerator = he_graph_binary(graph, op, pair[0].numerator, pair[1].numerator);
  } else {
    out = he_fraction_select(graph, he_fraction_less(graph, x, y), pair[!is_min], pair[is_min]);
  }
  out.bounds = he_bounds_either(a, b);
  if (is_min)
    out.bounds.high = fmin(a.high, b.high);
  else
    out.bounds.low = fmax(a.low, b.low);
  return out;
}
