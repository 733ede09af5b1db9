/* The evaluation key, expanded from its seed for one kernel. */
#ifndef HE_ENGINE_LATTICE_EVAL_KEY_H
#define HE_ENGINE_LATTICE_EVAL_KEY_H

#include "base/work.h"
#include "engine/lattice/packed_part.h"

typedef struct {
  const he_torus_kernel *kernel;
  size_t small_dimension;
  size_t width; /* of a row of the matrix: a mask, its body, and zeros to a multiple of 8 */
  uint32_t *switch_matrix; /* HE_TORUS_SWITCH_ROWS rows */
  void *rotation_key;
  he_lattice_packed_part *packed; /* or NULL */
} he_lattice_eval_key;

size_t he_lattice_eval_key_bytes(const he_params *params, const he_torus_kernel *kernel);
he_status he_lattice_eval_key_open(void **out, const he_params *params, const uint8_t *stored,
                                   he_work *work);
void he_lattice_eval_key_close(void *memory);

#endif
