#include "expr/ranks.h"

#include <math.h>

#include "expr/levels.h"

static double values_above_lowest(const he_type *range) {
  mpz_t span;
  mpz_init(span);
  mpz_sub(span, range->high, range->low);
  const double count = mpz_sizeinbase(span, 2) > 32 ? INFINITY : mpz_get_d(span);
  mpz_clear(span);
  return count;
}

/* Each bit of a count is handed over, read out, added, and compared with each rank. The circuit of
 * the totals must also have room for all the functions' comparisons. */
static bool counts_pay(const he_translation *t, double counts, unsigned ranks, double row_gates) {
  const he_setting *setting = t->setting;
  const double levels = (double)he_level_count(setting);
  if (counts == 0 || counts > HE_MAX_SEVERAL || counts * levels > setting->most_counts)
    return false;
  double functions = 0;
  for (size_t i = 0; i < t->expr->node_count; i++)
    functions += he_op_has(t->expr->nodes[i].op, HE_OVER_COLUMN);
  const double compared = counts * levels * functions * log2((double)setting->rows + 1);
  return 4 * compared < HE_MAX_GATES &&
         counts * log2(setting->share_rows + 1) * (2 + ranks) < setting->share_rows * row_gates;
}

bool he_ranks_choose(he_column_call *call, he_translation *t, unsigned ranks, double row_gates) {
  const uint32_t step = call->x.number.numerator;
  const double counts = values_above_lowest(he_graph_range(&t->graph, step));
  if (!counts_pay(t, counts, ranks, row_gates))
    return false;
  call->counted_values = (uint32_t)counts;
  call->lowest = he_graph_constant(&t->graph, he_graph_low(&t->graph, step));
  return true;
}

void he_ranks_ask(he_folds *folds, he_translation *t, const he_column_call *call) {
  he_graph *graph = &t->graph;
  const he_meaning *x = &call->x;
  const uint32_t step = x->number.numerator;
  for (uint32_t value = call->lowest, left = call->counted_values; left > 0; left--) {
    value = he_graph_binary(graph, HE_GRAPH_ADD, value, HE_GRAPH_ONE);
    const uint32_t below = he_graph_binary(graph, HE_GRAPH_LESS, step, value);
    he_folds_ask(folds, t, HE_FOLD_SUM, he_graph_select(graph, x->na, HE_GRAPH_ZERO, below), x, 0);
    if (!he_translation_failed(t))
      folds->items[folds->asked[folds->asked_count - 1]].counts_a_value = true;
  }
}

/* The counts rise, so those below the rank come first. Bit j of their number is then the parity of
 * every 2^j-th one, which takes no adder. */
static uint32_t count_below(he_totals *totals, uint32_t counts, uint32_t rank) {
  he_graph *graph = &totals->t->graph;
  uint32_t gray_code[32]; /* bit j has the odd multiples of 2^j */
  unsigned bits = 0;
  for (uint32_t place = 1; place <= counts; place++) {
    const unsigned j = (unsigned)__builtin_ctz(place);
    if (j >= bits)
      gray_code[bits++] = HE_GRAPH_ZERO;
    const uint32_t below =
        he_graph_binary(graph, HE_GRAPH_LESS, he_totals_take(totals, NULL), rank);
    gray_code[j] = he_graph_binary(graph, HE_GRAPH_XOR, gray_code[j], below);
  }
  uint32_t number = HE_GRAPH_ZERO, bit = HE_GRAPH_ZERO;
  while (bits-- > 0) {
    bit = he_graph_binary(graph, HE_GRAPH_XOR, bit, gray_code[bits]);
    number = he_graph_binary(graph, HE_GRAPH_MERGE, number, he_graph_shift(graph, bit, bits));
  }
  mpz_t none, all;
  mpz_init(none);
  mpz_init_set_ui(all, counts);
  number = he_graph_narrow(graph, number, none, all);
  mpz_clears(none, all, NULL);
  return number;
}

void he_ranks_find(he_totals *totals, const he_column_call *call, uint32_t *ranks, unsigned count) {
  const size_t first = totals->next;
  for (unsigned k = 0; k < count; k++) {
    totals->next = first;
    const uint32_t above_lowest = count_below(totals, call->counted_values, ranks[k]);
    ranks[k] = he_graph_binary(&totals->t->graph, HE_GRAPH_ADD,
                               he_totals_constant(totals, call->lowest), above_lowest);
  }
}
