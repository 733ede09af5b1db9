#include "circuit/netlist.h"

#include "base/memory.h"
#include "circuit/state.h"

/* Sets needed[pin] to 1 where an output depends on it, and gives the netlist's size. */
static size_t mark_needed(he_wire *needed, const he_circuit *circuit) {
  size_t count = 1;
  for (size_t i = 0; i < circuit->output_count; i++)
    needed[he_wire_pin(circuit->outputs[i])] = 1;
  for (size_t n = circuit->node_count - 1; n > 0; n--) {
    const he_node *node = &circuit->nodes[n];
    if (!needed[2 * n] && !needed[2 * n + 1])
      continue;
    count += 1 + (node->gate == HE_GATE_FULL_ADDER && !needed[2 * n + 1]);
    for (unsigned i = 0; i < 3; i++)
      needed[he_wire_pin(node->in[i])] = 1;
  }
  needed[0] = HE_ZERO;
  return count;
}

static he_wire push(he_netlist *netlist, he_node node) {
  netlist->nodes[netlist->node_count] = node;
  return he_wire_of_pin(2 * netlist->node_count++);
}

static he_wire push_xor(he_netlist *netlist, he_node like, he_wire a, he_wire b) {
  like.gate = HE_GATE_XOR;
  like.in[0] = he_wire_of_pin(he_wire_pin(a));
  like.in[1] = he_wire_of_pin(he_wire_pin(b));
  like.in[2] = HE_ZERO;
  return push(netlist, like) ^ he_wire_is_inverted(a ^ b);
}

/* `pins` says which of the node's two pins are needed, and receives their new wires. */
static void push_needed(he_netlist *netlist, he_wire pins[2], he_node node) {
  if (he_gate_outputs(node.gate) == 2 && !pins[1]) {
    pins[0] = push_xor(netlist, node, node.in[0], node.in[1]);
    if (node.gate == HE_GATE_FULL_ADDER)
      pins[0] = push_xor(netlist, node, pins[0], node.in[2]);
  } else if (node.gate == HE_GATE_HALF_ADDER && !pins[0]) {
    node.gate = HE_GATE_AND;
    pins[1] = push(netlist, node);
  } else {
    pins[0] = push(netlist, node);
    pins[1] = pins[0] + he_wire_of_pin(1);
  }
}

he_status he_netlist_make(he_netlist *out, const he_circuit *circuit, he_error *error) {
  *out = (he_netlist){0};
  HE_TRY(he_circuit_status(circuit, error));
  he_wire *pins = he_alloc(2 * circuit->node_count, sizeof *pins);
  if (!pins)
    return HE_FAIL_MEMORY(error);
  out->nodes = he_alloc(mark_needed(pins, circuit), sizeof *out->nodes);
  out->outputs = he_alloc(circuit->output_count, sizeof *out->outputs);
  if (!out->nodes || !out->outputs) {
    he_free(pins);
    he_netlist_clear(out);
    return HE_FAIL_MEMORY(error);
  }
  push(out, circuit->nodes[0]);
  for (size_t n = 1; n < circuit->node_count; n++) {
    if (!pins[2 * n] && !pins[2 * n + 1])
      continue;
    he_node node = circuit->nodes[n];
    for (unsigned i = 0; i < 3; i++)
      node.in[i] = he_wire_mapped(pins, node.in[i]);
    push_needed(out, &pins[2 * n], node);
  }
  for (; out->output_count < circuit->output_count; out->output_count++)
    out->outputs[out->output_count] = he_wire_mapped(pins, circuit->outputs[out->output_count]);
  he_free(pins);
  return HE_OK;
}

void he_netlist_clear(he_netlist *netlist) {
  he_free(netlist->nodes);
  he_free(netlist->outputs);
  *netlist = (he_netlist){0};
}
