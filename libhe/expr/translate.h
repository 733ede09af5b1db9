/* The tree's nodes as values: each goes to the file that has its rule. */
#ifndef HE_EXPR_TRANSLATE_H
#define HE_EXPR_TRANSLATE_H

#include "expr/translation.h"

/* Gives the circuit its inputs: first the bindings' values, and then ports for their missing
 * cells. Labels have neither. */
void he_translate_inputs(he_translation *t, bool columns_too);
/* Takes a node in hand, and copies its operands, which are done. */
void he_translate_operands(he_translation *t, uint32_t node);
/* Needs: its operands are done, and it is no column function. */
he_status he_translate(he_translation *t, uint32_t node);
/* Gives the node in hand a value that the caller worked out, once it has wrapped. If it gives
 * several, they are t->elements from `first_element` on. */
he_status he_translate_as(he_translation *t, he_meaning value, he_form form, size_t first_element);

#endif
