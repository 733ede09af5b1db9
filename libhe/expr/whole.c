#include "expr/whole.h"

static uint32_t wrapped(he_translation *t, uint32_t step) {
  return he_translation_node(t)->wraps ? he_graph_wrap(&t->graph, step, t->expr->wrap) : step;
}

/* ---- Powers ------------------------------------------------------------------------------- */

/* An odd power rises with its base, which the ranges of its two factors do not show. */
static uint32_t narrow_odd_power(he_graph *graph, uint32_t power, uint32_t base,
                                 unsigned long exponent) {
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  mpz_pow_ui(low, he_graph_range(graph, base)->low, exponent);
  mpz_pow_ui(high, he_graph_range(graph, base)->high, exponent);
  power = he_graph_narrow(graph, power, low, high);
  mpz_clears(low, high, NULL);
  return power;
}

/* From the exponent's top bit down. An exact power stops as soon as it is too wide. */
static uint32_t square_and_multiply(he_translation *t, uint32_t base, const mpz_t exponent) {
  he_graph *graph = &t->graph;
  unsigned long so_far = 1;
  uint32_t power = base;
  for (size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit-- > 0 && !he_translation_failed(t);) {
    const unsigned is_odd = (unsigned)mpz_tstbit(exponent, bit);
    so_far = 2 * so_far + is_odd;
    power = wrapped(t, he_graph_binary(graph, HE_GRAPH_MULTIPLY, power, power));
    if (is_odd)
      power = wrapped(t, he_graph_binary(graph, HE_GRAPH_MULTIPLY, power, base));
    if (is_odd && !he_translation_node(t)->wraps && graph->failure == HE_OK)
      power = narrow_odd_power(graph, power, base, so_far);
    he_graph_charge(graph, power);
    he_translation_check_width(t, power);
    t->refusal = he_translation_status(t);
  }
  return power;
}

static uint32_t power_of(he_translation *t, uint32_t base, uint32_t exponent_step) {
  const he_type *range = he_graph_range(&t->graph, base);
  const bool is_sign = mpz_cmp_si(range->low, -1) >= 0 && mpz_cmp_si(range->high, 1) <= 0;
  mpz_t exponent;
  mpz_init_set(exponent, he_graph_low(&t->graph, exponent_step));
  if (is_sign && mpz_sgn(exponent) > 0)
    mpz_set_ui(exponent, mpz_odd_p(exponent) ? 1 : 2);
  const uint32_t power = mpz_sgn(exponent) ? square_and_multiply(t, base, exponent) : HE_GRAPH_ONE;
  mpz_clear(exponent);
  return power;
}

/* ---- Shifts and rotations ----------------------------------------------------------------- */

/* A count that is never negative, and is congruent to `count` modulo `bits`. */
static uint32_t lifted(he_graph *graph, uint32_t count, unsigned bits) {
  if (bits == 1)
    return HE_GRAPH_ZERO;
  if ((bits & (bits - 1)) == 0)
    return he_graph_wrap(graph, count, (he_width){(uint16_t)__builtin_ctz(bits), false});
  mpz_t lift;
  mpz_init(lift);
  mpz_fdiv_q_ui(lift, he_graph_range(graph, count)->low, bits);
  mpz_mul_si(lift, lift, mpz_sgn(lift) < 0 ? -(long)bits : 0);
  count = he_graph_binary(graph, HE_GRAPH_ADD, count, he_graph_constant(graph, lift));
  mpz_clear(lift);
  return count;
}

static uint32_t modulo(he_graph *graph, uint32_t count, unsigned bits) {
  count = lifted(graph, count, bits);
  if (mpz_cmp_ui(he_graph_range(graph, count)->high, bits) < 0)
    return count;
  return he_graph_binary(graph, HE_GRAPH_REMAINDER, count, he_graph_small(graph, bits));
}

static uint32_t shifted(he_translation *t, uint32_t x, uint32_t count) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_node(t);
  const bool left = node->op == HE_OP_SHIFT_LEFT;
  if (node->wraps)
    count = modulo(graph, count, t->expr->wrap.bits);
  else if (he_type_is_signed(he_graph_range(graph, count)))
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, node->last, "%s",
                 t->operands[1].form.secrecy == HE_PUBLIC
                     ? "the shift count is negative: it must be 0 or more"
                     : "the shift count's range has negative numbers: give it an unsigned type, or "
                       "a cast such as u5(n)");
  if (left && x == HE_GRAPH_ZERO)
    count = HE_GRAPH_ZERO;
  if (left && mpz_cmp_ui(he_graph_high(graph, count), HE_MAX_BITS) > 0)
    he_translation_too_wide(t, he_graph_is_constant(graph, count)
                                   ? ""
                                   : "; narrow the count with a type or a cast, such as u5(n)");
  if (he_translation_failed(t))
    return HE_GRAPH_ZERO;
  return he_graph_binary(graph, left ? HE_GRAPH_SHIFT_LEFT : HE_GRAPH_SHIFT_RIGHT, x, count);
}

/* ---- Any operator ------------------------------------------------------------------------- */

static const he_graph_op graph_ops[HE_OPS] = {
    [HE_OP_COMPLEMENT] = HE_GRAPH_COMPLEMENT,
    [HE_OP_ADD] = HE_GRAPH_ADD,
    [HE_OP_SUBTRACT] = HE_GRAPH_SUBTRACT,
    [HE_OP_MULTIPLY] = HE_GRAPH_MULTIPLY,
    [HE_OP_DIVIDE] = HE_GRAPH_QUOTIENT,
    [HE_OP_REMAINDER] = HE_GRAPH_REMAINDER,
    [HE_OP_AND] = HE_GRAPH_AND,
    [HE_OP_OR] = HE_GRAPH_OR,
    [HE_OP_XOR] = HE_GRAPH_XOR,
    [HE_OP_ABS] = HE_GRAPH_ABS,
    [HE_OP_SQRT] = HE_GRAPH_SQRT,
    [HE_OP_ROTATE_LEFT] = HE_GRAPH_ROTATE_LEFT,
    [HE_OP_ROTATE_RIGHT] = HE_GRAPH_ROTATE_RIGHT,
    [HE_OP_POPCOUNT] = HE_GRAPH_POPCOUNT,
    [HE_OP_CLZ] = HE_GRAPH_CLZ,
    [HE_OP_CTZ] = HE_GRAPH_CTZ,
};

/* A rotation or a count of bits. */
static uint32_t over_declared_width(he_translation *t, uint32_t x, uint32_t y) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_node(t);
  const he_width width = t->operands[0].form.declared;
  if (!width.bits) {
    HE_REFUSE(t, "%s needs a declared width: give its operand a type, or a cast such as u32(x)",
              he_op_name(node->op));
    return HE_GRAPH_ZERO;
  }
  if (node->operand_count == 1)
    return he_graph_over_bits(graph, graph_ops[node->op], x, width.bits, HE_GRAPH_ZERO);
  const uint32_t count = lifted(graph, y, width.bits);
  return he_graph_wrap(graph, he_graph_over_bits(graph, graph_ops[node->op], x, width.bits, count),
                       width);
}

static uint32_t step_of(he_translation *t, uint32_t x, uint32_t y) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_node(t);
  switch (node->op) {
  case HE_OP_CAST:
    return he_graph_wrap(graph, x, node->cast);
  case HE_OP_NEGATE:
    return he_graph_binary(graph, HE_GRAPH_SUBTRACT, HE_GRAPH_ZERO, x);
  case HE_OP_POWER:
    return power_of(t, x, y);
  case HE_OP_SHIFT_LEFT:
  case HE_OP_SHIFT_RIGHT:
    return shifted(t, x, y);
  case HE_OP_ROTATE_LEFT:
  case HE_OP_ROTATE_RIGHT:
  case HE_OP_POPCOUNT:
  case HE_OP_CLZ:
  case HE_OP_CTZ:
    return over_declared_width(t, x, y);
  default:
    return node->operand_count == 1 ? he_graph_unary(graph, graph_ops[node->op], x)
                                    : he_graph_binary(graph, graph_ops[node->op], x, y);
  }
}

/* The circuit gives -1 for x/0 and x for x%0. Those need no room, since the value is then NA. */
static void exclude_zero_divisor(he_graph *graph, he_meaning *out, he_graph_op op, uint32_t x,
                                 uint32_t y) {
  const uint32_t zero = he_graph_unary(graph, HE_GRAPH_ZERO_DIVISOR, y),
                 all = out->number.numerator;
  const bool is_only_cause = out->na == HE_GRAPH_ZERO;
  he_meaning_add_na(graph, out, zero);
  if (he_graph_is_constant(graph, zero))
    return;
  if (x == y) {
    out->number = he_fraction_of(op == HE_GRAPH_QUOTIENT ? HE_GRAPH_ONE : HE_GRAPH_ZERO);
    return;
  }
  he_type range;
  he_type_init(&range);
  he_range_of_division(&range, op, he_graph_range(graph, x), he_graph_range(graph, y));
  const he_width width = he_width_of(&range);
  out->number.bounds = he_bounds_of_range(range.low, range.high);
  he_type_clear(&range);
  out->number.numerator = he_graph_wrap(graph, all, width);
  if (op == HE_GRAPH_QUOTIENT && is_only_cause && out->na == zero) {
    const uint32_t ones = he_graph_select(graph, zero, he_graph_small(graph, -1), HE_GRAPH_ZERO);
    out->zeroed = he_graph_wrap(graph, he_graph_binary(graph, HE_GRAPH_XOR, all, ones), width);
  }
}

static bool is_zero_under_na(const he_meaning *value) {
  return value->na == HE_GRAPH_ZERO || value->zeroed == value->number.numerator;
}

he_meaning he_whole_operation(he_translation *t) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_node(t);
  const he_meaning *first = &t->operands[0], *last = &t->operands[node->operand_count - 1];
  const uint32_t x = first->number.numerator, y = last->number.numerator;
  he_meaning out = he_meaning_of_step(step_of(t, x, y));
  he_meaning_share_na(graph, &out, first);
  he_meaning_share_na(graph, &out, last);
  if ((node->op == HE_OP_DIVIDE || node->op == HE_OP_REMAINDER) && !node->wraps)
    exclude_zero_divisor(graph, &out, graph_ops[node->op], x, y);
  if (node->op == HE_OP_MULTIPLY && is_zero_under_na(first) && is_zero_under_na(last))
    out.zeroed = out.number.numerator;
  return out;
}
