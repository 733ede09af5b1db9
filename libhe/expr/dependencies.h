/* The inputs that a value is written in terms of: if one is missing, so is the value. */
#ifndef HE_EXPR_DEPENDENCIES_H
#define HE_EXPR_DEPENDENCIES_H

#include "expr/tree.h"

/* Scratch for many searches of one tree. */
typedef struct {
  const he_expr *expr;
  uint32_t *node_marks, *input_marks; /* the last search that met each */
  uint32_t *queue;
  uint32_t search;
  size_t visits;
} he_dependencies;

/* Clear it even if this fails. */
he_status he_dependencies_init(he_dependencies *scratch, const he_expr *expr, he_error *error);
void he_dependencies_clear(he_dependencies *scratch);
/* Sets out->needs, in rising order. It does not look inside column functions. */
he_status he_dependencies_find(he_dependencies *scratch, he_result *out, uint32_t node,
                               he_error *error);

#endif
