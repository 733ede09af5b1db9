/* The leading bits of x pick a segment, and a public table gives the coefficients of the curve's
 * Taylor polynomial at its middle. The other bits are the polynomial's variable. A quarter of the
 * allowed error goes to each of: preparing x, dropping its last bits, the polynomial's remainder,
 * and rounding. */
#include "expr/curve.h"

#include "base/mpfr_state.h"
#include "expr/rounding.h"

enum { MOST_SEGMENTS = 1 << 12, DIRECT_LOG_BITS = 9, GUARD_BITS = 600 /* past 2^500 */ };

static void evaluate(mpfr_t out, he_curve curve, const mpfr_t x) {
  if (curve == HE_LOG) {
    mpfr_log(out, x, MPFR_RNDN);
  } else if (curve == HE_EXP) {
    mpfr_exp(out, x, MPFR_RNDN);
  } else {
    mpfr_neg(out, x, MPFR_RNDN);
    mpfr_exp(out, out, MPFR_RNDN);
    mpfr_add_ui(out, out, 1, MPFR_RNDN);
    mpfr_ui_div(out, 1, out, MPFR_RNDN);
  }
}

/* Through MPFR, so that every machine builds the same circuit. It has yet to be rounded up or down.
 */
static double value_of(he_curve curve, double x) {
  MPFR_DECL_INIT(y, 64);
  mpfr_set_d(y, curve == HE_LOG ? x : fmax(fmin(x, 700), -700), MPFR_RNDN);
  evaluate(y, curve, y);
  return mpfr_get_d(y, MPFR_RNDN);
}

/* ---- Tables ------------------------------------------------------------------------------- */

typedef struct {
  he_curve curve;
  mpq_t unit;    /* of x */
  size_t split;  /* the bits of x within a segment */
  size_t degree; /* 0 if there are none */
  long bits;     /* the binary places of the coefficients */
} layout;

/* The curve's k-th derivative over k!, from the terms before it. */
static void taylor_term(mpfr_t *terms, size_t k, he_curve curve, const mpfr_t x) {
  mpfr_ptr term = terms[k];
  if (k == 0) {
    evaluate(term, curve, x);
    return;
  }
  if (curve == HE_LOG) {
    mpfr_pow_si(term, x, -(long)k, MPFR_RNDN);
    mpfr_mul_si(term, term, k % 2 ? 1 : -1, MPFR_RNDN);
  } else { /* y' = y for exp, and y - y^2 for logistic */
    mpfr_neg(term, terms[k - 1], MPFR_RNDN);
    for (size_t i = 0; curve == HE_LOGISTIC && i < k; i++)
      mpfr_fma(term, terms[i], terms[k - 1 - i], term, MPFR_RNDN);
    mpfr_neg(term, term, MPFR_RNDN);
  }
  mpfr_div_ui(term, term, k, MPFR_RNDN);
}

static uint32_t fixed_point(he_graph *graph, mpfr_t value, long bits) {
  mpz_t rounded;
  mpz_init(rounded);
  mpfr_mul_2si(value, value, bits, MPFR_RNDN);
  mpfr_get_z(rounded, value, MPFR_RNDN);
  const uint32_t step = he_graph_constant(graph, rounded);
  mpz_clear(rounded);
  return step;
}

/* Sets entries[k * count + i] to coefficient k of segment `first` + i, for a variable that runs
 * from -1 to 1. `terms` has room for the degree and three more. */
static void fill(he_graph *graph, uint32_t *entries, mpfr_t *terms, const layout *l, uint32_t first,
                 size_t count) {
  mpfr_ptr middle = terms[l->degree + 1], scaled = terms[l->degree + 2];
  for (size_t i = 0; i < count; i++) {
    mpfr_set_d(middle, (double)i + (l->split ? 0.5 : 0), MPFR_RNDN);
    mpfr_add_z(middle, middle, he_graph_low(graph, first), MPFR_RNDN);
    if (l->curve == HE_LOG && mpfr_sgn(middle) <= 0)
      mpfr_set_ui(middle, 1, MPFR_RNDN);
    mpfr_mul_2ui(middle, middle, l->split, MPFR_RNDN);
    mpfr_mul_q(middle, middle, l->unit, MPFR_RNDN);
    for (size_t k = 0; k <= l->degree; k++) {
      taylor_term(terms, k, l->curve, middle);
      mpfr_set_q(scaled, l->unit, MPFR_RNDN);
      mpfr_mul_2si(scaled, scaled, (long)l->split - 1, MPFR_RNDN);
      mpfr_pow_ui(scaled, scaled, k, MPFR_RNDN);
      mpfr_mul(scaled, scaled, terms[k], MPFR_RNDN);
      entries[k * count + i] = fixed_point(graph, scaled, l->bits);
    }
  }
}

/* Each step of Horner's rule errs by under 2 in the last place: a half each for the coefficient and
 * for the variable's bits that are too fine to matter, and 1 for the floor. */
static uint32_t horner(he_graph *graph, const layout *l, uint32_t x, uint32_t index,
                       const uint32_t *entries, size_t count) {
  uint32_t sum = he_graph_lookup(graph, index, entries + l->degree * count);
  for (size_t k = l->degree; k-- > 0;) {
    const long top = (long)l->split - 1, kept = HE_MIN(top, he_graph_bits(graph, sum) + 1L);
    const uint32_t variable = he_graph_wrap(
        graph, he_graph_binary(graph, HE_GRAPH_XOR, x, he_graph_power(graph, 2, (size_t)top)),
        (he_width){(uint16_t)l->split, true});
    sum =
        he_graph_binary(graph, HE_GRAPH_MULTIPLY, sum, he_graph_shift(graph, variable, kept - top));
    sum = he_graph_shift(graph, sum, -kept);
    sum = he_graph_binary(graph, HE_GRAPH_ADD, sum,
                          he_graph_lookup(graph, index, entries + k * count));
  }
  return sum;
}

static he_fraction tabulate(he_graph *graph, const layout *l, uint32_t x) {
  const uint32_t segment = he_graph_shift(graph, x, -(long)l->split);
  const uint32_t first = he_graph_constant(graph, he_graph_low(graph, segment));
  const uint32_t index = he_graph_binary(graph, HE_GRAPH_SUBTRACT, segment, first);
  const size_t count = mpz_get_ui(he_graph_high(graph, index)) + 1, room = l->degree + 3;
  uint32_t *entries = he_alloc(count * (l->degree + 1), sizeof *entries), sum = HE_GRAPH_ZERO;
  mpfr_t *terms = he_alloc(room, sizeof *terms);
  if (entries && terms) {
    for (size_t i = 0; i < room; i++)
      mpfr_init2(terms[i], l->bits + GUARD_BITS);
    fill(graph, entries, terms, l, first, count);
    for (size_t i = 0; i < room; i++)
      mpfr_clear(terms[i]);
    sum = horner(graph, l, x, index, entries, count);
  } else {
    he_graph_fail(graph, HE_ERR_MEMORY);
  }
  he_free(entries);
  he_free(terms);
  return he_fraction_scaled(graph, he_fraction_of(sum), 2, -l->bits);
}

/* ---- Choosing the segments ---------------------------------------------------------------- */

/* Within `reach` <= 1/2 of a middle, term k is at most reach^k times: the steepest slope over k!
 * for exp; 1/k for log, from 1 up; and 0.78 / 2^k for logistic, by Cauchy's bound on a circle of
 * radius 2, where it is within tan(1)/2 of 1/2. */
static size_t degree_for(he_curve curve, double slope, double reach, long bits) {
  double term = curve == HE_EXP ? 2 * slope : 1;
  for (size_t k = 1;; k++) {
    term *= curve == HE_EXP ? reach / (double)k : curve == HE_LOGISTIC ? reach / 2 : reach;
    if (term <= ldexp(curve == HE_LOG ? (double)k : 1, (int)-bits))
      return k - 1;
  }
}

/* The width of a segment, which may be finer than he_up allows. */
static double width_of_segment(const layout *l, size_t split) {
  MPFR_DECL_INIT(width, 53);
  mpfr_set_q(width, l->unit, MPFR_RNDU);
  mpfr_mul_2ui(width, width, split, MPFR_RNDU);
  return mpfr_get_d(width, MPFR_RNDU);
}

/* The widest segments are at least 1/2 across, so few enough of them cover x. */
static void choose_split(layout *l, const he_graph *graph, uint32_t x, double slope, long bits) {
  const double width = (double)(bits + ilogb(fmax(slope, 1)));
  double least = INFINITY;
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  for (size_t split = 0; split == 0 || width_of_segment(l, split) <= 1; split++) {
    mpz_fdiv_q_2exp(low, he_graph_low(graph, x), split);
    mpz_fdiv_q_2exp(high, he_graph_high(graph, x), split);
    mpz_sub(high, high, low);
    if (mpz_cmp_ui(high, MOST_SEGMENTS) >= 0)
      continue;
    const size_t degree =
        split ? degree_for(l->curve, slope, width_of_segment(l, split) / 2, bits) : 0;
    /* In denoises: coefficients and products are on average half as wide as the result. */
    const double cost = width * (mpz_get_d(high) * (double)(degree + 2) / 64 +
                                 (double)degree * fmin((double)split, width));
    if (cost < least) {
      least = cost;
      l->split = split;
      l->degree = degree;
    }
  }
  mpz_clears(low, high, NULL);
}

/* Needs: x has no denominator, and spans less than 1,000. */
static he_fraction piecewise(he_graph *graph, he_curve curve, he_fraction x, double slope,
                             long bits) {
  layout l = {.curve = curve};
  mpq_init(l.unit);
  he_fraction_unit(l.unit, graph, x);
  const long unit_bits =
      (long)mpz_sizeinbase(mpq_numref(l.unit), 2) + 1 - (long)mpz_sizeinbase(mpq_denref(l.unit), 2);
  const long dropped = HE_MAX(-(unit_bits + ilogb(fmax(slope, 0.2)) + 1 + bits + 2), 0);
  mpq_mul_2exp(l.unit, l.unit, (mp_bitcnt_t)dropped);
  const uint32_t coarse = he_graph_shift(graph, x.numerator, -dropped);
  choose_split(&l, graph, coarse, slope, bits + 2);
  l.bits = bits + 2 + (l.degree ? ilogb(2 * (double)l.degree) + 1 : -1);
  x = tabulate(graph, &l, coarse);
  mpq_clear(l.unit);
  return x;
}

/* ---- The curves --------------------------------------------------------------------------- */

/* `op` with the nearest multiple of x's unit that is beyond `limit`. */
static uint32_t clamp(he_graph *graph, he_graph_op op, he_fraction x, double limit) {
  mpq_t units, unit;
  mpq_inits(units, unit, NULL);
  mpq_set_d(units, limit);
  he_fraction_unit(unit, graph, x);
  mpq_div(units, units, unit);
  (op == HE_GRAPH_MIN ? mpz_cdiv_q : mpz_fdiv_q)(mpq_numref(units), mpq_numref(units),
                                                 mpq_denref(units));
  const uint32_t end = he_graph_constant(graph, mpq_numref(units));
  mpq_clears(units, unit, NULL);
  return he_graph_binary(graph, op, x.numerator, end);
}

/* Past `flat`, logistic is as good as 0 or 1, and below -flat exp is as good as 0. */
static he_fraction exponential(he_graph *graph, he_curve curve, he_fraction x, long bits) {
  const he_bounds in = he_fraction_bounds(graph, x);
  const double flat = 0.7 * (double)(bits + 3);
  const double top = curve == HE_EXP
                         ? fmax(fmin(he_up(in.high + in.error), HE_MAX_EXP_ARGUMENT + 1), -flat)
                         : flat;
  const double slope = curve == HE_EXP ? he_up(1.1 * value_of(HE_EXP, top)) : 0.25;
  if (x.denominator != HE_GRAPH_ONE)
    x = he_approximate(graph, x, false, bits + 4 + ilogb(fmax(slope, 0.25)));
  x.numerator = clamp(graph, HE_GRAPH_MAX, x, -flat);
  x.numerator = clamp(graph, HE_GRAPH_MIN, x, top);
  he_fraction out = piecewise(graph, curve, x, slope, bits);
  const double gentlest =
      curve == HE_EXP ? value_of(HE_EXP, in.low) : value_of(HE_EXP, -he_bounds_magnitude(in)) / 4;
  out.bounds = (he_bounds){he_down(value_of(curve, in.low)), he_up(value_of(curve, in.high)), 0,
                           he_down(in.gap * he_down(gentlest)), he_times(in.error, slope)};
  if (curve == HE_LOGISTIC)
    out.bounds.high = fmin(out.bounds.high, 1);
  return out;
}

/* log(unit * 2^(bits - 1 - zeros)). */
static he_fraction log_of_scale(he_graph *graph, mpq_srcptr unit, uint32_t zeros, size_t bits,
                                long places) {
  uint32_t *entries = he_alloc(bits + 1, sizeof *entries);
  if (!entries) {
    he_graph_fail(graph, HE_ERR_MEMORY);
    return he_fraction_of(HE_GRAPH_ZERO);
  }
  mpfr_t value;
  mpfr_init2(value, places + GUARD_BITS);
  for (size_t i = 0; i <= bits; i++) {
    mpfr_set_q(value, unit, MPFR_RNDN);
    mpfr_mul_2si(value, value, (long)bits - 1 - (long)i, MPFR_RNDN);
    mpfr_log(value, value, MPFR_RNDN);
    entries[i] = fixed_point(graph, value, places);
  }
  mpfr_clear(value);
  const uint32_t found = he_graph_lookup(graph, zeros, entries);
  he_free(entries);
  return he_fraction_scaled(graph, he_fraction_of(found), 2, -places);
}

/* A wide numerator is shifted until it lies between 1 and 2. Needs: x has no denominator. */
static he_fraction log_of_multiple(he_graph *graph, he_fraction x, long bits) {
  const size_t width = mpz_sizeinbase(he_graph_high(graph, x.numerator), 2);
  if (width > HE_MAX_BITS)
    return x; /* for the caller to refuse */
  const uint32_t n = he_graph_wrap(graph, x.numerator, (he_width){(uint16_t)width, false});
  layout l = {.curve = HE_LOG, .bits = bits};
  mpq_init(l.unit);
  he_fraction_unit(l.unit, graph, x);
  if (width <= DIRECT_LOG_BITS) {
    x = tabulate(graph, &l, n);
  } else {
    const uint32_t zeros = he_graph_over_bits(graph, HE_GRAPH_CLZ, n, width, HE_GRAPH_ZERO);
    const uint32_t rest =
        he_graph_wrap(graph, he_graph_binary(graph, HE_GRAPH_SHIFT_LEFT, n, zeros),
                      (he_width){(uint16_t)(width - 1), false});
    const he_fraction shifted = he_fraction_of(
        he_graph_binary(graph, HE_GRAPH_MERGE, rest, he_graph_power(graph, 2, width - 1)));
    x = piecewise(graph, HE_LOG, he_fraction_scaled(graph, shifted, 2, 1 - (long)width), 1, bits);
    x = he_fraction_sum(graph, x, log_of_scale(graph, l.unit, zeros, width, bits + 2));
  }
  mpq_clear(l.unit);
  return x;
}

static he_fraction logarithm(he_graph *graph, he_fraction x, long bits) {
  const he_bounds in = he_fraction_bounds(graph, x);
  const double most = fmax(in.high, in.least);
  /* An exact x that is not 1 differs from it by at least 1 over its whole denominator. */
  const uint32_t denominator = he_fraction_expanded(graph, x).denominator;
  const double grain =
      he_ratio(he_graph_low(graph, HE_GRAPH_ONE), he_graph_high(graph, denominator));
  if (x.denominator != HE_GRAPH_ONE)
    x = he_approximate(graph, x, false, bits + 4 - ilogb(in.least));
  he_fraction out = log_of_multiple(graph, x, bits);
  out.bounds = (he_bounds){he_down(value_of(HE_LOG, in.least)), he_up(value_of(HE_LOG, most)),
                           in.error > 0 ? 0 : he_down(grain / 2), he_down(in.gap / most),
                           in.error / in.least * 4 / 3};
  return out;
}

he_fraction he_curve_at(he_graph *graph, he_curve curve, he_fraction x, long bits) {
  if (graph->failure != HE_OK)
    return x;
  const he_mpfr_state state = he_mpfr_enter();
  x = curve == HE_LOG ? logarithm(graph, x, bits) : exponential(graph, curve, x, bits);
  he_mpfr_leave(state);
  x.bounds.error = he_up(x.bounds.error + ldexp(1, (int)-bits));
  return x;
}

bool he_curve_inverse(mpq_ptr out, he_curve curve, mpq_srcptr y, size_t bits) {
  const bool is_reached =
      curve == HE_LOG ? mpq_cmp_si(y, -HE_MAX_BITS, 2) > 0 && mpq_cmp_si(y, HE_MAX_BITS, 2) < 0
                      : mpq_sgn(y) > 0 && (curve == HE_EXP || mpq_cmp_ui(y, 1, 1) < 0);
  if (!is_reached)
    return false;
  mpq_set(out, y);
  if (curve == HE_LOGISTIC) /* the odds */
    mpz_sub(mpq_denref(out), mpq_denref(out), mpq_numref(out));
  const he_mpfr_state state = he_mpfr_enter();
  mpfr_t x;
  mpfr_init2(x, (mpfr_prec_t)bits + HE_MAX_BITS);
  mpfr_set_q(x, out, MPFR_RNDN);
  evaluate(x, curve == HE_LOG ? HE_EXP : HE_LOG, x);
  mpfr_get_q(out, x);
  mpfr_clear(x);
  he_mpfr_leave(state);
  return true;
}
