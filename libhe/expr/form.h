/* The language's rules on types: which operands make sense, and the form of each result. */
#ifndef HE_EXPR_FORM_H
#define HE_EXPR_FORM_H

#include "expr/translation.h"

/* The form of the node in hand, from t->operands. A text among them becomes the value that it
 * stands for there. */
he_form he_form_of_node(he_translation *t);
/* Makes a text a date or a duration, and refuses any other text, or a label. */
void he_form_require_value(he_translation *t, he_meaning *value);
/* The places that round(x, places) is asked for, or 0 after a refusal. */
int he_form_places_asked(he_translation *t);

#endif
