/* About how many gates a step will take, before any is built. */
#ifndef HE_EXPR_GATE_ESTIMATE_H
#define HE_EXPR_GATE_ESTIMATE_H

#include "expr/needed_bits.h"

/* About how many adders a product, a sum, a difference or a comparison adds to a tree; 0 for any
 * other step. */
double he_estimated_adders(const he_needed_bits *needed, const he_graph *graph, uint32_t step);
/* Errs low, so that a circuit that fits is not refused before it is built. It counts a gate for
 * each eight bits of each intermediate value, and is within a few percent for the integer engine's
 * wide products, quotients and roots. It omits selections, shifts, bitwise operators and public
 * divisors, and falls short on the lattice engine's wide products. */
double he_estimated_gates(const he_needed_bits *needed, const he_graph *graph, uint32_t step,
                          const he_builder *builder);

#endif
