/* Conditions, and the operations that choose among values. These have the rules for NA. */
#ifndef HE_EXPR_CHOICE_H
#define HE_EXPR_CHOICE_H

#include "expr/translation.h"

/* Each gives the node in hand, on t->operands. */
he_meaning he_condition(he_translation *t);
/* A sort adds its values to t->elements instead. */
he_meaning he_choice(he_translation *t);

#endif
