#include "expr/dependencies.h"

#include <stdlib.h>

#include "base/memory.h"

/* Many outputs of one long chain need a number of inputs that grows with the square. */
enum { MAX_VISITS = 1 << 25 };

he_status he_dependencies_init(he_dependencies *scratch, const he_expr *expr, he_error *error) {
  *scratch = (he_dependencies){.expr = expr};
  scratch->node_marks = he_alloc(expr->node_count, sizeof *scratch->node_marks);
  scratch->input_marks = he_alloc(expr->input_count, sizeof *scratch->input_marks);
  scratch->queue = he_alloc(expr->node_count, sizeof *scratch->queue);
  return scratch->node_marks && scratch->input_marks && scratch->queue ? HE_OK
                                                                       : HE_FAIL_MEMORY(error);
}

void he_dependencies_clear(he_dependencies *scratch) {
  he_free(scratch->node_marks);
  he_free(scratch->input_marks);
  he_free(scratch->queue);
}

static bool is_new(const he_dependencies *scratch, uint32_t *mark) {
  const bool was_new = *mark != scratch->search;
  *mark = scratch->search;
  return was_new;
}

static int by_value(const void *a, const void *b) {
  const size_t x = *(const size_t *)a, y = *(const size_t *)b;
  return (x > y) - (x < y);
}

he_status he_dependencies_find(he_dependencies *scratch, he_result *out, uint32_t node,
                               he_error *error) {
  size_t queued = 0, found = 0;
  scratch->search++;
  scratch->queue[queued++] = node;
  for (size_t at = 0; at < queued; at++) {
    const he_syntax_node *next = &scratch->expr->nodes[scratch->queue[at]];
    /* Inputs gather in the part of the queue that has been read. */
    if (next->op == HE_OP_INPUT && is_new(scratch, &scratch->input_marks[next->item]))
      scratch->queue[found++] = next->item;
    for (unsigned i = 0; i < he_op_operands(next->op) && !he_op_is_over_column(next->op); i++)
      if (is_new(scratch, &scratch->node_marks[next->operands[i]]))
        scratch->queue[queued++] = next->operands[i];
  }
  scratch->visits += queued;
  if (scratch->visits > MAX_VISITS)
    return HE_FAIL_IN(error, HE_ERR_LIMIT, scratch->expr->nodes[node].span,
                      "too many outputs share too much: written out one by one, they pass the "
                      "limit of %d names, numbers and operators",
                      MAX_VISITS);
  out->needs = he_alloc(found, sizeof *out->needs);
  if (!out->needs)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < found; i++)
    out->needs[i] = scratch->queue[i];
  out->need_count = found;
  qsort(out->needs, found, sizeof *out->needs, by_value);
  return HE_OK;
}
