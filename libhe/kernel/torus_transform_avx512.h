/* The transform of torus_transform.h in AVX-512: a four-way split, and then two eight-way ones.
 * A vector holds two points of each of a quad's four polynomials. At the root they are neighbours.
 * Below it they are the same point of two quarters, so no other butterfly needs a shuffle. */
#ifndef HE_KERNEL_TORUS_TRANSFORM_AVX512_H
#define HE_KERNEL_TORUS_TRANSFORM_AVX512_H

#define HE_WIDE_VECTORS
#include "kernel/torus_vector.h"

enum {
  WAYS = 8,
  BOTH_HALVES = 3,
  /* The padding keeps the points of one butterfly out of each other's cache sets. */
  LEAF_STRIDE = WAYS + 1,
  HALF_STRIDE = WAYS * LEAF_STRIDE + 1,
  SPECTRUM_STRIDE = 2 * HALF_STRIDE
};

#define SQRT_HALF 0x1.6a09e667f3bcdp-1

/* ---- Eight-way butterflies ---- */

typedef struct {
  point at[WAYS];
} eight_points;

/* One complex number for each of two quarters. */
typedef struct {
  double re[2], im[2];
} sibling_root;

/* For nodes X^8m - w^8: w to w^7. */
typedef struct {
  sibling_root power[WAYS - 1];
} sibling_roots;

/* Two neighbouring doubles, for each of the four polynomials. */
INLINE reals repeat_two(const double *two) {
  return _mm512_broadcast_f64x2(_mm_loadu_pd(two));
}

INLINE point load_root(const sibling_roots *roots, size_t exponent) {
  const sibling_root *root = &roots->power[exponent - 1];
  return (point){repeat_two(root->re), repeat_two(root->im)};
}

INLINE eight_points load_eight(const point *x, size_t stride) {
  eight_points values;
#pragma GCC unroll 8
  for (size_t k = 0; k < WAYS; k++)
    store(&values.at[k], in_registers(x[k * stride]));
  return values;
}

INLINE void store_eight(point *x, size_t stride, eight_points values) {
#pragma GCC unroll 8
  for (size_t k = 0; k < WAYS; k++)
    store(&x[k * stride], values.at[k]);
}

/* Three levels of the two-way tree. The last four remainders are a mix of the differences, each
 * turned by a power of (1 + i) / sqrt 2. */
INLINE eight_points split_eight(eight_points x, const sibling_roots *w) {
  point sums[4], differences[4];
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; k++) {
    const point low = k ? times(x.at[k], load_root(w, k)) : x.at[0];
    const point high = times(x.at[k + 4], load_root(w, k + 4));
    store(&sums[k], plus(low, high));
    store(&differences[k], minus(low, high));
  }
  const four_points first = mix_four(sums[0], sums[1], sums[2], sums[3]);
  const point even_sum = plus_i_times(differences[0], differences[2]);
  const point even_difference = minus_i_times(differences[0], differences[2]);
  point odd_sum = plus_i_times(differences[1], differences[3]);
  point odd_difference = minus_i_times(differences[1], differences[3]);
  odd_sum = plus_i_times(odd_sum, odd_sum);
  odd_difference = plus_i_times(odd_difference, odd_difference);
  return (eight_points){{first.at[0], first.at[1], first.at[2], first.at[3],
                         plus_scaled(even_sum, SQRT_HALF, odd_sum),
                         minus_scaled(even_sum, SQRT_HALF, odd_sum),
                         plus_i_scaled(even_difference, SQRT_HALF, odd_difference),
                         minus_i_scaled(even_difference, SQRT_HALF, odd_difference)}};
}

/* Undoes a split, but for a factor of 8. */
INLINE eight_points join_eight(eight_points x, const sibling_roots *w) {
  const four_points sums = unmix_four(x.at[0], x.at[1], x.at[2], x.at[3]);
  const four_points turned = unmix_four(x.at[4], x.at[5], x.at[6], x.at[7]);
  const point second = minus_i_times(turned.at[1], turned.at[1]);
  const point fourth = plus_i_times(turned.at[3], turned.at[3]);
  x = (eight_points){
      {plus(sums.at[0], turned.at[0]), plus_scaled(sums.at[1], SQRT_HALF, second),
       minus_i_times(sums.at[2], turned.at[2]), minus_scaled(sums.at[3], SQRT_HALF, fourth),
       minus(sums.at[0], turned.at[0]), minus_scaled(sums.at[1], SQRT_HALF, second),
       plus_i_times(sums.at[2], turned.at[2]), plus_scaled(sums.at[3], SQRT_HALF, fourth)}};
#pragma GCC unroll 8
  for (size_t k = 1; k < WAYS; k++)
    store(&x.at[k], times_conjugate(x.at[k], load_root(w, k)));
  return x;
}

/* ---- The root ---- */

/* A quad as complex integers: at[j][p] has coefficients j and j + 256 of polynomial p. The last
 * row goes on past the end, so that any two neighbours can be loaded at once. */
typedef struct {
  _Alignas(64) uint32_t at[POINTS + 2][HE_TORUS_LANES][2];
} woven_quad;

/* Two rows of a woven quad, in each of its quarters. */
typedef struct {
  __m512i at[4];
} woven_column;

/* Adds `offset` to each coefficient too. */
INLINE void weave(woven_quad *out, const he_torus_quad *in, uint32_t offset) {
  for (size_t j = 0; j < POINTS; j++)
    for (size_t p = 0; p < HE_TORUS_LANES; p++) {
      out->at[j][p][0] = in->at[p * HE_TORUS_DEGREE + j] + offset;
      out->at[j][p][1] = in->at[p * HE_TORUS_DEGREE + POINTS + j] + offset;
    }
}

INLINE void unweave(he_torus_quad *out, const woven_quad *in) {
  for (size_t j = 0; j < POINTS; j++)
    for (size_t p = 0; p < HE_TORUS_LANES; p++) {
      out->at[p * HE_TORUS_DEGREE + j] = in->at[j][p][0];
      out->at[p * HE_TORUS_DEGREE + POINTS + j] = in->at[j][p][1];
    }
}

/* The bits of each low word that `field` picks, less `middle`, times a power of two. */
INLINE reals to_reals(__m512i x, uint32_t field, double middle, double weight) {
  const real_bits exponent = (real_bits)_mm512_set1_pd(0x1p52 * weight);
  return (reals)(((real_bits)x & field) | exponent) - (0x1p52 + middle) * weight;
}

INLINE __m512i round_and_weave(point x, double scale) {
  x = plus_scaled(spread(HE_TORUS_ROUNDER, HE_TORUS_ROUNDER), scale, x);
  const __m512i low_words =
      _mm512_setr_epi32(0, 16, 2, 18, 4, 20, 6, 22, 8, 24, 10, 26, 12, 28, 14, 30);
  return _mm512_permutex2var_epi32((__m512i)x.re, low_words, (__m512i)x.im);
}

INLINE point pick_lanes(point a, __m512i lanes, point b) {
  return (point){_mm512_permutex2var_pd(a.re, lanes, b.re),
                 _mm512_permutex2var_pd(a.im, lanes, b.im)};
}

/* Where point j of a spectrum's first two quarters lies. */
INLINE size_t place_of(size_t j) {
  return j / WAYS * LEAF_STRIDE + j % WAYS;
}

/* The first split of points j and j + 1, straight from a field of each integer. Bit h of `wanted`
 * asks for half h. */
INLINE void split_root(point *spectrum, unsigned wanted, size_t j, woven_column in, uint32_t field,
                       double middle, double weight, const spread_roots *w) {
  const __m512i first = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11), second = first + 4;
  four_points x;
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; k++)
    store(&x.at[k], (point){to_reals(in.at[k], field, middle, weight),
                            to_reals(_mm512_srli_epi64(in.at[k], 32), field, middle, weight)});
  x = split(x, w);
#pragma GCC unroll 2
  for (size_t half = 0; half < 2; half++) {
    if (!(wanted >> half & 1))
      continue;
    point *out = spectrum + half * HALF_STRIDE + place_of(j);
    store(out, pick_lanes(x.at[2 * half], first, x.at[2 * half + 1]));
    store(out + 1, pick_lanes(x.at[2 * half], second, x.at[2 * half + 1]));
  }
}

/* The last join of points j and j + 1, straight into a sum of integers. */
INLINE void add_joined_root(woven_quad *sum, const point *spectrum, size_t j, double scale,
                            const spread_roots *w) {
  const __m512i first = _mm512_setr_epi64(0, 2, 4, 6, 8, 10, 12, 14), second = first + 1;
  four_points x;
#pragma GCC unroll 2
  for (size_t half = 0; half < 2; half++) {
    const point *in = spectrum + half * HALF_STRIDE + place_of(j);
    const point a = in_registers(in[0]), b = in_registers(in[1]);
    store(&x.at[2 * half], pick_lanes(a, first, b));
    store(&x.at[2 * half + 1], pick_lanes(a, second, b));
  }
  x = join(x, w);
#pragma GCC unroll 4
  for (size_t k = 0; k < 4; k++) {
    void *rows = sum->at[j + k * QUARTER];
    _mm512_store_si512(rows,
                       _mm512_add_epi32(_mm512_load_si512(rows), round_and_weave(x.at[k], scale)));
  }
}

#endif
