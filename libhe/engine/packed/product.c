#include "engine/packed/product.h"

#include "base/memory.h"
#include "engine/packed/stored.h"

enum { N = HE_BFV_DEGREE };

he_status he_bfv_expand_digit(const he_bfv_ring *ring, he_bfv_relinearisation_key *key,
                              const uint8_t *stored, size_t digit) {
  double *rows[2 * HE_BFV_LEVELS];
  he_bfv_point_at(rows, key->rows[digit], HE_COUNT_OF(rows));
  const he_packed run = {HE_PACKED_SLICES_SECRET, HE_BFV_LEVELS, stored};
  HE_TRY(he_bfv_load_slice(ring, rows, &run, digit, HE_BFV_LEVELS));
  for (size_t row = 0; row < HE_COUNT_OF(rows); row++)
    ring->kernel->forward(rows[row], rows[row], &ring->primes[row % HE_BFV_LEVELS]);
  return HE_OK;
}

void he_bfv_make_factor(const he_bfv_ring *ring, he_bfv_rows factor, he_bfv_rows slice,
                        size_t level) {
  const size_t wide = he_bfv_wide_rows(level);
  for (size_t c = 0; c < 2; c++, factor += wide, slice += level) {
    he_bfv_extend(ring, factor + level, slice, level);
    for (size_t row = 0; row < wide; row++)
      ring->kernel->forward(factor[row], row < level ? slice[row] : factor[row],
                            &ring->primes[he_bfv_wide_prime(level, row)]);
  }
}

void he_bfv_multiply(const he_bfv_ring *ring, he_bfv_rows tensor, he_bfv_rows sum,
                     const he_slice_operand *products, size_t count, size_t level) {
  const size_t wide = he_bfv_wide_rows(level);
  for (size_t row = 0; row < wide; row++)
    for (size_t i = 0; i < count; i++) {
      const he_bfv_rows so_far = i > 0 ? tensor : sum;
      he_ntt_tensor rows = {.left = {products[i].left[row], products[i].left[wide + row]},
                            .right = {products[i].right[row], products[i].right[wide + row]},
                            .weight = products[i].weight};
      for (size_t c = 0; c < 3; c++) {
        rows.out[c] = tensor[c * wide + row];
        rows.sum[c] = so_far ? so_far[c * wide + row] : NULL;
      }
      ring->kernel->tensor(&rows, &ring->primes[he_bfv_wide_prime(level, row)]);
    }
}

/* Sets switched[c], modulo the first `above` primes, to the sum of each digit times its part of
 * the key. The digits are the rows of one polynomial. */
static void switch_key(const he_bfv_ring *ring, const he_bfv_rows switched[2], he_bfv_rows digits,
                       he_bfv_rows spare, const he_bfv_relinearisation_key *key, size_t level,
                       size_t above) {
  for (size_t j = 0; j < above; j++) {
    const he_ntt_prime *prime = &ring->primes[j];
    const double *spectra[HE_BFV_LEVELS], *parts[HE_BFV_LEVELS];
    for (size_t i = 0; i < level; i++) {
      ring->kernel->forward(spare[i], digits[i], prime);
      spectra[i] = spare[i];
    }
    for (size_t c = 0; c < 2; c++) {
      for (size_t i = 0; i < level; i++)
        parts[i] = key->rows[i][c * HE_BFV_LEVELS + j].at;
      ring->kernel->dot(switched[c][j], spectra, parts, level, N, prime);
      ring->kernel->inverse(switched[c][j], switched[c][j], prime);
    }
  }
}

/* Below the top level the next prime is free, so the key is switched with it and it is divided
 * out again, and the key's noise with it. The rows of P are room to work in once they are read. */
void he_bfv_relinearise(const he_bfv_ring *ring, he_bfv_rows slice, he_bfv_rows tensor,
                        const he_bfv_relinearisation_key *key, size_t level, size_t to) {
  const size_t wide = he_bfv_wide_rows(level), above = HE_MIN(level + 1, HE_BFV_LEVELS);
  for (size_t c = 0; c < 3; c++) {
    const he_bfv_rows rows = tensor + c * wide;
    for (size_t row = 0; row < wide; row++)
      ring->kernel->inverse(rows[row], rows[row], &ring->primes[he_bfv_wide_prime(level, row)]);
    he_bfv_scale(ring, rows, level, c == 2 ? above : level);
  }
  const he_bfv_rows switched[2] = {tensor + level, tensor + wide + level};
  switch_key(ring, switched, tensor + 2 * wide, tensor + 2 * wide + level, key, level, above);
  for (size_t c = 0; c < 2; c++) {
    const he_bfv_rows scaled = tensor + c * wide, out = slice + c * to;
    const he_bfv_rows sum = to == level ? out : scaled;
    if (above > level)
      he_bfv_divide(ring, sum, switched[c], scaled, above, level);
    for (size_t i = 0; above == level && i < level; i++)
      ring->kernel->combine(sum[i], (const double *const[]){scaled[i], switched[c][i]},
                            (const double[]){1, 1}, 2, N, &ring->primes[i]);
    if (to < level)
      he_bfv_divide(ring, out, sum, NULL, level, to);
  }
}
