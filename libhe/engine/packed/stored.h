/* Rows and slices as bytes. Any bytes are valid, and no branch or index depends on them. */
#ifndef HE_ENGINE_PACKED_STORED_H
#define HE_ENGINE_PACKED_STORED_H

#include "engine/packed/ring.h"

void he_bfv_store_row(const he_bfv_ring *ring, uint8_t *bytes, const double *row, size_t prime);
/* A row of the uniform polynomial numbered `index` under a stream's seed. */
void he_bfv_expand_row(const he_bfv_ring *ring, double *out, he_stream *masks, size_t index,
                       size_t prime);

/* A slice of any sliced run, at any level. A fresh one just leaves primes out: each is 1 modulo t,
 * so it is still a slice with the same noise, of a smaller Q. Keys are laid out as runs from the
 * secret key are. Fails only if a seed could not be expanded. */
he_status he_bfv_load_slice(const he_bfv_ring *ring, he_bfv_rows out, const he_packed *run,
                            size_t index, size_t level);
/* As one slice of HE_PACKED_SLICES. Needs: it is at the least level. */
void he_bfv_store_slice(const he_bfv_ring *ring, uint8_t *bytes, he_bfv_rows slice);

#endif
