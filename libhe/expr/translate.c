#include "expr/translate.h"

#include "expr/choice.h"
#include "expr/form.h"
#include "expr/real.h"
#include "expr/whole.h"

/* ---- Inputs and literals ------------------------------------------------------------------ */

static he_meaning value_of_binding(he_translation *t, size_t input) {
  const he_binding *binding = &t->setting->bindings[input];
  const he_type *type = binding->type;
  he_meaning value = he_meaning_of_input(&t->graph, type);
  if (he_type_is_constant(type) && !type->nullable && !binding->is_column)
    value.form.secrecy = HE_PUBLIC;
  const bool is_literal =
      input < t->expr->input_count && t->expr->inputs[input].literal != HE_ABSENT;
  if (type->declared && !type->places && !is_literal)
    value.form.declared = he_width_of(type);
  return value;
}

void he_translate_inputs(he_translation *t, bool columns_too) {
  const he_binding *bindings = t->setting->bindings;
  for (size_t i = 0; i < t->setting->binding_count; i++) {
    t->inputs[i] = he_meaning_of_step(HE_GRAPH_ZERO);
    if (bindings[i].is_label)
      t->inputs[i].form = (he_form){.role = HE_IS_LABEL, .item = (uint32_t)i};
    else if (columns_too || !bindings[i].is_column)
      t->inputs[i] = value_of_binding(t, i);
  }
  for (size_t i = 0; i < t->setting->binding_count; i++) {
    if (bindings[i].has_missing && !bindings[i].is_column) {
      t->inputs[i].missing = HE_GRAPH_ONE;
    } else if (bindings[i].has_missing && columns_too) {
      t->inputs[i].missing = he_graph_public_input(&t->graph, 1);
      he_translation_add_port(t, (he_port){HE_PORT_MISSING, .index = i, .bits = 1});
    }
  }
}

static he_meaning value_of_literal(he_translation *t, uint32_t item) {
  const he_literal *literal = &t->expr->literals[item];
  const he_fraction digits = he_fraction_of(he_graph_constant(&t->graph, literal->number));
  he_meaning value =
      he_meaning_of(he_fraction_scaled(&t->graph, digits, 10, -(long)literal->places));
  value.form = (he_form){.role = literal->text ? HE_IS_TEXT : HE_IS_VALUE,
                         .item = item,
                         .places = literal->places,
                         .real = literal->real};
  return value;
}

/* ---- Operators ---------------------------------------------------------------------------- */

void he_translate_operands(he_translation *t, uint32_t node) {
  const he_syntax_node *found = he_translation_enter(t, node);
  for (size_t i = 0; i < found->operand_count; i++)
    t->operands[i] = t->values[he_operand(t->expr, found, i)];
}

/* The server compares a label with a text itself, and hands the circuit the answer. A missing label
 * gives NA, unless the text "NA" asks for it. */
static bool test_label(he_translation *t, he_meaning *out) {
  const he_op op = he_translation_node(t)->op;
  if (op == HE_OP_ISNA && t->operands[0].form.role == HE_IS_LABEL) {
    *out = he_meaning_of_step(t->operands[0].missing);
    out->form.secrecy = HE_SECRET;
    return true;
  }
  if (op != HE_OP_EQUAL && op != HE_OP_UNEQUAL)
    return false;
  const bool label_first = t->operands[0].form.role == HE_IS_LABEL;
  const he_form label = t->operands[!label_first].form, text = t->operands[label_first].form;
  if (label.role != HE_IS_LABEL || text.role != HE_IS_TEXT)
    return false;
  const he_port port = {HE_PORT_LABEL, .index = label.item, .bits = 1,
                        .text = t->expr->literals[text.item].text,
                        .part = he_translation_node(t)->item};
  uint32_t same = HE_ABSENT;
  for (size_t i = 0; i < t->port_count && same == HE_ABSENT; i++)
    if (t->ports[i].source == HE_PORT_LABEL && t->ports[i].index == port.index &&
        strcmp(t->ports[i].text, port.text) == 0)
      same = t->ports[i].step;
  if (same == HE_ABSENT) {
    same = he_graph_public_input(&t->graph, 1);
    he_translation_add_port(t, port);
  }
  *out = he_meaning_of_step(op == HE_OP_EQUAL ? same : he_graph_not(&t->graph, same));
  if (strcmp(port.text, "NA") != 0)
    out->missing = t->operands[!label_first].missing;
  out->form.secrecy = HE_SECRET; /* it is no constant */
  return true;
}

static void check_divisor(he_translation *t, const he_syntax_node *node) {
  const he_meaning *y = &t->operands[1];
  if ((node->op == HE_OP_DIVIDE || node->op == HE_OP_REMAINDER) && y->form.secrecy == HE_PUBLIC &&
      y->number.numerator == HE_GRAPH_ZERO && y->curve <= HE_ROOT && y->number.bounds.error == 0 &&
      y->missing == HE_GRAPH_ZERO)
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, node->last, "division by zero");
}

static he_meaning apply_rule(he_translation *t, const he_syntax_node *node, he_form form) {
  if (he_op_has(node->op, HE_IS_CONDITION))
    return he_condition(t);
  if (he_op_has(node->op, HE_PICKS) || node->op == HE_OP_ARGMIN || node->op == HE_OP_ARGMAX)
    return he_choice(t);
  const bool is_rounding = node->op >= HE_OP_TRUNC && node->op <= HE_OP_ROUND;
  if (!is_rounding && he_form_is_integer(form) && he_form_is_integer(t->operands[0].form))
    return he_whole_operation(t);
  return he_real_operation(t);
}

he_status he_translate(he_translation *t, uint32_t node) {
  const he_syntax_node *found = &t->expr->nodes[node];
  const size_t first_element = t->element_count;
  he_translate_operands(t, node);
  he_meaning value;
  if (found->op == HE_OP_INPUT) {
    value = t->inputs[found->item];
  } else if (found->op == HE_OP_LITERAL) {
    value = value_of_literal(t, found->item);
  } else if (!test_label(t, &value)) {
    const he_form form = he_form_of_node(t);
    check_divisor(t, found);
    HE_TRY(he_translation_status(t));
    value = apply_rule(t, found, form);
    value.form = form;
  }
  return he_translate_as(t, value, value.form, first_element);
}

/* ---- Wrapping ----------------------------------------------------------------------------- */

/* A declared width always holds its value, or a rotation or a bit count would see other bits. */
static he_width width_after_wrapping(const he_translation *t, const he_meaning *value) {
  const he_width own = value->form.declared, wrap = t->expr->wrap;
  const bool wrap_holds_own =
      wrap.is_signed >= own.is_signed && wrap.bits - wrap.is_signed >= own.bits - own.is_signed;
  if (own.bits && (!he_translation_node(t)->wraps || wrap_holds_own))
    return own;
  const he_type *range = he_graph_range(&t->graph, value->number.numerator);
  return he_range_fits(range, wrap) ? wrap : (he_width){0};
}

static void finish(he_translation *t, he_meaning *value, he_form form) {
  he_graph *graph = &t->graph;
  value->form = form;
  value->done = true;
  if (he_form_is_integer(form) && he_translation_node(t)->wraps) {
    const uint32_t wrapped = he_graph_wrap(graph, value->number.numerator, t->expr->wrap);
    if (wrapped != value->number.numerator) {
      value->number = he_fraction_of(wrapped);
      value->zeroed = HE_ABSENT;
    }
    value->form.kind = HE_NUMBER;
  }
  if (he_form_is_integer(form))
    value->form.declared = width_after_wrapping(t, value);
  /* The interpreter holds a number for each node, even where steps are shared. */
  const uint32_t widest = he_fraction_widest(graph, value->number);
  he_graph_charge(graph, widest);
  he_translation_check_width(t, widest);
}

he_status he_translate_as(he_translation *t, he_meaning value, he_form form, size_t first_element) {
  HE_TRY(he_translation_status(t));
  for (size_t i = first_element; i < t->element_count; i++)
    finish(t, &t->elements[i], form);
  finish(t, &value, form);
  if (first_element < t->element_count)
    value.form.item = (uint32_t)first_element;
  t->values[t->node] = value;
  return he_translation_status(t);
}
