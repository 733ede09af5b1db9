/* Chooses between a circuit's ripples and prefix networks, by their simulated time. */
#ifndef HE_EVAL_FASTEST_H
#define HE_EVAL_FASTEST_H

#include "eval/plan.h"

/* The threads that the choice depends on: 1 where carries always ripple. */
unsigned he_threads_to_plan_for(const he_params *params, unsigned threads);
/* As he_plan_make_under, which it is for one thread. */
he_status he_plan_make_fastest(he_plan *out, const he_circuit *circuit, const he_params *params,
                               const he_bound *input_bounds, he_threshold threshold,
                               unsigned threads, he_error *error);

#endif
