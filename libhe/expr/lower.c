/* A program as circuits: one for each row and, after column functions, one for the totals. */
#include <string.h>

#include "expr/column.h"
#include "expr/dependencies.h"
#include "expr/emit.h"

/* One circuit in the making. */
typedef struct {
  he_translation translation;
  he_lowered lowered;
  uint32_t *steps; /* [result] */
} stage;

typedef struct {
  const he_expr *expr;
  const he_binding *bindings;
  he_error *error;
  he_dependencies needs;
  he_column_use *uses;             /* [node] */
  uint32_t (*folds)[HE_MAX_FOLDS]; /* [part]: the results of the rows that a function uses */
  size_t function_count;
  stage rows, totals;
} lowering;

void he_lowered_clear(he_lowered *lowered) {
  he_circuit_free(lowered->circuit);
  for (size_t i = 0; i < lowered->result_count; i++) {
    he_type_clear(&lowered->results[i].type);
    he_free(lowered->results[i].needs);
  }
  he_free(lowered->results);
  he_free(lowered->part_bits);
  *lowered = (he_lowered){0};
}

static he_status stage_init(stage *out, const lowering *l, size_t most_results) {
  out->steps = he_alloc(most_results, sizeof *out->steps);
  out->lowered.results = he_alloc(most_results, sizeof *out->lowered.results);
  out->lowered.part_bits = he_alloc(l->expr->part_count + 1, sizeof *out->lowered.part_bits);
  if (!out->steps || !out->lowered.results || !out->lowered.part_bits)
    return HE_FAIL_MEMORY(l->error);
  return he_translation_init(&out->translation, l->expr, l->bindings, l->error);
}

static void stage_clear(stage *s) {
  he_translation_clear(&s->translation);
  he_lowered_clear(&s->lowered);
  he_free(s->steps);
}

static void lowering_clear(lowering *l) {
  stage_clear(&l->rows);
  stage_clear(&l->totals);
  he_dependencies_clear(&l->needs);
  he_free(l->uses);
  he_free(l->folds);
}

static void add_inputs(stage *s, const lowering *l, bool columns_too) {
  for (size_t i = 0; i < l->expr->input_count; i++)
    if (columns_too || !l->bindings[i].is_column)
      s->translation.input_steps[i] = he_graph_input(&s->translation.graph, l->bindings[i].type);
}

/* Its type is the step's range, and it needs what `node` does. */
static he_status add_result(stage *s, lowering *l, uint32_t step, uint32_t node) {
  he_result *result = &s->lowered.results[s->lowered.result_count];
  s->steps[s->lowered.result_count++] = step;
  *result = (he_result){0};
  he_type_init(&result->type);
  he_type_copy(&result->type, he_graph_range(&s->translation.graph, step));
  return he_dependencies_find(&l->needs, result, node, l->error);
}

static he_result *last_result(stage *s) {
  return &s->lowered.results[s->lowered.result_count - 1];
}

/* A declared width is part of a result's type, so that later programs may depend on it. */
static void declare_width(he_type *type, const he_syntax_node *node, he_meaning meaning,
                          he_width wrap) {
  const he_width width = wrap.bits ? wrap : meaning.declared;
  if (!width.bits || meaning.secrecy == HE_PUBLIC || meaning.missing)
    return;
  if (wrap.bits || node->op == HE_OP_CAST || he_type_is_constant(type) ||
      he_type_bits(type) != width.bits || he_type_is_signed(type) != width.is_signed)
    he_type_set_bits(type, width.bits, width.is_signed);
  type->declared = true;
}

static he_status add_output(stage *s, lowering *l, uint32_t node) {
  const he_syntax_node *found = &l->expr->nodes[node];
  const he_meaning meaning = s->translation.meanings[node];
  HE_TRY(add_result(s, l, meaning.step, node));
  he_result *result = last_result(s);
  result->missing = meaning.missing;
  result->part = he_op_operands(found->op) ? found->item : 0;
  declare_width(&result->type, found, meaning, l->expr->wrap);
  return HE_OK;
}

/* ---- Rows --------------------------------------------------------------------------------- */

static bool is_same_fold(const stage *s, size_t i, size_t j) {
  const he_result *a = &s->lowered.results[i], *b = &s->lowered.results[j];
  return a->fold == b->fold && s->steps[i] == s->steps[j] && a->need_count == b->need_count &&
         memcmp(a->needs, b->needs, a->need_count * sizeof *a->needs) == 0;
}

/* Drops the last result if an earlier one is the same. Returns the one to use. */
static uint32_t share_fold(stage *s) {
  const size_t last = s->lowered.result_count - 1;
  uint32_t first = 0;
  while (first < last && !is_same_fold(s, first, last))
    first++;
  if (first < last) {
    he_type_clear(&last_result(s)->type);
    he_free(last_result(s)->needs);
    s->lowered.result_count--;
  }
  return first;
}

static he_status add_folds(lowering *l, const he_syntax_node *node) {
  stage *s = &l->rows;
  he_graph *graph = &s->translation.graph;
  he_fold folds[HE_MAX_FOLDS];
  uint32_t steps[HE_MAX_FOLDS];
  graph->part = node->item;
  const unsigned count = he_column_folds(graph, folds, steps, node->op,
                                         s->translation.meanings[node->operands[0]].step);
  for (unsigned i = 0; i < count; i++) {
    HE_TRY(he_translation_check(&s->translation, node, steps[i]));
    HE_TRY(add_result(s, l, steps[i], node->operands[0]));
    last_result(s)->fold = folds[i];
    last_result(s)->part = node->item;
    l->folds[node->item][i] = share_fold(s);
  }
  return HE_OK;
}

static he_status translate_rows(lowering *l) {
  const he_expr *expr = l->expr;
  l->uses = he_alloc(expr->node_count, sizeof *l->uses);
  l->folds = he_alloc(expr->part_count + 1, sizeof *l->folds);
  if (!l->uses || !l->folds)
    return HE_FAIL_MEMORY(l->error);
  HE_TRY(he_dependencies_init(&l->needs, expr, l->error));
  HE_TRY(he_column_check(l->uses, &l->function_count, expr, l->bindings, l->error));
  HE_TRY(stage_init(&l->rows, l, HE_MAX(HE_MAX_FOLDS * l->function_count, expr->output_count)));
  add_inputs(&l->rows, l, true);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    if (l->uses[i].function == HE_ABSENT)
      HE_TRY(he_translate(&l->rows.translation, i));
    else if (l->uses[i].function == i && expr->nodes[i].live)
      HE_TRY(add_folds(l, &expr->nodes[i]));
  }
  for (size_t i = 0; i < expr->output_count && l->function_count == 0; i++)
    HE_TRY(add_output(&l->rows, l, expr->outputs[i].node));
  return HE_OK;
}

/* ---- Totals ------------------------------------------------------------------------------- */

typedef struct {
  const he_total *totals;
  uint32_t *steps; /* [result of the rows] */
} given_totals;

static he_meaning function_value(lowering *l, const given_totals *given, const he_syntax_node *node,
                                 unsigned places) {
  const he_translation *rows = &l->rows.translation;
  const uint32_t *folds = l->folds[node->item];
  const he_column_totals totals = {
      .steps = {given->steps[folds[0]], given->steps[folds[1]]},
      .rows = given->totals[folds[0]].rows,
      .argument = he_graph_range(&rows->graph, rows->meanings[node->operands[0]].step)};
  he_graph *graph = &l->totals.translation.graph;
  graph->part = node->item;
  return he_column_value(graph, node->op, &totals, places);
}

/* Its digits stand for a fraction, so it does not wrap. */
static he_status add_decimal_output(lowering *l, const given_totals *given, uint32_t node,
                                    unsigned places) {
  stage *s = &l->totals;
  const he_syntax_node *found = &l->expr->nodes[node];
  const he_meaning meaning = function_value(l, given, found, places);
  HE_TRY(he_translation_check(&s->translation, found, meaning.step));
  HE_TRY(add_result(s, l, meaning.step, node));
  last_result(s)->missing = meaning.missing;
  last_result(s)->places = places;
  last_result(s)->part = found->item;
  return HE_OK;
}

static he_status translate_totals(lowering *l, const given_totals *given, unsigned decimals) {
  const he_expr *expr = l->expr;
  stage *s = &l->totals;
  HE_TRY(stage_init(s, l, expr->output_count));
  for (size_t i = 0; i < l->rows.lowered.result_count; i++)
    given->steps[i] = he_graph_input(&s->translation.graph, given->totals[i].type);
  add_inputs(s, l, false);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    const he_syntax_node *node = &expr->nodes[i];
    if (node->live && he_op_is_over_column(node->op))
      HE_TRY(he_translate_as(&s->translation, i, function_value(l, given, node, 0)));
    else if (node->live && l->uses[i].column == HE_ABSENT)
      HE_TRY(he_translate(&s->translation, i));
  }
  for (size_t i = 0; i < expr->output_count; i++) {
    const uint32_t node = expr->outputs[i].node;
    if (decimals > 0 && he_column_has_places(expr->nodes[node].op))
      HE_TRY(add_decimal_output(l, given, node, decimals));
    else
      HE_TRY(add_output(s, l, node));
  }
  return HE_OK;
}

/* ---- Both --------------------------------------------------------------------------------- */

static void record_part_bits(stage *s, const he_expr *expr) {
  for (size_t part = 1; part <= expr->part_count; part++) {
    const uint32_t node = expr->part_nodes[part - 1];
    const he_meaning meaning = s->translation.meanings[node];
    if (meaning.done && expr->nodes[node].live)
      s->lowered.part_bits[part] =
          he_type_bits(he_graph_range(&s->translation.graph, meaning.step));
  }
  for (size_t i = 0; i < s->lowered.result_count; i++) {
    const he_result *result = &s->lowered.results[i];
    if (result->part && result->fold == HE_FOLD_NONE)
      s->lowered.part_bits[result->part] = he_type_bits(&result->type);
  }
}

static he_status finish(he_lowered *out, stage *s, const lowering *l, const he_params *params) {
  record_part_bits(s, l->expr);
  HE_TRY(he_emit(&s->lowered, s->steps, &s->translation.graph, l->expr, params, l->error));
  *out = s->lowered;
  s->lowered = (he_lowered){0};
  return HE_OK;
}

he_status he_lower_rows(he_lowered *out, const he_expr *expr, const he_binding *bindings,
                        const he_params *params, he_error *error) {
  lowering l = {.expr = expr, .bindings = bindings, .error = error};
  he_status status = translate_rows(&l);
  if (status == HE_OK)
    status = finish(out, &l.rows, &l, params);
  lowering_clear(&l);
  return status;
}

static he_status lower_totals(he_lowered *out, lowering *l, given_totals *given, unsigned decimals,
                              const he_params *params) {
  if (decimals > HE_MAX_DECIMALS)
    return HE_FAIL(l->error, HE_ERR_LIMIT, "%u decimal places are past the limit of %d", decimals,
                   HE_MAX_DECIMALS);
  /* Translating the rows again tells which totals belong to each function. */
  HE_TRY(translate_rows(l));
  if (l->function_count == 0)
    return HE_FAIL(l->error, HE_ERR_ARGUMENT, "the program has no column function");
  given->steps = he_alloc(l->rows.lowered.result_count, sizeof *given->steps);
  if (!given->steps)
    return HE_FAIL_MEMORY(l->error);
  HE_TRY(translate_totals(l, given, decimals));
  return finish(out, &l->totals, l, params);
}

he_status he_lower_totals(he_lowered *out, const he_expr *expr, const he_binding *bindings,
                          const he_total *totals, unsigned decimals, const he_params *params,
                          he_error *error) {
  lowering l = {.expr = expr, .bindings = bindings, .error = error};
  given_totals given = {.totals = totals};
  const he_status status = lower_totals(out, &l, &given, decimals, params);
  he_free(given.steps);
  lowering_clear(&l);
  return status;
}
