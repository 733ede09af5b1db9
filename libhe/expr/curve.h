/* exp, log and logistic, to any precision, from tables of polynomials. */
#ifndef HE_EXPR_CURVE_H
#define HE_EXPR_CURVE_H

#include "expr/fraction.h"

/* Rising functions. A root is that of |x|, with the sign of x; expr/rounding takes it. */
typedef enum { HE_LINE, HE_ROOT, HE_EXP, HE_LOG, HE_LOGISTIC } he_curve;

/* exp of this is under 2^500. */
enum { HE_MAX_EXP_ARGUMENT = 345 };

/* The curve at x, with an error of 2^-bits beyond what x's own error causes.
 * Needs: for exp, x is at most HE_MAX_EXP_ARGUMENT. For log, x's error is at most a quarter of its
 * least magnitude, which is not 0; and where x is not positive the result means nothing. */
he_fraction he_curve_at(he_graph *graph, he_curve curve, he_fraction x, long bits);

/* Where the curve passes y: exactly if that is a fraction, and otherwise to `bits` binary places
 * and as many significant ones. False if it never does. */
bool he_curve_inverse(mpq_ptr out, he_curve curve, mpq_srcptr y, size_t bits);

#endif
