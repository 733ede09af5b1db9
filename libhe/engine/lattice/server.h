/* The lattice engine's gates. */
#ifndef HE_ENGINE_LATTICE_SERVER_H
#define HE_ENGINE_LATTICE_SERVER_H

#include "engine/server.h"

extern const he_server he_lattice_server;

static inline bool he_lattice_gate_bootstraps(he_gate gate) {
  return gate == HE_GATE_AND || gate == HE_GATE_HALF_ADDER || gate == HE_GATE_FULL_ADDER ||
         gate == HE_GATE_DENOISE || gate == HE_GATE_ROTATE || gate == HE_GATE_READ_OUT ||
         gate == HE_GATE_FLIPPED_ADDER;
}

#endif
