/* The integer engine, as the registry sees it. */
#ifndef HE_ENGINE_INTEGER_INTEGER_H
#define HE_ENGINE_INTEGER_INTEGER_H

#include "engine/integer/estimate.h"

extern const he_engine he_integer_engine;

/* Sets the engine and its numbers for custom parameters at out->slots, which are left to check. */
void he_integer_custom(he_params *out, uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints);

#endif
