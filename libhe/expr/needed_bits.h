/* How many bits of each step the outputs need, and which steps join one sum. */
#ifndef HE_EXPR_NEEDED_BITS_H
#define HE_EXPR_NEEDED_BITS_H

#include "expr/graph.h"

typedef struct {
  uint32_t bits; /* the low bits that matter; 0 if the step is not needed */
  uint32_t uses;
  uint32_t low_zeros; /* bits that are plainly 0 */
  bool in_sum;        /* it is not built: its terms join those of its only user */
} he_needed_bits;

/* Needs: out[step] is zeroed. */
void he_needed_bits_find(he_needed_bits *out, const he_graph *graph, const he_result *results,
                         size_t count);
/* The range of x - y, for a step that asks whether x < y. */
void he_difference_range(he_type *out, const he_graph *graph, const he_graph_step *less);

#endif
