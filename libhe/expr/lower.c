/* A program as circuits: one for each row and, after column functions, one for the totals. */
#include "base/float_state.h"
#include "expr/column.h"
#include "expr/column_use.h"
#include "expr/emit.h"
#include "expr/levels.h"
#include "expr/output.h"
#include "expr/translate.h"

struct he_row_translation {
  he_setting setting; /* its params are only for he_lower_rows */
  he_precision precision;
  he_translation rows;
  he_column_use *uses; /* [node] */
  he_folds folds;
  he_column_call *calls; /* [function][level] */
  size_t function_count, level_count;
};

static void free_row_translation(he_row_translation *t) {
  if (!t)
    return;
  he_precision_clear(&t->precision);
  he_translation_clear(&t->rows);
  he_folds_clear(&t->folds);
  he_free(t->uses);
  he_free(t->calls);
  he_free(t);
}

void he_lowered_clear(he_lowered *lowered) {
  he_circuit_free(lowered->circuit);
  he_circuit_free(lowered->presence);
  for (size_t i = 0; i < lowered->result_count; i++) {
    he_type_clear(&lowered->results[i].type);
    he_linear_form_free(lowered->results[i].linear);
  }
  for (size_t i = 0; i < lowered->earlier_count; i++)
    he_lowered_clear(&lowered->earlier[i]);
  he_free(lowered->earlier);
  he_free(lowered->results);
  he_free(lowered->ports);
  he_free(lowered->part_bits);
  free_row_translation(lowered->translation);
  *lowered = (he_lowered){0};
}

/* ---- Totals ------------------------------------------------------------------------------- */

/* One translation of the totals of one pass. */
typedef struct {
  const he_row_translation *of_rows;
  he_translation t;
  he_totals totals;
  uint32_t *steps; /* the totals, and then the carried values */
} totals_stage;

/* With no `totals`, a group may have any number of the rows, and even its counts are unknown. */
static void add_totals(totals_stage *s, const he_total *totals, he_total *worst) {
  const he_row_translation *r = s->of_rows;
  he_graph *graph = &s->t.graph;
  he_type type;
  he_type_init(&type);
  for (size_t i = 0; i < r->folds.count; i++) {
    const he_fold_step *fold = &r->folds.items[i];
    if (fold->later != s->totals.later)
      continue;
    uint32_t *step = &s->steps[fold->result];
    if (totals) {
      *step = he_graph_input(graph, totals[fold->result].type);
      if (fold->fold == HE_FOLD_COUNT)
        *step = he_graph_small(graph, (long)totals[fold->result].rows);
      continue;
    }
    worst[fold->result].rows = r->setting.rows;
    he_type_set_bits(&type, 1, false);
    if (fold->fold != HE_FOLD_COUNT)
      he_type_widen(&type, he_graph_range(&r->rows.graph, fold->step));
    if (fold->fold == HE_FOLD_SUM || fold->fold == HE_FOLD_COUNT) {
      mpz_mul_ui(type.low, type.low, r->setting.rows);
      mpz_mul_ui(type.high, type.high, r->setting.rows);
    }
    *step = he_graph_input(graph, &type);
  }
  he_type_clear(&type);
}

static he_status add_carried(he_lowered *out, totals_stage *s) {
  const he_row_translation *r = s->of_rows;
  for (size_t i = 0; i < r->function_count * r->level_count; i++) {
    (void)he_translation_enter(&s->t, r->calls[i].node);
    he_column_advance(&s->totals, &r->calls[i]);
  }
  for (size_t i = 0; i < r->folds.carried_count; i++) {
    he_result *result =
        he_lowered_add(out, &s->t.graph, (he_result_steps){.value = s->totals.carried[i]});
    he_type_set_bits(&result->type, r->folds.carried[i].bits, r->folds.carried[i].is_signed);
  }
  return he_translation_status(&s->t);
}

static he_status add_level(he_lowered *out, totals_stage *s, size_t level) {
  const he_row_translation *r = s->of_rows;
  const he_column_call *call = &r->calls[level];
  he_translation *t = &s->t;
  for (uint32_t i = 0; i < t->expr->node_count; i++) {
    if (!t->expr->nodes[i].live || r->uses[i].column != HE_ABSENT)
      continue;
    if (r->uses[i].function != i) {
      HE_TRY(he_translate(t, i));
      continue;
    }
    const size_t first_element = t->element_count;
    (void)he_translation_enter(t, i);
    HE_TRY(he_translate_as(t, he_column_value(&s->totals, call), call->form, first_element));
    call += r->level_count;
  }
  return he_lowered_add_outputs(out, t);
}

static he_status translate_totals(he_lowered *out, totals_stage *s, he_precision *precision,
                                  const he_total *totals, he_total *worst, he_error *error) {
  const he_row_translation *r = s->of_rows;
  const he_expr *expr = r->rows.expr;
  const bool is_last = s->totals.later == 0;
  HE_TRY(he_translation_init(&s->t, expr, &r->setting, precision, error));
  HE_TRY(he_lowered_init(
      out, expr, is_last ? r->level_count * expr->output_count : r->folds.carried_count, error));
  add_totals(s, totals, worst);
  he_translate_inputs(&s->t, false);
  for (size_t i = 0; i < r->folds.carried_count; i++)
    s->totals.carried[i] = he_graph_sized_input(&s->t.graph, r->folds.carried[i]);
  if (!is_last)
    return add_carried(out, s);
  for (size_t level = 0; level < r->level_count; level++)
    HE_TRY(add_level(out, s, level));
  he_lowered_note_parts(out, &s->t);
  return HE_OK;
}

/* Builds the circuit only if there are `params`, and no more places were asked for. */
static he_status lower_totals(he_lowered *out, const he_row_translation *r, he_precision *precision,
                              uint32_t later, const he_total *totals, const he_params *params,
                              he_error *error) {
  const size_t count = r->folds.results[later];
  totals_stage s = {r, .steps = he_alloc(count + r->folds.carried_count, sizeof *s.steps)};
  he_total *worst = he_alloc(count, sizeof *worst);
  he_status status = s.steps && worst ? HE_OK : HE_FAIL_MEMORY(error);
  if (status == HE_OK) {
    s.totals = (he_totals){&s.t,    &r->rows.graph,  &r->folds, later, totals ? totals : worst,
                           s.steps, s.steps + count, 0};
    status = translate_totals(out, &s, precision, totals, worst, error);
  }
  if (status == HE_OK && params && precision->asker == HE_ABSENT)
    status = he_emit(out, &s.t.graph, s.t.expr, params, error);
  out->sums_inputs = false; /* totals are not fresh */
  he_translation_clear(&s.t);
  he_free(s.steps);
  he_free(worst);
  return status;
}

he_status he_lower_totals(he_lowered *out, const he_lowered *rows, size_t pass,
                          const he_total *totals, const he_params *params, he_error *error) {
  const he_row_translation *r = rows->translation;
  const fenv_t state = he_float_enter();
  he_precision precision;
  he_lowered made = {0};
  he_status status =
      he_precision_init(&precision, r->rows.expr, r->setting.decimals, &r->precision, error);
  for (bool again = true; status == HE_OK && again;) {
    he_lowered_clear(&made);
    status = lower_totals(&made, r, &precision, (uint32_t)(rows->earlier_count - pass), totals,
                          params, error);
    if (status == HE_OK)
      status = he_precision_raise(&again, &precision, r->rows.expr, error);
  }
  if (status == HE_OK)
    *out = made;
  else
    he_lowered_clear(&made);
  he_precision_clear(&precision);
  he_float_leave(&state);
  return status;
}

/* ---- Rows --------------------------------------------------------------------------------- */

static he_status add_calls(he_row_translation *r, he_column_call *calls, uint32_t node) {
  he_translation *t = &r->rows;
  he_translate_operands(t, node);
  const he_column_call call = he_column_prepare(t);
  for (size_t level = 0; level < r->level_count; level++) {
    HE_TRY(he_translation_status(t));
    const he_meaning group = he_level_rows(t, level);
    calls[level] = call;
    he_column_ask(&r->folds, t, &calls[level], &group);
  }
  return he_translation_status(t);
}

/* The rows' places must serve the outputs, whatever rows a group turns out to have. */
static he_status weigh_rounded_rows(he_row_translation *r, he_error *error) {
  bool any = false;
  for (size_t i = 0; i < r->function_count * r->level_count; i++)
    any |= r->calls[i].x.number.bounds.error > 0 || r->calls[i].y.number.bounds.error > 0;
  he_lowered unused = {0};
  const he_status status =
      any ? lower_totals(&unused, r, &r->precision, 0, NULL, NULL, error) : HE_OK;
  he_lowered_clear(&unused);
  return status;
}

static he_status translate_rows(he_lowered *out, he_row_translation *r, const he_expr *expr,
                                he_error *error) {
  he_translation *t = &r->rows;
  he_translation_clear(t);
  he_folds_clear(&r->folds);
  he_lowered_clear(out);
  HE_TRY(he_translation_init(t, expr, &r->setting, &r->precision, error));
  he_translate_inputs(t, true);
  he_column_call *calls = r->calls;
  for (uint32_t i = 0; i < expr->node_count; i++) {
    if (r->uses[i].function == HE_ABSENT) {
      HE_TRY(he_translate(t, i));
    } else if (r->uses[i].function == i && expr->nodes[i].live) {
      HE_TRY(add_calls(r, calls, i));
      calls += r->level_count;
    }
  }
  if (r->function_count > 0)
    return weigh_rounded_rows(r, error);
  HE_TRY(he_lowered_init(out, expr, expr->output_count, error));
  return he_lowered_add_outputs(out, t);
}

static he_status add_folds(he_lowered *out, const he_row_translation *r, uint32_t later,
                           he_error *error) {
  HE_TRY(he_lowered_init(out, r->rows.expr, r->folds.results[later], error));
  for (size_t i = 0; i < r->folds.count; i++) {
    const he_fold_step *fold = &r->folds.items[i];
    if (fold->later != later)
      continue;
    he_result *result = he_lowered_add(
        out, &r->rows.graph, (he_result_steps){.value = fold->step, .missing = fold->missing});
    result->fold = fold->fold;
    result->part = fold->part;
    result->counts_a_value = fold->counts_a_value;
    result->first_row_bits = fold->first_row_bits;
    if (fold->first_row_bits)
      he_type_set_bits(&result->type, he_type_bits(&result->type), false);
  }
  return HE_OK;
}

static he_status add_passes(he_lowered *out, const he_row_translation *r, he_error *error) {
  uint32_t earlier = 0;
  while (earlier + 1 < HE_MAX_PASSES && r->folds.results[earlier + 1] > 0)
    earlier++;
  out->earlier = he_alloc(earlier, sizeof *out->earlier);
  if (!out->earlier)
    return HE_FAIL_MEMORY(error);
  out->earlier_count = earlier;
  for (uint32_t pass = 0; pass < earlier; pass++) {
    he_lowered *lowered = &out->earlier[pass];
    HE_TRY(add_folds(lowered, r, earlier - pass, error));
    HE_TRY(he_emit(lowered, &r->rows.graph, r->rows.expr, r->setting.params, error));
    lowered->sums_inputs = false; /* it has no translation to build them from */
  }
  return add_folds(out, r, 0, error);
}

static he_status begin_rows(he_row_translation *r, const he_expr *expr, he_error *error) {
  if (r->setting.decimals > HE_MAX_PLACES)
    return HE_FAIL(error, HE_ERR_LIMIT, "%u decimal places are past the limit of %d",
                   r->setting.decimals, HE_MAX_PLACES);
  r->uses = he_alloc(expr->node_count, sizeof *r->uses);
  if (!r->uses)
    return HE_FAIL_MEMORY(error);
  HE_TRY(he_column_check(r->uses, &r->function_count, expr, r->setting.bindings, error));
  r->level_count = he_level_count(&r->setting);
  if (r->level_count > HE_MAX_LEVELS || r->level_count * r->function_count > 16 * HE_MAX_LEVELS)
    return HE_FAIL(error, HE_ERR_LIMIT,
                   "there can be at most %d secret groups, with %d column functions in all",
                   HE_MAX_LEVELS, 16 * HE_MAX_LEVELS);
  r->calls = he_alloc(r->function_count * r->level_count, sizeof *r->calls);
  if (!r->calls)
    return HE_FAIL_MEMORY(error);
  return he_precision_init(&r->precision, expr, r->setting.decimals, NULL, error);
}

static he_status lower_rows(he_lowered *out, he_row_translation *r, const he_expr *expr,
                            he_error *error) {
  HE_TRY(begin_rows(r, expr, error));
  for (bool again = true; again;) {
    HE_TRY(translate_rows(out, r, expr, error));
    HE_TRY(he_precision_raise(&again, &r->precision, expr, error));
  }
  if (r->function_count > 0)
    HE_TRY(add_passes(out, r, error));
  he_lowered_note_parts(out, &r->rows);
  out->ports = r->rows.ports;
  out->port_count = r->rows.port_count;
  r->rows.ports = NULL;
  /* Only the graph is needed from here on. */
  he_free(r->rows.values);
  he_free(r->rows.inputs);
  r->rows.values = r->rows.inputs = NULL;
  return he_emit(out, &r->rows.graph, expr, r->setting.params, error);
}

he_status he_lower_rows(he_lowered *out, const he_expr *expr, const he_setting *setting,
                        he_error *error) {
  he_row_translation *r = he_alloc(1, sizeof *r);
  if (!r)
    return HE_FAIL_MEMORY(error);
  r->setting = *setting;
  he_lowered made = {0};
  const fenv_t state = he_float_enter();
  const he_status status = lower_rows(&made, r, expr, error);
  he_float_leave(&state);
  if (status == HE_OK && (r->function_count > 0 || made.sums_inputs || setting->keeps_graph))
    made.translation = r;
  else
    free_row_translation(r);
  if (status == HE_OK)
    *out = made;
  else
    he_lowered_clear(&made);
  return status;
}

const he_graph *he_lowered_graph(const he_lowered *whole) {
  return &whole->translation->rows.graph;
}

void he_lower_onto(he_builder *builder, he_wire *outputs, const he_lowered *rows,
                   const he_wire *inputs) {
  he_emit_onto(builder, outputs, rows, he_lowered_graph(rows), inputs);
}
