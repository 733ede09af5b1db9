/* Picks between two circuits for one operation, by planning both. */
#ifndef HE_ARITH_CHOOSE_H
#define HE_ARITH_CHOOSE_H

#include "arith/arith.h"

typedef void he_method(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

/* Builds the one that the engine would run sooner; the first if they are level. */
void he_build_cheaper(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                      he_method *first, he_method *second);

#endif
