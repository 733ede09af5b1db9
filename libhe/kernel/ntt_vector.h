/* The transform for either width. It takes one level at a time, depth first, since a butterfly is a
 * long chain and only neighbours in one level can hide it. The last three levels work on transposed
 * blocks, so that no butterfly crosses lanes. */
#ifndef HE_KERNEL_NTT_VECTOR_H
#define HE_KERNEL_NTT_VECTOR_H

#include "kernel/ntt_residues.h"

/* A block stays in the first cache. */
enum { N = HE_NTT_POINTS, BLOCK_DEPTH = 4, BLOCK = N >> BLOCK_DEPTH, LEAF_DEPTH = 11 };

INLINE void transpose(reals x[LANES]) {
  reals pairs[LANES];
  UNROLLED
  for (size_t i = 0; i < LANES; i += 2) {
    pairs[i] = VECTOR(unpacklo_pd)(x[i], x[i + 1]);
    pairs[i + 1] = VECTOR(unpackhi_pd)(x[i], x[i + 1]);
  }
  UNROLLED
  for (size_t i = 0; i < 2; i++) {
#ifdef HE_WIDE_VECTORS
    const reals a = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0x88);
    const reals b = _mm512_shuffle_f64x2(pairs[i], pairs[i + 2], 0xdd);
    const reals c = _mm512_shuffle_f64x2(pairs[i + 4], pairs[i + 6], 0x88);
    const reals d = _mm512_shuffle_f64x2(pairs[i + 4], pairs[i + 6], 0xdd);
    x[i] = _mm512_shuffle_f64x2(a, c, 0x88);
    x[i + 2] = _mm512_shuffle_f64x2(b, d, 0x88);
    x[i + 4] = _mm512_shuffle_f64x2(a, c, 0xdd);
    x[i + 6] = _mm512_shuffle_f64x2(b, d, 0xdd);
#else
    x[i] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x20);
    x[i + 2] = _mm256_permute2f128_pd(pairs[i], pairs[i + 2], 0x31);
#endif
  }
}

INLINE void transpose_eight(reals x[8]) {
  UNROLLED
  for (size_t k = 0; k < 8; k += LANES)
    transpose(x + k);
}

/* A split adds at most 0.63 q, so 14 of them stay under 2^50. A join doubles, so every fifth level
 * reduces; then 0.84 q bounds what it gives, and nothing passes 27 q. */
INLINE void butterfly(reals *x, reals *y, reals w, modulus m, bool splits, unsigned depth) {
  if (splits) {
    const reals product = times(*y, w, m);
    *y = *x - product;
    *x += product;
  } else {
    const reals difference = *x - *y;
    *x += *y;
    *y = times(difference, w, m);
  }
  if (splits ? depth == HE_NTT_STAGES - 1 : depth == 4 || depth == 9)
    *x = reduce(*x, m);
  if (splits && depth == HE_NTT_STAGES - 1)
    *y = reduce(*y, m);
}

INLINE void butterfly_at(double *out, const double *in, size_t half, reals w, modulus m,
                         bool splits, unsigned depth) {
  reals x = load(in), y = load(in + half);
  butterfly(&x, &y, w, m, splits, depth);
  store(out, x);
  store(out + half, y);
}

/* The nodes of one depth that lie over a block, or the one that begins with it. */
INLINE void level(double *out, const double *in, const double *roots, size_t first, unsigned depth,
                  modulus m, bool splits) {
  const size_t half = (size_t)N / 2 >> depth;
  roots += ((size_t)1 << depth) + first / (2 * half);
  for (size_t at = 0; at < BLOCK; at += 2 * half) {
    const reals w = spread(*roots++);
    UNROLLED
    for (size_t j = 0; j < half; j += LANES)
      butterfly_at(out + at + j, in + at + j, half, w, m, splits, depth);
  }
}

/* One of the last two levels, where each lane has roots of its own. */
INLINE void leaf_level(double *out, const double *in, const double *roots, unsigned depth,
                       modulus m, bool splits) {
  const size_t nodes = (size_t)1 << (depth - LEAF_DEPTH), half = 32 / nodes;
  for (size_t at = 0; at < BLOCK; at += 64, roots += 56) {
    UNROLLED
    for (size_t pair = 0; pair < 32; pair += LANES) {
      const size_t node = pair / half, j = at + 2 * half * node + pair % half;
      butterfly_at(out + j, in + j, half, load(roots + 8 * (nodes - 1 + node) + pair % 8), m,
                   splits, depth);
    }
  }
}

/* The level above those, with the transposition. `out` is not `in`. */
INLINE void turning_level(double *out, const double *in, const double *roots, modulus m,
                          bool splits) {
  for (size_t j = 0; j < BLOCK; j += 8 * LANES) {
    const reals w = load(roots + j / 64 * 56 + j / 8 % 8);
    const size_t turned = he_ntt_transposed(j);
    reals x[8];
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      x[k] = load(in + (splits ? j + k % LANES * 8 + k / LANES * LANES : turned + 8 * k));
    if (splits)
      transpose_eight(x);
    UNROLLED
    for (size_t k = 0; k < 4; k++)
      butterfly(&x[k], &x[k + 4], w, m, splits, LEAF_DEPTH);
    if (!splits)
      transpose_eight(x);
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      store(out + (splits ? turned + 8 * k : j + k % LANES * 8 + k / LANES * LANES), x[k]);
  }
}

static void forward(double *out, const double *in, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  const double *roots = prime->roots;
  _Alignas(64) double held[BLOCK];
  level(out, in, roots, 0, 0, m, true);
  for (size_t first = 0; first < N; first += BLOCK) {
    double *block = out + first;
    UNROLLED
    for (unsigned depth = 1; depth < BLOCK_DEPTH; depth++)
      if (first % (N >> depth) == 0)
        level(block, block, roots, first, depth, m, true);
    UNROLLED
    for (unsigned depth = BLOCK_DEPTH; depth < LEAF_DEPTH; depth++)
      level(depth == LEAF_DEPTH - 1 ? held : block, block, roots, first, depth, m, true);
    const double *leaves = roots + N / 8 + first / 64 * 56;
    turning_level(block, held, leaves, m, true);
    leaf_level(block, block, leaves, LEAF_DEPTH + 1, m, true);
    leaf_level(block, block, leaves, LEAF_DEPTH + 2, m, true);
  }
}

static void inverse(double *out, const double *in, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  const double *roots = prime->inverse_roots;
  _Alignas(64) double held[BLOCK];
  for (size_t first = 0; first < N; first += BLOCK) {
    double *block = out + first;
    const double *leaves = roots + N / 8 + first / 64 * 56;
    leaf_level(held, in + first, leaves, LEAF_DEPTH + 2, m, false);
    leaf_level(held, held, leaves, LEAF_DEPTH + 1, m, false);
    turning_level(block, held, leaves, m, false);
    UNROLLED
    for (unsigned depth = LEAF_DEPTH - 1; depth >= BLOCK_DEPTH; depth--)
      level(block, block, roots, first, depth, m, false);
    UNROLLED
    for (unsigned depth = BLOCK_DEPTH - 1; depth > 0; depth--)
      if ((first + BLOCK) % (N >> depth) == 0) {
        const size_t begin = first + BLOCK - (N >> depth);
        level(out + begin, out + begin, roots, begin, depth, m, false);
      }
  }
  const reals scale = spread(prime->scale);
  const reals scaled_root = spread(he_ntt_times(roots[1], prime->scale, prime));
  for (size_t j = 0; j < N / 2; j += LANES) {
    const reals x = load(out + j), y = load(out + N / 2 + j);
    store(out + j, reduce(times(x + y, scale, m), m));
    store(out + N / 2 + j, reduce(times(x - y, scaled_root, m), m));
  }
}

#endif
