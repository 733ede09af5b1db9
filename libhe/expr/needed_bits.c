#include "expr/needed_bits.h"

static const uint32_t all_bits = UINT32_MAX;

/* The bits of an operand that the step's low `bits` bits depend on. */
static uint32_t operand_bits(const he_graph *graph, const he_graph_step *step, unsigned operand,
                             uint32_t bits) {
  const he_type *count = he_graph_range(graph, step->operands[1]);
  switch (step->op) {
  case HE_GRAPH_WRAP:
  case HE_GRAPH_COMPLEMENT:
  case HE_GRAPH_ADD:
  case HE_GRAPH_SUBTRACT:
  case HE_GRAPH_MULTIPLY:
  case HE_GRAPH_AND:
  case HE_GRAPH_OR:
  case HE_GRAPH_XOR:
  case HE_GRAPH_MERGE:
  case HE_GRAPH_SELECT:
    return bits;
  case HE_GRAPH_SHIFT_LEFT:
    return operand == 0 ? bits : all_bits;
  case HE_GRAPH_SHIFT_RIGHT:
    if (operand == 0 && mpz_cmp_ui(count->high, HE_MAX_BITS) <= 0)
      return bits + (uint32_t)mpz_get_ui(count->high);
    return all_bits;
  default:
    return all_bits;
  }
}

/* Whether the step can be terms of a sum of which `bits` bits matter. */
static bool can_join_sum(const he_graph_step *step, uint32_t bits) {
  return step->op == HE_GRAPH_ADD || step->op == HE_GRAPH_SUBTRACT ||
         step->op == HE_GRAPH_MULTIPLY || (step->op == HE_GRAPH_WRAP && bits <= step->width.bits);
}

static void count_uses(he_needed_bits *out, const he_graph *graph) {
  for (size_t i = graph->count; i-- > 0;)
    for (unsigned k = 0; out[i].uses && k < he_graph_operands(graph->steps[i].op); k++)
      out[graph->steps[i].operands[k]].uses++;
}

static void find_low_zeros(he_needed_bits *out, const he_graph *graph) {
  for (size_t i = HE_GRAPH_ZERO + 1; i < graph->count; i++) {
    const he_graph_step *step = &graph->steps[i];
    if (step->op == HE_GRAPH_CONSTANT)
      out[i].low_zeros = (uint32_t)mpz_scan1(step->range.low, 0);
    if (step->op == HE_GRAPH_MULTIPLY)
      out[i].low_zeros = out[step->operands[0]].low_zeros + out[step->operands[1]].low_zeros;
  }
}

void he_difference_range(he_type *out, const he_graph *graph, const he_graph_step *less) {
  const he_type *x = he_graph_range(graph, less->operands[0]);
  const he_type *y = he_graph_range(graph, less->operands[1]);
  he_range_of_op(out, HE_GRAPH_SUBTRACT, (he_width){0}, x, y, NULL);
}

/* A side of x < y that nothing else uses joins the sum x - y, of which only the sign is needed. */
static void join_comparison(he_needed_bits *out, const he_graph *graph, const he_graph_step *less) {
  he_type difference;
  he_type_init(&difference);
  he_difference_range(&difference, graph, less);
  const uint32_t bits = (uint32_t)he_type_bits(&difference);
  he_type_clear(&difference);
  for (unsigned k = 0; k < 2; k++) {
    he_needed_bits *side = &out[less->operands[k]];
    side->in_sum = side->uses == 1 && can_join_sum(&graph->steps[less->operands[k]], bits);
    if (side->in_sum)
      side->bits = bits;
  }
}

void he_needed_bits_find(he_needed_bits *out, const he_graph *graph, const he_result *results,
                         size_t count) {
  for (size_t i = 0; i < count; i++) {
    const he_result_steps steps = results[i].steps;
    out[steps.value].bits = out[steps.na].bits = all_bits;
    out[steps.value].uses++;
    out[steps.na].uses++;
  }
  count_uses(out, graph);
  find_low_zeros(out, graph);
  for (uint32_t i = (uint32_t)graph->count; i-- > 0;) {
    const he_graph_step *step = &graph->steps[i];
    /* The terms of a part of a sum must be right to the width of the whole. */
    if (!out[i].in_sum)
      out[i].bits = HE_MIN(out[i].bits, he_graph_bits(graph, i));
    const bool is_sum = step->op == HE_GRAPH_ADD || step->op == HE_GRAPH_SUBTRACT ||
                        (step->op == HE_GRAPH_WRAP && out[i].in_sum);
    for (unsigned k = 0; out[i].uses && k < he_graph_operands(step->op); k++) {
      he_needed_bits *operand = &out[step->operands[k]];
      const uint32_t bits = operand_bits(graph, step, k, out[i].bits);
      operand->bits = HE_MAX(operand->bits, bits);
      operand->in_sum =
          is_sum && operand->uses == 1 && can_join_sum(&graph->steps[step->operands[k]], bits);
    }
    if (step->op == HE_GRAPH_LESS && out[i].uses)
      join_comparison(out, graph, step);
  }
}
