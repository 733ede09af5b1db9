/* About how many gates a step will take, before any is built. */
#ifndef HE_EXPR_GATE_ESTIMATE_H
#define HE_EXPR_GATE_ESTIMATE_H

#include "expr/needed_bits.h"

/* About how many adders a product, a sum, a difference or a comparison adds to a tree; 0 for any
 * other step. */
double he_estimated_adders(const he_needed_bits *needed, const he_graph *graph, uint32_t step);
/* Errs low, so that a circuit that fits is not refused before it is built. */
double he_estimated_gates(const he_needed_bits *needed, const he_graph *graph, uint32_t step,
                          const he_builder *builder);

#endif
