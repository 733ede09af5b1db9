/* A graph of gates. Building one folds constants and shares equal gates. */
#ifndef HE_CIRCUIT_CIRCUIT_H
#define HE_CIRCUIT_CIRCUIT_H

#include "circuit/node.h"

enum { HE_MAX_GATES = 1 << 23 };

typedef struct he_circuit he_circuit;

/* NULL if memory ran out. */
he_circuit *he_circuit_new(void);
void he_circuit_free(he_circuit *circuit);

/* Running out of memory or past HE_MAX_GATES is remembered: later calls do nothing and give
 * HE_ZERO, and this reports it. */
he_status he_circuit_status(const he_circuit *circuit, he_error *error);
bool he_circuit_failed(const he_circuit *circuit);
/* Remembers a failure of the builder's own. */
void he_circuit_fail(he_circuit *circuit, he_status status);

/* Later gates are charged to this part of the program. At first it is 0. */
void he_circuit_set_part(he_circuit *circuit, uint32_t part);
/* Charges a gate to another part. An `age` of 0 is the newest gate.
 * Needs: more than `age` gates have come since the last input. */
void he_circuit_charge(he_circuit *circuit, size_t age, uint32_t part);

/* Inputs and outputs are numbered from 0 in the order of these calls. */
he_wire he_circuit_input(he_circuit *circuit);
void he_circuit_output(he_circuit *circuit, he_wire wire);
/* Whether the wire is an input or its inverse, and then its number. */
bool he_circuit_is_input(const he_circuit *circuit, he_wire wire, uint32_t *input);
size_t he_circuit_inputs(const he_circuit *circuit);
size_t he_circuit_outputs(const he_circuit *circuit);
size_t he_circuit_gates(const he_circuit *circuit);
size_t he_circuit_bytes(const he_circuit *circuit);

/* The wire's degree as a polynomial in the inputs, capped at UINT16_MAX, and the most products on
 * a path to it. Builders combine the low ones first. */
unsigned he_circuit_degree(const he_circuit *circuit, he_wire wire);
unsigned he_circuit_depth(const he_circuit *circuit, he_wire wire);

he_wire he_circuit_not(he_circuit *circuit, he_wire a);
he_wire he_circuit_xor(he_circuit *circuit, he_wire a, he_wire b);
/* Needs: a and b are never both 1. */
he_wire he_circuit_merge(he_circuit *circuit, he_wire a, he_wire b);
he_wire he_circuit_and(he_circuit *circuit, he_wire a, he_wire b);
he_wire he_circuit_or(he_circuit *circuit, he_wire a, he_wire b);
void he_circuit_adder(he_circuit *circuit, he_wire *sum, he_wire *carry, he_wire a, he_wire b,
                      he_wire c);
/* An adder's carry. */
he_wire he_circuit_majority(he_circuit *circuit, he_wire a, he_wire b, he_wire c);
he_wire he_circuit_denoise(he_circuit *circuit, he_wire a);
/* Moves the slots by 4^level. */
he_wire he_circuit_rotate(he_circuit *circuit, he_wire a, unsigned level);

/* Bit `bit` of the tally on an input wire. `below` is the bit before it, and is ignored for bit 0.
 * A circuit with this gate is bound to its inputs: it is never printed or simulated. */
he_wire he_circuit_read_out(he_circuit *circuit, he_wire tally, he_wire below, unsigned bit,
                            unsigned packing);

/* Builds a gate like `node`, which is no input or constant, on other wires. */
void he_circuit_copy_gate(he_circuit *circuit, he_wire out[2], const he_node *node,
                          const he_wire in[3]);
/* Builds a copy of what `source`'s outputs need on the given inputs. Gates keep their parts. */
void he_circuit_append(he_circuit *circuit, he_wire *outputs, const he_circuit *source,
                       const he_wire *inputs);

/* Runs it on plain bits, a byte each, as one slot. */
he_status he_circuit_simulate(const he_circuit *circuit, uint8_t *outputs, const uint8_t *inputs,
                              he_error *error);

#endif
