/* Exact fractions, as steps of a graph. Nothing here divides or rounds. */
#ifndef HE_EXPR_FRACTION_H
#define HE_EXPR_FRACTION_H

#include "expr/bounds.h"
#include "expr/graph.h"

/* (numerator / denominator) * (times / over). Public factors gather in the second part, the *unit*,
 * where they cancel and cost no gate. The other three steps are positive, and `times` and `over`
 * are constants with no common factor. */
typedef struct {
  uint32_t numerator, denominator, times, over;
  he_bounds bounds; /* beyond what the steps' ranges show; read them with he_fraction_bounds */
} he_fraction;

he_fraction he_fraction_of(uint32_t integer);
he_fraction he_fraction_constant(he_graph *graph, mpq_srcptr value);
/* x * base^exponent. */
he_fraction he_fraction_scaled(he_graph *graph, he_fraction x, unsigned base, long exponent);
void he_fraction_unit(mpq_ptr out, const he_graph *graph, he_fraction x);
/* False, and `out` means nothing, unless it is a constant. */
bool he_fraction_value(mpq_ptr out, const he_graph *graph, he_fraction x);
he_bounds he_fraction_bounds(const he_graph *graph, he_fraction x);
/* The widest of its steps. */
uint32_t he_fraction_widest(const he_graph *graph, he_fraction x);
/* Moves the unit into the numerator and the denominator. */
he_fraction he_fraction_expanded(he_graph *graph, he_fraction x);

he_fraction he_fraction_negated(he_graph *graph, he_fraction x);
he_fraction he_fraction_abs(he_graph *graph, he_fraction x);
he_fraction he_fraction_sum(he_graph *graph, he_fraction x, he_fraction y);
he_fraction he_fraction_difference(he_graph *graph, he_fraction x, he_fraction y);
he_fraction he_fraction_product(he_graph *graph, he_fraction x, he_fraction y);
/* Sets *zero to whether the computed y is 0, and the quotient then means nothing. */
he_fraction he_fraction_quotient(he_graph *graph, uint32_t *zero, he_fraction x, he_fraction y);

/* These compare the computed values, by cross-multiplying. */
uint32_t he_fraction_less(he_graph *graph, he_fraction x, he_fraction y);
uint32_t he_fraction_equal(he_graph *graph, he_fraction x, he_fraction y);
uint32_t he_fraction_is_negative(he_graph *graph, he_fraction x);
/* `op` is HE_GRAPH_MIN or HE_GRAPH_MAX. */
he_fraction he_fraction_extreme(he_graph *graph, he_graph_op op, he_fraction x, he_fraction y);
he_fraction he_fraction_select(he_graph *graph, uint32_t condition, he_fraction if_true,
                               he_fraction if_false);
/* Rewrites them all in the largest unit that serves. */
void he_fractions_share_unit(he_graph *graph, he_fraction *fractions, size_t count);

/* A power of two from `size` to twice that, or 0 for 0. */
he_fraction he_fraction_about(he_graph *graph, double size);

#endif
