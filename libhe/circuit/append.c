#include "circuit/netlist.h"
#include "circuit/state.h"

void he_circuit_copy_gate(he_circuit *circuit, he_wire out[2], const he_node *node,
                          const he_wire in[3]) {
  switch (node->gate) {
  case HE_GATE_XOR:
    out[0] = he_circuit_xor(circuit, in[0], in[1]);
    break;
  case HE_GATE_MERGE:
    out[0] = he_circuit_merge(circuit, in[0], in[1]);
    break;
  case HE_GATE_AND:
    out[0] = he_circuit_and(circuit, in[0], in[1]);
    break;
  case HE_GATE_DENOISE:
    out[0] = he_circuit_denoise(circuit, in[0]);
    break;
  case HE_GATE_ROTATE:
    out[0] = he_circuit_rotate(circuit, in[0], node->argument);
    break;
  case HE_GATE_READ_OUT:
    out[0] = he_circuit_read_out(circuit, in[0], in[1], node->argument % 256, node->argument / 256);
    break;
  default:
    he_circuit_adder(circuit, &out[0], &out[1], in[0], in[1], in[2]);
  }
}

void he_circuit_append(he_circuit *circuit, he_wire *outputs, const he_circuit *source,
                       const he_wire *inputs) {
  he_error error;
  he_netlist netlist;
  he_circuit_fail(circuit, he_netlist_make(&netlist, source, &error));
  he_wire *pins = he_alloc(2 * netlist.node_count, sizeof *pins);
  if (!pins)
    he_circuit_fail(circuit, HE_ERR_MEMORY);
  const uint32_t part = circuit->part;
  for (size_t n = 1; pins && n < netlist.node_count; n++) {
    const he_node *node = &netlist.nodes[n];
    const he_wire in[3] = {he_wire_mapped(pins, node->in[0]), he_wire_mapped(pins, node->in[1]),
                           he_wire_mapped(pins, node->in[2])};
    circuit->part = node->part;
    if (node->gate == HE_GATE_INPUT)
      pins[2 * n] = inputs[node->argument];
    else
      he_circuit_copy_gate(circuit, &pins[2 * n], node, in);
  }
  circuit->part = part;
  const bool built = pins && netlist.outputs && circuit->status == HE_OK;
  for (size_t i = 0; i < source->output_count; i++)
    outputs[i] = built ? he_wire_mapped(pins, netlist.outputs[i]) : HE_ZERO;
  he_free(pins);
  he_netlist_clear(&netlist);
}
