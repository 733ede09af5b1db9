/* The interpreter's operations on real numbers. Irrational ones are held to 2,048 bits. */
#ifndef HE_EXPR_INTERPRET_REAL_H
#define HE_EXPR_INTERPRET_REAL_H

#include "expr/tree.h"

/* x - y. If they are not `exact`, it is 0 where they agree in their first 1,024 bits. */
void he_plain_difference(mpq_ptr out, mpq_srcptr x, mpq_srcptr y, bool exact);
/* Arithmetic or a curve. False if the result is NA. */
bool he_plain_real(mpq_ptr out, he_op op, mpq_srcptr x, mpq_srcptr y, bool exact);
/* x * 10^places as an integer, by trunc, floor, ceil or round. Sets `margin` to how far x is from
 * where that would change. */
void he_plain_round(mpz_t out, mpq_ptr margin, he_op op, mpq_srcptr x, int places, bool exact);

#endif
