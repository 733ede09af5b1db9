/* Arithmetic on integers, and the operations on their bits. */
#ifndef HE_EXPR_WHOLE_H
#define HE_EXPR_WHOLE_H

#include "expr/translation.h"

/* The node in hand, on t->operands, which are integers. It is NA where they are. */
he_meaning he_whole_operation(he_translation *t);

#endif
