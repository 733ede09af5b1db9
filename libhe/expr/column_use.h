/* Where columns and column functions may stand. */
#ifndef HE_EXPR_COLUMN_USE_H
#define HE_EXPR_COLUMN_USE_H

#include "expr/tree.h"

/* For each node, a use beneath it of each kind, or HE_ABSENT. No node has both. */
typedef struct {
  uint32_t column;   /* outside any column function */
  uint32_t function; /* a column function, perhaps the node itself */
} he_column_use;

/* Fills out[node], and says how many column functions the outputs depend on. */
he_status he_column_check(he_column_use *out, size_t *functions, const he_expr *expr,
                          const he_binding *bindings, he_error *error);

#endif
