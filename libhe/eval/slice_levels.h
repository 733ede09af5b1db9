/* Follows the noise through a circuit on slices, and gives each node the lowest level that its
 * outputs allow. */
#ifndef HE_EVAL_SLICE_LEVELS_H
#define HE_EVAL_SLICE_LEVELS_H

#include "circuit/slices.h"
#include "engine/slice_server.h"
#include "eval/bits.h"

/* log2 of a bound on the noise of a stored slice, on the scale of he_slice_limits. */
double he_slice_stored_noise(const he_params *params, const he_bits *run, size_t index);
/* The same for a sum, at the least that any plan can give it. `noise` has that of each earlier
 * node; a mask's is not read. It never falls as they rise. */
double he_slice_sum_noise(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                          const double *noise);
/* Rough seconds for a sum, in the units of gate_cost, if `depth_left` products follow it. */
double he_slice_sum_cost(const he_params *params, const he_slice_circuit *circuit, uint32_t node,
                         unsigned depth_left);

/* Slice `index` of a run. */
typedef struct {
  const he_bits *bits;
  uint32_t index;
} he_slice_input;

typedef struct {
  /* A sum's products are made at one level, and the sum is finished at another, which is no higher
   * and is at least that at which anything reads it. 0 if no output needs the node. */
  uint8_t product_level, level;
  double least_noise; /* at the top level */
  double slack;       /* how much more it may have */
} he_slice_level;

/* Sets one for each node. They start zeroed. */
void he_slice_levels_choose(he_slice_level *levels, const he_slice_circuit *circuit,
                            const he_slice_input *inputs, const he_params *params);

/* The noise of an input or a mask that is loaded at a level. */
double he_slice_loaded_noise(const he_slice_noise_model *model, const he_slice_node *node,
                             const he_slice_input *inputs, unsigned level);

static inline bool he_slice_term_is_product(const he_slice_circuit *circuit, he_slice_term term) {
  return term.right != HE_SLICE_NONE && circuit->nodes[term.right].op != HE_SLICE_MASK;
}

#endif
