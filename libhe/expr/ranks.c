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
bool he_ranks_pay(const he_translation *t, const he_type *range, unsigned ranks, double row_gates) {
  const he_setting *setting = t->setting;
  const double counts = values_above_lowest(range), levels = (double)he_level_count(setting);
  if (counts == 0 || counts > HE_MAX_SEVERAL || counts * levels > setting->most_counts)
    return false;
  double functions = 0;
  for (size_t i = 0; i < t->expr->node_count; i++)
    functions += he_op_has(t->expr->nodes[i].op, HE_OVER_COLUMN);
  const double compared = counts * levels * functions * log2((double)setting->rows + 1);
  return 4 * compared < HE_MAX_GATES &&
         counts * log2(setting->share_rows + 1) * (2 + ranks) < setting->share_rows * row_gates;
}

void he_ranks_ask(he_folds *folds, he_translation *t, const he_meaning *x) {
  he_graph *graph = &t->graph;
  const uint32_t step = x->number.numerator;
  uint32_t value = he_graph_constant(graph, he_graph_low(graph, step));
  for (size_t left = (size_t)values_above_lowest(he_graph_range(graph, step)); left > 0; left--) {
    value = he_graph_binary(graph, HE_GRAPH_ADD, value, HE_GRAPH_ONE);
    const uint32_t below = he_graph_binary(graph, HE_GRAPH_LESS, step, value);
    he_folds_ask(folds, t, HE_FOLD_SUM, he_graph_select(graph, x->na, HE_GRAPH_ZERO, below), x, 0);
    if (!he_translation_failed(t))
      folds->items[folds->asked[folds->asked_count - 1]].counts_a_value = true;
  }
}

void he_ranks_find(he_totals *totals, const he_meaning *x, uint32_t *ranks, unsigned count) {
  he_graph *graph = &totals->t->graph;
  const size_t first = totals->next;
  const double counts = values_above_lowest(he_graph_range(totals->rows, x->number.numerator));
  for (unsigned k = 0; k < count; k++) {
    uint32_t found = he_totals_constant(totals, x->number.numerator);
    totals->next = first;
    for (size_t left = (size_t)counts; left > 0; left--) {
      const uint32_t too_few =
          he_graph_binary(graph, HE_GRAPH_LESS, he_totals_take(totals, NULL), ranks[k]);
      found = he_graph_binary(graph, HE_GRAPH_ADD, found, too_few);
    }
    ranks[k] = found;
  }
}
