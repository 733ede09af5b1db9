/* The graph's exact operations, and what each can give from the ranges of its operands. */
#ifndef HE_EXPR_RANGE_H
#define HE_EXPR_RANGE_H

#include "expr/tree.h"

typedef enum {
  HE_GRAPH_CONSTANT,
  HE_GRAPH_INPUT,
  /* Of one operand */
  HE_GRAPH_WRAP,
  HE_GRAPH_COMPLEMENT,
  HE_GRAPH_ABS,
  HE_GRAPH_SQRT,
  HE_GRAPH_NONZERO,
  HE_GRAPH_ZERO_DIVISOR, /* x == 0, where something is divided by x */
  HE_GRAPH_POPCOUNT,     /* this, the next two and rotations need an operand that fits their uN */
  HE_GRAPH_CLZ,
  HE_GRAPH_CTZ,
  /* Of two, in either order */
  HE_GRAPH_ADD,
  HE_GRAPH_MULTIPLY,
  HE_GRAPH_MIN,
  HE_GRAPH_MAX,
  HE_GRAPH_EQUAL,
  HE_GRAPH_AND,
  HE_GRAPH_OR,
  HE_GRAPH_XOR,
  HE_GRAPH_MERGE, /* x | y, where no bit is ever 1 in both */
  /* Of two */
  HE_GRAPH_SUBTRACT,
  HE_GRAPH_QUOTIENT,
  HE_GRAPH_REMAINDER,
  HE_GRAPH_SHORT_QUOTIENT, /* of x >= 0 by y > 0; any number of its uN, if it does not fit that */
  HE_GRAPH_LOOKUP,         /* entry x of the constant y, whose bits are entries of its width */
  HE_GRAPH_LESS,
  HE_GRAPH_SHIFT_LEFT, /* by 0 to HE_MAX_BITS */
  HE_GRAPH_SHIFT_RIGHT,
  HE_GRAPH_ROTATE_LEFT,
  HE_GRAPH_ROTATE_RIGHT,
  /* Of a condition that is 0 or 1, and two more */
  HE_GRAPH_SELECT
} he_graph_op;

static inline unsigned he_graph_operands(he_graph_op op) {
  return (op >= HE_GRAPH_WRAP) + (op >= HE_GRAPH_ADD) + (op == HE_GRAPH_SELECT);
}

/* Gives: a range that holds every result, and that is one number if each operand is.
 * x == y means one operand used twice. Only a selection reads z. */
void he_range_of_op(he_type *out, he_graph_op op, he_width width, const he_type *x,
                    const he_type *y, const he_type *z);
/* The same for a quotient or a remainder, where y is not 0. Needs: y can be other than 0. */
void he_range_of_division(he_type *out, he_graph_op op, const he_type *x, const he_type *y);
bool he_range_fits(const he_type *range, he_width width);

#endif
