/* The interpreter's operations on integers. */
#ifndef HE_EXPR_INTERPRET_WHOLE_H
#define HE_EXPR_INTERPRET_WHOLE_H

#include "expr/tree.h"

void he_plain_wrap(mpz_t x, he_width width);
/* `out` starts at 0, and `declared` is the width of x. Division by zero is as in RISC-V. */
void he_plain_whole(mpz_t out, const he_syntax_node *node, const mpz_t x, he_width declared,
                    const mpz_t y, unsigned wrap_bits);

#endif
