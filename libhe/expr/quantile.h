/* Medians and quantiles, by radix selection.
 *
 * The value of a given rank is found from its top bit down. Each pass over the rows counts those
 * that lie below what is known so far with the next bit set, and that bit is 1 if the count does
 * not pass the rank. So memory does not grow with the rows, and pass j compares only j bits. */
#ifndef HE_EXPR_QUANTILE_H
#define HE_EXPR_QUANTILE_H

#include "expr/folds.h"

/* call->y is the share of the rows that lie below, as a constant. */
void he_quantile_ask(he_folds *folds, he_translation *t, he_column_call *call);
/* Decides one more bit of the values that the call carries. */
void he_quantile_advance(he_totals *totals, const he_column_call *call);
/* In the last pass. */
he_meaning he_quantile_value(he_totals *totals, const he_column_call *call);

#endif
