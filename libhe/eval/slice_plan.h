/* Turns a circuit on slices into the engine's gates, from public data alone. */
#ifndef HE_EVAL_SLICE_PLAN_H
#define HE_EVAL_SLICE_PLAN_H

#include "eval/slice_levels.h"

/* An operand: earlier steps, and the number of a mask. All but `left` may be HE_SLICE_NONE. */
typedef struct {
  uint32_t left, right, mask;
  int32_t weight;
} he_slice_use;

/* It makes one value, or an output. */
typedef struct {
  he_slice_form form;
  uint32_t first_use;
  uint32_t place; /* the input or mask that it loads, the kept slice, or its total's first bit */
  uint32_t part;
  double noise; /* a bound on its result's; of a total, on that of its operands together */
} he_slice_step;

/* The steps are depth first, from one output after another, so that few values are alive. */
typedef struct {
  he_slice_step *steps;
  he_slice_use *uses;
  size_t step_count, use_count, step_capacity, use_capacity;
  size_t total_bits;
} he_slice_plan;

/* Fails if an output would be too noisy. Clear it even after a failure. */
he_status he_slice_plan_make(he_slice_plan *out, const he_slice_circuit *circuit,
                             const he_slice_input *inputs, const he_params *params,
                             he_error *error);
void he_slice_plan_clear(he_slice_plan *plan);

#endif
