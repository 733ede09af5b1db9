/* The gates that a circuit's outputs need, in order, for those who run or print it. */
#ifndef HE_CIRCUIT_NETLIST_H
#define HE_CIRCUIT_NETLIST_H

#include "circuit/circuit.h"

/* Node 0 is the constant 0, and every other is needed. An adder whose carry nobody reads has
 * become XORs, and a half adder whose sum nobody reads an AND. */
typedef struct {
  he_node *nodes;
  size_t node_count;
  he_wire *outputs;
  size_t output_count;
} he_netlist;

/* Fails if the circuit has. */
he_status he_netlist_make(he_netlist *out, const he_circuit *circuit, he_error *error);
/* Accepts a zeroed one. */
void he_netlist_clear(he_netlist *netlist);

#endif
