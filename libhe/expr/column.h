/* Column functions: what each folds, and how its totals become its value. */
#ifndef HE_EXPR_COLUMN_H
#define HE_EXPR_COLUMN_H

#include "expr/folds.h"

/* The node in hand, on t->operands. It has yet to ask for anything. */
he_column_call he_column_prepare(he_translation *t);
/* Asks for its folds over the rows in which `group` is not NA. */
void he_column_ask(he_folds *folds, he_translation *t, he_column_call *call,
                   const he_meaning *group);
/* After a pass that is not the last. */
void he_column_advance(he_totals *totals, const he_column_call *call);
/* After the last. A histogram adds its counts to the translation's elements instead. */
he_meaning he_column_value(he_totals *totals, const he_column_call *call);

#endif
