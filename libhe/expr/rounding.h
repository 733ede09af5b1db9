/* From a fraction to an integer: the one place where real values are divided. */
#ifndef HE_EXPR_ROUNDING_H
#define HE_EXPR_ROUNDING_H

#include "expr/fraction.h"

typedef enum { HE_TO_ZERO, HE_DOWNWARD, HE_TO_NEAREST /* and a half away from zero */ } he_rounding;

/* Rounds x, or with `root` the root of |x| with the sign of x. The result counts as exact. An x
 * that is within its error of a tie is taken to be on it. */
he_fraction he_round(he_graph *graph, he_fraction x, bool root, he_rounding rounding);
/* The same value to `bits` binary places, with no denominator. Its error grows by 2^-bits. */
he_fraction he_approximate(he_graph *graph, he_fraction x, bool root, long bits);

#endif
