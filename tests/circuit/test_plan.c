/* A plan is replayed, step by step, on truth tables and through the engine's noise model. */
#include <stdlib.h>

#include "base/memory.h"
#include "circuit/random_circuit.h"
#include "engine/registry.h"
#include "engine/server.h"
#include "eval/plan.h"

static const char *const PRESETS[] = {"paper-1024", "toy", "secure-128"};

typedef struct {
  truth_table table;
  bool is_read;
  he_noise noise[HE_NOISE_MAX_WORDS];
} replayed;

static he_params preset(const char *name) {
  he_params params;
  he_error error;
  require(he_params_of_preset(&params, name, 1, &error) == HE_OK, "%s", error.message);
  return params;
}

static he_plan plan_of(const he_circuit *circuit, const he_params *params, const he_bound *bounds) {
  he_plan plan;
  he_error error;
  require(he_plan_make(&plan, circuit, params, bounds, &error) == HE_OK, "%s", error.message);
  return plan;
}

static void compute(replayed out[2], const he_step *step, const truth_table in[3]) {
  out[0].table = in[0] ^ in[1] ^ in[2];
  out[1].table = (in[0] & in[1]) | (in[0] & in[2]) | (in[1] & in[2]);
  if (step->gate == HE_GATE_INPUT)
    out[0].table = table_of_input(step->argument);
  else if (step->gate == HE_GATE_AND)
    out[0].table = out[1].table;
  else if (step->gate == HE_GATE_NOT || (step->gate == HE_GATE_CONSTANT && step->argument))
    out[0].table = ~out[0].table;
  if (step->gate == HE_GATE_FLIPPED_ADDER) {
    out[0].table = in[0] ^ in[1];
    out[1].table = (in[0] & in[1]) ^ in[2];
  }
  require(step->gate != HE_GATE_MERGE || out[1].table == 0, "both inputs of a merge can be 1");
}

static void replay_step(replayed *values, const he_plan *plan, size_t s, const he_params *params,
                        const he_bound *bounds) {
  const he_step *step = &plan->steps[s];
  he_noise_query query = {.gate = step->gate, .source = (uint32_t)s};
  truth_table in[3] = {0};
  for (unsigned i = 0; i < he_gate_inputs(step->gate); i++) {
    require(step->in[i] / 2 < s, "step %zu reads a later one", s);
    values[step->in[i]].is_read = true;
    query.in[i] = values[step->in[i]].noise;
    in[i] = values[step->in[i]].table;
  }
  compute(&values[2 * s], step, in);
  he_noise *const out[2] = {values[2 * s].noise, values[2 * s + 1].noise};
  if (step->gate == HE_GATE_INPUT)
    params->server->noise_of_bound(params, out[0], bounds[step->argument]);
  else
    require(params->server->noise_of_gate(params, out, &query) == HE_GATE_FITS,
            "step %zu does not fit", s);
  for (unsigned i = 0; i < he_gate_outputs(step->gate); i++)
    require(plan->bounds[2 * s + i] == params->server->bound_of_noise(params, out[i]) &&
                params->server->bound_is_valid(params, plan->bounds[2 * s + i]),
            "step %zu has the wrong bound", s);
}

static void replay(const he_plan *plan, const he_params *params, const he_bound *bounds,
                   const truth_table *tables) {
  replayed *values = calloc(2 * plan->step_count, sizeof *values);
  require(values, "out of memory");
  for (size_t s = 0; s < plan->step_count; s++)
    replay_step(values, plan, s, params, bounds);
  for (size_t i = 0; i < plan->output_count; i++) {
    require(values[plan->outputs[i]].table == tables[i], "output %zu is wrong", i);
    values[plan->outputs[i]].is_read = true;
  }
  for (size_t s = 0; s < plan->step_count; s++)
    require(values[2 * s + he_gate_outputs(plan->steps[s].gate) - 1].is_read, "step %zu is dead",
            s);
  free(values);
}

/* Each circuit starts from the noise that the one before it left. */
START_TEST(plans_compute_their_circuits_within_the_noise) {
  const he_params params = preset(PRESETS[_i]);
  he_bound bounds[RANDOM_INPUTS];
  for (size_t i = 0; i < RANDOM_INPUTS; i++)
    bounds[i] = params.fresh[i % 2 ? HE_PACKED_SECRET : HE_PACKED_PUBLIC];
  for (int round = 0; round < repeats(300); round++) {
    truth_table tables[RANDOM_OUTPUTS];
    he_circuit *circuit = random_circuit(tables, random_below(round % 10 ? 60 : 1500));
    he_plan plan = plan_of(circuit, &params, bounds);
    require(plan.output_count == RANDOM_OUTPUTS, "an output is missing");
    replay(&plan, &params, bounds, tables);
    for (size_t i = 0; i < RANDOM_INPUTS; i++)
      bounds[i] = plan.bounds[plan.outputs[i]];
    he_plan_clear(&plan);
    he_circuit_free(circuit);
  }
}

/* A product of 64 fresh bits is over the threshold of paper-1024, and under its limit. */
static he_wire noisy_wire(he_circuit *circuit) {
  he_wire wire = HE_ONE;
  for (int i = 0; i < 64; i++)
    wire = he_circuit_and(circuit, wire, he_circuit_input(circuit));
  return wire;
}

/* Releases the circuit. */
static size_t denoises_of_part(he_circuit *circuit, uint32_t part) {
  const he_params params = preset("paper-1024");
  he_plan plan = plan_of(circuit, &params, NULL);
  size_t count = 0;
  for (size_t s = 0; s < plan.step_count; s++)
    if (plan.steps[s].gate == HE_GATE_DENOISE) {
      require(plan.steps[s].part == part, "a denoise is charged to part %u", plan.steps[s].part);
      count++;
    }
  he_plan_clear(&plan);
  he_circuit_free(circuit);
  return count;
}

START_TEST(noise_with_one_route_waits_for_the_limit) {
  he_circuit *circuit = he_circuit_new();
  he_circuit_output(circuit, noisy_wire(circuit));
  ck_assert_uint_eq(denoises_of_part(circuit, 0), 0);
}

START_TEST(noise_that_would_spread_is_denoised_once_at_its_source) {
  he_circuit *circuit = he_circuit_new();
  const he_wire source = noisy_wire(circuit);
  he_wire copies[8], carry = HE_ZERO;
  for (size_t i = 0; i < HE_COUNT_OF(copies); i++)
    copies[i] = he_circuit_xor(circuit, source, he_circuit_input(circuit));
  he_circuit_set_part(circuit, 5);
  for (size_t i = 0; i < HE_COUNT_OF(copies); i++) {
    const he_wire product = he_circuit_and(circuit, copies[i], he_circuit_input(circuit));
    carry = he_circuit_xor(circuit, carry, he_circuit_and(circuit, product, copies[(i + 1) % 8]));
  }
  he_circuit_output(circuit, carry);
  ck_assert_uint_eq(denoises_of_part(circuit, 5), 1);
}

START_TEST(a_circuit_without_outputs_has_an_empty_plan) {
  const he_params params = preset(PRESETS[0]);
  he_circuit *circuit = he_circuit_new();
  noisy_wire(circuit);
  he_plan plan = plan_of(circuit, &params, NULL);
  ck_assert_uint_eq(plan.step_count + plan.output_count, 0);
  he_plan_clear(&plan);
  he_circuit_free(circuit);
}

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, plans_compute_their_circuits_within_the_noise, 0,
                      HE_COUNT_OF(PRESETS));
  tcase_add_test(tests, noise_with_one_route_waits_for_the_limit);
  tcase_add_test(tests, noise_that_would_spread_is_denoised_once_at_its_source);
  tcase_add_test(tests, a_circuit_without_outputs_has_an_empty_plan);
}
