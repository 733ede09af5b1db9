#include "expr/translate.h"

enum { BITS_PER_MEMORY_CHECK = 1 << 22 };

he_status he_translation_init(he_translation *out, const he_expr *expr, const he_binding *bindings,
                              he_error *error) {
  *out = (he_translation){.expr = expr, .bindings = bindings, .error = error};
  out->input_steps = he_alloc(expr->input_count, sizeof *out->input_steps);
  out->meanings = he_alloc(expr->node_count, sizeof *out->meanings);
  if (!out->input_steps || !out->meanings)
    return HE_FAIL_MEMORY(error);
  return he_graph_init(&out->graph, error);
}

void he_translation_clear(he_translation *translation) {
  he_graph_clear(&translation->graph);
  he_free(translation->input_steps);
  he_free(translation->meanings);
}

static he_status too_wide(const he_translation *t, const he_syntax_node *node, const char *advice) {
  return HE_FAIL_IN(t->error, HE_ERR_LIMIT, node->span,
                    "this result is too large: it can be wider than the limit of %d bits%s",
                    HE_MAX_BITS, advice);
}

he_status he_translation_check(he_translation *translation, const he_syntax_node *node,
                               uint32_t step) {
  HE_TRY(he_graph_status(&translation->graph, node->span, translation->error));
  if (he_type_bits(he_graph_range(&translation->graph, step)) > HE_MAX_BITS)
    return too_wide(translation, node, "");
  if (translation->graph.range_bits < translation->checked_bits + BITS_PER_MEMORY_CHECK)
    return HE_OK;
  translation->checked_bits = translation->graph.range_bits;
  return he_expr_check_memory(translation->expr, translation->checked_bits, translation->error);
}

static uint32_t wrapped(he_translation *t, const he_syntax_node *node, uint32_t step) {
  return node->wraps ? he_graph_wrap(&t->graph, step, t->expr->wrap) : step;
}

static uint32_t truth(he_graph *graph, uint32_t x) {
  return he_graph_unary(graph, HE_GRAPH_NONZERO, x);
}

static uint32_t opposite(he_graph *graph, uint32_t condition) {
  return he_graph_binary(graph, HE_GRAPH_XOR, condition, he_graph_small(graph, 1));
}

static uint32_t condition(he_graph *graph, he_op op, uint32_t x, uint32_t y) {
  switch (op) {
  case HE_OP_LESS:
    return he_graph_binary(graph, HE_GRAPH_LESS, x, y);
  case HE_OP_GREATER:
    return he_graph_binary(graph, HE_GRAPH_LESS, y, x);
  case HE_OP_AT_LEAST:
    return opposite(graph, he_graph_binary(graph, HE_GRAPH_LESS, x, y));
  case HE_OP_AT_MOST:
    return opposite(graph, he_graph_binary(graph, HE_GRAPH_LESS, y, x));
  case HE_OP_EQUAL:
    return he_graph_binary(graph, HE_GRAPH_EQUAL, x, y);
  case HE_OP_UNEQUAL:
    return opposite(graph, he_graph_binary(graph, HE_GRAPH_EQUAL, x, y));
  case HE_OP_NOT:
    return opposite(graph, truth(graph, x));
  default:
    x = truth(graph, x);
    return he_graph_binary(graph, op == HE_OP_BOTH ? HE_GRAPH_AND : HE_GRAPH_OR, x,
                           truth(graph, y));
  }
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
static he_status square_and_multiply(he_translation *t, uint32_t *out, const he_syntax_node *node,
                                     uint32_t base, const mpz_t exponent) {
  he_graph *graph = &t->graph;
  unsigned long so_far = 1;
  *out = base;
  for (size_t bit = mpz_sizeinbase(exponent, 2) - 1; bit-- > 0;) {
    const unsigned is_odd = (unsigned)mpz_tstbit(exponent, bit);
    so_far = 2 * so_far + is_odd;
    *out = wrapped(t, node, he_graph_binary(graph, HE_GRAPH_MULTIPLY, *out, *out));
    if (is_odd)
      *out = wrapped(t, node, he_graph_binary(graph, HE_GRAPH_MULTIPLY, *out, base));
    if (is_odd && !node->wraps && graph->failure == HE_OK)
      *out = narrow_odd_power(graph, *out, base, so_far);
    he_graph_charge(graph, *out);
    HE_TRY(he_translation_check(t, node, *out));
  }
  return HE_OK;
}

static he_status translate_power(he_translation *t, uint32_t *out, const he_syntax_node *node,
                                 uint32_t base, uint32_t exponent_step) {
  const he_type *range = he_graph_range(&t->graph, base);
  const bool is_sign = mpz_cmp_si(range->low, -1) >= 0 && mpz_cmp_si(range->high, 1) <= 0;
  mpz_t exponent;
  mpz_init_set(exponent, he_graph_range(&t->graph, exponent_step)->low);
  if (is_sign && mpz_sgn(exponent) > 0)
    mpz_set_ui(exponent, mpz_odd_p(exponent) ? 1 : 2);
  he_status status = HE_OK;
  if (mpz_sgn(exponent) == 0)
    *out = he_graph_small(&t->graph, 1);
  else
    status = square_and_multiply(t, out, node, base, exponent);
  mpz_clear(exponent);
  return status;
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

static he_status translate_shift(he_translation *t, uint32_t *out, const he_syntax_node *node,
                                 uint32_t x, uint32_t count) {
  he_graph *graph = &t->graph;
  const bool left = node->op == HE_OP_SHIFT_LEFT;
  if (node->wraps)
    count = modulo(graph, count, t->expr->wrap.bits);
  if (left && x == HE_GRAPH_ZERO)
    count = HE_GRAPH_ZERO;
  if (left && mpz_cmp_ui(he_graph_range(graph, count)->high, HE_MAX_BITS) > 0)
    return too_wide(t, node,
                    he_type_is_constant(he_graph_range(graph, count))
                        ? ""
                        : "; narrow the count with a type or a cast, such as u5(n)");
  *out = he_graph_binary(graph, left ? HE_GRAPH_SHIFT_LEFT : HE_GRAPH_SHIFT_RIGHT, x, count);
  return HE_OK;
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
    [HE_OP_MIN] = HE_GRAPH_MIN,
    [HE_OP_MAX] = HE_GRAPH_MAX,
    [HE_OP_ROTATE_LEFT] = HE_GRAPH_ROTATE_LEFT,
    [HE_OP_ROTATE_RIGHT] = HE_GRAPH_ROTATE_RIGHT,
    [HE_OP_POPCOUNT] = HE_GRAPH_POPCOUNT,
    [HE_OP_CLZ] = HE_GRAPH_CLZ,
    [HE_OP_CTZ] = HE_GRAPH_CTZ,
};

static bool is_rotation(he_op op) {
  return op == HE_OP_ROTATE_LEFT || op == HE_OP_ROTATE_RIGHT;
}

static bool is_bit_count(he_op op) {
  return op == HE_OP_POPCOUNT || op == HE_OP_CLZ || op == HE_OP_CTZ;
}

static bool is_shift(he_op op) {
  return op == HE_OP_SHIFT_LEFT || op == HE_OP_SHIFT_RIGHT;
}

static bool is_division(he_op op) {
  return op == HE_OP_DIVIDE || op == HE_OP_REMAINDER;
}

static he_status check_operands(const he_translation *t, const he_syntax_node *node,
                                const he_meaning in[3]) {
  const he_op op = node->op;
  const bool can_be_negative = he_type_is_signed(he_graph_range(&t->graph, in[1].step));
  if (is_division(op) && in[1].secrecy == HE_PUBLIC && in[1].step == HE_GRAPH_ZERO)
    return HE_FAIL_IN(t->error, HE_ERR_PROGRAM, node->last, "division by zero");
  if (op == HE_OP_POWER && in[1].secrecy != HE_PUBLIC)
    return HE_FAIL_IN(t->error, HE_ERR_PROGRAM, node->last,
                      "an exponent must be public, such as a literal; for exclusive or, write "
                      "xor(a, b)");
  if (op == HE_OP_POWER && can_be_negative)
    return HE_FAIL_IN(t->error, HE_ERR_PROGRAM, node->last,
                      "the exponent is negative: it must be 0 or more");
  if (is_shift(op) && !node->wraps && can_be_negative)
    return HE_FAIL_IN(t->error, HE_ERR_PROGRAM, node->last, "%s",
                      in[1].secrecy == HE_PUBLIC
                          ? "the shift count is negative: it must be 0 or more"
                          : "the shift count's range has negative numbers: give it an unsigned "
                            "type, or a cast such as u5(n)");
  if ((is_rotation(op) || is_bit_count(op)) && !in[0].declared.bits)
    return HE_FAIL_IN(t->error, HE_ERR_PROGRAM, node->span,
                      "%s needs a declared width: give its operand a type, or a cast such as "
                      "u32(x)",
                      he_op_name(op));
  return HE_OK;
}

static uint32_t plain_step(he_graph *graph, const he_syntax_node *node, const he_meaning in[3]) {
  const he_op op = node->op;
  const uint32_t x = in[0].step, y = in[1].step;
  const he_width width = in[0].declared;
  if (op == HE_OP_COPY)
    return x;
  if (op == HE_OP_CAST)
    return he_graph_wrap(graph, x, node->cast);
  if (op == HE_OP_NEGATE)
    return he_graph_binary(graph, HE_GRAPH_SUBTRACT, HE_GRAPH_ZERO, x);
  if (op == HE_OP_SELECT)
    return he_graph_select(graph, truth(graph, x), y, in[2].step);
  if (he_op_is_condition(op))
    return condition(graph, op, x, y);
  if (is_bit_count(op))
    return he_graph_over_bits(graph, graph_ops[op], x, width.bits, HE_GRAPH_ZERO);
  if (is_rotation(op)) {
    const uint32_t count = lifted(graph, y, width.bits);
    return he_graph_wrap(graph, he_graph_over_bits(graph, graph_ops[op], x, width.bits, count),
                         width);
  }
  if (he_op_operands(op) == 1)
    return he_graph_unary(graph, graph_ops[op], x);
  return he_graph_binary(graph, graph_ops[op], x, y);
}

/* A width survives the operations that can never leave it. */
static he_width kept_width(const he_syntax_node *node, const he_meaning in[3]) {
  const he_op op = node->op;
  const he_width a = in[op == HE_OP_SELECT ? 2 : 0].declared, b = in[1].declared;
  const bool picks_bits = op == HE_OP_AND || op == HE_OP_OR || op == HE_OP_XOR || op == HE_OP_MIN ||
                          op == HE_OP_MAX || op == HE_OP_SELECT;
  if (op == HE_OP_COPY || is_rotation(op) || (op == HE_OP_COMPLEMENT && a.is_signed) ||
      (picks_bits && a.bits == b.bits && a.is_signed == b.is_signed))
    return a;
  return node->cast;
}

static he_status translate_operator(he_translation *t, he_meaning *out,
                                    const he_syntax_node *node) {
  he_meaning in[3] = {{0}};
  for (unsigned i = 0; i < he_op_operands(node->op); i++) {
    in[i] = t->meanings[node->operands[i]];
    out->secrecy = HE_MAX(out->secrecy, in[i].secrecy);
    out->missing |= in[i].missing;
  }
  HE_TRY(check_operands(t, node, in));
  out->declared = kept_width(node, in);
  /* The server can see that it would divide by a count of no rows. */
  out->missing |=
      is_division(node->op) && in[1].secrecy == HE_COUNTED && in[1].step == HE_GRAPH_ZERO;
  t->graph.part = node->item;
  if (out->missing)
    return HE_OK;
  if (node->op == HE_OP_POWER)
    return translate_power(t, &out->step, node, in[0].step, in[1].step);
  if (is_shift(node->op))
    return translate_shift(t, &out->step, node, in[0].step, in[1].step);
  out->step = plain_step(&t->graph, node, in);
  return HE_OK;
}

static he_meaning input_meaning(const he_translation *t, uint32_t input) {
  const he_type *type = t->bindings[input].type;
  const bool is_public = he_type_is_constant(type) && !t->bindings[input].is_column;
  he_meaning meaning = {t->input_steps[input], .secrecy = is_public ? HE_PUBLIC : HE_SECRET};
  if (type->declared && !t->expr->inputs[input].is_literal)
    meaning.declared = (he_width){(uint16_t)he_type_bits(type), he_type_is_signed(type)};
  return meaning;
}

he_status he_translate(he_translation *translation, uint32_t node) {
  const he_syntax_node *found = &translation->expr->nodes[node];
  he_meaning meaning = {0};
  if (found->op == HE_OP_INPUT)
    meaning = input_meaning(translation, found->item);
  else if (found->op == HE_OP_LITERAL)
    meaning.step = he_graph_constant(&translation->graph, translation->expr->numbers[found->item]);
  else
    HE_TRY(translate_operator(translation, &meaning, found));
  return he_translate_as(translation, node, meaning);
}

/* A declared width always holds its value, or a rotation or a bit count would see other bits. */
static he_width width_after_wrapping(const he_translation *t, const he_syntax_node *node,
                                     he_meaning meaning) {
  const he_width own = meaning.declared, wrap = t->expr->wrap;
  const bool wrap_holds_own =
      wrap.is_signed >= own.is_signed && wrap.bits - wrap.is_signed >= own.bits - own.is_signed;
  if (own.bits && (!node->wraps || wrap_holds_own))
    return own;
  return he_range_fits(he_graph_range(&t->graph, meaning.step), wrap) ? wrap : (he_width){0};
}

he_status he_translate_as(he_translation *translation, uint32_t node, he_meaning meaning) {
  const he_syntax_node *found = &translation->expr->nodes[node];
  meaning.step = wrapped(translation, found, meaning.step);
  meaning.done = true;
  meaning.declared = width_after_wrapping(translation, found, meaning);
  translation->meanings[node] = meaning;
  /* The interpreter holds a number for each node, even where steps are shared. */
  he_graph_charge(&translation->graph, meaning.step);
  return he_translation_check(translation, found, meaning.step);
}
