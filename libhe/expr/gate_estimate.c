#include "expr/gate_estimate.h"

#include "arith/arith.h"

/* The pairs (i, j) with i < x, j < y and i + j < bits. */
static double partial_products(double x, double y, double bits) {
  x = HE_MIN(x, bits);
  y = HE_MIN(y, bits);
  const double cut = HE_MAX(x + y - 1 - bits, 0);
  return bits > 0 ? x * y - cut * (cut + 1) / 2 : 0;
}

/* The digits that are not 0 when it is written with 1, 0 and -1. */
static double signed_digits(const mpz_t number) {
  mpz_t triple;
  mpz_init(triple);
  mpz_mul_ui(triple, number, 3);
  const mp_bitcnt_t digits = mpz_hamdist(triple, number);
  mpz_clear(triple);
  return (double)digits;
}

static double varying_bits(const he_needed_bits *needed, const he_graph *graph, uint32_t step) {
  return HE_MAX((double)he_graph_bits(graph, step) - needed[step].low_zeros, 1);
}

double he_estimated_adders(const he_needed_bits *needed, const he_graph *graph, uint32_t step) {
  const he_graph_step *found = &graph->steps[step];
  const uint32_t left = found->operands[0], right = found->operands[1];
  const double x = varying_bits(needed, graph, left), y = varying_bits(needed, graph, right);
  const double bits = (double)needed[step].bits - needed[step].low_zeros;
  switch (found->op) {
  case HE_GRAPH_MULTIPLY:
    if (he_graph_is_constant(graph, right))
      return partial_products(x, y, bits) / HE_MAX(HE_MIN(y, bits), 1) *
             (signed_digits(he_graph_range(graph, right)->low) - 1);
    return partial_products(x, y, bits) / (left == right ? 2 : 1);
  case HE_GRAPH_ADD:
  case HE_GRAPH_SUBTRACT:
    return HE_MIN(HE_MIN(x, y), bits);
  case HE_GRAPH_LESS:
    return HE_MIN(x, y);
  default:
    return 0;
  }
}

static bool is_multiple(const he_graph *graph, const he_graph_step *step) {
  return step->op == HE_GRAPH_MULTIPLY && he_graph_is_constant(graph, step->operands[1]);
}

static double product_gates(const he_needed_bits *needed, const he_graph *graph, uint32_t step,
                            const he_builder *builder) {
  const he_graph_step *found = &graph->steps[step];
  const double adders = he_estimated_adders(needed, graph, step);
  /* The multiples in a long sum may share all but a third of their rows. */
  if (is_multiple(graph, found))
    return adders * 0.8 / (needed[step].in_sum && he_and_costs_denoise(builder) ? 3 : 1);
  const double x = varying_bits(needed, graph, found->operands[0]);
  const double y = varying_bits(needed, graph, found->operands[1]);
  const double bits = HE_MAX((double)needed[step].bits - needed[step].low_zeros, 1);
  const double shorter = HE_MIN(HE_MIN(x, y), bits), longer = HE_MIN(HE_MAX(x, y), bits);
  const double share_kept = partial_products(x, y, bits) / (shorter * longer);
  /* The first row takes no adders. */
  return HE_MAX(adders * he_gates_per_cell(builder, shorter, share_kept) - longer, 0);
}

/* An adder and a XOR for each bit of each step. A divisor that is far from 0 rules steps out. */
static double division_gates(const he_needed_bits *needed, const he_graph *graph, uint32_t step) {
  const uint32_t left = graph->steps[step].operands[0], right = graph->steps[step].operands[1];
  const uint32_t quotient = he_graph_find(graph, HE_GRAPH_QUOTIENT, left, right);
  const bool is_shared = quotient != step && quotient != HE_ABSENT && needed[quotient].uses;
  if (is_shared || he_graph_is_constant(graph, right))
    return 0;
  const he_type *y = he_graph_range(graph, right);
  const bool avoids_zero = mpz_sgn(y->low) * mpz_sgn(y->high) > 0;
  const double idle =
      avoids_zero ? (double)mpz_sizeinbase(he_type_is_signed(y) ? y->high : y->low, 2) : 0;
  const double x = varying_bits(needed, graph, left);
  return HE_MAX(2 * partial_products(x, varying_bits(needed, graph, right), x) - idle * idle, 0);
}

/* The bits that a term brings to a sum beyond those that its own step counts. */
static double row_bits(const he_needed_bits *needed, const he_graph *graph, uint32_t step) {
  const he_graph_step *found = &graph->steps[step];
  const bool is_rows = needed[step].in_sum && is_multiple(graph, found);
  return is_rows ? 0 : varying_bits(needed, graph, step);
}

double he_estimated_gates(const he_needed_bits *needed, const he_graph *graph, uint32_t step,
                          const he_builder *builder) {
  const he_graph_step *found = &graph->steps[step];
  if (found->op == HE_GRAPH_INPUT)
    return he_graph_bits(graph, step);
  if (!needed[step].uses)
    return 0;
  /* Wires take memory and time even where no gate makes them. */
  const double wires = needed[step].in_sum ? 0 : needed[step].bits / 8.0;
  if (found->op == HE_GRAPH_MULTIPLY)
    return wires + product_gates(needed, graph, step, builder);
  if (found->op == HE_GRAPH_QUOTIENT || found->op == HE_GRAPH_REMAINDER)
    return wires + division_gates(needed, graph, step);
  const double x = row_bits(needed, graph, found->operands[0]);
  if (found->op == HE_GRAPH_SQRT)
    return wires + x * HE_MAX(x - 8, 0) / 4;
  const double y = row_bits(needed, graph, found->operands[1]);
  return wires + HE_MIN(he_estimated_adders(needed, graph, step), HE_MIN(x, y)) / 2;
}
