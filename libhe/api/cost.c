#include "eval/cost.h"
#include "api/evaluator.h"
#include "base/memory.h"

void he_cost_free(he_cost *cost) {
  he_free(cost);
}

size_t he_cost_parts(const he_cost *cost) {
  return cost ? cost->part_count : 0;
}

double he_cost_figure(const he_cost *cost, size_t part, he_figure figure) {
  return part < he_cost_parts(cost) && (unsigned)figure < HE_FIGURES
             ? cost->parts[part].counters.figures[figure]
             : 0;
}

const char *he_cost_operator(const he_cost *cost, size_t part, size_t *begin, size_t *end) {
  if (part >= he_cost_parts(cost))
    return NULL;
  if (begin)
    *begin = cost->parts[part].begin;
  if (end)
    *end = cost->parts[part].end;
  return cost->parts[part].name;
}

he_status he_cost_check_memory(he_evaluator *ev, const he_cost *cost) {
  HE_ENTER(ev, cost);
  return he_memory_check(&ev->work.error, he_cost_figure(cost, 0, HE_MEMORY_BYTES), "this circuit");
}
