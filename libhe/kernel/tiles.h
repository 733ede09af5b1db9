/* Products of a batch of short vectors with a tile: a few rows, each a piece of a long integer. */
#ifndef HE_KERNEL_TILES_H
#define HE_KERNEL_TILES_H

#include <gmp.h>
#include <stddef.h>
#include <stdint.h>

#include "kernel/processor.h"

enum {
  HE_TILE_ROWS = 16,
  HE_TILE_WIDTH_UNIT = 8,
  HE_TILE_SLACK_LIMBS = 4096,
  HE_TILE_ROWS_PER_SETTLE = 2048 /* 2048 * 16 * 2^15 fits 32 bits with a sign */
};

/* Arranged as its kernels like, and aligned to 64 bytes. Room for HE_TILE_SLACK_LIMBS follows,
 * since they look ahead. */
typedef struct {
  const mp_limb_t *limbs;
  uint32_t width;  /* of a row, in limbs; for sums, a multiple of HE_TILE_WIDTH_UNIT */
  bool prefetches; /* the tiles that follow it */
} he_tile;

/* How far apart the rows are before they are arranged. */
static inline size_t he_tile_row_limbs(size_t width) {
  return (width + HE_TILE_WIDTH_UNIT - 1) / HE_TILE_WIDTH_UNIT * HE_TILE_WIDTH_UNIT;
}

/* Makes a tile of HE_TILE_ROWS * width limbs from aligned rows, which it does not overlap. */
typedef void he_tile_arrange_fn(mp_limb_t *out, const mp_limb_t *rows, size_t width);

/* The size of one partial sum, whose form is the kernels' own. All zero bytes is 0. */
static inline size_t he_tile_partial_limbs(size_t width) {
  return 2 * width;
}

/* Item k of a batch begins k strides into each array. All kernels give the same results. */
typedef struct {
  const char *name;
  he_tile_arrange_fn *arrange_for_windows, *arrange_for_sums;
  /* With y_j the 32-bit digits of row i, adds the sum of y_j (digits[j] + 2^32 digits[j - 1]) to
   * windows[i], modulo 2^64. Reads digits[-1] to digits[2 width - 1]. */
  void (*add_windows)(uint64_t *windows, size_t windows_stride, he_tile tile,
                      const uint32_t *digits, size_t digits_stride, size_t count);
  /* Adds weights[i] times row i to each partial sum. Needs |weights[i]| <= 16, and `partials`
   * aligned to 64 bytes. */
  void (*add_rows)(mp_limb_t *partials, he_tile tile, const int16_t *weights, size_t weights_stride,
                   size_t count);
  /* Adds a partial sum of at most HE_TILE_ROWS_PER_SETTLE rows, whose weights sum to
   * `total_weight`, to sum[0, width). Returns the signed carry. */
  int64_t (*settle)(mp_limb_t *sum, const mp_limb_t *partial, size_t width, int64_t total_weight);
} he_tile_kernels;

/* Needs vectors that are available. */
const he_tile_kernels *he_tile_kernels_for(he_vectors vectors);

#endif
