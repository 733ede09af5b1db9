/* Picks between two circuits for one operation, by planning both. */
#ifndef HE_ARITH_CHOOSE_H
#define HE_ARITH_CHOOSE_H

#include "arith/arith.h"

typedef void he_method(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

/* A guess from the wire's degree: planning all that leads to it would take too long. */
bool he_wire_seems_noisy(const he_builder *builder, he_wire wire);
/* For a result of this type. */
bool he_second_is_cheaper(he_builder *builder, const he_type *type, const he_word *x,
                          const he_word *y, he_method *first, he_method *second);
/* Builds the one that the engine would run sooner; the first if they are level. */
void he_build_cheaper(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                      he_method *first, he_method *second);

#endif
