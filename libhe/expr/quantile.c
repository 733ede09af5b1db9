#include "expr/quantile.h"

#include "expr/ranks.h"

/* The highest bit to decide: above it, the range has two neighbouring numbers at most. */
static uint32_t top_bit(const he_type *range) {
  mpz_t low, high;
  mpz_inits(low, high, NULL);
  uint32_t top = 0;
  for (;; top++) {
    mpz_fdiv_q_2exp(low, range->low, top);
    mpz_fdiv_q_2exp(high, range->high, top);
    mpz_sub(high, high, low);
    if (mpz_cmp_ui(high, 1) <= 0)
      break;
  }
  mpz_clears(low, high, NULL);
  return top;
}

/* A quantile lies between the values of two neighbouring ranks, unless it is an end. */
static unsigned ranks_of(const he_column_call *call) {
  return call->y.number.over == HE_GRAPH_ONE ? 1 : 2;
}

/* NA rows that are 0 for free are counted along, and taken off the total. */
static bool counts_na_rows(const he_column_call *call) {
  return call->x.na != HE_GRAPH_ZERO && call->x.zeroed != HE_ABSENT;
}

/* What is known of the value with bit `bit` set, without the bits below it. */
static uint32_t threshold(he_graph *graph, uint32_t low, uint32_t found, uint32_t bit,
                          uint32_t top) {
  if (bit == top)
    return he_graph_binary(graph, HE_GRAPH_ADD, he_graph_shift(graph, low, -(long)bit),
                           HE_GRAPH_ONE);
  return he_graph_binary(graph, HE_GRAPH_OR, he_graph_shift(graph, found, -(long)bit),
                         HE_GRAPH_ONE);
}

/* What holds every value that the selection can give, even for a rank past the rows. */
static he_width width_of_found(he_graph *graph, uint32_t low, uint32_t top) {
  const uint32_t above = threshold(graph, low, HE_GRAPH_ZERO, top, top);
  const uint32_t below = he_graph_shift(graph, low, -(long)top);
  const uint32_t either = he_graph_binary(graph, HE_GRAPH_MIN, below, HE_GRAPH_ZERO);
  const bool is_signed = either != HE_GRAPH_ZERO;
  const uint32_t above_bits = above == HE_GRAPH_ZERO ? 0 : he_graph_bits(graph, above) + is_signed;
  return (he_width){(uint16_t)(top + HE_MAX(above_bits, he_graph_bits(graph, below))), is_signed};
}

void he_quantile_ask(he_folds *folds, he_translation *t, he_column_call *call) {
  he_graph *graph = &t->graph;
  const double bits = he_graph_bits(graph, call->x.number.numerator);
  if (he_ranks_choose(call, t, ranks_of(call), ranks_of(call) * bits * (bits + 3) / 2)) {
    he_folds_ask_count(folds, t, &call->x, 0);
    he_ranks_ask(folds, t, call);
    return;
  }
  const uint32_t top = top_bit(he_graph_range(graph, call->x.number.numerator));
  if (top >= HE_MAX_PASSES) {
    HE_REFUSE_IN(t, HE_ERR_LIMIT, he_translation_node(t)->span,
                 "a median or a quantile takes values of at most %d bits", HE_MAX_PASSES);
    return;
  }
  const uint32_t low = he_graph_constant(graph, he_graph_low(graph, call->x.number.numerator));
  const uint32_t x = counts_na_rows(call) ? call->x.zeroed : call->x.number.numerator;
  const uint32_t counted = counts_na_rows(call) ? HE_GRAPH_ONE : he_graph_not(graph, call->x.na);
  uint32_t found[2];
  for (unsigned k = 0; k < ranks_of(call); k++)
    found[k] = he_folds_carry(folds, t, width_of_found(graph, low, top));
  for (uint32_t bit = top + 1; bit-- > 0;) {
    he_folds_ask_count(folds, t, &call->x, bit);
    for (unsigned k = 0; k < ranks_of(call); k++) {
      const uint32_t below =
          he_graph_binary(graph, HE_GRAPH_LESS, he_graph_shift(graph, x, -(long)bit),
                          threshold(graph, low, found[k], bit, top));
      he_folds_ask(folds, t, HE_FOLD_SUM, he_graph_binary(graph, HE_GRAPH_AND, below, counted),
                   &call->x, bit);
    }
  }
}

/* (count - 1) times the share's numerator. Over its denominator, that is the place among the sorted
 * values, from 0. */
static uint32_t scaled_place(he_totals *totals, const he_column_call *call, uint32_t count) {
  he_graph *graph = &totals->t->graph;
  const uint32_t last = he_graph_binary(graph, HE_GRAPH_SUBTRACT, count, HE_GRAPH_ONE);
  const he_width width = {(uint16_t)he_graph_bits(graph, count), false};
  return he_graph_binary(graph, HE_GRAPH_MULTIPLY, he_graph_wrap(graph, last, width),
                         he_totals_constant(totals, call->y.number.numerator));
}

static uint32_t lower_rank(he_totals *totals, const he_column_call *call, uint32_t count) {
  const uint32_t place = scaled_place(totals, call, count);
  return he_graph_binary(&totals->t->graph, HE_GRAPH_QUOTIENT, place,
                         he_totals_constant(totals, call->y.number.over));
}

/* These two give the number of rows that have a value. */
static uint32_t find_by_counts(he_totals *totals, const he_column_call *call, uint32_t found[2]) {
  he_graph *graph = &totals->t->graph;
  const uint32_t count = he_totals_take(totals, NULL), rank = lower_rank(totals, call, count);
  for (unsigned k = 0; k < ranks_of(call); k++)
    found[k] = he_graph_binary(graph, HE_GRAPH_ADD, rank, he_graph_small(graph, k + 1));
  he_ranks_find(totals, call, found, ranks_of(call));
  return count;
}

static uint32_t decide_bit(he_totals *totals, const he_column_call *call, uint32_t top) {
  he_graph *graph = &totals->t->graph;
  const uint32_t bit = totals->later, low = he_totals_constant(totals, call->x.number.numerator);
  uint64_t rows;
  const uint32_t count = he_totals_take(totals, &rows);
  const uint32_t na_rows =
      he_graph_binary(graph, HE_GRAPH_SUBTRACT, he_graph_small(graph, (long)rows), count);
  const uint32_t rank = lower_rank(totals, call, count);
  for (unsigned k = 0; k < ranks_of(call); k++) {
    uint32_t *found = &totals->carried[call->first_carried + k];
    const uint32_t tried = threshold(graph, low, *found, bit, top);
    uint32_t allowed = he_graph_binary(graph, HE_GRAPH_ADD, rank, he_graph_small(graph, k));
    if (counts_na_rows(call)) {
      const uint32_t zero_is_below = he_graph_binary(graph, HE_GRAPH_LESS, HE_GRAPH_ZERO, tried);
      allowed = he_graph_binary(graph, HE_GRAPH_ADD, allowed,
                                he_graph_select(graph, zero_is_below, na_rows, HE_GRAPH_ZERO));
    }
    const uint32_t too_many =
        he_graph_binary(graph, HE_GRAPH_LESS, allowed, he_totals_take(totals, NULL));
    if (bit == top)
      *found = he_graph_select(graph, too_many,
                               he_graph_shift(graph, he_graph_shift(graph, low, -(long)bit), bit),
                               he_graph_shift(graph, tried, bit));
    else
      *found = he_graph_binary(graph, HE_GRAPH_MERGE, *found,
                               he_graph_shift(graph, he_graph_not(graph, too_many), bit));
  }
  return count;
}

void he_quantile_advance(he_totals *totals, const he_column_call *call) {
  const uint32_t top = top_bit(he_graph_range(totals->rows, call->x.number.numerator));
  if (totals->later <= top && call->counted_values == 0)
    (void)decide_bit(totals, call, top);
}

he_meaning he_quantile_value(he_totals *totals, const he_column_call *call) {
  he_graph *graph = &totals->t->graph;
  const uint32_t top = top_bit(he_graph_range(totals->rows, call->x.number.numerator));
  const bool by_counts = call->counted_values > 0;
  uint32_t counted[2] = {0};
  const uint32_t count =
      by_counts ? find_by_counts(totals, call, counted) : decide_bit(totals, call, top);
  const uint32_t *found = by_counts ? counted : &totals->carried[call->first_carried];
  const uint32_t over = he_totals_constant(totals, call->y.number.over);
  const uint32_t rest =
      he_graph_binary(graph, HE_GRAPH_REMAINDER, scaled_place(totals, call, count), over);
  const uint32_t rise =
      he_graph_binary(graph, HE_GRAPH_SUBTRACT, found[ranks_of(call) - 1], found[0]);
  const uint32_t start = he_graph_binary(graph, HE_GRAPH_MULTIPLY, found[0], over);
  const uint32_t scaled = he_graph_binary(graph, HE_GRAPH_ADD, start,
                                          he_graph_binary(graph, HE_GRAPH_MULTIPLY, rise, rest));
  uint32_t unused;
  he_meaning out = he_meaning_of(he_fraction_quotient(
      graph, &unused, he_totals_in_unit(totals, scaled, call->x.number), he_fraction_of(over)));
  out.number.bounds = he_bounds_average(he_fraction_bounds(totals->rows, call->x.number),
                                        mpz_get_d(he_graph_low(graph, over)));
  he_meaning_add_na(graph, &out, he_graph_unary(graph, HE_GRAPH_ZERO_DIVISOR, count));
  return out;
}
