/* Gives each node of a circuit on slices the lowest level that its outputs' noise allows. */
#ifndef HE_EVAL_SLICE_LEVELS_H
#define HE_EVAL_SLICE_LEVELS_H

#include "engine/slice_server.h"
#include "eval/slice_run.h"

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
