/* The kernels of tiles.h, for either width of vector. Their tiles are arranged so that the inner
 * loops read straight through, and neither shuffle nor add across lanes. */
#ifndef HE_KERNEL_TILES_VECTOR_H
#define HE_KERNEL_TILES_VECTOR_H

#include <string.h>

#include "kernel/tiles.h"
#include "kernel/vector.h"

enum {
  DIGIT_VECTORS = HE_TILE_ROWS / 2 / LANES, /* that hold one 32-bit digit of every row */
  PAIRS = HE_TILE_ROWS / 2,
  STRIP_LIMBS = 96 /* a batch takes a tile in strips that stay in the first-level cache */
};

INLINE integers load(const void *from) {
  integers x;
  memcpy(&x, from, sizeof x);
  return x;
}

/* Each member of a batch fetches its share of the next strip, as it reads this one. The
 * loops are compiled a second time with none. */
typedef struct {
  const char *next;
  size_t step;
} prefetcher;

INLINE prefetcher prefetcher_after(const mp_limb_t *strip, size_t bytes_per_turn, size_t count) {
  return (prefetcher){(const char *)(strip + HE_TILE_ROWS * STRIP_LIMBS), bytes_per_turn / count};
}

INLINE void prefetch(prefetcher *ahead, size_t lines) {
  if (!ahead)
    return;
#pragma GCC unroll 8
  for (size_t line = 0; line < lines; line++)
    __builtin_prefetch(ahead->next + line * LINE_BYTES, 0, 2);
  ahead->next += ahead->step;
}

INLINE size_t strip_width(size_t width, size_t first) {
  return width - first < STRIP_LIMBS ? width - first : STRIP_LIMBS;
}

/* ---- Windows: a tile is transposed, so that a lane is a row ---- */

INLINE void transpose_digits(__m256i x[8]) {
  __m256i pairs[8], fours[8];
#pragma GCC unroll 4
  for (size_t i = 0; i < 8; i += 2) {
    pairs[i] = _mm256_unpacklo_epi32(x[i], x[i + 1]);
    pairs[i + 1] = _mm256_unpackhi_epi32(x[i], x[i + 1]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < 8; i += 2) {
    const size_t from = i / 4 * 4 + i / 2 % 2;
    fours[i] = _mm256_unpacklo_epi64(pairs[from], pairs[from + 2]);
    fours[i + 1] = _mm256_unpackhi_epi64(pairs[from], pairs[from + 2]);
  }
#pragma GCC unroll 4
  for (size_t i = 0; i < 4; i++) {
    x[i] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x20);
    x[i + 4] = _mm256_permute2x128_si256(fours[i], fours[i + 4], 0x31);
  }
}

/* A vector's even 32-bit lanes are its first rows, and its odd lanes the rest. */
INLINE size_t row_at(size_t place) {
  return place / (2 * LANES) * 2 * LANES + place % (2 * LANES) / 2 + place % 2 * LANES;
}

static void arrange_for_windows(mp_limb_t *out, const mp_limb_t *rows, size_t width) {
  const size_t stride = he_tile_row_limbs(width);
  for (size_t j = 0; j < width; j += 4)
#pragma GCC unroll 2
    for (size_t half = 0; half < 2; half++) {
      __m256i x[8];
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++)
        x[i] = _mm256_load_si256((const void *)(rows + row_at(8 * half + i) * stride + j));
      transpose_digits(x);
#pragma GCC unroll 8
      for (size_t i = 0; i < 8; i++)
        if (j + i / 2 < width)
          _mm256_store_si256((__m256i *)out + 2 * (2 * j + i) + half, x[i]);
    }
}

/* The terms that are multiplied by 2^32 need only 32 bits, so one instruction makes twice as many.
 */
INLINE void add_strip_windows(uint64_t *windows, const integers *y, size_t width,
                              const uint32_t *digits, prefetcher *ahead) {
  integers even[DIGIT_VECTORS] = {0}, odd[DIGIT_VECTORS] = {0}, high[DIGIT_VECTORS] = {0};
  integers before = VECTOR(set1_epi32)((int)digits[-1]);
#pragma GCC unroll 4
  for (size_t j = 0; j < 2 * width; j++, y += DIGIT_VECTORS) {
    prefetch(ahead, 1);
    const integers digit = VECTOR(set1_epi32)((int)digits[j]);
#pragma GCC unroll 2
    for (size_t v = 0; v < DIGIT_VECTORS; v++) {
      even[v] = VECTOR(add_epi64)(even[v], VECTOR(mul_epu32)(y[v], digit));
      const integers y_odd = load((const uint32_t *)(y + v) + 1);
      odd[v] = VECTOR(add_epi64)(odd[v], VECTOR(mul_epu32)(y_odd, digit));
      high[v] = VECTOR(add_epi32)(high[v], VECTOR(mullo_epi32)(y[v], before));
    }
    before = digit;
  }
#pragma GCC unroll 2
  for (size_t v = 0; v < DIGIT_VECTORS; v++, windows += 2 * LANES) {
    const integers sums[2] = {
        VECTOR(add_epi64)(VECTOR(add_epi64)(load(windows), even[v]),
                          VECTOR(slli_epi64)(high[v], 32)),
        VECTOR(add_epi64)(VECTOR(add_epi64)(load(windows + LANES), odd[v]),
                          VECTOR(slli_epi64)(VECTOR(srli_epi64)(high[v], 32), 32))};
    memcpy(windows, &sums[0], sizeof(integers));
    memcpy(windows + LANES, &sums[1], sizeof(integers));
  }
}

static void add_windows(uint64_t *windows, size_t windows_stride, he_tile tile,
                        const uint32_t *digits, size_t digits_stride, size_t count) {
  for (size_t first = 0; first < tile.width; first += STRIP_LIMBS) {
    const mp_limb_t *strip = tile.limbs + HE_TILE_ROWS * first;
    prefetcher ahead = prefetcher_after(strip, LINE_BYTES, count);
    const size_t width = strip_width(tile.width, first);
    for (size_t k = 0; k < count; k++) {
      uint64_t *out = windows + k * windows_stride;
      const uint32_t *own = digits + k * digits_stride + 2 * first;
      if (tile.prefetches)
        add_strip_windows(out, (const integers *)strip, width, own, &ahead);
      else
        add_strip_windows(out, (const integers *)strip, width, own, NULL);
    }
  }
}

/* ---- Sums: each two rows are interleaved in 16-bit digits, from which 2^15 is taken to give them
 * a sign. A partial sum has a 32-bit total for each digit. Of each vector of limbs, the even ones
 * come first. ---- */

static void arrange_for_sums(mp_limb_t *out, const mp_limb_t *rows, size_t width) {
  const integers sign = VECTOR(set1_epi16)(INT16_MIN);
  integers *next = (integers *)out;
  for (size_t j = 0; j < width; j += LANES, next += 2 * PAIRS)
#pragma GCC unroll 8
    for (size_t i = 0; i < PAIRS; i++) {
      const integers a = load(rows + 2 * i * width + j) ^ sign;
      const integers b = load(rows + (2 * i + 1) * width + j) ^ sign;
      next[i] = VECTOR(unpacklo_epi16)(a, b);
      next[PAIRS + i] = VECTOR(unpackhi_epi16)(a, b);
    }
}

INLINE void add_strip_rows(integers *totals, const integers *x, size_t width,
                           const int16_t *weights, prefetcher *ahead) {
  integers pairs[PAIRS];
#pragma GCC unroll 8
  for (size_t i = 0; i < PAIRS; i++) {
    int32_t both;
    memcpy(&both, weights + 2 * i, sizeof both);
    pairs[i] = VECTOR(set1_epi32)(both);
  }
  for (size_t j = 0; j < 2 * width / LANES; j++, x += PAIRS) {
    prefetch(ahead, PAIRS * sizeof(integers) / LINE_BYTES);
    integers total = totals[j];
#pragma GCC unroll 8
    for (size_t i = 0; i < PAIRS; i++)
      total = VECTOR(add_epi32)(total, VECTOR(madd_epi16)(x[i], pairs[i]));
    totals[j] = total;
  }
}

static void add_rows(mp_limb_t *partials, he_tile tile, const int16_t *weights,
                     size_t weights_stride, size_t count) {
  for (size_t first = 0; first < tile.width; first += STRIP_LIMBS) {
    const mp_limb_t *strip = tile.limbs + HE_TILE_ROWS * first;
    prefetcher ahead = prefetcher_after(strip, PAIRS * sizeof(integers), count);
    const size_t width = strip_width(tile.width, first);
    for (size_t k = 0; k < count; k++) {
      integers *totals = (integers *)(partials + k * he_tile_partial_limbs(tile.width) + 2 * first);
      const int16_t *own = weights + k * weights_stride;
      if (tile.prefetches)
        add_strip_rows(totals, (const integers *)strip, width, own, &ahead);
      else
        add_strip_rows(totals, (const integers *)strip, width, own, NULL);
    }
  }
}

static int64_t settle(mp_limb_t *sum, const mp_limb_t *partial, size_t width,
                      int64_t total_weight) {
  const int64_t taken_from_pair = total_weight * 0x8000 * 0x10001;
  int64_t carry = 0;
  for (size_t j = 0; j < width; j++) {
    int32_t totals[4];
    memcpy(totals, partial + 2 * (j - j % LANES + j % 2 * (LANES / 2) + j % LANES / 2),
           sizeof totals);
    const int64_t low = totals[0] + totals[1] * INT64_C(0x10000) + taken_from_pair +
                        (int64_t)(sum[j] & UINT32_MAX) + carry;
    const int64_t high = totals[2] + totals[3] * INT64_C(0x10000) + taken_from_pair +
                         (int64_t)(sum[j] >> 32) + (low >> 32);
    sum[j] = (uint32_t)low | (uint64_t)high << 32;
    carry = high >> 32;
  }
  return carry;
}

#endif
