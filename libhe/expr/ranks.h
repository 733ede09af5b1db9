/* Order statistics of a narrow column, from the number of rows below each of its values.
 *
 * On slices such a count takes one product and one total, however many rows there are. The value of
 * rank k is then the lowest, plus the number of counts that are at most k. */
#ifndef HE_EXPR_RANKS_H
#define HE_EXPR_RANKS_H

#include "expr/folds.h"

/* Whether counts are cheaper than `row_gates` for each row, for that many ranks. */
bool he_ranks_pay(const he_translation *t, const he_type *range, unsigned ranks, double row_gates);
void he_ranks_ask(he_folds *folds, he_translation *t, const he_meaning *x);
/* Takes those totals, and replaces each rank, counted from 1, with its value. */
void he_ranks_find(he_totals *totals, const he_meaning *x, uint32_t *ranks, unsigned count);

#endif
