/* The one place that knows which engines there are. */
#ifndef HE_ENGINE_REGISTRY_H
#define HE_ENGINE_REGISTRY_H

#include "base/container.h"
#include "engine/params.h"

he_status he_params_of_preset(he_params *out, const char *name, unsigned slots, he_error *error);
/* From an engine, its numbers and the slots. */
he_status he_params_complete(he_params *params, he_error *error);
bool he_params_equal(const he_params *a, const he_params *b);
/* Whether what was planned for single values under one holds under the other: they are equal, or
 * are one preset in different releases. */
bool he_params_alike(const he_params *a, const he_params *b);

void he_params_encode(uint8_t out[HE_PARAMS_STORED_BYTES], const he_params *params);
he_status he_params_decode(he_params *out, const uint8_t stored[HE_PARAMS_STORED_BYTES],
                           he_error *error);
/* In the newest format. */
he_header he_header_of(uint32_t kind, const he_fingerprint *fingerprint, const he_params *params);

/* A key, a value or a table, and what messages call it. */
typedef struct {
  const he_fingerprint *fingerprint;
  const he_params *params;
  const char *name;
} he_keyed;

/* HE_ERR_KEY unless the two belong to the same keys. The message names both, and their keys. */
he_status he_check_same_keys(he_keyed a, he_keyed b, he_error *error);

#endif
