/* The column functions that follow from sums of x, y and their products: sum, mean, var, sd, cov,
 * corr, slope and intercept. The sums are exact, and so are the formulas. */
#ifndef HE_EXPR_STATISTICS_H
#define HE_EXPR_STATISTICS_H

#include "expr/folds.h"

void he_statistic_ask(he_folds *folds, he_translation *t, const he_column_call *call);
/* `count` rows had a value, of `rows` that were folded. With none, it means nothing. */
he_meaning he_statistic_value(he_totals *totals, const he_column_call *call, uint32_t count,
                              uint64_t rows);

#endif
