#include "expr/output.h"

#include "base/calendar.h"
#include "expr/form.h"
#include "expr/real.h"

he_status he_lowered_init(he_lowered *out, const he_expr *expr, size_t results, he_error *error) {
  out->results = he_alloc(results, sizeof *out->results);
  out->part_bits = he_alloc(expr->part_count + 1, sizeof *out->part_bits);
  return out->results && out->part_bits ? HE_OK : HE_FAIL_MEMORY(error);
}

he_result *he_lowered_add(he_lowered *lowered, const he_graph *graph, he_result_steps steps) {
  he_result *result = &lowered->results[lowered->result_count++];
  *result = (he_result){.steps = steps, .missing = steps.missing == HE_GRAPH_ONE};
  he_type_init(&result->type);
  he_type_set_range(&result->type, he_graph_low(graph, steps.value),
                    he_graph_high(graph, steps.value));
  return result;
}

/* The range of the values that are there. */
static void set_range(he_type *type, const he_graph *graph, he_fraction integer) {
  const he_type *all = he_graph_range(graph, integer.numerator);
  const double low = ceil(integer.bounds.low), high = floor(integer.bounds.high);
  he_type_set_range(type, all->low, all->high);
  if (mpz_cmp_d(type->low, low) < 0 && mpz_cmp_d(type->high, low) >= 0)
    mpz_set_d(type->low, low);
  if (mpz_cmp_d(type->high, high) > 0 && mpz_cmp_d(type->low, high) <= 0)
    mpz_set_d(type->high, high);
}

/* A declared width is part of a result's type, so that later programs may depend on it. */
static void declare_width(he_type *type, const he_translation *t, he_form form) {
  const he_width wrap = t->expr->wrap, width = wrap.bits ? wrap : form.declared;
  if (!width.bits || form.secrecy == HE_PUBLIC || !he_form_is_integer(form))
    return;
  if (form.kind == HE_NUMBER &&
      (wrap.bits || he_translation_node(t)->op == HE_OP_CAST || he_type_is_constant(type) ||
       he_type_bits(type) != width.bits || he_type_is_signed(type) != width.is_signed))
    he_type_set_bits(type, width.bits, width.is_signed);
  type->declared = he_type_bits(type) == width.bits && he_type_is_signed(type) == width.is_signed;
}

static void set_kind(he_type *type, he_translation *t, he_form form) {
  const bool is_quantity = form.kind != HE_DATE && form.kind != HE_CATEGORY;
  const he_type meaning = {.kind = is_quantity && form.real ? HE_NUMBER : form.kind,
                           .categories = form.categories,
                           .real = is_quantity && form.real};
  he_type_copy_meaning(type, &meaning);
  if (type->kind == HE_CATEGORY || type->kind == HE_BOOL) {
    mpz_set_ui(type->low, 0);
    mpz_set_ui(type->high, type->categories ? he_categories_count(type->categories) - 1 : 1);
  }
  if (type->kind == HE_DATE &&
      (mpz_cmp_si(type->low, HE_FIRST_DAY) < 0 || mpz_cmp_si(type->high, HE_LAST_DAY) > 0))
    HE_REFUSE(t,
              "this date can fall outside the years 1000 to 9999: give the days a narrower type");
}

static void add_output(he_lowered *lowered, he_translation *t, he_syntax_output output) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_enter(t, output.node);
  he_meaning value = t->values[output.node];
  if (he_op_has(node->op, HE_GIVES_SEVERAL))
    value = t->elements[value.form.item + output.element];
  he_form_require_value(t, &value);
  const he_form form = value.form;
  const unsigned places = form.rounded ? t->setting->decimals : form.places;
  if (places > HE_MAX_PLACES)
    HE_REFUSE_IN(t, HE_ERR_LIMIT, node->span,
                 "this result has more than the limit of %d decimal places: round it, as in "
                 "round(x, 4)",
                 HE_MAX_PLACES);
  else if (!he_form_is_integer(form))
    value = he_real_round(t, value, HE_TO_NEAREST, (int)places);
  const bool never_there = value.missing == HE_GRAPH_ONE;
  if (never_there)
    value = (he_meaning){he_fraction_of(HE_GRAPH_ZERO), .missing = t->setting->shows_missing,
                         .na = !t->setting->shows_missing};
  he_translation_check_width(t, value.number.numerator);
  he_result *result = he_lowered_add(
      lowered, graph, (he_result_steps){he_meaning_zeroed(graph, &value), value.na, value.missing});
  set_range(&result->type, graph, value.number);
  if (!never_there)
    declare_width(&result->type, t, form);
  set_kind(&result->type, t, form);
  result->type.places = places;
  result->type.nullable = value.na != HE_GRAPH_ZERO;
  result->part = graph->part;
}

he_status he_lowered_add_outputs(he_lowered *lowered, he_translation *t) {
  for (size_t i = 0; i < t->expr->output_count; i++) {
    add_output(lowered, t, t->expr->outputs[i]);
    HE_TRY(he_translation_status(t));
  }
  return HE_OK;
}

void he_lowered_note_parts(he_lowered *lowered, const he_translation *t) {
  const he_expr *expr = t->expr;
  for (size_t part = 1; part <= expr->part_count; part++) {
    const uint32_t node = expr->part_nodes[part - 1];
    if (t->values[node].done && expr->nodes[node].live)
      lowered->part_bits[part] = he_graph_bits(&t->graph, t->values[node].number.numerator);
  }
  for (size_t i = 0; i < lowered->result_count; i++) {
    const he_result *result = &lowered->results[i];
    if (result->part && result->fold == HE_FOLD_NONE)
      lowered->part_bits[result->part] = he_type_bits(&result->type);
  }
}
