/* Takes ciphertexts out of stored runs, for the owner and the server alike. */
#ifndef HE_ENGINE_LATTICE_RUNS_H
#define HE_ENGINE_LATTICE_RUNS_H

#include "engine/lattice/shape.h"

/* Keeps the mask of the block that it read last, which N neighbours in a fresh run share. */
typedef struct {
  const he_packed *run;
  size_t block;
  /* Each polynomial backwards, then the same negated: the mask of a coefficient is a slice. */
  uint32_t slices[HE_TORUS_RANK][2 * HE_TORUS_DEGREE];
  he_status status; /* of the streams that masks come from */
} he_lattice_run_reader;

static inline void he_lattice_run_reader_init(he_lattice_run_reader *reader) {
  reader->run = NULL;
  reader->status = HE_OK;
}

/* Adds `weight` times a ciphertext to `sum`, at the scale that it is stored in. */
void he_lattice_add_stored(he_lattice_bit *sum, he_lattice_run_reader *reader, const he_packed *run,
                           size_t index, int32_t weight);
/* A bit at the scale 1/4. */
void he_lattice_unpack(he_lattice_bit *bit, he_lattice_run_reader *reader, const he_packed *run,
                       size_t index);

/* As he_engine's `shorten`. */
void he_lattice_shorten(uint8_t *packed, size_t count);

/* Where a block begins in a run from the public key. */
size_t he_lattice_public_block_at(he_packing packing, size_t block);

#endif
