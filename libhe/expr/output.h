/* The results of a circuit in the making, and how a value becomes one. */
#ifndef HE_EXPR_OUTPUT_H
#define HE_EXPR_OUTPUT_H

#include "expr/translation.h"

/* Makes room in a zeroed one for this many results. */
he_status he_lowered_init(he_lowered *out, const he_expr *expr, size_t results, he_error *error);
/* Adds a result whose type is the range of steps.value. */
he_result *he_lowered_add(he_lowered *lowered, const he_graph *graph, he_result_steps steps);
/* Adds the program's outputs, rounded to their places. Their nodes are done. */
he_status he_lowered_add_outputs(he_lowered *lowered, he_translation *t);
/* Notes the widths of the operators that are done. */
void he_lowered_note_parts(he_lowered *lowered, const he_translation *t);

#endif
