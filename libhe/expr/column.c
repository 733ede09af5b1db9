#include "expr/column.h"

#include "expr/form.h"
#include "expr/quantile.h"
#include "expr/real.h"
#include "expr/statistics.h"

static bool is_quantile(he_op op) {
  return op == HE_OP_MEDIAN || op == HE_OP_QUANTILE;
}

/* ---- Arguments ---------------------------------------------------------------------------- */

/* Rows can only be summed or ranked in one unit. */
static void drop_denominator(he_translation *t, he_meaning *x) {
  he_real_settle(t, x);
  if (x->number.denominator == HE_GRAPH_ONE || he_translation_failed(t))
    return;
  x->number = he_approximate(&t->graph, x->number, false, he_precision_of(t->precision, t->node));
  x->zeroed = HE_ABSENT;
}

static he_meaning truth_of(he_translation *t, const he_meaning *x) {
  he_meaning truth = he_meaning_of_step(he_real_truth(t, *x));
  he_meaning_share_na(&t->graph, &truth, x);
  if (truth.number.numerator == x->number.numerator)
    truth.zeroed = x->zeroed;
  return truth;
}

/* As a numerator over `over`, in lowest terms. */
static he_meaning share_below(he_translation *t) {
  const he_meaning *asked = &t->operands[1];
  mpq_t share;
  mpq_init(share);
  mpq_set_ui(share, 1, 2);
  if (he_translation_node(t)->op == HE_OP_QUANTILE &&
      (asked->form.secrecy != HE_PUBLIC || asked->curve != HE_LINE || asked->missing ||
       asked->number.bounds.error > 0 || !he_fraction_value(share, &t->graph, asked->number) ||
       mpq_sgn(share) < 0 || mpq_cmp_ui(share, 1, 1) > 0))
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, he_translation_node(t)->last,
                 "a quantile takes a public fraction from 0 to 1, as in quantile(x, 0.25)");
  else if (he_translation_node(t)->op == HE_OP_QUANTILE && asked->form.truncated)
    HE_REFUSE_IN(t, HE_ERR_PROGRAM, he_translation_node(t)->last,
                 "'/' truncates between whole numbers: write a share as 0.25 or 1/3.0");
  he_meaning value = he_meaning_of_step(he_graph_constant(&t->graph, mpq_numref(share)));
  value.number.over = he_graph_constant(&t->graph, mpq_denref(share));
  mpq_clear(share);
  return value;
}

he_column_call he_column_prepare(he_translation *t) {
  const he_syntax_node *node = he_translation_node(t);
  he_column_call call = {.node = t->node, .form = he_form_of_node(t)};
  call.x = t->operands[0];
  if (node->op == HE_OP_COUNTIF || node->op == HE_OP_ANY || node->op == HE_OP_ALL)
    call.x = truth_of(t, &call.x);
  if (node->op != HE_OP_COUNT && node->op != HE_OP_HIST)
    drop_denominator(t, &call.x);
  call.y = call.x;
  if (is_quantile(node->op)) {
    call.y = share_below(t);
  } else if (node->operand_count == 2) {
    call.y = t->operands[1];
    drop_denominator(t, &call.y);
    he_meaning_share_na(&t->graph, &call.x, &call.y);
  }
  return call;
}

/* ---- Folds -------------------------------------------------------------------------------- */

static void ask_extreme(he_folds *folds, he_translation *t, he_fold fold, const he_meaning *x) {
  he_graph *graph = &t->graph;
  const uint32_t step = x->number.numerator;
  const uint32_t neutral = he_graph_constant(
      graph, fold == HE_FOLD_MIN ? he_graph_high(graph, step) : he_graph_low(graph, step));
  he_folds_ask(folds, t, fold,
               neutral == HE_GRAPH_ZERO ? he_meaning_zeroed(graph, x)
                                        : he_graph_select(graph, x->na, neutral, step),
               x, 0);
}

static uint32_t first_row_bits(const he_setting *setting) {
  return 64 - (uint32_t)__builtin_clzll(setting->rows | 1);
}

/* The least of a key that has the NA bit, the value in the wanted order, and the row's number. */
static void ask_row_of_extreme(he_folds *folds, he_translation *t, bool greatest,
                               const he_meaning *x) {
  he_graph *graph = &t->graph;
  if (folds->row_number == HE_GRAPH_ZERO) {
    folds->row_number = he_graph_public_input(graph, HE_ROW_NUMBER_BITS);
    he_translation_add_port(t, (he_port){HE_PORT_ROW_NUMBER, .bits = HE_ROW_NUMBER_BITS});
  }
  uint32_t key = x->number.numerator;
  const he_width width = he_width_of(he_graph_range(graph, key));
  if (greatest)
    key = he_graph_unary(graph, HE_GRAPH_COMPLEMENT, key);
  if (width.is_signed)
    key = he_graph_binary(graph, HE_GRAPH_XOR, key, he_graph_power(graph, 2, width.bits - 1U));
  key = he_graph_wrap(graph, key, (he_width){width.bits, false});
  key = he_graph_binary(graph, HE_GRAPH_MERGE, key, he_graph_shift(graph, x->na, width.bits));
  if (key == HE_GRAPH_ZERO) /* the key must reach above the numbers */
    key = HE_GRAPH_ONE;
  key = he_graph_shift(graph, key, first_row_bits(t->setting) + HE_ROW_NUMBER_BITS);
  he_folds_ask(folds, t, HE_FOLD_MIN,
               he_graph_binary(graph, HE_GRAPH_MERGE, key, folds->row_number), x, 0);
  if (!he_translation_failed(t))
    folds->items[folds->asked[folds->asked_count - 1]].first_row_bits = first_row_bits(t->setting);
}

/* Neighbouring bins share the comparison with the edge between them. */
static void ask_bins(he_folds *folds, he_translation *t, const he_meaning *x) {
  he_graph *graph = &t->graph;
  const he_syntax_node *node = he_translation_node(t);
  uint32_t below_last = HE_GRAPH_ZERO;
  mpq_t edge;
  mpq_init(edge);
  for (size_t i = 0, bins = he_node_values(t->expr, node); i <= bins; i++) {
    he_histogram_edge(edge, t->expr, node, i);
    const uint32_t below = he_real_less(t, *x, he_meaning_of(he_fraction_constant(graph, edge)));
    const uint32_t within =
        he_graph_binary(graph, HE_GRAPH_AND, below, he_graph_not(graph, below_last));
    if (i > 0)
      he_folds_ask(folds, t, HE_FOLD_SUM, he_graph_select(graph, x->na, HE_GRAPH_ZERO, within), x,
                   0);
    below_last = below;
  }
  mpq_clear(edge);
}

void he_column_ask(he_folds *folds, he_translation *t, he_column_call *call,
                   const he_meaning *group) {
  const he_op op = he_translation_node(t)->op;
  he_meaning *x = &call->x;
  call->first_asked = folds->asked_count;
  call->first_carried = folds->carried_count;
  he_meaning_share_na(&t->graph, x, group);
  he_meaning_share_na(&t->graph, &call->y, x);
  if (is_quantile(op)) {
    he_quantile_ask(folds, t, call);
  } else if (op == HE_OP_HIST) {
    ask_bins(folds, t, x);
  } else if (op == HE_OP_COUNTIF) {
    he_folds_ask(folds, t, HE_FOLD_SUM, he_meaning_zeroed(&t->graph, x), x, 0);
  } else {
    he_folds_ask_count(folds, t, x, 0);
    if (op == HE_OP_LEAST || op == HE_OP_ALL)
      ask_extreme(folds, t, HE_FOLD_MIN, x);
    else if (op == HE_OP_GREATEST || op == HE_OP_ANY)
      ask_extreme(folds, t, HE_FOLD_MAX, x);
    else if (op == HE_OP_ROW_OF_LEAST || op == HE_OP_ROW_OF_GREATEST)
      ask_row_of_extreme(folds, t, op == HE_OP_ROW_OF_GREATEST, x);
    else if (op != HE_OP_COUNT)
      he_statistic_ask(folds, t, call);
  }
}

/* ---- Totals ------------------------------------------------------------------------------- */

void he_column_advance(he_totals *totals, const he_column_call *call) {
  totals->next = call->first_asked;
  if (is_quantile(he_translation_node(totals->t)->op))
    he_quantile_advance(totals, call);
}

static uint32_t row_of_key(he_translation *t, uint32_t key) {
  he_graph *graph = &t->graph;
  const he_width width = {(uint16_t)first_row_bits(t->setting), false};
  const uint32_t first = he_graph_shift(graph, key, -HE_ROW_NUMBER_BITS);
  const uint32_t within = he_graph_wrap(graph, key, (he_width){HE_ROW_NUMBER_BITS, false});
  return he_graph_wrap(graph, he_graph_binary(graph, HE_GRAPH_ADD, first, within), width);
}

static he_meaning value_of_rows(he_totals *totals, const he_column_call *call, uint32_t count,
                                uint64_t rows) {
  he_translation *t = totals->t;
  he_fraction number;
  switch (he_translation_node(t)->op) {
  case HE_OP_LEAST:
  case HE_OP_GREATEST:
  case HE_OP_ANY:
  case HE_OP_ALL:
    number = he_totals_in_unit(totals, he_totals_take(totals, NULL), call->x.number);
    number.bounds = he_fraction_bounds(totals->rows, call->x.number);
    return he_meaning_of(number);
  case HE_OP_ROW_OF_LEAST:
  case HE_OP_ROW_OF_GREATEST:
    /* Values that are not exact are ranked as they are computed. */
    he_translation_demand(t, call->x.number.bounds.error, t->precision->tolerance);
    number = he_fraction_of(row_of_key(t, he_totals_take(totals, NULL)));
    number.bounds = he_bounds_between(1, (double)HE_MAX(t->setting->rows, 1));
    return he_meaning_of(number);
  default:
    return he_statistic_value(totals, call, count, rows);
  }
}

he_meaning he_column_value(he_totals *totals, const he_column_call *call) {
  he_translation *t = totals->t;
  const he_syntax_node *node = he_translation_node(t);
  totals->next = call->first_asked;
  if (is_quantile(node->op))
    return he_quantile_value(totals, call);
  if (node->op == HE_OP_HIST) {
    for (size_t left = he_node_values(t->expr, node); left > 0; left--)
      he_translation_add_element(t, he_meaning_of_step(he_totals_take(totals, NULL)));
    return he_meaning_of_step(HE_GRAPH_ZERO);
  }
  uint64_t rows;
  const uint32_t count = he_totals_take(totals, &rows);
  if (node->op == HE_OP_COUNT || node->op == HE_OP_COUNTIF)
    return he_meaning_of_step(count);
  he_meaning value = value_of_rows(totals, call, count, rows);
  const bool is_zero_without_rows = node->op == HE_OP_SUM;
  he_meaning_add_na(&t->graph, &value, he_graph_unary(&t->graph, HE_GRAPH_ZERO_DIVISOR, count));
  if (is_zero_without_rows)
    value.zeroed = value.number.numerator;
  return value;
}
