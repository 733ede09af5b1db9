/* A block of adders maps its carry in c to maj(g, t, c), where one adder's g and t are its
 * operands. A majority distributes over another, so two blocks join in two majorities:
 *
 *     maj(g, t, maj(x, y, c)) = maj(maj(g, t, x), maj(g, t, y), c).
 *
 * Equal neighbours join, as the digits of a binary counter do, which is Brent and Kung's network.
 * An AND is a majority with a 0, so chains of those gain too. What no output needs is dropped by
 * the planner. */
#include "eval/prefix.h"

#include "base/memory.h"
#include "circuit/netlist.h"

/* The block that ends at an adder. */
typedef struct {
  he_wire g, t;          /* in the new circuit */
  he_wire carry_in;      /* in the source */
  uint32_t length;       /* 0 if it may not be joined */
  uint32_t place;        /* in its chain, from 1 */
  uint32_t ripple_depth; /* that its carry would have, had its chain rippled */
} block;

typedef struct {
  he_circuit *circuit;
  he_netlist source;
  he_wire *pins; /* [pin of the source] */
  block *blocks; /* [node of the source] */
  uint32_t head, longest;
} rewriter;

static bool is_carry(const rewriter *r, he_wire wire) {
  const he_gate gate = r->source.nodes[he_wire_node(wire)].gate;
  return gate == HE_GATE_AND || he_wire_pin(wire) % 2 == 1;
}

static uint32_t arrival(const rewriter *r, he_wire wire) {
  return is_carry(r, wire) ? r->blocks[he_wire_node(wire)].ripple_depth
                           : he_circuit_depth(r->circuit, he_wire_mapped(r->pins, wire));
}

/* The adder by itself. It continues a chain if a carry is the last of its inputs to arrive. */
static block begin_block(const rewriter *r, const he_node *node) {
  unsigned last = 2;
  for (unsigned i = 0; i < 2; i++)
    if (is_carry(r, node->in[i]) && arrival(r, node->in[i]) > arrival(r, node->in[last]))
      last = i;
  block own = {he_wire_mapped(r->pins, node->in[(last + 1) % 3]),
               he_wire_mapped(r->pins, node->in[(last + 2) % 3]), node->in[last], .place = 1};
  const uint32_t carry = arrival(r, own.carry_in);
  const uint32_t operands =
      HE_MAX(he_circuit_depth(r->circuit, own.g), he_circuit_depth(r->circuit, own.t));
  if (is_carry(r, own.carry_in) && carry > operands)
    own.place += r->blocks[he_wire_node(own.carry_in)].place;
  own.ripple_depth = HE_MAX(carry, operands) + 1;
  own.length = own.place > r->head;
  return own;
}

static block join_blocks(rewriter *r, block high) {
  while (high.length > 0 && high.length < high.place) {
    const block low = r->blocks[he_wire_node(high.carry_in)];
    if (low.length != high.length)
      break;
    /* Inverting a majority's inputs inverts it. */
    const bool inverted = he_wire_is_inverted(high.carry_in);
    const he_wire g = he_circuit_majority(r->circuit, high.g, high.t, low.g ^ inverted);
    high.t = he_circuit_majority(r->circuit, high.g, high.t, low.t ^ inverted);
    high.g = g;
    high.carry_in = low.carry_in ^ inverted;
    high.length *= 2;
  }
  return high;
}

static void rewrite_adder(rewriter *r, size_t n, const he_wire in[3]) {
  const he_node *node = &r->source.nodes[n];
  const block joined = r->blocks[n] = join_blocks(r, begin_block(r, node));
  r->longest = HE_MAX(r->longest, joined.place);
  he_wire sum, carry;
  he_circuit_adder(r->circuit, &sum, &carry, in[0], in[1], in[2]);
  if (joined.length > 1)
    carry = he_circuit_majority(r->circuit, joined.g, joined.t,
                                he_wire_mapped(r->pins, joined.carry_in));
  r->pins[2 * n] = node->gate == HE_GATE_AND ? carry : sum;
  r->pins[2 * n + 1] = carry;
}

static void rewrite_node(rewriter *r, size_t n, const he_wire *inputs) {
  const he_node *node = &r->source.nodes[n];
  const he_wire in[3] = {he_wire_mapped(r->pins, node->in[0]), he_wire_mapped(r->pins, node->in[1]),
                         he_wire_mapped(r->pins, node->in[2])};
  he_circuit_set_part(r->circuit, node->part);
  if (node->gate == HE_GATE_INPUT)
    r->pins[2 * n] = inputs[node->argument];
  else if (node->gate == HE_GATE_AND || he_gate_outputs(node->gate) == 2)
    rewrite_adder(r, n, in);
  else
    he_circuit_copy_gate(r->circuit, &r->pins[2 * n], node, in);
}

he_circuit *he_prefix_circuit(uint32_t *longest, const he_circuit *source, uint32_t head) {
  rewriter r = {.circuit = he_circuit_new(), .head = head};
  if (!r.circuit)
    return NULL;
  he_error ignored;
  he_circuit_fail(r.circuit, he_netlist_make(&r.source, source, &ignored));
  he_wire *inputs = he_alloc(he_circuit_inputs(source), sizeof *inputs);
  r.pins = he_alloc(2 * r.source.node_count, sizeof *r.pins);
  r.blocks = he_alloc(r.source.node_count, sizeof *r.blocks);
  if (inputs && r.pins && r.blocks) {
    for (size_t i = 0; i < he_circuit_inputs(source); i++)
      inputs[i] = he_circuit_input(r.circuit);
    for (size_t n = 1; n < r.source.node_count && !he_circuit_failed(r.circuit); n++)
      rewrite_node(&r, n, inputs);
    for (size_t i = 0; i < r.source.output_count; i++)
      he_circuit_output(r.circuit, he_wire_mapped(r.pins, r.source.outputs[i]));
  } else {
    he_circuit_fail(r.circuit, HE_ERR_MEMORY);
  }
  *longest = r.longest;
  he_netlist_clear(&r.source);
  he_free(inputs);
  he_free(r.pins);
  he_free(r.blocks);
  return r.circuit;
}
