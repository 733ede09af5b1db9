#include "engine/lattice/stored.h"

#include "base/endian.h"

void he_lattice_load_words(uint32_t *out, const uint8_t *bytes, size_t count) {
  for (size_t i = 0; i < count; i++)
    out[i] = he_load_u32(bytes + 4 * i);
}

void he_lattice_store_words(uint8_t *bytes, const uint32_t *words, size_t count) {
  for (size_t i = 0; i < count; i++)
    he_store_u32(bytes + 4 * i, words[i]);
}

void he_lattice_store_bit(uint8_t *bytes, const he_lattice_bit *bit) {
  he_lattice_store_words(bytes, bit->mask, HE_LATTICE_LARGE);
  he_store_u32(bytes + HE_LATTICE_MASK_BYTES, bit->body);
}

he_seed he_lattice_stored_seed(const uint8_t *stored) {
  he_seed seed;
  memcpy(seed.bytes, stored, HE_SEED_BYTES);
  return seed;
}

void he_lattice_expand(uint32_t *out, size_t count, he_stream *stream, uint32_t domain,
                       size_t index) {
  he_stream_seek(stream, domain, index, 0);
  he_stream_read_u32(stream, out, count);
}

void he_lattice_extract_mask(uint32_t out[HE_LATTICE_LARGE], const uint32_t *polynomials,
                             size_t coefficient) {
  for (size_t first = 0; first < HE_LATTICE_LARGE; first += HE_TORUS_DEGREE) {
    for (size_t j = 0; j <= coefficient; j++)
      out[first + j] = polynomials[first + coefficient - j];
    for (size_t j = coefficient + 1; j < HE_TORUS_DEGREE; j++)
      out[first + j] = -polynomials[first + HE_TORUS_DEGREE + coefficient - j];
  }
}
