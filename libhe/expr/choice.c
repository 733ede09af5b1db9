#include "expr/choice.h"

#include "expr/real.h"

static uint32_t both(he_graph *graph, uint32_t x, uint32_t y) {
  return he_graph_binary(graph, HE_GRAPH_AND, x, y);
}

static uint32_t either(he_graph *graph, uint32_t x, uint32_t y) {
  return he_graph_binary(graph, HE_GRAPH_OR, x, y);
}

static he_meaning with_na_of_all(he_translation *t, he_meaning value) {
  for (size_t i = 0; i < he_translation_node(t)->operand_count; i++)
    he_meaning_share_na(&t->graph, &value, &t->operands[i]);
  return value;
}

/* ---- Conditions --------------------------------------------------------------------------- */

/* Where a condition is known to be true, and where to be false. It is NA in the other rows. */
typedef struct {
  uint32_t holds, fails;
} verdict;

/* With no NA among the bits that are 1, the rows that are left take no gate to find. So a chain of
 * conditions is one conjunction and one disjunction, side by side. */
static verdict verdict_of(he_translation *t, const he_meaning *x) {
  he_graph *graph = &t->graph;
  const uint32_t truth = he_real_truth(t, *x), na = he_meaning_is_na(graph, x);
  if (truth == x->zeroed) {
    const uint32_t holds = both(graph, truth, he_graph_not(graph, x->missing));
    return (verdict){holds, he_graph_not(graph, he_graph_binary(graph, HE_GRAPH_MERGE, holds, na))};
  }
  const uint32_t known = he_graph_not(graph, na), holds = both(graph, truth, known);
  return (verdict){holds, both(graph, he_graph_not(graph, truth), known)};
}

/* As in SQL, one side that is known to be true decides ||, and one known to be false decides &&. */
static he_meaning logic(he_translation *t, bool is_or, const he_meaning *x, const he_meaning *y) {
  he_graph *graph = &t->graph;
  if (he_meaning_is_na(graph, x) == he_meaning_is_na(graph, y)) {
    const uint32_t a = he_real_truth(t, *x), b = he_real_truth(t, *y);
    return with_na_of_all(t, he_meaning_of_step((is_or ? either : both)(graph, a, b)));
  }
  const verdict a = verdict_of(t, x), b = verdict_of(t, y);
  const uint32_t holds = (is_or ? either : both)(graph, a.holds, b.holds);
  const uint32_t fails = (is_or ? both : either)(graph, a.fails, b.fails);
  he_meaning out = he_meaning_of_step(holds);
  out.missing = both(graph, x->missing, y->missing);
  he_meaning_add_na(graph, &out,
                    he_graph_not(graph, he_graph_binary(graph, HE_GRAPH_MERGE, holds, fails)));
  out.zeroed = holds;
  return out;
}

/* A condition that is 0 where it is NA says all by itself. */
static he_meaning only_where(he_translation *t, he_meaning x, const he_meaning *condition) {
  he_graph *graph = &t->graph;
  const uint32_t truth = he_real_truth(t, *condition);
  he_meaning_add_na(graph, &x, he_graph_not(graph, truth));
  he_meaning_add_na(graph, &x, condition->missing);
  if (truth != condition->zeroed)
    he_meaning_add_na(graph, &x, condition->na);
  return x;
}

static uint32_t comparison(he_translation *t, he_op op, he_meaning x, he_meaning y) {
  switch (op) {
  case HE_OP_LESS:
    return he_real_less(t, x, y);
  case HE_OP_GREATER:
    return he_real_less(t, y, x);
  case HE_OP_AT_LEAST:
    return he_graph_not(&t->graph, he_real_less(t, x, y));
  case HE_OP_AT_MOST:
    return he_graph_not(&t->graph, he_real_less(t, y, x));
  case HE_OP_EQUAL:
    return he_real_equal(t, x, y);
  case HE_OP_UNEQUAL:
    return he_graph_not(&t->graph, he_real_equal(t, x, y));
  default:
    return he_graph_not(&t->graph, he_real_truth(t, x));
  }
}

he_meaning he_condition(he_translation *t) {
  const he_op op = he_translation_node(t)->op;
  const he_meaning *in = t->operands;
  if (op == HE_OP_ISNA)
    return he_meaning_of_step(he_meaning_is_na(&t->graph, in));
  if (op == HE_OP_BOTH || op == HE_OP_EITHER)
    return logic(t, op == HE_OP_EITHER, &in[0], &in[1]);
  return with_na_of_all(t, he_meaning_of_step(comparison(t, op, in[0], in[1])));
}

/* ---- Choosing by a condition -------------------------------------------------------------- */

static he_meaning like(const he_meaning *model, he_fraction number) {
  he_meaning out = he_meaning_of(number);
  out.curve = model->curve;
  out.precision = model->precision;
  return out;
}

/* Only the chosen side's NA counts. A secret choice makes that secret, unless both are missing. */
static he_meaning choose(he_translation *t, uint32_t condition, he_meaning yes, he_meaning no) {
  he_graph *graph = &t->graph;
  if (he_graph_is_constant(graph, condition))
    return condition == HE_GRAPH_ONE ? yes : no;
  he_real_match(t, &yes, &no);
  he_meaning out = like(&yes, he_fraction_select(graph, condition, yes.number, no.number));
  if (graph->steps[condition].is_public || yes.missing == no.missing) {
    out.missing = he_graph_select(graph, condition, yes.missing, no.missing);
    he_meaning_add_na(graph, &out, he_graph_select(graph, condition, yes.na, no.na));
  } else {
    out.missing = both(graph, yes.missing, no.missing);
    const uint32_t yes_na = he_meaning_is_na(graph, &yes), no_na = he_meaning_is_na(graph, &no);
    he_meaning_add_na(graph, &out, he_graph_select(graph, condition, yes_na, no_na));
  }
  return out;
}

static he_meaning first_known(he_translation *t, he_meaning x, he_meaning y) {
  he_graph *graph = &t->graph;
  he_meaning known = x;
  known.missing = known.na = HE_GRAPH_ZERO;
  known.zeroed = HE_ABSENT;
  const bool y_is_zero = y.number.numerator == HE_GRAPH_ZERO && y.curve == HE_LINE &&
                         y.number.bounds.error == 0 && he_meaning_is_na(graph, &y) == HE_GRAPH_ZERO;
  if (y_is_zero && x.zeroed != HE_ABSENT && x.curve == HE_LINE && x.number.bounds.error == 0) {
    known.number.numerator = x.zeroed;
    known.number.bounds = he_bounds_between(-INFINITY, INFINITY);
    x.na = HE_GRAPH_ZERO;
  }
  he_meaning out = choose(t, he_meaning_is_na(graph, &x), y, known);
  he_meaning_add_na(graph, &out, both(graph, x.missing, y.missing));
  return out;
}

static he_meaning coalesced(he_translation *t, const he_meaning *in, size_t count) {
  he_meaning out = in[count - 1];
  for (size_t i = count - 1; i-- > 0;)
    out = first_known(t, in[i], out);
  return out;
}

/* ---- Choosing by an index ----------------------------------------------------------------- */

static bool are_public_numbers(he_translation *t, he_meaning *values, size_t count) {
  he_graph *graph = &t->graph;
  for (size_t i = 0; i < count; i++)
    if (!he_graph_is_constant(graph, values[i].number.numerator) ||
        values[i].number.denominator != HE_GRAPH_ONE ||
        he_meaning_is_na(graph, &values[i]) != HE_GRAPH_ZERO)
      return false;
  for (size_t i = 0; i < count; i++)
    he_real_settle(t, &values[i]);
  return !he_translation_failed(t);
}

/* The index may run past the list, and the last element then serves. */
static he_meaning read_table(he_graph *graph, uint32_t index, const he_meaning *list,
                             size_t count) {
  const size_t reach = mpz_get_ui(he_graph_high(graph, index)) + 1;
  he_fraction *numbers = he_alloc(count, sizeof *numbers), out = he_fraction_of(HE_GRAPH_ZERO);
  uint32_t *entries = he_alloc(reach, sizeof *entries);
  if (numbers && entries) {
    he_bounds bounds = he_fraction_bounds(graph, list->number);
    for (size_t i = 0; i < count; i++) {
      numbers[i] = list[i].number;
      bounds = he_bounds_either(bounds, he_fraction_bounds(graph, numbers[i]));
    }
    he_fractions_share_unit(graph, numbers, count);
    for (size_t i = 0; i < reach; i++)
      entries[i] = numbers[HE_MIN(i, count - 1)].numerator;
    out = numbers[0];
    out.numerator = he_graph_lookup(graph, index, entries);
    out.bounds = bounds;
  } else {
    he_graph_fail(graph, HE_ERR_MEMORY);
  }
  he_free(numbers);
  he_free(entries);
  return he_meaning_of(out);
}

/* Each bit of the index halves the list. */
static he_meaning halve_list(he_translation *t, uint32_t index, he_meaning *list, size_t count) {
  for (long place = 0; count > 1; place++, count = (count + 1) / 2) {
    const uint32_t bit =
        he_graph_wrap(&t->graph, he_graph_shift(&t->graph, index, -place), (he_width){1, false});
    for (size_t i = 0; i < count; i += 2)
      list[i / 2] = i + 1 < count ? choose(t, bit, list[i + 1], list[i]) : list[i];
  }
  return list[0];
}

static he_meaning looked_up(he_translation *t, const he_meaning *index, he_meaning *list,
                            size_t count) {
  he_graph *graph = &t->graph;
  const uint32_t i = index->number.numerator, last = he_graph_small(graph, (long)count - 1);
  const uint32_t low_bits = he_graph_wrap(graph, i, he_width_of(he_graph_range(graph, last)));
  he_meaning out = are_public_numbers(t, list, count) ? read_table(graph, low_bits, list, count)
                                                      : halve_list(t, low_bits, list, count);
  he_meaning_share_na(graph, &out, index);
  he_meaning_add_na(graph, &out, he_graph_binary(graph, HE_GRAPH_LESS, i, HE_GRAPH_ZERO));
  he_meaning_add_na(graph, &out, he_graph_binary(graph, HE_GRAPH_LESS, last, i));
  return out;
}

/* ---- Choosing by order -------------------------------------------------------------------- */

static he_meaning extreme_of_two(he_translation *t, he_graph_op op, he_meaning x, he_meaning y) {
  he_real_match(t, &x, &y);
  return like(&x, he_fraction_extreme(&t->graph, op, x.number, y.number));
}

/* A tournament. If `place` is not NULL, it gets the first place of the winner, where values[0] is
 * at `first`. */
static he_meaning extreme(he_translation *t, uint32_t *place, he_graph_op op,
                          const he_meaning *values, size_t count, size_t first) {
  if (count == 1) {
    if (place)
      *place = he_graph_small(&t->graph, (long)first);
    return *values;
  }
  const size_t half = count / 2;
  uint32_t late = HE_GRAPH_ZERO;
  const he_meaning x = extreme(t, place, op, values, half, first);
  const he_meaning y =
      extreme(t, place ? &late : NULL, op, values + half, count - half, first + half);
  if (!place)
    return extreme_of_two(t, op, x, y);
  const uint32_t late_wins = op == HE_GRAPH_MIN ? he_real_less(t, y, x) : he_real_less(t, x, y);
  *place = he_graph_select(&t->graph, late_wins, late, *place);
  return choose(t, late_wins, y, x);
}

static void put_in_order(he_translation *t, he_meaning *x, he_meaning *y) {
  const he_meaning least = extreme_of_two(t, HE_GRAPH_MIN, *x, *y);
  *y = extreme_of_two(t, HE_GRAPH_MAX, *x, *y);
  *x = least;
}

/* Batcher's odd-even merge sort: runs of `run` values are merged at falling distances. */
static void sort(he_translation *t, he_meaning *values, size_t count) {
  const he_meaning na = with_na_of_all(t, he_meaning_of_step(HE_GRAPH_ZERO));
  for (size_t run = 1; run < count; run *= 2)
    for (size_t distance = run; distance > 0; distance /= 2)
      for (size_t i = 0; i + distance < count; i++)
        if (i / (2 * run) == (i + distance) / (2 * run) &&
            (i / distance % 2 == 0) == (distance == run))
          put_in_order(t, &values[i], &values[i + distance]);
  for (size_t i = 0; i < count; i++) {
    he_meaning_share_na(&t->graph, &values[i], &na);
    he_translation_add_element(t, values[i]);
  }
}

he_meaning he_choice(he_translation *t) {
  he_graph *graph = &t->graph;
  const he_op op = he_translation_node(t)->op;
  const size_t count = he_translation_node(t)->operand_count;
  const he_graph_op order = op == HE_OP_MIN || op == HE_OP_ARGMIN ? HE_GRAPH_MIN : HE_GRAPH_MAX;
  he_meaning *in = t->operands, out = in[0];
  uint32_t place = HE_GRAPH_ZERO;
  switch (op) {
  case HE_OP_SELECT:
    out = choose(t, he_real_truth(t, in[0]), in[1], in[2]);
    he_meaning_share_na(graph, &out, &in[0]);
    return out;
  case HE_OP_WHERE:
    return only_where(t, out, &in[1]);
  case HE_OP_COALESCE:
    return coalesced(t, in, count);
  case HE_OP_LOOKUP:
    return looked_up(t, in, in + 1, count - 1);
  case HE_OP_MIN:
  case HE_OP_MAX:
    return with_na_of_all(t, extreme(t, NULL, order, in, count, 1));
  case HE_OP_ARGMIN:
  case HE_OP_ARGMAX:
    (void)extreme(t, &place, order, in, count, 1);
    return with_na_of_all(t, he_meaning_of_step(place));
  case HE_OP_SORT:
    sort(t, in, count);
    return out;
  default:
    return out;
  }
}
