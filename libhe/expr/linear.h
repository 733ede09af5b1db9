/* Finds the values that are weighted sums of input bits, since tallies can total those over rows.
 */
#ifndef HE_EXPR_LINEAR_H
#define HE_EXPR_LINEAR_H

#include "expr/needed_bits.h"

/* `words` are the steps as built in `circuit`. *out is NULL if the step is no such sum. */
he_status he_linear_form_find(he_linear_form **out, const he_graph *graph, uint32_t step,
                              const he_needed_bits *needed, const he_word *words,
                              const he_circuit *circuit);

#endif
