/* What column functions ask the rows to fold, and how they get the totals back.
 *
 * A function asks for its folds in some order, and later takes the totals in the same order. */
#ifndef HE_EXPR_FOLDS_H
#define HE_EXPR_FOLDS_H

#include "expr/translation.h"

typedef struct {
  he_fold fold;
  uint32_t step, missing;  /* of the rows' graph */
  uint32_t later;          /* how many passes follow the one that it is in */
  uint32_t part, result;   /* its place among the results of that pass */
  uint32_t first_row_bits; /* as in he_result */
  bool counts_a_value;     /* likewise */
} he_fold_step;

/* Starts zeroed. */
typedef struct {
  he_fold_step *items; /* no two the same */
  he_index index;
  uint32_t *asked;   /* items */
  he_width *carried; /* the values that go from pass to pass */
  size_t count, capacity, asked_count, asked_capacity, carried_count, carried_capacity;
  uint32_t results[HE_MAX_PASSES]; /* [later] */
  uint32_t row_number;             /* its step, or HE_GRAPH_ZERO until one is needed */
} he_folds;

void he_folds_clear(he_folds *folds);
/* Over the rows in which `row` is not missing. */
void he_folds_ask(he_folds *folds, he_translation *t, he_fold fold, uint32_t step,
                  const he_meaning *row, uint32_t later);
/* For the number of rows in which it is not NA. */
void he_folds_ask_count(he_folds *folds, he_translation *t, const he_meaning *row, uint32_t later);
/* A new input of the rows, which is 0 in the first pass and then what the pass before gave it. */
uint32_t he_folds_carry(he_folds *folds, he_translation *t, he_width width);

/* One column function, for one secret group. */
typedef struct {
  uint32_t node;
  he_form form;
  /* Its arguments in the rows' graph, with no curve and no denominator. Each is NA where either is.
   * With one argument the two are the same. */
  he_meaning x, y;
  size_t first_asked, first_carried;
  /* For expr/ranks: it counts the rows below each of so many values above the constant `lowest`.
   * The range of x will not do, since a later step may narrow it. */
  uint32_t counted_values, lowest;
} he_column_call;

/* The totals of one pass, as steps of another graph. */
typedef struct {
  he_translation *t;
  const he_graph *rows;
  const he_folds *folds;
  uint32_t later;
  const he_total *totals; /* [result] */
  const uint32_t *steps;  /* [result] */
  uint32_t *carried;      /* as the pass was given them; a call replaces its own */
  size_t next;            /* in folds->asked */
} he_totals;

/* The next total of this pass that was asked for. `rows` may be NULL; it gets how many were folded.
 */
uint32_t he_totals_take(he_totals *totals, uint64_t *rows);
/* A constant of the rows' graph, in that of the totals. */
uint32_t he_totals_constant(he_totals *totals, uint32_t step);
/* So many of the unit of a number of the rows. */
he_fraction he_totals_in_unit(he_totals *totals, uint32_t numerator, he_fraction of_rows);

#endif
