/* The transform for either width: one pass of radix 4, then four of radix 8. The last works on
 * transposed blocks, so that no butterfly crosses lanes. */
#ifndef HE_KERNEL_NTT_VECTOR_H
#define HE_KERNEL_NTT_VECTOR_H

#include "kernel/ntt_residues.h"

enum { N = HE_NTT_POINTS, QUARTER = N / 4, BLOCK = QUARTER / 8 };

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

/* Each level adds at most 0.63 q, so 14 of them stay under 2^50 with no reduction. */
INLINE void split(reals *x, reals *y, reals w, modulus m) {
  const reals product = times(*y, w, m);
  *y = *x - product;
  *x += product;
}

INLINE void join(reals *x, reals *y, reals w, modulus m) {
  const reals difference = *x - *y;
  *x += *y;
  *y = times(difference, w, m);
}

/* The seven roots under a node: the same in every lane, or else each lane's own. */
typedef struct {
  const double *table;
  size_t node;
  bool by_lane;
} subtree;

INLINE reals root(subtree tree, size_t depth, size_t index) {
  return tree.by_lane ? load(tree.table + 8 * (((size_t)1 << depth) - 1 + index))
                      : spread(tree.table[(tree.node << depth) + index]);
}

INLINE void split_eight(reals x[8], subtree tree, modulus m) {
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    split(&x[i], &x[i + 4], root(tree, 0, 0), m);
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    split(&x[i / 2 * 4 + i % 2], &x[i / 2 * 4 + i % 2 + 2], root(tree, 1, i / 2), m);
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    split(&x[2 * i], &x[2 * i + 1], root(tree, 2, i), m);
}

/* Numbers within 2.4 q stay so. Only x[0] meets no product, and x[1] is a sum of four. */
INLINE void join_eight(reals x[8], subtree tree, modulus m) {
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    join(&x[2 * i], &x[2 * i + 1], root(tree, 2, i), m);
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    join(&x[i / 2 * 4 + i % 2], &x[i / 2 * 4 + i % 2 + 2], root(tree, 1, i / 2), m);
  UNROLLED
  for (size_t i = 0; i < 4; i++)
    join(&x[i], &x[i + 4], root(tree, 0, 0), m);
  x[0] = reduce(x[0], m);
}

/* Three levels under `count` nodes, which have 8 * stride numbers each. */
INLINE void pass(double *out, const double *in, size_t stride, const double *roots, size_t node,
                 size_t count, modulus m, bool splits) {
  for (size_t i = 0; i < count; i++)
    for (size_t j = 8 * stride * i; j < 8 * stride * i + stride; j += LANES) {
      reals x[8];
      UNROLLED
      for (size_t k = 0; k < 8; k++)
        x[k] = load(in + j + k * stride);
      const subtree tree = {roots, node + i, false};
      splits ? split_eight(x, tree, m) : join_eight(x, tree, m);
      UNROLLED
      for (size_t k = 0; k < 8; k++)
        store(out + j + k * stride, x[k]);
    }
}

/* The roots of the last three levels, for the rows of eight that begin at number `first`. */
INLINE subtree leaves_at(const double *roots, size_t first) {
  return (subtree){roots + N / 8 + first / 64 * 56 + first / 8 % 8, 0, true};
}

INLINE void split_leaves(double *out, const double *in, const double *roots, modulus m) {
  for (size_t j = 0; j < BLOCK; j += 8 * LANES) {
    reals x[8];
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      x[k] = load(in + j + k % LANES * 8 + k / LANES * LANES);
    UNROLLED
    for (size_t k = 0; k < 8; k += LANES)
      transpose(x + k);
    split_eight(x, leaves_at(roots, j), m);
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      store(out + he_ntt_transposed(j) + 8 * k, reduce(x[k], m));
  }
}

INLINE void join_leaves(double *out, const double *in, const double *roots, modulus m) {
  for (size_t j = 0; j < BLOCK; j += 8 * LANES) {
    reals x[8];
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      x[k] = load(in + he_ntt_transposed(j) + 8 * k);
    join_eight(x, leaves_at(roots, j), m);
    UNROLLED
    for (size_t k = 0; k < 8; k += LANES)
      transpose(x + k);
    UNROLLED
    for (size_t k = 0; k < 8; k++)
      store(out + j + k % LANES * 8 + k / LANES * LANES, x[k]);
  }
}

static void forward(double *out, const double *in, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  const double *roots = prime->roots;
  const reals w1 = spread(roots[1]), w2 = spread(roots[2]), w3 = spread(roots[3]);
  for (size_t j = 0; j < QUARTER; j += LANES) {
    reals x[4];
    UNROLLED
    for (size_t k = 0; k < 4; k++)
      x[k] = load(in + j + k * QUARTER);
    split(&x[0], &x[2], w1, m);
    split(&x[1], &x[3], w1, m);
    split(&x[0], &x[1], w2, m);
    split(&x[2], &x[3], w3, m);
    UNROLLED
    for (size_t k = 0; k < 4; k++)
      store(out + j + k * QUARTER, x[k]);
  }
  _Alignas(64) double held[BLOCK];
  for (size_t block = 0; block < N / BLOCK; block++) {
    double *at = out + block * BLOCK;
    if (block % 8 == 0)
      pass(at, at, BLOCK, roots, 4 + block / 8, 1, m, true);
    pass(held, at, 64, roots, 32 + block, 1, m, true);
    pass(held, held, 8, roots, 256 + 8 * block, 8, m, true);
    split_leaves(at, held, roots + block * BLOCK / 64 * 56, m);
  }
}

static void inverse(double *out, const double *in, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  const double *roots = prime->inverse_roots;
  _Alignas(64) double held[BLOCK];
  for (size_t block = 0; block < N / BLOCK; block++) {
    double *at = out + block * BLOCK;
    join_leaves(held, in + block * BLOCK, roots + block * BLOCK / 64 * 56, m);
    pass(held, held, 8, roots, 256 + 8 * block, 8, m, false);
    pass(at, held, 64, roots, 32 + block, 1, m, false);
    if (block % 8 == 7)
      pass(at - 7 * BLOCK, at - 7 * BLOCK, BLOCK, roots, 4 + block / 8, 1, m, false);
  }
  const reals scale = spread(prime->scale), w2 = spread(roots[2]), w3 = spread(roots[3]);
  const reals scaled_w1 = spread(he_ntt_times(roots[1], prime->scale, prime));
  for (size_t j = 0; j < QUARTER; j += LANES) {
    reals x[4];
    UNROLLED
    for (size_t k = 0; k < 4; k++)
      x[k] = load(out + j + k * QUARTER);
    join(&x[0], &x[1], w2, m);
    join(&x[2], &x[3], w3, m);
    join(&x[0], &x[2], scaled_w1, m);
    join(&x[1], &x[3], scaled_w1, m);
    UNROLLED
    for (size_t k = 0; k < 4; k++)
      store(out + j + k * QUARTER, reduce(k < 2 ? times(x[k], scale, m) : x[k], m));
  }
}

#endif
