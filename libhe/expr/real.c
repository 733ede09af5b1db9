#include "expr/real.h"

#include "expr/form.h"

static bool is_exact(const he_meaning *x) {
  return x->number.bounds.error == 0;
}

/* A root is of an exact number. */
static bool is_fraction_or_root(const he_meaning *x) {
  return x->curve <= HE_ROOT && is_exact(x);
}

static he_meaning on_curve(const he_translation *t, he_curve curve, he_fraction number) {
  he_meaning value = he_meaning_of(number);
  value.curve = curve;
  value.precision = he_precision_of(t->precision, t->node);
  return value;
}

static void set_number(he_meaning *value, he_curve curve, he_fraction number) {
  value->curve = curve;
  value->number = number;
  value->zeroed = HE_ABSENT;
}

void he_real_settle(he_translation *t, he_meaning *value) {
  he_graph *graph = &t->graph;
  if (value->curve == HE_LINE)
    return;
  /* Bounds are rounded outward, so the limit itself comes out a little above. */
  if (value->curve == HE_EXP &&
      he_fraction_bounds(graph, value->number).high > HE_MAX_EXP_ARGUMENT + 1e-6)
    HE_REFUSE_IN(t, HE_ERR_LIMIT, he_translation_node(t)->span,
                 "exp takes at most %d, and its argument's range goes higher: narrow the types, or "
                 "write exp(min(x, 20))",
                 HE_MAX_EXP_ARGUMENT);
  if (he_translation_failed(t))
    return;
  set_number(value, HE_LINE,
             value->curve == HE_ROOT
                 ? he_approximate(graph, value->number, true, value->precision)
                 : he_curve_at(graph, value->curve, value->number, value->precision));
}

static void square_under_root(he_graph *graph, he_meaning *x, const he_meaning *root) {
  if (x->curve == HE_ROOT)
    return;
  set_number(x, HE_ROOT, he_fraction_product(graph, x->number, he_fraction_abs(graph, x->number)));
  x->precision = root->precision;
}

void he_real_match(he_translation *t, he_meaning *x, he_meaning *y) {
  if ((x->curve == HE_ROOT || y->curve == HE_ROOT) && is_fraction_or_root(x) &&
      is_fraction_or_root(y)) {
    square_under_root(&t->graph, x, y);
    square_under_root(&t->graph, y, x);
    x->precision = y->precision = HE_MAX(x->precision, y->precision);
  } else {
    he_real_settle(t, x);
    he_real_settle(t, y);
  }
}

/* ---- Comparisons -------------------------------------------------------------------------- */

/* A curve passes a public number where its argument passes another, so none need be worked out. */
static bool drop_curve(he_graph *graph, he_meaning *x, he_meaning *constant) {
  if (x->curve <= HE_ROOT || !is_exact(x) || x->number.denominator != HE_GRAPH_ONE ||
      constant->curve != HE_LINE || !is_exact(constant))
    return false;
  mpq_t value;
  mpq_init(value);
  const size_t bits = he_graph_bits(graph, he_fraction_widest(graph, x->number));
  const bool drops = he_fraction_value(value, graph, constant->number) &&
                     he_curve_inverse(value, x->curve, value, bits);
  if (drops) {
    x->curve = HE_LINE;
    constant->number = he_fraction_constant(graph, value);
  }
  mpq_clear(value);
  return drops;
}

uint32_t he_real_less(he_translation *t, he_meaning x, he_meaning y) {
  he_graph *graph = &t->graph;
  if (!drop_curve(graph, &x, &y) && !drop_curve(graph, &y, &x))
    he_real_match(t, &x, &y);
  const double error = he_up(x.number.bounds.error + y.number.bounds.error);
  he_translation_demand(t, error, 2 * t->precision->tolerance);
  if (error > 0)
    x.number = he_fraction_sum(graph, x.number, he_fraction_about(graph, error));
  return he_fraction_less(graph, x.number, y.number);
}

uint32_t he_real_equal(he_translation *t, he_meaning x, he_meaning y) {
  he_graph *graph = &t->graph;
  if (is_fraction_or_root(&x) && is_fraction_or_root(&y)) {
    he_real_match(t, &x, &y);
    return he_fraction_equal(graph, x.number, y.number);
  }
  const uint32_t below = he_real_less(t, x, y);
  return he_graph_not(graph, he_graph_binary(graph, HE_GRAPH_OR, below, he_real_less(t, y, x)));
}

uint32_t he_real_truth(he_translation *t, he_meaning x) {
  if (is_fraction_or_root(&x))
    return he_graph_unary(&t->graph, HE_GRAPH_NONZERO, x.number.numerator);
  return he_graph_not(&t->graph, he_real_equal(t, x, he_meaning_of_step(HE_GRAPH_ZERO)));
}

/* ---- Arithmetic --------------------------------------------------------------------------- */

/* A value that is not exact can be told from 0 only if it cannot come arbitrarily near. This gives
 * a size that parts the computed values of 0 from all others. */
static he_fraction parting_from_zero(he_translation *t, he_bounds x, const char *what) {
  if (x.least == 0)
    HE_REFUSE(t,
              "%s can come so near to 0 that no number of places would be enough: round it first, "
              "as in round(x, 4)",
              what);
  he_translation_demand(t, x.error, x.least / 4);
  return he_fraction_about(&t->graph, x.least / 4);
}

he_meaning he_real_quotient(he_translation *t, he_meaning x, he_meaning y) {
  he_graph *graph = &t->graph;
  he_real_match(t, &x, &y);
  const he_bounds divisor = he_fraction_bounds(graph, y.number);
  uint32_t zero;
  he_meaning out = on_curve(t, x.curve, he_fraction_quotient(graph, &zero, x.number, y.number));
  if (!is_exact(&y))
    zero = he_fraction_less(graph, he_fraction_abs(graph, y.number),
                            parting_from_zero(t, divisor, "this divisor"));
  if (divisor.low <= 0 && divisor.high >= 0)
    he_meaning_add_na(graph, &out, zero);
  return out;
}

static he_meaning power_of(he_translation *t, he_meaning base, uint32_t exponent_step) {
  he_graph *graph = &t->graph;
  mpz_t exponent;
  mpz_init_set(exponent, he_graph_low(graph, exponent_step));
  if (base.curve != HE_ROOT) {
    he_real_settle(t, &base);
  } else if (mpz_even_p(exponent)) {
    set_number(&base, HE_LINE, he_fraction_abs(graph, base.number));
    mpz_fdiv_q_2exp(exponent, exponent, 1);
  }
  he_fraction power = mpz_sgn(exponent) ? base.number : he_fraction_of(HE_GRAPH_ONE);
  for (size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit-- > 0 && !he_translation_failed(t);) {
    power = he_fraction_product(graph, power, power);
    power.bounds.low = fmax(power.bounds.low, 0);
    if (mpz_tstbit(exponent, bit))
      power = he_fraction_product(graph, power, base.number);
    he_translation_check_width(t, he_fraction_widest(graph, power));
  }
  mpz_clear(exponent);
  return on_curve(t, base.curve, power);
}

static he_meaning root_of(he_translation *t, he_meaning x) {
  he_graph *graph = &t->graph;
  he_real_settle(t, &x);
  const he_bounds bounds = he_fraction_bounds(graph, x.number);
  he_meaning out = on_curve(t, HE_ROOT, x.number);
  if (bounds.low < 0)
    he_meaning_add_na(graph, &out, he_real_less(t, x, he_meaning_of_step(HE_GRAPH_ZERO)));
  out.number.bounds = bounds;
  out.number.bounds.low = fmax(bounds.low, 0);
  out.number.bounds.high = fmax(bounds.high, 0);
  if (!is_exact(&out))
    he_real_settle(t, &out);
  return out;
}

static he_meaning log_of(he_translation *t, he_meaning x) {
  he_graph *graph = &t->graph;
  he_real_settle(t, &x);
  const he_bounds bounds = he_fraction_bounds(graph, x.number);
  const he_fraction parting = parting_from_zero(t, bounds, "the argument of this log");
  he_meaning out = on_curve(t, HE_LOG, x.number);
  if (bounds.low <= 0)
    he_meaning_add_na(graph, &out,
                      is_exact(&x)
                          ? he_graph_binary(graph, HE_GRAPH_LESS, x.number.numerator, HE_GRAPH_ONE)
                          : he_fraction_less(graph, x.number, parting));
  return out;
}

he_meaning he_real_round(he_translation *t, he_meaning x, he_rounding rounding, int places) {
  he_graph *graph = &t->graph;
  if (x.curve != HE_ROOT)
    he_real_settle(t, &x);
  const bool root = x.curve == HE_ROOT;
  const he_fraction scaled = he_fraction_scaled(graph, x.number, 10, root ? 2 * places : places);
  he_translation_demand(t, x.number.bounds.error, t->precision->tolerance);
  he_translation_demand(t, scaled.bounds.error, 0.011);
  he_meaning out = he_meaning_of(he_round(graph, scaled, root, rounding));
  he_meaning_share_na(graph, &out, &x);
  if (out.number.numerator == x.number.numerator)
    out.zeroed = x.zeroed;
  return out;
}

static he_meaning rounded(he_translation *t, he_op op, he_meaning x) {
  he_graph *graph = &t->graph;
  const int places = he_form_places_asked(t);
  if (op == HE_OP_CEIL) {
    if (x.curve != HE_ROOT)
      he_real_settle(t, &x);
    set_number(&x, x.curve, he_fraction_negated(graph, x.number));
    return he_meaning_of(he_fraction_negated(graph, he_real_round(t, x, HE_DOWNWARD, 0).number));
  }
  const he_rounding rounding = op == HE_OP_TRUNC   ? HE_TO_ZERO
                               : op == HE_OP_FLOOR ? HE_DOWNWARD
                                                   : HE_TO_NEAREST;
  const he_fraction number =
      he_fraction_scaled(graph, he_real_round(t, x, rounding, places).number, 10, -places);
  return he_meaning_of(places < 0 ? he_fraction_expanded(graph, number) : number);
}

static he_meaning calculate(he_translation *t, he_op op, he_meaning x, he_meaning y) {
  he_graph *graph = &t->graph;
  switch (op) {
  case HE_OP_NEGATE:
  case HE_OP_ABS:
    if (x.curve != HE_ROOT)
      he_real_settle(t, &x);
    return on_curve(t, x.curve,
                    (op == HE_OP_ABS ? he_fraction_abs : he_fraction_negated)(graph, x.number));
  case HE_OP_ADD:
  case HE_OP_SUBTRACT:
    he_real_settle(t, &x);
    he_real_settle(t, &y);
    return he_meaning_of(
        (op == HE_OP_ADD ? he_fraction_sum : he_fraction_difference)(graph, x.number, y.number));
  case HE_OP_MULTIPLY:
    he_real_match(t, &x, &y);
    return on_curve(t, x.curve, he_fraction_product(graph, x.number, y.number));
  case HE_OP_DIVIDE:
    return he_real_quotient(t, x, y);
  case HE_OP_POWER:
    return power_of(t, x, y.number.numerator);
  case HE_OP_SQRT:
    return root_of(t, x);
  case HE_OP_LOG:
    return log_of(t, x);
  case HE_OP_EXP:
  case HE_OP_LOGISTIC:
    he_real_settle(t, &x);
    return on_curve(t, op == HE_OP_EXP ? HE_EXP : HE_LOGISTIC, x.number);
  default:
    return rounded(t, op, x);
  }
}

he_meaning he_real_operation(he_translation *t) {
  const he_syntax_node *node = he_translation_node(t);
  const he_meaning *first = &t->operands[0], *last = &t->operands[node->operand_count - 1];
  he_meaning out = calculate(t, node->op, *first, *last);
  he_meaning_share_na(&t->graph, &out, first);
  he_meaning_share_na(&t->graph, &out, last);
  /* A change of unit leaves the numerator as it was. */
  for (const he_meaning *in = first; in <= last; in++)
    if (out.number.numerator == in->number.numerator && out.na == in->na && in->zeroed != HE_ABSENT)
      out.zeroed = in->zeroed;
  return out;
}
