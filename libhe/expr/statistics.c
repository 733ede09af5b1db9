/* Where rows were rounded, the formulas are exact for the rounded rows, and each says how far that
 * can be from the truth. As vectors about their means, rows that each move by e move by e in root
 * mean square at most, and a sample's deviation by 2e. */
#include "expr/statistics.h"

#include "expr/real.h"

enum { X, Y, XX, YY, XY, SUMS };

/* In slope(y, x) and intercept(y, x), the call's x is the response and its y the predictor. */
static bool needs(he_op op, unsigned sum) {
  static const unsigned sums[HE_OPS] = {
      [HE_OP_SUM] = 1 << X,
      [HE_OP_MEAN] = 1 << X,
      [HE_OP_VAR] = 1 << X | 1 << XX,
      [HE_OP_SD] = 1 << X | 1 << XX,
      [HE_OP_COV] = 1 << X | 1 << Y | 1 << XY,
      [HE_OP_CORR] = 1 << X | 1 << Y | 1 << XX | 1 << YY | 1 << XY,
      [HE_OP_SLOPE] = 1 << X | 1 << Y | 1 << YY | 1 << XY,
      [HE_OP_INTERCEPT] = 1 << X | 1 << Y | 1 << YY | 1 << XY,
  };
  return sums[op] >> sum & 1;
}

void he_statistic_ask(he_folds *folds, he_translation *t, const he_column_call *call) {
  he_graph *graph = &t->graph;
  const uint32_t x = he_meaning_zeroed(graph, &call->x), y = he_meaning_zeroed(graph, &call->y);
  const uint32_t factors[SUMS][2] = {{x, HE_GRAPH_ONE}, {y, HE_GRAPH_ONE}, {x, x}, {y, y}, {x, y}};
  for (unsigned i = 0; i < SUMS; i++)
    if (needs(he_translation_node(t)->op, i))
      he_folds_ask(folds, t, HE_FOLD_SUM,
                   he_graph_binary(graph, HE_GRAPH_MULTIPLY, factors[i][0], factors[i][1]),
                   &call->x, 0);
}

typedef struct {
  he_translation *t;
  he_graph *graph;
  uint32_t count, sums[SUMS];
  double rows; /* at least 1 */
  /* [X] and [Y]: */
  he_fraction units[2];
  he_bounds bounds[2];
  uint32_t spans[2]; /* rows * (high - low), in those units */
} sample;

static double span_of(he_bounds x) {
  return he_up(x.high - x.low);
}

static he_fraction total(const sample *s, unsigned which) {
  he_fraction sum = s->units[which];
  sum.numerator = s->sums[which];
  return sum;
}

/* n * sum(ab) - sum(a) * sum(b), which is n^2 times the covariance of the population. By
 * Popoviciu's inequality, a variance is at most a quarter of the square of the range. */
static he_fraction comoment(const sample *s, unsigned a, unsigned b) {
  he_graph *graph = s->graph;
  const uint32_t products = s->sums[a == b ? XX + a : XY];
  const uint32_t scaled = he_graph_binary(graph, HE_GRAPH_MULTIPLY, products, s->count);
  const uint32_t step =
      he_graph_binary(graph, HE_GRAPH_SUBTRACT, scaled,
                      he_graph_binary(graph, HE_GRAPH_MULTIPLY, s->sums[a], s->sums[b]));
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  mpz_mul(high, he_graph_low(graph, s->spans[a]), he_graph_low(graph, s->spans[b]));
  mpz_fdiv_q_2exp(high, high, 2);
  mpz_mul_si(low, high, a == b ? 0 : -1);
  const he_fraction narrowed = he_fraction_of(he_graph_narrow(graph, step, low, high));
  mpz_clears(low, high, NULL);
  return he_fraction_product(graph, he_fraction_product(graph, narrowed, s->units[a]), s->units[b]);
}

static he_meaning ratio(const sample *s, he_fraction x, he_fraction y) {
  return he_real_quotient(s->t, he_meaning_of(x), he_meaning_of(y));
}

/* Keeps what the exact formula shows of the rounded rows, and widens it to the true value. */
static void set_bounds(const sample *s, he_meaning *value, double most, double error) {
  const he_bounds own = he_fraction_bounds(s->graph, value->number);
  value->number.bounds = (he_bounds){fmax(he_down(own.low - error), he_down(-most)),
                                     fmin(he_up(own.high + error), he_up(most)),
                                     error > 0 ? 0 : own.least, 0, he_up(error)};
}

static he_meaning covariance(const sample *s, unsigned a, unsigned b) {
  he_graph *graph = s->graph;
  const he_bounds x = s->bounds[a], y = s->bounds[b];
  const uint32_t others =
      he_graph_wrap(graph, he_graph_binary(graph, HE_GRAPH_SUBTRACT, s->count, HE_GRAPH_ONE),
                    he_width_of(he_graph_range(graph, s->count)));
  he_meaning value =
      ratio(s, comoment(s, a, b),
            he_fraction_of(he_graph_binary(graph, HE_GRAPH_MULTIPLY, s->count, others)));
  set_bounds(s, &value, he_times(span_of(x), span_of(y)) / 2,
             2 * he_times(x.error, span_of(y) + 2 * y.error) + 2 * he_times(y.error, span_of(x)));
  if (a == b) {
    value.number.bounds.low = 0;
    value.number.bounds.least = fmax(value.number.bounds.least, he_down(x.gap * x.gap / s->rows));
  }
  return value;
}

/* The root of an exact fraction, which is within `error` of the truth. */
static void take_root(const sample *s, he_meaning *value, double error) {
  value->curve = HE_ROOT;
  value->precision = he_precision_of(s->t->precision, s->t->node);
  if (error == 0)
    return;
  he_real_settle(s->t, value);
  value->number.bounds.error = he_up(value->number.bounds.error + error);
}

static he_meaning deviation(sample *s) {
  const he_bounds x = s->bounds[X];
  s->bounds[X] = (he_bounds){he_down(x.low - x.error), he_up(x.high + x.error), 0, 0, 0};
  he_meaning value = covariance(s, X, X);
  take_root(s, &value, 2 * x.error);
  if (x.error > 0)
    value.number.bounds = (he_bounds){0, span_of(x), he_down(x.gap / he_up(sqrt(s->rows))), 0,
                                      value.number.bounds.error};
  return value;
}

/* The least deviation of a population that is not constant. A quotient by it is right only if the
 * rounded rows are constant just where the true ones are. */
static double least_deviation(const sample *s, unsigned which) {
  const he_bounds x = s->bounds[which];
  const double least = he_down(x.gap / he_up(sqrt(2 * s->rows)));
  if (x.error > 0 && least == 0)
    HE_REFUSE(s->t,
              "the rows of this %s can differ so little that no number of places would be enough: "
              "round them first, as in round(x, 4)",
              he_op_name(he_translation_node(s->t)->op));
  he_translation_demand(s->t, x.error, least / 2);
  return least;
}

/* It is the product of two unit vectors, each of which moves by at most 2e over its deviation. */
static he_meaning correlation(const sample *s) {
  he_graph *graph = s->graph;
  const he_fraction xy = comoment(s, X, Y), xx = comoment(s, X, X), yy = comoment(s, Y, Y);
  const he_fraction square = he_fraction_product(graph, xy, he_fraction_abs(graph, xy));
  he_meaning value = ratio(s, square, he_fraction_product(graph, xx, yy));
  const double error = he_times(2 * s->bounds[X].error, 1 / least_deviation(s, X)) +
                       he_times(2 * s->bounds[Y].error, 1 / least_deviation(s, Y));
  set_bounds(s, &value, 1, 0);
  take_root(s, &value, error);
  if (error > 0)
    value.number.bounds = (he_bounds){-1, 1, 0, 0, value.number.bounds.error};
  return value;
}

/* A slope is a weighted mean of those between pairs of rows. It is also the response's product with
 * v / |v|^2 for the predictor v, and that vector moves by at most 2e / |v|^2. */
static he_meaning slope(const sample *s) {
  const he_bounds response = s->bounds[X], predictor = s->bounds[Y];
  const double inverse = he_up(1 / least_deviation(s, Y));
  he_meaning value = ratio(s, comoment(s, X, Y), comoment(s, Y, Y));
  set_bounds(s, &value, he_times(span_of(response), 1 / predictor.gap),
             he_times(he_times(2 * predictor.error, span_of(response)), he_up(inverse * inverse)) +
                 he_times(2 * response.error, inverse));
  return value;
}

static he_meaning intercept(const sample *s) {
  he_graph *graph = s->graph;
  const he_meaning rise = slope(s);
  const he_fraction explained = he_fraction_product(graph, rise.number, total(s, Y));
  he_meaning value =
      ratio(s, he_fraction_difference(graph, total(s, X), explained), he_fraction_of(s->count));
  he_meaning_share_na(graph, &value, &rise);
  value.number.bounds =
      he_bounds_sum(he_bounds_average(s->bounds[X], s->rows),
                    he_bounds_negated(he_bounds_product(rise.number.bounds,
                                                        he_bounds_average(s->bounds[Y], s->rows))));
  return value;
}

static void describe(sample *s, he_totals *totals, unsigned which, he_fraction row, uint64_t rows) {
  const he_type *range = he_graph_range(totals->rows, row.numerator);
  mpz_t span;
  mpz_init(span);
  mpz_sub(span, range->high, range->low);
  mpz_mul_ui(span, span, rows);
  s->spans[which] = he_graph_constant(s->graph, span);
  mpz_clear(span);
  s->units[which] = he_totals_in_unit(totals, HE_GRAPH_ONE, row);
  s->bounds[which] = he_fraction_bounds(totals->rows, row);
}

he_meaning he_statistic_value(he_totals *totals, const he_column_call *call, uint32_t count,
                              uint64_t rows) {
  const he_op op = he_translation_node(totals->t)->op;
  sample s = {totals->t, &totals->t->graph, count, .rows = (double)HE_MAX(rows, 1)};
  for (unsigned i = 0; i < SUMS; i++)
    s.sums[i] = needs(op, i) ? he_totals_take(totals, NULL) : HE_GRAPH_ZERO;
  describe(&s, totals, X, call->x.number, rows);
  describe(&s, totals, Y, call->y.number, rows);
  he_meaning value = he_meaning_of(total(&s, X));
  const he_bounds mean = he_bounds_average(s.bounds[X], s.rows);
  switch (op) {
  case HE_OP_SUM:
    value.number.bounds = he_bounds_product(mean, (he_bounds){1, s.rows, 1, 0, 0});
    return value;
  case HE_OP_MEAN:
    value = ratio(&s, value.number, he_fraction_of(count));
    value.number.bounds = mean;
    return value;
  case HE_OP_VAR:
    return covariance(&s, X, X);
  case HE_OP_SD:
    return deviation(&s);
  case HE_OP_COV:
    return covariance(&s, X, Y);
  case HE_OP_CORR:
    return correlation(&s);
  case HE_OP_SLOPE:
    return slope(&s);
  default:
    return intercept(&s);
  }
}
