/* A gate of a circuit, and the wires that name its outputs. */
#ifndef HE_CIRCUIT_NODE_H
#define HE_CIRCUIT_NODE_H

#include "base/error.h"
#include "base/gate.h"

typedef uint32_t he_wire;
enum { HE_ZERO = 0, HE_ONE = 1 };

/* Node n has the pins 2n and, for an adder's carry, 2n + 1. A wire is twice its pin, plus 1 if it
 * is inverted, so no node is a NOT. */
typedef struct {
  he_wire in[3]; /* on different pins of earlier nodes, never constant; HE_ZERO where unused */
  uint32_t argument, part;
  uint16_t degree[2]; /* of each pin: see he_circuit_degree */
  uint32_t depth : 28;
  uint32_t gate : 4;
} he_node;

static inline size_t he_wire_pin(he_wire wire) {
  return wire >> 1;
}

static inline size_t he_wire_node(he_wire wire) {
  return wire >> 2;
}

static inline bool he_wire_is_inverted(he_wire wire) {
  return wire & 1;
}

static inline he_wire he_wire_of_pin(size_t pin) {
  return (he_wire)(2 * pin);
}

/* The wire in a copy of the circuit, given the copy's wire for each pin. */
static inline he_wire he_wire_mapped(const he_wire *wire_of_pin, he_wire wire) {
  return wire_of_pin[he_wire_pin(wire)] ^ he_wire_is_inverted(wire);
}

#endif
