#include "expr/folds.h"

void he_folds_clear(he_folds *folds) {
  he_free(folds->items);
  he_free(folds->index.slots);
  he_free(folds->asked);
  he_free(folds->carried);
  *folds = (he_folds){0};
}

typedef struct {
  const he_folds *folds;
  const he_fold_step *step;
} wanted_fold;

static bool is_same_fold(const void *context, uint32_t item) {
  const wanted_fold *wanted = context;
  const he_fold_step *a = wanted->step, *b = &wanted->folds->items[item];
  return a->fold == b->fold && a->step == b->step && a->missing == b->missing &&
         a->later == b->later;
}

/* HE_ABSENT if memory ran out. */
static uint32_t share(he_folds *folds, he_fold_step step) {
  const uint32_t key[] = {step.fold, step.step, step.missing, step.later};
  const uint32_t hash = he_index_hash(0, key, sizeof key);
  const uint32_t found =
      he_index_find(&folds->index, hash, is_same_fold, &(wanted_fold){folds, &step});
  if (found != HE_ABSENT)
    return found;
  if (!he_reserve(&folds->items, &folds->capacity, folds->count + 1, sizeof step) ||
      !he_index_add(&folds->index, hash, (uint32_t)folds->count))
    return HE_ABSENT;
  step.result = folds->results[step.later]++;
  folds->items[folds->count] = step;
  return (uint32_t)folds->count++;
}

void he_folds_ask(he_folds *folds, he_translation *t, he_fold fold, uint32_t step,
                  const he_meaning *row, uint32_t later) {
  he_translation_check_width(t, step);
  he_graph_charge(&t->graph, step);
  const uint32_t item =
      share(folds, (he_fold_step){fold, step, row->missing, later, .part = t->graph.part});
  if (item != HE_ABSENT &&
      he_reserve(&folds->asked, &folds->asked_capacity, folds->asked_count + 1, sizeof item))
    folds->asked[folds->asked_count++] = item;
  else
    he_graph_fail(&t->graph, HE_ERR_MEMORY);
}

void he_folds_ask_count(he_folds *folds, he_translation *t, const he_meaning *row, uint32_t later) {
  if (row->na == HE_GRAPH_ZERO)
    he_folds_ask(folds, t, HE_FOLD_COUNT, HE_GRAPH_ZERO, row, later);
  else
    he_folds_ask(folds, t, HE_FOLD_SUM, he_graph_not(&t->graph, row->na), row, later);
}

uint32_t he_folds_carry(he_folds *folds, he_translation *t, he_width width) {
  const uint32_t step = he_graph_sized_input(&t->graph, width);
  he_translation_add_port(
      t, (he_port){HE_PORT_CARRIED, .index = folds->carried_count, .bits = width.bits});
  if (he_reserve(&folds->carried, &folds->carried_capacity, folds->carried_count + 1, sizeof width))
    folds->carried[folds->carried_count++] = width;
  else
    he_graph_fail(&t->graph, HE_ERR_MEMORY);
  return step;
}

uint32_t he_totals_take(he_totals *totals, uint64_t *rows) {
  const he_fold_step *fold;
  do
    fold = &totals->folds->items[totals->folds->asked[totals->next++]];
  while (fold->later != totals->later);
  if (rows)
    *rows = totals->totals[fold->result].rows;
  return totals->steps[fold->result];
}

uint32_t he_totals_constant(he_totals *totals, uint32_t step) {
  return he_graph_constant(&totals->t->graph, he_graph_low(totals->rows, step));
}

he_fraction he_totals_in_unit(he_totals *totals, uint32_t numerator, he_fraction of_rows) {
  he_fraction x = he_fraction_of(numerator);
  x.times = he_totals_constant(totals, of_rows.times);
  x.over = he_totals_constant(totals, of_rows.over);
  return x;
}
