#include "expr/column_use.h"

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
  const bool has_pair = he_function_named(name) != node->op;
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
    for (size_t k = 0; k < node->operand_count; k++)
      HE_TRY(merge(&out[i], out[he_operand(expr, node, k)], expr, error));
    if (!he_op_has(node->op, HE_OVER_COLUMN))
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
