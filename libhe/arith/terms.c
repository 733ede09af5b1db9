/* The terms of a sum. Where many have public weights, each weight is written in a few odd digits,
 * the words that share a digit are added first, and each total is multiplied by its digit once. */
#include "arith/tally.h"
#include "base/memory.h"

/* A window of w bits has the odd digits below 2^(w-1), and a weight has one in every w + 1 bits. */
enum { PLAIN_WINDOW = 2, WIDEST_WINDOW = 8, MOST_DIGITS = 1 << (WIDEST_WINDOW - 2) };

typedef struct {
  he_view x, weight;
} weighted;

/* Tallies serve fresh words better than digits do. */
static bool is_weighted(weighted *out, const he_builder *builder, const he_term *term) {
  if (!term->y)
    return false;
  const he_view x = he_view_of(term->x), y = he_view_of(term->y);
  *out = he_view_is_constant(x) ? (weighted){y, x} : (weighted){x, y};
  return he_view_is_constant(out->weight) && !he_view_is_constant(out->x) &&
         !(builder->inputs && he_view_can_be_tallied(builder, out->x));
}

/* Begins with the first two fields set and the rest zeroed. */
typedef struct {
  he_view weight;
  unsigned window;
  size_t next;
  bool carry;
  int digit;
  size_t shift;
} recoder;

static bool next_digit(recoder *r) {
  while (r->next <= r->weight.count && (he_view_at(r->weight, r->next) == HE_ONE) == r->carry)
    r->next++;
  if (r->next > r->weight.count)
    return false;
  r->shift = r->next;
  r->digit = r->carry;
  for (unsigned i = 0; i < r->window; i++)
    r->digit += (he_view_at(r->weight, r->next++) == HE_ONE) << i;
  r->carry = r->digit > 1 << (r->window - 1);
  r->digit -= r->carry << r->window;
  return true;
}

/* One for each bit of each row, and for each total a row for each signed bit of its digit. */
static double count_adders(const he_tree *tree, const he_term *terms, size_t count,
                           unsigned window) {
  double adders = (double)tree->width * ((1 << (window - 2)) - 1) * (1 + window / 3.0);
  for (size_t i = 0; i < count; i++) {
    weighted term;
    if (is_weighted(&term, tree->builder, &terms[i]))
      for (recoder r = {.weight = term.weight, .window = window}; next_digit(&r);)
        adders += (double)term.x.count;
  }
  return adders;
}

/* The totals are noisy, so this pays only where an adder costs a denoise in any case. */
static unsigned choose_window(const he_tree *tree, const he_term *terms, size_t count) {
  unsigned window = PLAIN_WINDOW;
  if (count < 2 || !he_and_costs_denoise(tree->builder))
    return window;
  for (double least = count_adders(tree, terms, count, window); window < WIDEST_WINDOW; window++) {
    const double adders = count_adders(tree, terms, count, window + 1);
    if (adders >= least)
      break;
    least = adders;
  }
  return window;
}

/* totals[k] takes the digit 2k + 1, but the digit 1 goes straight to the tree. */
static void add_by_digits(he_tree *tree, he_tree *totals, weighted term, unsigned window,
                          bool subtract) {
  tree->builder->sums_inputs |= he_view_can_be_tallied(tree->builder, term.x);
  for (recoder r = {.weight = term.weight, .window = window}; next_digit(&r);) {
    const int k = (r.digit < 0 ? -r.digit : r.digit) / 2;
    he_tree_add(k ? &totals[k] : tree, term.x, r.shift, subtract != (r.digit < 0));
  }
}

static void add_total(he_tree *tree, he_tree *total, unsigned digit) {
  he_wire wires[WIDEST_WINDOW];
  for (unsigned i = 0; i < WIDEST_WINDOW; i++)
    wires[i] = digit >> i & 1 ? HE_ONE : HE_ZERO;
  he_tree_add_product(tree, he_tree_adopt(tree, total, true),
                      (he_view){wires, WIDEST_WINDOW, false}, false);
}

void he_tree_add_terms(he_tree *tree, const he_term *terms, size_t count) {
  const unsigned window = choose_window(tree, terms, count), digits = 1U << (window - 2);
  he_tree totals[MOST_DIGITS];
  for (unsigned k = 1; k < digits; k++)
    totals[k] = (he_tree){.builder = tree->builder, .width = tree->width};
  for (size_t i = 0; i < count && !he_circuit_failed(tree->builder->circuit); i++) {
    weighted term;
    if (window > PLAIN_WINDOW && is_weighted(&term, tree->builder, &terms[i]))
      add_by_digits(tree, totals, term, window, terms[i].subtract);
    else if (terms[i].y)
      he_tree_add_product(tree, he_view_of(terms[i].x), he_view_of(terms[i].y), terms[i].subtract);
    else
      he_tree_add(tree, he_view_of(terms[i].x), 0, terms[i].subtract);
  }
  for (unsigned k = 1; k < digits; k++)
    add_total(tree, &totals[k], 2 * k + 1);
}
