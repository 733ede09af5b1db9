#include "engine/lattice/hand_over.h"

#include <string.h>

#include "engine/lattice/stored.h"

enum { RANK = HE_LATTICE_PACKED_RANK };

he_status he_lattice_hand_over_key_expand(he_lattice_hand_over_key *key, const he_params *params,
                                          const uint8_t *stored) {
  const he_seed seed = he_lattice_stored_seed(stored);
  const uint8_t *bodies = stored + he_lattice_packed_part_at(params, HE_EVAL_KEY);
  he_stream masks;
  he_stream_open(&masks, &seed);
  he_torus_roots_init(&key->roots);
  for (size_t row = 0; row < HE_LATTICE_HAND_OVER_ROWS; row++) {
    he_torus_quad quad;
    he_lattice_expand(quad.at, HE_LATTICE_LARGE, &masks, HE_LATTICE_STREAM_HAND_OVER_MASK, row);
    he_lattice_load_words(quad.at + HE_LATTICE_LARGE, bodies + row * HE_LATTICE_POLYNOMIAL_BYTES,
                          HE_TORUS_DEGREE);
    he_torus_forward(&key->rows[row], &quad, &key->roots);
  }
  return he_stream_close(&masks, NULL);
}

/* The digits of what s_i is multiplied by, for four i: the part of mask * X^i that is in Y alone.
 */
static void decompose(he_torus_quad digits[HE_TORUS_LEVELS], const uint32_t *mask, size_t first) {
  const uint32_t base = 1 << HE_TORUS_BASE_BITS;
  for (size_t j = 0; j < HE_TORUS_DEGREE; j++)
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      const size_t i = first + lane;
      const uint32_t x =
          (j * RANK >= i ? mask[j * RANK - i] : -mask[HE_BFV_DEGREE - i]) + HE_TORUS_DIGIT_OFFSET;
      for (size_t level = 0; level < HE_TORUS_LEVELS; level++)
        digits[level].at[lane * HE_TORUS_DEGREE + j] =
            (x >> (32 - (level + 1) * HE_TORUS_BASE_BITS)) % base - base / 2;
    }
}

void he_lattice_hand_over(he_lattice_bit *out, const he_bfv_sample *sample,
                          const he_lattice_hand_over_key *key,
                          he_lattice_hand_over_scratch *scratch) {
  memset(&scratch->sum, 0, sizeof scratch->sum);
  for (size_t first = 0; first < RANK; first += HE_TORUS_LANES) {
    decompose(scratch->digits, sample->mask, first);
    for (size_t level = 0; level < HE_TORUS_LEVELS; level++) {
      he_torus_forward(&scratch->spectrum, &scratch->digits[level], &key->roots);
      for (size_t lane = 0; lane < HE_TORUS_LANES; lane++)
        he_torus_add_product(&scratch->sum, &scratch->spectrum, lane,
                             &key->rows[level * RANK + first + lane]);
    }
  }
  he_torus_quad *switched = scratch->digits;
  memset(switched, 0, sizeof *switched);
  he_torus_add_inverse(switched, &scratch->sum, &key->roots);
  he_lattice_extract_mask(out->mask, switched->at, 0);
  out->body = switched->at[HE_LATTICE_LARGE] + sample->body;
}
