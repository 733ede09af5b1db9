#include "circuit/circuit.h"

#include "base/memory.h"
#include "base/verify.h"
#include "circuit/state.h"

enum { FIRST_NODES = 64, CARRY_OFFSET = 2 };

static bool exists(const he_circuit *circuit, he_wire wire) {
  return he_wire_node(wire) < circuit->node_count &&
         he_wire_pin(wire) % 2 < he_gate_outputs(circuit->nodes[he_wire_node(wire)].gate);
}

he_circuit *he_circuit_new(void) {
  he_circuit *circuit = he_alloc(1, sizeof *circuit);
  if (!circuit)
    return NULL;
  if (!he_reserve(&circuit->nodes, &circuit->node_capacity, FIRST_NODES, sizeof(he_node))) {
    he_circuit_free(circuit);
    return NULL;
  }
  circuit->nodes[circuit->node_count++] = (he_node){.gate = HE_GATE_CONSTANT};
  return circuit;
}

void he_circuit_free(he_circuit *circuit) {
  if (!circuit)
    return;
  he_free(circuit->nodes);
  he_free(circuit->gates.slots);
  he_free(circuit->outputs);
  he_free(circuit);
}

he_status he_circuit_status(const he_circuit *circuit, he_error *error) {
  if (circuit->status == HE_OK)
    return HE_OK;
  if (circuit->status == HE_ERR_MEMORY)
    return HE_FAIL_MEMORY(error);
  if (circuit->status == HE_ERR_LIMIT)
    return HE_FAIL(error, HE_ERR_LIMIT, "the circuit is too large: the limit is %d gates",
                   HE_MAX_GATES);
  return HE_FAIL(error, circuit->status, "the circuit could not be built");
}

bool he_circuit_failed(const he_circuit *circuit) {
  return circuit->status != HE_OK;
}

void he_circuit_fail(he_circuit *circuit, he_status status) {
  if (circuit->status == HE_OK)
    circuit->status = status;
}

void he_circuit_set_part(he_circuit *circuit, uint32_t part) {
  circuit->part = part;
}

void he_circuit_charge(he_circuit *circuit, size_t age, uint32_t part) {
  HE_VERIFY(age < he_circuit_gates(circuit));
  circuit->nodes[circuit->node_count - 1 - age].part = part;
}

bool he_circuit_is_input(const he_circuit *circuit, he_wire wire, uint32_t *input) {
  const he_node *node = &circuit->nodes[he_wire_node(wire)];
  *input = node->argument;
  return node->gate == HE_GATE_INPUT;
}

size_t he_circuit_inputs(const he_circuit *circuit) {
  return circuit->input_count;
}

size_t he_circuit_outputs(const he_circuit *circuit) {
  return circuit->output_count;
}

size_t he_circuit_gates(const he_circuit *circuit) {
  return circuit->node_count - 1 - circuit->input_count;
}

size_t he_circuit_bytes(const he_circuit *circuit) {
  return circuit->node_count * sizeof(he_node) + circuit->gates.capacity * sizeof(he_index_slot) +
         circuit->output_count * sizeof(he_wire);
}

unsigned he_circuit_degree(const he_circuit *circuit, he_wire wire) {
  return circuit->nodes[he_wire_node(wire)].degree[he_wire_pin(wire) & 1];
}

unsigned he_circuit_depth(const he_circuit *circuit, he_wire wire) {
  return circuit->nodes[he_wire_node(wire)].depth;
}

/* ---- Nodes -------------------------------------------------------------------------------- */

typedef struct {
  const he_node *nodes, *node;
} wanted_gate;

static bool is_same_gate(const void *context, uint32_t item) {
  const wanted_gate *wanted = context;
  const he_node *a = wanted->node, *b = &wanted->nodes[item];
  return a->in[0] == b->in[0] && a->in[1] == b->in[1] && a->in[2] == b->in[2] &&
         a->gate == b->gate && a->argument == b->argument;
}

static bool make_room(he_circuit *circuit) {
  if (circuit->status != HE_OK)
    return false;
  const size_t needed = circuit->node_count + 1;
  if (needed > HE_MAX_GATES)
    circuit->status = HE_ERR_LIMIT;
  else if (needed > circuit->node_capacity &&
           !he_reserve(&circuit->nodes, &circuit->node_capacity, needed, sizeof(he_node)))
    circuit->status = HE_ERR_MEMORY;
  return circuit->status == HE_OK;
}

static void measure(const he_circuit *circuit, he_node *node) {
  unsigned most = 1, total = 0, least = UINT16_MAX, depth = 0;
  for (unsigned i = 0; i < 3; i++) {
    const unsigned degree = he_circuit_degree(circuit, node->in[i]);
    most = HE_MAX(most, degree);
    least = HE_MIN(least, degree);
    total += degree;
    depth = HE_MAX(depth, he_circuit_depth(circuit, node->in[i]));
  }
  node->degree[0] = (uint16_t)most;
  node->degree[1] = (uint16_t)HE_MIN(total - least, UINT16_MAX);
  node->depth = depth + (he_gate_outputs(node->gate) == 2);
}

static void append_node(he_circuit *circuit, he_node node) {
  node.part = circuit->part;
  measure(circuit, &node);
  circuit->nodes[circuit->node_count++] = node;
}

/* The first wire of the node that equals this one, which is added if it is new. */
static he_wire share(he_circuit *circuit, he_node node) {
  if (!make_room(circuit))
    return HE_ZERO;
  const uint32_t hash = he_index_hash(node.argument << 4 | node.gate, node.in, sizeof node.in);
  const wanted_gate wanted = {circuit->nodes, &node};
  uint32_t found = he_index_find(&circuit->gates, hash, is_same_gate, &wanted);
  if (found == HE_ABSENT) {
    found = (uint32_t)circuit->node_count;
    append_node(circuit, node);
    if (!he_index_add(&circuit->gates, hash, found))
      circuit->status = HE_ERR_MEMORY;
  }
  return he_wire_of_pin(2 * (size_t)found);
}

he_wire he_circuit_input(he_circuit *circuit) {
  if (!make_room(circuit))
    return HE_ZERO;
  append_node(circuit,
              (he_node){.gate = HE_GATE_INPUT, .argument = (uint32_t)circuit->input_count++});
  return he_wire_of_pin(2 * (circuit->node_count - 1));
}

void he_circuit_output(he_circuit *circuit, he_wire wire) {
  HE_VERIFY(exists(circuit, wire));
  if (circuit->status != HE_OK)
    return;
  const size_t needed = circuit->output_count + 1;
  if (needed > HE_MAX_GATES)
    circuit->status = HE_ERR_LIMIT;
  else if (!he_reserve(&circuit->outputs, &circuit->output_capacity, needed, sizeof wire))
    circuit->status = HE_ERR_MEMORY;
  else
    circuit->outputs[circuit->output_count++] = wire;
}

/* ---- Gates -------------------------------------------------------------------------------- */

static void order(he_wire *low, he_wire *high) {
  const he_wire a = *low, b = *high;
  *low = HE_MIN(a, b);
  *high = HE_MAX(a, b);
}

static he_wire uninverted(he_wire wire) {
  return wire & ~(he_wire)1;
}

static he_wire invert_if(const he_circuit *circuit, he_wire wire, bool invert) {
  return circuit->status == HE_OK ? wire ^ invert : HE_ZERO;
}

he_wire he_circuit_not(he_circuit *circuit, he_wire a) {
  HE_VERIFY(exists(circuit, a));
  return invert_if(circuit, a, true);
}

/* Needs: a < b, neither inverted. */
static he_wire xor_of_uninverted(he_circuit *circuit, he_wire a, he_wire b) {
  if (a == HE_ZERO)
    return b;
  const he_node *later = &circuit->nodes[he_wire_node(b)];
  if (later->gate == HE_GATE_XOR && (later->in[0] == a || later->in[1] == a))
    return later->in[0] ^ later->in[1] ^ a;
  return share(circuit, (he_node){.gate = HE_GATE_XOR, .in = {a, b}});
}

he_wire he_circuit_xor(he_circuit *circuit, he_wire a, he_wire b) {
  HE_VERIFY(exists(circuit, a) && exists(circuit, b));
  order(&a, &b);
  const he_wire sum = uninverted(a) == uninverted(b)
                          ? HE_ZERO
                          : xor_of_uninverted(circuit, uninverted(a), uninverted(b));
  return invert_if(circuit, sum, he_wire_is_inverted(a ^ b));
}

he_wire he_circuit_merge(he_circuit *circuit, he_wire a, he_wire b) {
  HE_VERIFY(exists(circuit, a) && exists(circuit, b));
  order(&a, &b);
  if (uninverted(a) == HE_ZERO || uninverted(a) == uninverted(b))
    return he_circuit_xor(circuit, a, b);
  return share(circuit, (he_node){.gate = HE_GATE_MERGE, .in = {a, b}});
}

void he_circuit_adder(he_circuit *circuit, he_wire *sum, he_wire *carry, he_wire a, he_wire b,
                      he_wire c) {
  HE_VERIFY(exists(circuit, a) && exists(circuit, b) && exists(circuit, c));
  HE_VERIFY(sum != carry);
  order(&a, &b);
  order(&b, &c);
  order(&a, &b);
  /* Inverting all three inputs inverts both outputs, so the first is kept uninverted. */
  const bool inverted = he_wire_is_inverted(a);
  a ^= inverted;
  b ^= inverted;
  c ^= inverted;
  he_wire low, high;
  if (uninverted(a) == uninverted(b)) {
    low = c ^ (a != b);
    high = a == b ? a : c;
  } else if (uninverted(b) == uninverted(c)) {
    low = a ^ (b != c);
    high = b == c ? b : a;
  } else {
    low = share(circuit, a == HE_ZERO ? (he_node){.gate = HE_GATE_HALF_ADDER, .in = {b, c}}
                                      : (he_node){.gate = HE_GATE_FULL_ADDER, .in = {a, b, c}});
    high = low + CARRY_OFFSET;
  }
  *sum = invert_if(circuit, low, inverted);
  *carry = invert_if(circuit, high, inverted);
}

he_wire he_circuit_majority(he_circuit *circuit, he_wire a, he_wire b, he_wire c) {
  he_wire sum, carry;
  he_circuit_adder(circuit, &sum, &carry, a, b, c);
  return carry;
}

he_wire he_circuit_and(he_circuit *circuit, he_wire a, he_wire b) {
  return he_circuit_majority(circuit, a, b, HE_ZERO);
}

he_wire he_circuit_or(he_circuit *circuit, he_wire a, he_wire b) {
  return he_circuit_majority(circuit, a, b, HE_ONE);
}

static he_wire refresh(he_circuit *circuit, he_gate gate, he_wire a, uint32_t argument) {
  HE_VERIFY(exists(circuit, a));
  const he_node node = {.gate = gate, .in = {uninverted(a)}, .argument = argument};
  const he_wire fresh = uninverted(a) == HE_ZERO ? HE_ZERO : share(circuit, node);
  return invert_if(circuit, fresh, he_wire_is_inverted(a));
}

he_wire he_circuit_denoise(he_circuit *circuit, he_wire a) {
  return refresh(circuit, HE_GATE_DENOISE, a, 0);
}

he_wire he_circuit_rotate(he_circuit *circuit, he_wire a, unsigned level) {
  return refresh(circuit, HE_GATE_ROTATE, a, level);
}

he_wire he_circuit_read_out(he_circuit *circuit, he_wire tally, he_wire below, unsigned bit,
                            unsigned packing) {
  HE_VERIFY(exists(circuit, tally) && exists(circuit, below));
  return share(circuit, (he_node){.gate = HE_GATE_READ_OUT,
                                  .in = {tally, bit > 0 ? below : tally},
                                  .argument = 256 * packing + bit});
}
