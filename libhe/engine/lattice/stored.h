/* The parts of the stored forms that the owner and the server both read or write. */
#ifndef HE_ENGINE_LATTICE_STORED_H
#define HE_ENGINE_LATTICE_STORED_H

#include "engine/lattice/shape.h"

void he_lattice_load_words(uint32_t *out, const uint8_t *bytes, size_t count);
void he_lattice_store_words(uint8_t *bytes, const uint32_t *words, size_t count);
/* As one bit of HE_PACKED_WHOLE. */
void he_lattice_store_bit(uint8_t *bytes, const he_lattice_bit *bit);
/* The seed that a public key, an evaluation key or a secret key's encryption begins with. */
he_seed he_lattice_stored_seed(const uint8_t *stored);

/* The first `count` words of a stream. */
void he_lattice_expand(uint32_t *out, size_t count, he_stream *stream, uint32_t domain,
                       size_t index);

/* The mask under which a coefficient of the body of a module ciphertext is a ciphertext by itself.
 * `polynomials` is the module ciphertext's mask, and is not `out`. */
void he_lattice_extract_mask(uint32_t out[HE_LATTICE_LARGE], const uint32_t *polynomials,
                             size_t coefficient);

#endif
