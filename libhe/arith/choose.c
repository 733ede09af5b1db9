#include "arith/choose.h"

#include "engine/server.h"
#include "eval/plan.h"

bool he_wire_seems_noisy(const he_builder *builder, he_wire wire) {
  const he_params *params = builder->params;
  const double fresh_bits = params->server->bound_bits(params, params->fresh[HE_PACKED_SECRET]);
  return he_circuit_degree(builder->circuit, wire) * fresh_bits > params->threshold_bits / 4;
}

/* A word of new inputs, with the same constants and extension, and about as much noise. */
static void model_operand(he_builder *trial, he_word *out, const he_builder *builder,
                          const he_word *x) {
  he_type_copy(&out->type, &x->type);
  if (!he_word_begin(trial, out))
    return;
  for (size_t i = 0; i < out->bits; i++) {
    const he_wire wire = he_word_bit(x, i);
    if (he_wire_is_constant(wire))
      out->wires[i] = wire;
    else if (i > 0 && wire == he_word_bit(x, i - 1))
      out->wires[i] = out->wires[i - 1];
    else if (he_wire_seems_noisy(builder, wire))
      out->wires[i] = he_circuit_denoise(trial->circuit, he_circuit_input(trial->circuit));
    else
      out->wires[i] = he_circuit_input(trial->circuit);
  }
}

static double planned_seconds(he_builder *builder, const he_circuit *circuit) {
  he_plan plan;
  he_error error;
  he_circuit_fail(builder->circuit, he_plan_make(&plan, circuit, builder->params, NULL, &error));
  double seconds = 0;
  for (size_t s = 0; s < plan.step_count; s++)
    seconds += builder->params->gate_cost[plan.steps[s].gate];
  he_plan_clear(&plan);
  return seconds;
}

static double seconds_of(he_builder *builder, const he_type *type, const he_word *x,
                         const he_word *y, he_method *method) {
  he_builder trial = {.circuit = he_circuit_new(), .params = builder->params};
  if (!trial.circuit) {
    he_circuit_fail(builder->circuit, HE_ERR_MEMORY);
    return 0;
  }
  he_word out, left, right;
  he_word_init(&out);
  he_word_init(&left);
  he_word_init(&right);
  model_operand(&trial, &left, builder, x);
  model_operand(&trial, &right, builder, y);
  he_type_copy(&out.type, type);
  method(&trial, &out, &left, &right);
  he_word_output(&trial, &out, out.bits);
  const double seconds = planned_seconds(builder, trial.circuit);
  he_word_clear(&out);
  he_word_clear(&left);
  he_word_clear(&right);
  he_circuit_free(trial.circuit);
  return seconds;
}

bool he_second_is_cheaper(he_builder *builder, const he_type *type, const he_word *x,
                          const he_word *y, he_method *first, he_method *second) {
  return !he_circuit_failed(builder->circuit) &&
         seconds_of(builder, type, x, y, second) < seconds_of(builder, type, x, y, first);
}

void he_build_cheaper(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                      he_method *first, he_method *second) {
  const bool take_second = he_second_is_cheaper(builder, &out->type, x, y, first, second);
  (take_second ? second : first)(builder, out, x, y);
}
