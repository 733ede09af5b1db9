/* How long a plan takes on any number of threads: the real scheduler, on a simulated clock. */
#ifndef HE_EVAL_SIMULATION_H
#define HE_EVAL_SIMULATION_H

#include "eval/plan.h"

/* In the seconds of gate_cost, with a core for each thread. */
he_status he_plan_simulate(double *seconds, const he_plan *plan, const he_params *params,
                           unsigned threads, he_error *error);

#endif
