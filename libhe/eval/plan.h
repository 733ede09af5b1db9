/* Follows the noise through a circuit and places every denoise, from public data alone. */
#ifndef HE_EVAL_PLAN_H
#define HE_EVAL_PLAN_H

#include "base/work.h"
#include "circuit/circuit.h"
#include "engine/params.h"

/* Step s makes value 2s and, if it is an adder, its carry 2s + 1. */
typedef uint32_t he_value;

typedef struct {
  he_gate gate;
  uint32_t argument;
  he_value in[3]; /* made by earlier steps */
  uint32_t part;  /* a denoise is charged to the gate that asked for it */
} he_step;

/* It holds no dead step, and each input step comes just before its first use. */
typedef struct {
  he_step *steps;
  size_t step_count;
  he_bound *bounds; /* of each value */
  he_value *outputs;
  size_t output_count;
  uint32_t depth; /* the longest chain of steps that count as denoises */
  he_threshold threshold;
  unsigned threads; /* that eval/fastest chose it for, or 0 */
} he_plan;

/* `input_bounds` has a valid bound for each of the circuit's inputs; NULL means fresh from the
 * secret key. */
he_status he_plan_make(he_plan *out, const he_circuit *circuit, const he_params *params,
                       const he_bound *input_bounds, he_error *error);
/* The same with another threshold. */
he_status he_plan_make_under(he_plan *out, const he_circuit *circuit, const he_params *params,
                             const he_bound *input_bounds, he_threshold threshold, he_error *error);
/* log2 of the noise that a denoise leaves. */
double he_denoised_bits(const he_params *params);
/* HE_ERR_PARAMS, with the range, unless it lies between that and the limit. */
he_status he_threshold_check(const he_params *params, double bits, he_error *error);
/* Aborts a verification build unless every value is made before it is read, and every bound is
 * within the limit. */
void he_plan_verify(const he_plan *plan, const he_params *params);
/* What its steps and their bounds take. */
double he_plan_bytes(const he_plan *plan);
/* Accepts a zeroed plan. */
void he_plan_clear(he_plan *plan);

#endif
