/* Order statistics of a narrow column, from the number of rows below each of its values.
 *
 * On slices such a count takes one product and one total, however many rows there are. The value of
 * rank k is then the lowest, plus the number of counts that are at most k. */
#ifndef HE_EXPR_RANKS_H
#define HE_EXPR_RANKS_H

#include "expr/folds.h"

/* Sets call->counted_values if, for that many ranks, counts beat `row_gates` for each row. */
bool he_ranks_choose(he_column_call *call, he_translation *t, unsigned ranks, double row_gates);
void he_ranks_ask(he_folds *folds, he_translation *t, const he_column_call *call);
/* Takes those totals, and replaces each rank, counted from 1, with its value. */
void he_ranks_find(he_totals *totals, const he_column_call *call, uint32_t *ranks, unsigned count);

#endif
