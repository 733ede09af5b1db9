/* The packed part of an evaluation key. Each half is expanded when it is first needed. */
#ifndef HE_ENGINE_LATTICE_PACKED_PART_H
#define HE_ENGINE_LATTICE_PACKED_PART_H

#include <pthread.h>

#include "engine/lattice/hand_over.h"
#include "engine/packed/product.h"

typedef struct {
  const he_params *params;
  const uint8_t *stored; /* the whole evaluation key */
  he_vectors vectors;
  pthread_mutex_t lock; /* over the making of these two */
  he_lattice_hand_over_key *hand_over;
  he_bfv_relinearisation_key *relinearisation;
} he_lattice_packed_part;

/* NULL if memory ran out. */
he_lattice_packed_part *he_lattice_packed_part_new(const he_params *params, const uint8_t *stored,
                                                   he_vectors vectors);
void he_lattice_packed_part_free(he_lattice_packed_part *part);

/* Any thread may call these, and may then read that half. The first sets no message. */
he_status he_lattice_prepare_hand_over(he_lattice_packed_part *part);
he_status he_lattice_prepare_products(he_lattice_packed_part *part, he_work *work);

#endif
