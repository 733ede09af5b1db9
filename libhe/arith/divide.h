/* Ways to divide. Each does what he_arith_quotient or he_arith_remainder promises. */
#ifndef HE_ARITH_DIVIDE_H
#define HE_ARITH_DIVIDE_H

#include "arith/arith.h"

/* For any operands. */
void he_long_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
void he_long_remainder(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

#endif
