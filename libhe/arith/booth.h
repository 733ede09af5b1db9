/* Booth's recoding: a row for each two bits of a factor, as a digit from -2 to 2, or for each
 * three. It saves adders and puts XORs before those that are left, so it pays where XORs are cheap.
 */
#ifndef HE_ARITH_BOOTH_H
#define HE_ARITH_BOOTH_H

#include "arith/tree.h"

/* Recodes y, which is the shorter factor. */
void he_tree_add_booth_product(he_tree *tree, he_view x, he_view y, bool negative);
void he_tree_add_booth_square(he_tree *tree, he_view x, bool negative);
/* The low bits of x * y in radix 8, whether or not that pays. */
void he_octal_product(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

#endif
