/* The language on plain numbers. It checks the circuits, so it uses only the tree and GMP. */
#include "base/memory.h"
#include "expr/tree.h"

typedef struct {
  mpz_t number;
  he_width declared;
  bool divided_by_zero; /* somewhere that the number depends on */
} value;

static void reduce(mpz_t x, he_width width) {
  mpz_fdiv_r_2exp(x, x, width.bits);
  if (width.is_signed && mpz_tstbit(x, width.bits - 1U))
    mpz_cdiv_r_2exp(x, x, width.bits);
}

static void power(mpz_t out, const mpz_t base, const mpz_t exponent, unsigned wrap_bits) {
  if (wrap_bits) {
    mpz_t modulus;
    mpz_init(modulus);
    mpz_setbit(modulus, wrap_bits);
    mpz_powm(out, base, exponent, modulus);
    mpz_clear(modulus);
  } else if (mpz_cmpabs_ui(base, 1) <= 0 && mpz_sgn(exponent) > 0) {
    mpz_pow_ui(out, base, mpz_odd_p(exponent) ? 1 : 2);
  } else {
    mpz_pow_ui(out, base, mpz_get_ui(exponent));
  }
}

/* Past HE_MAX_BITS places, a shift that lowering accepts has only sign bits left. */
static mp_bitcnt_t places(const mpz_t count, unsigned wrap_bits) {
  if (wrap_bits)
    return mpz_fdiv_ui(count, wrap_bits);
  return mpz_cmp_ui(count, HE_MAX_BITS) > 0 ? HE_MAX_BITS : mpz_get_ui(count);
}

static void rotate(mpz_t out, const value *x, const mpz_t count, bool left) {
  const unsigned bits = x->declared.bits;
  const mp_bitcnt_t by = mpz_fdiv_ui(count, bits);
  for (unsigned i = 0; i < bits; i++)
    if (mpz_tstbit(x->number, i))
      mpz_setbit(out, (left ? i + by : i + bits - by) % bits);
  reduce(out, x->declared);
}

static unsigned count_bits(he_op op, const value *x) {
  const unsigned bits = x->declared.bits;
  unsigned count = 0;
  for (unsigned i = 0; i < bits; i++) {
    const int bit = mpz_tstbit(x->number, op == HE_OP_CLZ ? bits - 1 - i : i);
    if (bit && op != HE_OP_POPCOUNT)
      break;
    count += bit == (op == HE_OP_POPCOUNT);
  }
  return count;
}

static bool holds(he_op op, const mpz_t x, const mpz_t y) {
  const int order = mpz_cmp(x, y);
  switch (op) {
  case HE_OP_LESS:
    return order < 0;
  case HE_OP_AT_MOST:
    return order <= 0;
  case HE_OP_GREATER:
    return order > 0;
  case HE_OP_AT_LEAST:
    return order >= 0;
  case HE_OP_EQUAL:
    return order == 0;
  case HE_OP_UNEQUAL:
    return order != 0;
  case HE_OP_BOTH:
    return mpz_sgn(x) && mpz_sgn(y);
  case HE_OP_EITHER:
    return mpz_sgn(x) || mpz_sgn(y);
  default:
    return mpz_sgn(x) == 0;
  }
}

/* `out` starts at 0. */
static void calculate(mpz_t out, const he_syntax_node *node, const value *in[3],
                      unsigned wrap_bits) {
  mpz_srcptr x = in[0]->number, y = in[1]->number;
  switch (node->op) {
  case HE_OP_COPY:
    mpz_set(out, x);
    break;
  case HE_OP_CAST:
    mpz_set(out, x);
    reduce(out, node->cast);
    break;
  case HE_OP_NEGATE:
    mpz_neg(out, x);
    break;
  case HE_OP_COMPLEMENT:
    mpz_com(out, x);
    break;
  case HE_OP_ADD:
    mpz_add(out, x, y);
    break;
  case HE_OP_SUBTRACT:
    mpz_sub(out, x, y);
    break;
  case HE_OP_MULTIPLY:
    mpz_mul(out, x, y);
    break;
  case HE_OP_DIVIDE:
    mpz_sgn(y) ? mpz_tdiv_q(out, x, y) : mpz_set_si(out, -1);
    break;
  case HE_OP_REMAINDER:
    mpz_sgn(y) ? mpz_tdiv_r(out, x, y) : mpz_set(out, x);
    break;
  case HE_OP_POWER:
    power(out, x, y, wrap_bits);
    break;
  case HE_OP_AND:
    mpz_and(out, x, y);
    break;
  case HE_OP_OR:
    mpz_ior(out, x, y);
    break;
  case HE_OP_XOR:
    mpz_xor(out, x, y);
    break;
  case HE_OP_SHIFT_LEFT:
    mpz_mul_2exp(out, x, places(y, wrap_bits));
    break;
  case HE_OP_SHIFT_RIGHT:
    mpz_fdiv_q_2exp(out, x, places(y, wrap_bits));
    break;
  case HE_OP_SELECT:
    mpz_set(out, mpz_sgn(x) ? y : in[2]->number);
    break;
  case HE_OP_ABS:
    mpz_abs(out, x);
    break;
  case HE_OP_SQRT:
    if (mpz_sgn(x) > 0)
      mpz_sqrt(out, x);
    break;
  case HE_OP_MIN:
    mpz_set(out, mpz_cmp(x, y) < 0 ? x : y);
    break;
  case HE_OP_MAX:
    mpz_set(out, mpz_cmp(x, y) > 0 ? x : y);
    break;
  case HE_OP_ROTATE_LEFT:
  case HE_OP_ROTATE_RIGHT:
    rotate(out, in[0], y, node->op == HE_OP_ROTATE_LEFT);
    break;
  case HE_OP_POPCOUNT:
  case HE_OP_CLZ:
  case HE_OP_CTZ:
    mpz_set_ui(out, count_bits(node->op, in[0]));
    break;
  default:
    mpz_set_ui(out, holds(node->op, x, y));
  }
}

static he_width if_same(he_width a, he_width b) {
  return a.bits == b.bits && a.is_signed == b.is_signed ? a : (he_width){0};
}

static bool holds_all(he_width outer, he_width inner) {
  return outer.is_signed == inner.is_signed ? outer.bits >= inner.bits
                                            : outer.is_signed && outer.bits > inner.bits;
}

static he_width declared_width(const he_syntax_node *node, const value *in[3]) {
  const he_width first = in[0]->declared;
  switch (node->op) {
  case HE_OP_CAST:
    return node->cast;
  case HE_OP_COPY:
  case HE_OP_ROTATE_LEFT:
  case HE_OP_ROTATE_RIGHT:
    return first;
  case HE_OP_COMPLEMENT:
    return first.is_signed ? first : (he_width){0};
  case HE_OP_AND:
  case HE_OP_OR:
  case HE_OP_XOR:
  case HE_OP_MIN:
  case HE_OP_MAX:
    return if_same(first, in[1]->declared);
  case HE_OP_SELECT:
    return if_same(in[1]->declared, in[2]->declared);
  default:
    return (he_width){0};
  }
}

/* A division that a condition guards against does not count. */
static bool depends_on_zero_divisor(he_op op, const value *in[3]) {
  const bool is_true = mpz_sgn(in[0]->number) != 0;
  if (in[0]->divided_by_zero)
    return true;
  if (op == HE_OP_SELECT)
    return in[is_true ? 1 : 2]->divided_by_zero;
  if (op == (is_true ? HE_OP_EITHER : HE_OP_BOTH))
    return false;
  const bool divides = op == HE_OP_DIVIDE || op == HE_OP_REMAINDER;
  return in[1]->divided_by_zero || (divides && mpz_sgn(in[1]->number) == 0);
}

static void evaluate_operator(value *out, const he_syntax_node *node, const value *values,
                              unsigned wrap_bits) {
  const value *in[3];
  for (unsigned i = 0; i < 3; i++)
    in[i] = &values[node->operands[i < he_op_operands(node->op) ? i : 0]];
  calculate(out->number, node, in, wrap_bits);
  out->declared = declared_width(node, in);
  out->divided_by_zero = depends_on_zero_divisor(node->op, in);
}

static he_status evaluate(value *out, const he_expr *expr, const he_syntax_node *node,
                          const value *values, const he_binding *bindings, const mpz_srcptr *inputs,
                          he_error *error) {
  if (he_op_is_over_column(node->op))
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, node->span, "%s needs the columns of a table",
                      he_op_name(node->op));
  if (node->op == HE_OP_INPUT) {
    const he_type *type = bindings[node->item].type;
    HE_TRY(he_type_check(type, inputs[node->item], error));
    mpz_set(out->number, inputs[node->item]);
    if (type->declared && !expr->inputs[node->item].is_literal)
      out->declared = (he_width){(uint16_t)he_type_bits(type), he_type_is_signed(type)};
  } else if (node->op == HE_OP_LITERAL) {
    mpz_set(out->number, expr->numbers[node->item]);
  } else {
    evaluate_operator(out, node, values, node->wraps ? expr->wrap.bits : 0);
  }
  if (node->wraps)
    reduce(out->number, expr->wrap);
  if (!out->declared.bits || (node->wraps && !holds_all(expr->wrap, out->declared)))
    out->declared = expr->wrap;
  return HE_OK;
}

he_status he_expr_interpret(const he_expr *expr, const mpz_ptr *outputs, bool *divided_by_zero,
                            const he_binding *bindings, const mpz_srcptr *inputs, he_error *error) {
  value *values = he_alloc(expr->node_count, sizeof *values);
  if (!values)
    return HE_FAIL_MEMORY(error);
  he_status status = HE_OK;
  for (size_t i = 0; i < expr->node_count; i++) {
    mpz_init(values[i].number);
    if (status == HE_OK && expr->nodes[i].live)
      status = evaluate(&values[i], expr, &expr->nodes[i], values, bindings, inputs, error);
  }
  bool any_zero_divisor = false;
  for (size_t i = 0; i < expr->output_count && status == HE_OK; i++) {
    const value *output = &values[expr->outputs[i].node];
    mpz_set(outputs[i], output->number);
    any_zero_divisor |= output->divided_by_zero;
  }
  if (divided_by_zero && status == HE_OK)
    *divided_by_zero = any_zero_divisor;
  for (size_t i = 0; i < expr->node_count; i++)
    he_mpz_clear_secret(values[i].number);
  he_free(values);
  return status;
}
