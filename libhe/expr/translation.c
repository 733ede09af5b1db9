#include "expr/translation.h"

enum { BITS_PER_MEMORY_CHECK = 1 << 22 };

he_status he_translation_init(he_translation *out, const he_expr *expr, const he_setting *setting,
                              he_precision *precision, he_error *error) {
  *out = (he_translation){.expr = expr, .setting = setting, .precision = precision, .error = error};
  out->inputs = he_alloc(setting->binding_count, sizeof *out->inputs);
  out->values = he_alloc(expr->node_count, sizeof *out->values);
  out->operands = he_alloc(HE_MAX(expr->most_operands, 3), sizeof *out->operands);
  if (!out->inputs || !out->values || !out->operands)
    return HE_FAIL_MEMORY(error);
  return he_graph_init(&out->graph, error);
}

void he_translation_clear(he_translation *t) {
  he_graph_clear(&t->graph);
  he_free(t->inputs);
  he_free(t->values);
  he_free(t->operands);
  he_free(t->elements);
  he_free(t->ports);
  *t = (he_translation){0};
}

const he_syntax_node *he_translation_enter(he_translation *t, uint32_t node) {
  const he_syntax_node *found = &t->expr->nodes[node];
  t->node = node;
  t->graph.part = found->operand_count ? found->item : 0;
  return found;
}

void he_translation_too_wide(he_translation *t, const char *advice) {
  HE_REFUSE_IN(t, HE_ERR_LIMIT, he_translation_node(t)->span,
               "this result is too large: it can be wider than the limit of %d bits%s", HE_MAX_BITS,
               advice);
}

void he_translation_check_width(he_translation *t, uint32_t step) {
  if (he_graph_bits(&t->graph, step) > HE_MAX_BITS)
    he_translation_too_wide(t, "");
}

he_status he_translation_status(he_translation *t) {
  HE_TRY(he_graph_status(&t->graph, he_translation_node(t)->span, t->error));
  HE_TRY(t->refusal);
  if (t->graph.range_bits < t->checked_bits + BITS_PER_MEMORY_CHECK)
    return HE_OK;
  t->checked_bits = t->graph.range_bits;
  return he_expr_check_memory(t->expr, t->checked_bits, t->error);
}

void he_translation_demand(he_translation *t, double error, double allowed) {
  if (he_translation_node(t)->live)
    he_precision_demand(t->precision, t->node, error, allowed);
}

void he_translation_add_element(he_translation *t, he_meaning element) {
  if (he_reserve(&t->elements, &t->element_capacity, t->element_count + 1, sizeof element))
    t->elements[t->element_count++] = element;
  else
    he_graph_fail(&t->graph, HE_ERR_MEMORY);
}

void he_translation_add_port(he_translation *t, he_port port) {
  port.step = (uint32_t)t->graph.count - 1;
  if (he_reserve(&t->ports, &t->port_capacity, t->port_count + 1, sizeof port))
    t->ports[t->port_count++] = port;
  else
    he_graph_fail(&t->graph, HE_ERR_MEMORY);
}
