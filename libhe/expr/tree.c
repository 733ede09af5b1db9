#include "expr/tree.h"

#include "base/memory.h"

void he_expr_free(he_expr *expr) {
  if (!expr)
    return;
  for (size_t i = 0; i < expr->literal_count; i++) {
    mpz_clear(expr->literals[i].number);
    he_free(expr->literals[i].text);
  }
  for (size_t i = 0; i < expr->input_count; i++)
    he_free(expr->inputs[i].name);
  for (size_t i = 0; i < expr->output_count; i++)
    he_free(expr->outputs[i].name);
  he_free(expr->nodes);
  he_free(expr->operands);
  he_free(expr->literals);
  he_free(expr->inputs);
  he_free(expr->outputs);
  he_free(expr->part_nodes);
  he_free(expr);
}

he_status he_expr_check_memory(const he_expr *expr, uint64_t range_bits, he_error *error) {
  /* A node, its value, its step and its word, in arrays that grow by doubling; and a range has two
   * ends. */
  const double node_bytes = 520;
  const double bytes = node_bytes * (double)expr->node_count + (double)range_bits / 4;
  if (he_memory_check(error, bytes, "") == HE_OK)
    return HE_OK;
  /* The rest of the program has not been counted, so the figure would mislead. */
  return HE_FAIL(error, HE_ERR_LIMIT, "the program needs more memory than can be used");
}

void he_literal_value(mpq_ptr out, const he_literal *literal) {
  mpz_set(mpq_numref(out), literal->number);
  mpz_ui_pow_ui(mpq_denref(out), 10, literal->places);
  mpq_canonicalize(out);
}

typedef struct {
  mpq_t low, high, step;
} bins;

static void read_bins(bins *out, const he_expr *expr, const he_syntax_node *node) {
  const mpq_ptr fields[] = {out->low, out->high, out->step};
  for (size_t i = 0; i < HE_COUNT_OF(fields); i++) {
    mpq_init(fields[i]);
    he_literal_value(fields[i], &expr->literals[expr->nodes[he_operand(expr, node, i + 1)].item]);
  }
}

void he_histogram_edge(mpq_ptr out, const he_expr *expr, const he_syntax_node *node, size_t index) {
  bins b;
  read_bins(&b, expr, node);
  mpq_set_ui(out, index, 1);
  mpq_mul(out, out, b.step);
  mpq_add(out, out, b.low);
  if (mpq_cmp(out, b.high) > 0)
    mpq_set(out, b.high);
  mpq_clears(b.low, b.high, b.step, NULL);
}

/* 0 if there are none, and at most one more than the limit. */
static size_t count_bins(const he_expr *expr, const he_syntax_node *node) {
  bins b;
  read_bins(&b, expr, node);
  size_t count = 0;
  if (mpq_sgn(b.step) > 0 && mpq_cmp(b.low, b.high) < 0) {
    mpq_sub(b.high, b.high, b.low);
    mpq_div(b.high, b.high, b.step);
    mpz_ptr exact = mpq_numref(b.high);
    mpz_cdiv_q(exact, exact, mpq_denref(b.high));
    count = mpz_cmp_ui(exact, HE_MAX_SEVERAL) > 0 ? HE_MAX_SEVERAL + 1 : mpz_get_ui(exact);
  }
  mpq_clears(b.low, b.high, b.step, NULL);
  return count;
}

size_t he_node_values(const he_expr *expr, const he_syntax_node *node) {
  if (node->op == HE_OP_HIST)
    return count_bins(expr, node);
  return node->op == HE_OP_SORT ? node->operand_count : 1;
}

size_t he_expr_inputs(const he_expr *expr) {
  return expr->input_count;
}

he_expr_input he_expr_input_at(const he_expr *expr, size_t input) {
  const he_syntax_input *found = &expr->inputs[input];
  he_expr_input out = {.name = found->name, .begin = found->span.begin, .end = found->span.end};
  if (found->literal != HE_ABSENT) {
    out.literal = expr->literals[found->literal].number;
    out.places = expr->literals[found->literal].places;
    out.real = expr->literals[found->literal].real;
  }
  return out;
}

size_t he_expr_outputs(const he_expr *expr) {
  return expr->output_count;
}

const char *he_expr_output_name(const he_expr *expr, size_t output) {
  return expr->outputs[output].name;
}

size_t he_expr_parts(const he_expr *expr) {
  return expr->part_count;
}

he_expr_part he_expr_part_at(const he_expr *expr, uint32_t part) {
  const he_syntax_node *node = &expr->nodes[expr->part_nodes[part - 1]];
  return (he_expr_part){he_op_name(node->op), node->span.begin, node->span.end};
}
