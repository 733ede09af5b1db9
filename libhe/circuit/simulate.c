#include "base/memory.h"
#include "base/verify.h"
#include "circuit/circuit.h"
#include "circuit/state.h"

static unsigned bit_on(const uint8_t *pins, he_wire wire) {
  return pins[he_wire_pin(wire)] ^ he_wire_is_inverted(wire);
}

he_status he_circuit_simulate(const he_circuit *circuit, uint8_t *outputs, const uint8_t *inputs,
                              he_error *error) {
  HE_TRY(he_circuit_status(circuit, error));
  uint8_t *pins = he_alloc(circuit->node_count, 2);
  if (!pins)
    return HE_FAIL_MEMORY(error);
  /* Every gate is the sum of its inputs: the low bit first, and then any carry. */
  for (size_t n = 1; n < circuit->node_count; n++) {
    const he_node *node = &circuit->nodes[n];
    unsigned total = node->gate == HE_GATE_INPUT ? inputs[node->argument] & 1 : 0;
    for (unsigned i = 0; i < 3; i++)
      total += bit_on(pins, node->in[i]);
    HE_VERIFY(node->gate != HE_GATE_MERGE || total < 2);
    pins[2 * n] = total & 1;
    pins[2 * n + 1] = (uint8_t)(total >> 1);
  }
  for (size_t i = 0; i < circuit->output_count; i++)
    outputs[i] = (uint8_t)bit_on(pins, circuit->outputs[i]);
  he_free(pins);
  return HE_OK;
}
