/* Joins the packed engine to the lattice engine's keys and bits. */
#ifndef HE_ENGINE_LATTICE_SLICES_H
#define HE_ENGINE_LATTICE_SLICES_H

#include "engine/lattice/bootstrap.h"
#include "engine/slice_server.h"

extern const he_slice_server he_lattice_slice_server;

/* It keeps nothing of the slice, and reads only its two lowest primes. */
he_status he_lattice_read_slot(const he_lattice_eval_key *key, he_lattice_batch *batch,
                               he_lattice_bit *bit, const he_packed *run, size_t index,
                               size_t slot);

#endif
