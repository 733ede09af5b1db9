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

void he_ranks_find(he_totals *totals, const he_column_call *call, uint32_t *ranks, unsigned count) {
  he_graph *graph = &totals->t->graph;
  const size_t first = totals->next;
  for (unsigned k = 0; k < count; k++) {
    uint32_t found = he_totals_constant(totals, call->lowest);
    totals->next = first;
    for (uint32_t left = call->counted_values; left > 0; left--) {
      const uint32_t too_few =
          he_graph_binary(graph, HE_GRAPH_LESS, he_totals_take(totals, NULL), ranks[k]);
      found = he_graph_binary(graph, HE_GRAPH_ADD, found, too_few);
    }
    ranks[k] = found;
  }
}
