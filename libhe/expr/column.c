#include "expr/column.h"

static he_status refuse_mixture(const he_expr *expr, he_column_use use, he_error *error) {
  const he_syntax_node *column = &expr->nodes[use.column];
  return HE_FAIL_IN(error, HE_ERR_PROGRAM, column->span,
                    "the column '%.60s' has a value for each row, and %s has one for all rows: use "
                    "two runs, and give the second the result of the first",
                    expr->inputs[column->item].name, he_op_name(expr->nodes[use.function].op));
}

static he_status merge(he_column_use *use, he_column_use other, const he_expr *expr,
                       he_error *error) {
  use->column = HE_MIN(use->column, other.column);
  use->function = HE_MIN(use->function, other.function);
  if (use->column != HE_ABSENT && use->function != HE_ABSENT)
    return refuse_mixture(expr, *use, error);
  return HE_OK;
}

static he_status check_argument(const he_expr *expr, const he_syntax_node *node,
                                he_column_use argument, bool any_column, he_error *error) {
  const char *name = he_op_name(node->op);
  const bool has_pair = node->op == HE_OP_LEAST || node->op == HE_OP_GREATEST;
  if (argument.function != HE_ABSENT)
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, expr->nodes[argument.function].span,
                      "%s is inside %s, and column functions do not nest: use two runs, and give "
                      "the second the result of the first",
                      he_op_name(expr->nodes[argument.function].op), name);
  if (argument.column == HE_ABSENT)
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, node->span, "%s works over a column, and %s%s", name,
                      any_column ? "its argument has none" : "no input is a column of a table",
                      has_pair ? "; for single values, give it two arguments" : "");
  return HE_OK;
}

he_status he_column_check(he_column_use *out, size_t *functions, const he_expr *expr,
                          const he_binding *bindings, he_error *error) {
  const he_column_use none = {HE_ABSENT, HE_ABSENT};
  bool any_column = false;
  for (size_t i = 0; i < expr->input_count; i++)
    any_column |= bindings[i].is_column;
  *functions = 0;
  for (uint32_t i = 0; i < expr->node_count; i++) {
    const he_syntax_node *node = &expr->nodes[i];
    out[i] = none;
    if (node->op == HE_OP_INPUT && bindings[node->item].is_column)
      out[i].column = i;
    for (unsigned k = 0; k < he_op_operands(node->op); k++)
      HE_TRY(merge(&out[i], out[node->operands[k]], expr, error));
    if (!he_op_is_over_column(node->op))
      continue;
    HE_TRY(check_argument(expr, node, out[i], any_column, error));
    out[i] = (he_column_use){HE_ABSENT, i};
    *functions += node->live;
    if (*functions > HE_MAX_COLUMN_FUNCTIONS)
      return HE_FAIL_IN(error, HE_ERR_LIMIT, node->span,
                        "the program is past the limit of %d column functions",
                        HE_MAX_COLUMN_FUNCTIONS);
  }
  he_column_use outputs = none;
  for (size_t i = 0; i < expr->output_count; i++)
    HE_TRY(merge(&outputs, out[expr->outputs[i].node], expr, error));
  return HE_OK;
}

unsigned he_column_folds(he_graph *graph, he_fold folds[HE_MAX_FOLDS], uint32_t steps[HE_MAX_FOLDS],
                         he_op op, uint32_t argument) {
  const bool takes_truth = op == HE_OP_COUNTIF || op == HE_OP_ANY || op == HE_OP_ALL;
  steps[0] = takes_truth ? he_graph_unary(graph, HE_GRAPH_NONZERO, argument) : argument;
  folds[0] = folds[1] = HE_FOLD_SUM;
  if (op == HE_OP_LEAST || op == HE_OP_ALL)
    folds[0] = HE_FOLD_MIN;
  if (op == HE_OP_GREATEST || op == HE_OP_ANY)
    folds[0] = HE_FOLD_MAX;
  if (op == HE_OP_COUNT) {
    folds[0] = HE_FOLD_COUNT;
    steps[0] = HE_GRAPH_ZERO;
  }
  if (op != HE_OP_VAR && op != HE_OP_SD)
    return 1;
  steps[1] = he_graph_binary(graph, HE_GRAPH_MULTIPLY, argument, argument);
  return 2;
}

/* x * 10^places / divisor, truncated. Their common factor is taken out first. */
static uint32_t scaled_quotient(he_graph *graph, uint32_t x, unsigned places, const mpz_t divisor) {
  mpq_t ratio;
  mpq_init(ratio);
  mpz_ui_pow_ui(mpq_numref(ratio), 10, places);
  mpz_set(mpq_denref(ratio), divisor);
  mpq_canonicalize(ratio);
  x = he_graph_binary(graph, HE_GRAPH_MULTIPLY, x, he_graph_constant(graph, mpq_numref(ratio)));
  x = he_graph_binary(graph, HE_GRAPH_QUOTIENT, x, he_graph_constant(graph, mpq_denref(ratio)));
  mpq_clear(ratio);
  return x;
}

/* (n*sum(x^2) - sum(x)^2) / (n*(n-1)). By Popoviciu's inequality the numerator lies between 0 and
 * (n*(high - low))^2 / 4. */
static uint32_t variance(he_graph *graph, const he_column_totals *totals, const mpz_t n,
                         unsigned places) {
  const uint32_t sum = totals->steps[0], squares = totals->steps[1];
  const uint32_t scaled =
      he_graph_binary(graph, HE_GRAPH_MULTIPLY, squares, he_graph_constant(graph, n));
  uint32_t result = he_graph_binary(graph, HE_GRAPH_SUBTRACT, scaled,
                                    he_graph_binary(graph, HE_GRAPH_MULTIPLY, sum, sum));
  mpz_t zero, most, pairs;
  mpz_inits(zero, most, pairs, NULL);
  mpz_sub(most, totals->argument->high, totals->argument->low);
  mpz_mul(most, most, n);
  mpz_mul(most, most, most);
  mpz_fdiv_q_2exp(most, most, 2);
  mpz_sub_ui(pairs, n, 1);
  mpz_mul(pairs, pairs, n);
  result = scaled_quotient(graph, he_graph_narrow(graph, result, zero, most), places, pairs);
  mpz_clears(zero, most, pairs, NULL);
  return result;
}

he_meaning he_column_value(he_graph *graph, he_op op, const he_column_totals *totals,
                           unsigned places) {
  const bool counts = op == HE_OP_COUNT || op == HE_OP_COUNTIF;
  const uint64_t least_rows = op == HE_OP_VAR || op == HE_OP_SD ? 2 : 1;
  if (totals->rows < least_rows)
    return (he_meaning){HE_GRAPH_ZERO, .secrecy = HE_COUNTED, .missing = !counts};
  he_meaning value = {totals->steps[0], .secrecy = op == HE_OP_COUNT ? HE_COUNTED : HE_SECRET};
  mpz_t n;
  mpz_init(n);
  mpz_import(n, 1, 1, sizeof totals->rows, 0, 0, &totals->rows);
  if (op == HE_OP_COUNT)
    value.step = he_graph_constant(graph, n);
  else if (op == HE_OP_MEAN)
    value.step = scaled_quotient(graph, value.step, places, n);
  else if (op == HE_OP_VAR)
    value.step = variance(graph, totals, n, places);
  else if (op == HE_OP_SD) /* truncating under the root changes no digit of the truncated root */
    value.step = he_graph_unary(graph, HE_GRAPH_SQRT, variance(graph, totals, n, 2 * places));
  mpz_clear(n);
  return value;
}
