/* Arithmetic on real values. Fractions and their roots stay exact for as long as they can. */
#ifndef HE_EXPR_REAL_H
#define HE_EXPR_REAL_H

#include "expr/rounding.h"
#include "expr/translation.h"

/* Works out its curve, if it has one. */
void he_real_settle(he_translation *t, he_meaning *value);
/* Gives the two one curve, a root if that keeps them exact, and otherwise none. */
void he_real_match(he_translation *t, he_meaning *x, he_meaning *y);

/* Exact for fractions and roots. Other values count as equal while their errors overlap. */
uint32_t he_real_less(he_translation *t, he_meaning x, he_meaning y);
uint32_t he_real_equal(he_translation *t, he_meaning x, he_meaning y);
uint32_t he_real_truth(he_translation *t, he_meaning x);

/* x / y, which is NA where y is 0. It leaves their own NA to the caller. */
he_meaning he_real_quotient(he_translation *t, he_meaning x, he_meaning y);
/* x * 10^places as an integer, which is NA where x is. */
he_meaning he_real_round(he_translation *t, he_meaning x, he_rounding rounding, int places);

/* The node in hand, on t->operands: arithmetic, a curve or a rounding. It is NA where they are. */
he_meaning he_real_operation(he_translation *t);

#endif
