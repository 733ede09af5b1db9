/* What a circuit is made of. Only this folder may include it. */
#ifndef HE_CIRCUIT_STATE_H
#define HE_CIRCUIT_STATE_H

#include "base/hash_index.h"
#include "circuit/node.h"

/* Node 0 is the constant 0. An AND is kept as a half adder, so that the two share a node. */
struct he_circuit {
  he_node *nodes;
  size_t node_count, node_capacity;
  he_index gates; /* every node but the constant and the inputs */
  he_wire *outputs;
  size_t output_count, output_capacity;
  size_t input_count;
  uint32_t part;
  he_status status;
};

#endif
