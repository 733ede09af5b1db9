/* f(x) < g(y), for a rising f of a few bits, is x < t(y) for a table t. So qt * qt > 250 * rr takes
 * one table and one short comparison, and no product of numbers. */
#ifndef HE_EXPR_INVERSION_H
#define HE_EXPR_INVERSION_H

#include "expr/tabulate.h"

/* The comparison is leaf < entries[support], or the inverse of that. */
typedef struct {
  uint32_t leaf;
  he_support support;
  he_width width; /* of the entries */
  bool is_inverse;
} he_inversion;

/* Both take a step of HE_GRAPH_LESS. */
bool he_inversion_may_exist(const he_tabulator *t, uint32_t less);
/* `entries` has room for the largest table. HE_ERR_LIMIT if there is no threshold after all. */
he_status he_inversion_find(he_inversion *out, int64_t *entries, he_tabulator *t, uint32_t less);

#endif
