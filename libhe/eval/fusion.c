#include "eval/fusion.h"

#include "base/memory.h"

typedef struct {
  bool is_read, is_read_again, is_factor;
} pin_use;

static void note_use(pin_use *use, bool is_factor) {
  use->is_read_again = use->is_read;
  use->is_read = true;
  use->is_factor |= is_factor;
}

static he_wire redirected(const he_netlist *netlist, he_wire wire) {
  const size_t node = he_wire_node(wire);
  const bool was_fused = node > 0 && netlist->nodes[node].gate == HE_GATE_CONSTANT;
  return was_fused ? wire - he_wire_of_pin(1) : wire;
}

static void try_to_fuse(he_node *nodes, size_t n, const pin_use *uses) {
  he_node *adder = &nodes[n - 1], *flip = &nodes[n];
  const he_wire carry = he_wire_of_pin(2 * n - 1);
  if (adder->gate != HE_GATE_HALF_ADDER || flip->gate != HE_GATE_XOR ||
      uses[2 * n - 1].is_read_again || !uses[2 * n].is_factor || flip->in[1] != carry ||
      he_wire_node(flip->in[0]) >= n - 1)
    return;
  adder->gate = HE_GATE_FLIPPED_ADDER;
  adder->in[2] = flip->in[0];
  *flip = (he_node){.gate = HE_GATE_CONSTANT};
}

he_status he_netlist_fuse(he_netlist *netlist, he_error *error) {
  pin_use *uses = he_alloc(2 * netlist->node_count, sizeof *uses);
  if (!uses)
    return HE_FAIL_MEMORY(error);
  for (size_t i = 0; i < netlist->output_count; i++)
    note_use(&uses[he_wire_pin(netlist->outputs[i])], false);
  for (const he_node *node = netlist->nodes; node < netlist->nodes + netlist->node_count; node++)
    for (unsigned i = 0; i < he_gate_inputs(node->gate); i++)
      note_use(&uses[he_wire_pin(node->in[i])],
               node->gate == HE_GATE_AND || he_gate_outputs(node->gate) == 2);
  for (size_t n = 1; n < netlist->node_count; n++) {
    for (unsigned i = 0; i < 3; i++)
      netlist->nodes[n].in[i] = redirected(netlist, netlist->nodes[n].in[i]);
    try_to_fuse(netlist->nodes, n, uses);
  }
  for (size_t i = 0; i < netlist->output_count; i++)
    netlist->outputs[i] = redirected(netlist, netlist->outputs[i]);
  he_free(uses);
  return HE_OK;
}
