/* A program as circuits: one for each row and, after column functions, one for the totals. */
#include <string.h>

#include "expr/column.h"
#include "expr/dependencies.h"
#include "expr/emit.h"

/* One circuit in the making. */
typedef struct {
  he_translation translation;
  he_dependencies dependencies;
  he_lowered lowered;
  uint32_t *steps; /* [result] */
} stage;

struct he_row_translation {
  stage rows;
  he_column_use *uses;             /* [node] */
  uint32_t (*folds)[HE_MAX_FOLDS]; /* [part]: the results of the rows that a function uses */
  size_t function_count;
};

static void stage_clear(stage *s) {
  he_translation_clear(&s->translation);
  he_dependencies_clear(&s->dependencies);
  he_lowered_clear(&s->lowered);
  he_free(s->steps);
}

static void free_row_translation(he_row_translation *t) {
  if (!t)
    return;
  stage_clear(&t->rows);
  he_free(t->uses);
  he_free(t->folds);
  he_free(t);
}

void he_lowered_clear(he_lowered *lowered) {
  he_circuit_free(lowered->circuit);
  for (size_t i = 0; i < lowered->result_count; i++) {
    he_type_clear(&lowered->results[i].type);
    he_free(lowered->results[i].needs);
    he_linear_form_free(lowered->results[i].linear);
  }
  he_free(lowered->results);
  he_free(lowered->part_bits);
  free_row_translation(lowered->translation);
  *lowered = (he_lowered){0};
}

static he_status stage_init(stage *out, const he_expr *expr, const he_binding *bindings,
                            size_t most_results, he_error *error) {
  out->steps = he_alloc(most_results, sizeof *out->steps);
  out->lowered.results = he_alloc(most_results, sizeof *out->lowered.results);
  out->lowered.part_bits = he_alloc(expr->part_count + 1, sizeof *out->lowered.part_bits);
  if (!out->steps || !out->lowered.results || !out->lowered.part_bits)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_dependencies_init(&out->dependencies, expr, error));
  return he_translation_init(&out->translation, expr, bindings, error);
}

static void add_inputs(he_translation *t, bool columns_too) {
  for (size_t i = 0; i < t->expr->input_count; i++)
    if (columns_too || !t->bindings[i].is_column)
      t->input_steps[i] = he_graph_input(&t->graph, t->bindings[i].type);
}

/* Its type is the step's range, and it needs what `node` does. */
static he_status add_result(stage *s, uint32_t step, uint32_t node) {
  he_result *result = &s->lowered.results[s->lowered.result_count];
  s->steps[s->lowered.result_count++] = step;
  *result = (he_result){0};
  he_type_init(&result->type);
  he_type_copy(&result->type, he_graph_range(&s->translation.graph, step));
  return he_dependencies_find(&s->dependencies, result, node, s->translation.error);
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

static he_status add_output(stage *s, uint32_t node) {
  const he_syntax_node *found = &s->translation.expr->nodes[node];
  const he_meaning meaning = s->translation.meanings[node];
  HE_TRY(add_result(s, meaning.step, node));
  he_result *result = last_result(s);
  result->missing = meaning.missing;
  result->part = he_op_operands(found->op) ? found->item : 0;
  declare_width(&result->type, found, meaning, s->translation.expr->wrap);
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

static he_status add_folds(he_row_translation *t, const he_syntax_node *node) {
  stage *s = &t->rows;
  he_graph *graph = &s->translation.graph;
  he_fold folds[HE_MAX_FOLDS];
  uint32_t steps[HE_MAX_FOLDS];
  graph->part = node->item;
  const unsigned count = he_column_folds(graph, folds, steps, node->op,
                                         s->translation.meanings[node->operands[0]].step);
  for (unsigned i = 0; i < count; i++) {
    HE_TRY(he_translation_check(&s->translation, node, steps[i]));
    HE_TRY(add_result(s, steps[i], node->operands[0]));
    last_result(s)->fold = folds[i];
    last_result(s)->part = node->item;
    t->folds[node->item][i] = share_fold(s);
  }
  return HE_OK;
}

static he_status translate_rows(he_row_translation *t, const he_expr *expr,
                                const he_binding *bindings, he_error *error) {
  t->uses = he_alloc(expr->node_count, sizeof *t->uses);
  t->folds = he_alloc(expr->part_count + 1, sizeof *t->folds);
  if (!t->uses || !t->folds)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_column_check(t->uses, &t->function_count, expr, bindings, error));
  HE_TRY(stage_init(&t->rows, expr, bindings,
                    HE_MAX(HE_MAX_FOLDS * t->function_count, expr->output_count), error));
  add_inputs(&t->rows.translation, true);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    if (t->uses[i].function == HE_ABSENT)
      HE_TRY(he_translate(&t->rows.translation, i));
    else if (t->uses[i].function == i && expr->nodes[i].live)
      HE_TRY(add_folds(t, &expr->nodes[i]));
  }
  for (size_t i = 0; i < expr->output_count && t->function_count == 0; i++)
    HE_TRY(add_output(&t->rows, expr->outputs[i].node));
  return HE_OK;
}

/* ---- Totals ------------------------------------------------------------------------------- */

typedef struct {
  stage stage;
  const he_row_translation *of_rows;
  const he_total *totals;
  uint32_t *total_steps; /* [result of the rows] */
} totals_stage;

static he_meaning function_value(totals_stage *t, const he_syntax_node *node, unsigned places) {
  const he_translation *rows = &t->of_rows->rows.translation;
  const uint32_t *folds = t->of_rows->folds[node->item];
  const he_column_totals totals = {
      .steps = {t->total_steps[folds[0]], t->total_steps[folds[1]]},
      .rows = t->totals[folds[0]].rows,
      .argument = he_graph_range(&rows->graph, rows->meanings[node->operands[0]].step)};
  he_graph *graph = &t->stage.translation.graph;
  graph->part = node->item;
  return he_column_value(graph, node->op, &totals, places);
}

/* Its digits stand for a fraction, so it does not wrap. */
static he_status add_decimal_output(totals_stage *t, uint32_t node, unsigned places) {
  stage *s = &t->stage;
  const he_syntax_node *found = &s->translation.expr->nodes[node];
  const he_meaning meaning = function_value(t, found, places);
  HE_TRY(he_translation_check(&s->translation, found, meaning.step));
  HE_TRY(add_result(s, meaning.step, node));
  last_result(s)->missing = meaning.missing;
  last_result(s)->type.places = places;
  last_result(s)->part = found->item;
  return HE_OK;
}

static he_status translate_totals(totals_stage *t, size_t total_count, unsigned decimals,
                                  he_error *error) {
  const he_translation *rows = &t->of_rows->rows.translation;
  const he_expr *expr = rows->expr;
  stage *s = &t->stage;
  t->total_steps = he_alloc(total_count, sizeof *t->total_steps);
  if (!t->total_steps)
    return HE_FAIL_MEMORY(error);
  HE_TRY(stage_init(s, expr, rows->bindings, expr->output_count, error));
  for (size_t i = 0; i < total_count; i++)
    t->total_steps[i] = he_graph_input(&s->translation.graph, t->totals[i].type);
  add_inputs(&s->translation, false);
  for (uint32_t i = 0; i < expr->node_count; i++) {
    const he_syntax_node *node = &expr->nodes[i];
    if (node->live && he_op_is_over_column(node->op))
      HE_TRY(he_translate_as(&s->translation, i, function_value(t, node, 0)));
    else if (node->live && t->of_rows->uses[i].column == HE_ABSENT)
      HE_TRY(he_translate(&s->translation, i));
  }
  for (size_t i = 0; i < expr->output_count; i++) {
    const uint32_t node = expr->outputs[i].node;
    if (decimals > 0 && he_column_has_places(expr->nodes[node].op))
      HE_TRY(add_decimal_output(t, node, decimals));
    else
      HE_TRY(add_output(s, node));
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

static he_status finish(he_lowered *out, stage *s, const he_params *params) {
  const he_translation *t = &s->translation;
  record_part_bits(s, t->expr);
  if (params)
    HE_TRY(he_emit(&s->lowered, s->steps, &t->graph, t->expr, params, t->error));
  *out = s->lowered;
  s->lowered = (he_lowered){0};
  return HE_OK;
}

he_status he_lower_rows(he_lowered *out, const he_expr *expr, const he_binding *bindings,
                        const he_params *params, he_error *error) {
  he_row_translation *t = he_alloc(1, sizeof *t);
  he_status status = t ? translate_rows(t, expr, bindings, error) : HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    status = finish(out, &t->rows, params);
  if (status == HE_OK && (t->function_count > 0 || out->sums_inputs))
    out->translation = t;
  else
    free_row_translation(t);
  return status;
}

void he_lower_onto(he_builder *builder, he_wire *outputs, const he_lowered *rows,
                   const he_wire *inputs) {
  const stage *s = &rows->translation->rows;
  he_emit_onto(builder, outputs, rows, s->steps, &s->translation.graph, inputs);
}

he_status he_lower_totals(he_lowered *out, const he_lowered *rows, const he_total *totals,
                          unsigned decimals, const he_params *params, he_error *error) {
  if (decimals > HE_MAX_DECIMALS)
    return HE_FAIL(error, HE_ERR_LIMIT, "%u decimal places are past the limit of %d", decimals,
                   HE_MAX_DECIMALS);
  totals_stage t = {.of_rows = rows->translation, .totals = totals};
  he_status status = translate_totals(&t, rows->result_count, decimals, error);
  if (status == HE_OK)
    status = finish(out, &t.stage, params);
  if (status == HE_OK)
    out->sums_inputs = false; /* totals are not fresh */
  he_free(t.total_steps);
  stage_clear(&t.stage);
  return status;
}
