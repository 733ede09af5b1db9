#include "support/tiny_lattice.h"

#include "engine/lattice/lattice.h"
#include "engine/lattice/shape.h"
#include "engine/registry.h"
#include "support/test.h"

static he_params tiny_params(bool packed) {
  he_params params = {.engine = &he_lattice_engine, .slots = 1};
  he_error error;
  require(he_lattice_engine.preset_numbers(&params, 0, &error) == HE_OK, "%s", error.message);
  params.numbers[HE_LATTICE_SMALL_DIMENSION] = 4;
  if (!packed)
    params.numbers[HE_LATTICE_PACKED_DEGREE] = 0;
  require(he_params_complete(&params, &error) == HE_OK, "%s", error.message);
  return params;
}

he_params tiny_lattice_params(void) {
  return tiny_params(false);
}

he_params tiny_packed_params(void) {
  return tiny_params(true);
}

/* The linker's --wrap option dictates these names. */
/* NOLINTBEGIN(bugprone-reserved-identifier) */
he_status __real_he_params_decode(he_params *out, const uint8_t *stored, he_error *error);
he_status __wrap_he_params_decode(he_params *out, const uint8_t *stored, he_error *error);

he_status __wrap_he_params_decode(he_params *out, const uint8_t *stored, he_error *error) {
  for (int packed = 0; packed < 2; packed++) {
    const he_params tiny = tiny_params(packed);
    uint8_t tiny_stored[HE_PARAMS_STORED_BYTES];
    he_params_encode(tiny_stored, &tiny);
    if (memcmp(stored, tiny_stored, sizeof tiny_stored) == 0) {
      *out = tiny;
      return HE_OK;
    }
  }
  return __real_he_params_decode(out, stored, error);
}
/* NOLINTEND(bugprone-reserved-identifier) */
