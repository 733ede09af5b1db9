/* How many binary places each approximation keeps.
 *
 * Values carry a bound on their error. Where an output or a comparison finds that too large, it
 * asks for more places in all that lies beneath it, and the program is translated again. */
#ifndef HE_EXPR_PRECISION_H
#define HE_EXPR_PRECISION_H

#include "expr/tree.h"

typedef struct {
  uint16_t *extra, *wanted; /* [node]: places beyond the usual ones, and more that it asks for */
  unsigned usual;
  double tolerance; /* a hundredth of the last decimal place */
  uint32_t asker;   /* the node that asks for the most, or HE_ABSENT */
} he_precision;

/* `like` is NULL, or gives the places to start from. Clear it even after a failure. */
he_status he_precision_init(he_precision *out, const he_expr *expr, unsigned decimals,
                            const he_precision *like, he_error *error);
void he_precision_clear(he_precision *precision);

static inline unsigned he_precision_of(const he_precision *precision, uint32_t node) {
  return precision->usual + precision->extra[node];
}

/* Asks for more places if `error` is above `allowed`. */
void he_precision_demand(he_precision *precision, uint32_t node, double error, double allowed);
/* Grants what was asked for, and says whether anything was. */
he_status he_precision_raise(bool *raised, he_precision *precision, const he_expr *expr,
                             he_error *error);

#endif
