/* Makes a circuit shallow, by turning its chains of carries into parallel prefix networks. */
#ifndef HE_EVAL_PREFIX_H
#define HE_EVAL_PREFIX_H

#include "circuit/circuit.h"

/* A circuit with the same inputs and outputs, in which the first `head` carries of each chain still
 * ripple. A chain of n then takes about 2n majorities for its last carry and 3n for all of them, at
 * a depth of at most 2 log2(n). Also gives the longest chain's n. NULL if memory ran out; other
 * failures are the new circuit's. */
he_circuit *he_prefix_circuit(uint32_t *longest, const he_circuit *source, uint32_t head);

#endif
