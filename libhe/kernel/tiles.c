#include "kernel/tiles.h"

enum { ROWS_AT_ONCE = 4 };

/* The rows lie end to end. */
static void arrange(mp_limb_t *out, const mp_limb_t *rows, size_t width) {
  for (size_t i = 0; i < HE_TILE_ROWS; i++)
    mpn_copyi(out + i * width, rows + i * he_tile_row_limbs(width), (mp_size_t)width);
}

static void add_four_windows(uint64_t *windows, const mp_limb_t *rows, size_t width,
                             const uint32_t *digits) {
  uint64_t sums[ROWS_AT_ONCE] = {0};
  for (size_t j = 0; j < width; j++, digits += 2) {
    const uint64_t for_low = digits[0] | (uint64_t)digits[-1] << 32;
    const uint64_t for_high = digits[1] | (uint64_t)digits[0] << 32;
#pragma GCC unroll 4
    for (size_t i = 0; i < ROWS_AT_ONCE; i++) {
      const mp_limb_t limb = rows[i * width + j];
      sums[i] += (limb & UINT32_MAX) * for_low + (limb >> 32) * for_high;
    }
  }
  for (size_t i = 0; i < ROWS_AT_ONCE; i++)
    windows[i] += sums[i];
}

static void add_windows(uint64_t *windows, size_t windows_stride, he_tile tile,
                        const uint32_t *digits, size_t digits_stride, size_t count) {
  for (size_t row = 0; row < HE_TILE_ROWS; row += ROWS_AT_ONCE)
    for (size_t k = 0; k < count; k++)
      add_four_windows(windows + k * windows_stride + row, tile.limbs + row * tile.width,
                       tile.width, digits + k * digits_stride);
}

/* A partial sum is width + 1 limbs, in two's complement. */
static void add_rows(mp_limb_t *partials, he_tile tile, const int16_t *weights,
                     size_t weights_stride, size_t count) {
  const mp_size_t width = (mp_size_t)tile.width;
  for (size_t k = 0; k < count; k++) {
    mp_limb_t *partial = partials + k * he_tile_partial_limbs(tile.width);
    for (size_t i = 0; i < HE_TILE_ROWS; i++) {
      const mp_limb_t *row = tile.limbs + i * tile.width;
      const int64_t weight = weights[k * weights_stride + i];
      if (weight > 0)
        partial[width] += mpn_addmul_1(partial, row, width, (mp_limb_t)weight);
      else if (weight < 0)
        partial[width] -= mpn_submul_1(partial, row, width, (mp_limb_t)-weight);
    }
  }
}

static int64_t settle(mp_limb_t *sum, const mp_limb_t *partial, size_t width,
                      int64_t total_weight) {
  (void)total_weight;
  return (int64_t)(partial[width] + mpn_add_n(sum, sum, partial, (mp_size_t)width));
}

static const he_tile_kernels portable = {"portable",  arrange,  arrange,
                                         add_windows, add_rows, settle};

const he_tile_kernels *he_tile_kernels_for(he_vectors vectors) {
#ifdef HE_HAVE_VECTOR_KERNELS
  extern const he_tile_kernels he_tile_table_avx2, he_tile_table_avx512;
  if (vectors != HE_NO_VECTORS)
    return vectors == HE_AVX512 ? &he_tile_table_avx512 : &he_tile_table_avx2;
#endif
  (void)vectors;
  return &portable;
}
