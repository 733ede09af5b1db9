#include "program/bristol_program.h"

#include "base/memory.h"

/* Sets the wires of the circuit's inputs, and gives whether any is secretly NA. */
static he_wire take_inputs(he_builder *builder, he_wire *wires, const he_bristol *bristol,
                           const he_binding *bindings) {
  he_wire na = HE_ZERO;
  for (size_t i = 0; i < bristol->input_count; i++) {
    he_word input;
    he_word_init(&input);
    (bindings[i].type->nullable ? he_type_widen : he_type_copy)(&input.type, bindings[i].type);
    he_word_input(builder, &input, &input.type);
    for (size_t bit = 0; bit < bristol->input_bits[i]; bit++)
      *wires++ = he_word_bit(&input, bit);
    he_word_clear(&input);
    if (bindings[i].type->nullable)
      na = he_circuit_or(builder->circuit, na, he_circuit_input(builder->circuit));
  }
  return na;
}

/* `wires` has room for the circuit's inputs and outputs. */
static void copy_circuit(he_lowered *out, he_wire *wires, const he_bristol *bristol,
                         const he_setting *setting) {
  he_circuit *circuit = out->circuit;
  he_builder builder = {.circuit = circuit, .params = setting->params};
  const he_wire na = take_inputs(&builder, wires, bristol, setting->bindings);
  he_wire *next = wires + he_circuit_inputs(bristol->circuit);
  he_circuit_append(circuit, next, bristol->circuit, wires);
  for (size_t i = 0; i < bristol->output_count; i++) {
    he_type *type = &out->results[out->result_count++].type;
    he_type_init(type);
    he_type_set_bits(type, bristol->output_bits[i], false);
    type->nullable = na != HE_ZERO;
    for (size_t bit = 0; bit < bristol->output_bits[i]; bit++)
      he_circuit_output(circuit, he_circuit_and(circuit, *next++, he_circuit_not(circuit, na)));
    if (type->nullable)
      he_circuit_output(circuit, na);
  }
}

static void find_missing(he_lowered *out, const he_bristol *bristol, const he_binding *bindings) {
  he_wire missing = HE_ZERO;
  for (size_t left = he_circuit_inputs(out->circuit); left > 0; left--)
    (void)he_circuit_input(out->presence);
  for (size_t i = 0; i < bristol->input_count; i++) {
    if (bindings[i].has_missing && bindings[i].is_column) {
      out->ports[out->port_count++] = (he_port){HE_PORT_MISSING, .index = i, .bits = 1};
      (void)he_circuit_input(out->circuit);
      missing = he_circuit_or(out->presence, missing, he_circuit_input(out->presence));
    } else if (bindings[i].has_missing) {
      missing = HE_ONE;
    }
  }
  for (size_t i = 0; i < out->result_count; i++)
    he_circuit_output(out->presence, missing);
}

he_status he_bristol_lower(he_lowered *out, const he_bristol *bristol, const he_setting *setting,
                           he_error *error) {
  *out = (he_lowered){.circuit = he_circuit_new(),
                      .presence = he_circuit_new(),
                      .results = he_alloc(bristol->output_count, sizeof(he_result)),
                      .ports = he_alloc(bristol->input_count, sizeof(he_port)),
                      .part_bits = he_alloc(1, sizeof(size_t))};
  he_wire *wires = he_alloc(
      he_circuit_inputs(bristol->circuit) + he_circuit_outputs(bristol->circuit), sizeof *wires);
  he_status status;
  if (out->circuit && out->presence && out->results && out->ports && out->part_bits && wires) {
    copy_circuit(out, wires, bristol, setting);
    find_missing(out, bristol, setting->bindings);
    he_circuit_fail(out->circuit, he_circuit_status(out->presence, error));
    status = he_circuit_status(out->circuit, error);
  } else {
    status = HE_FAIL_MEMORY(error);
  }
  he_free(wires);
  if (status != HE_OK)
    he_lowered_clear(out);
  return status;
}

he_status he_bristol_interpret(he_plain_output *outputs, const he_bristol *bristol,
                               const mpz_srcptr *inputs, he_error *error) {
  const size_t size = he_circuit_inputs(bristol->circuit) + he_circuit_outputs(bristol->circuit);
  uint8_t *bits = he_alloc(size, 1), *next = bits;
  if (!bits)
    return HE_FAIL_MEMORY(error);
  bool is_na = false;
  for (size_t i = 0; i < bristol->input_count; i++) {
    is_na |= !inputs[i];
    for (size_t bit = 0; bit < bristol->input_bits[i]; bit++)
      *next++ = inputs[i] && mpz_tstbit(inputs[i], bit);
  }
  const he_status status = he_circuit_simulate(bristol->circuit, next, bits, error);
  for (size_t i = 0; status == HE_OK && i < bristol->output_count; i++) {
    mpz_set_ui(outputs[i].integer, 0);
    outputs[i].is_na = is_na;
    for (size_t bit = 0; bit < bristol->output_bits[i]; bit++)
      if (*next++ && !is_na)
        mpz_setbit(outputs[i].integer, bit);
  }
  he_free_secret(bits, size);
  return status;
}
