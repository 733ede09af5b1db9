/* Vectors of residues, and the kernels that work point by point. For either width. */
#ifndef HE_KERNEL_NTT_RESIDUES_H
#define HE_KERNEL_NTT_RESIDUES_H

#include "kernel/ntt.h"
#include "kernel/vector.h"

#define UNROLLED _Pragma("GCC unroll 8")

typedef struct {
  reals q, reciprocal;
} modulus;

INLINE reals spread(double x) {
  return VECTOR(set1_pd)(x);
}

INLINE reals load(const double *from) {
  return VECTOR(load_pd)(from);
}

INLINE void store(double *to, reals x) {
  VECTOR(store_pd)(to, x);
}

INLINE modulus modulus_of(const he_ntt_prime *prime) {
  return (modulus){spread(prime->q), spread(prime->reciprocal)};
}

/* Exact, for |x| < 2^51 q. The result is within q/2 + 2^-53 |x|. */
INLINE reals reduce(reals x, modulus m) {
  const reals rounder = spread(HE_NTT_ROUNDER);
  return VECTOR(fnmadd_pd)(VECTOR(fmadd_pd)(x, m.reciprocal, rounder) - rounder, m.q, x);
}

/* Within q/2 + 2^-52 |a b|. So if b is reduced, that is 0.63 q for |a| < 2^50. */
INLINE reals times(reals a, reals b, modulus m) {
  const reals high = a * b;
  return reduce(high, m) + VECTOR(fmsub_pd)(a, b, high);
}

/* An exact sum of products. `high` stays near 1.5 * 2^99, so it holds the multiples of 2^47, and
 * `low` takes what it rounds away: at most 2^46 a product. */
typedef struct {
  reals high, low;
} long_sum;

#define LONG_SUM_BIAS 0x1.8p99

INLINE long_sum add_product(long_sum sum, reals a, reals b) {
  const reals high = VECTOR(fmadd_pd)(a, b, sum.high);
  return (long_sum){high, sum.low + VECTOR(fmadd_pd)(a, b, sum.high - high)};
}

INLINE long_sum first_product(reals a, reals b) {
  const reals bias = spread(LONG_SUM_BIAS), high = VECTOR(fmadd_pd)(a, b, bias);
  return (long_sum){high, VECTOR(fmadd_pd)(a, b, bias - high)};
}

INLINE reals settle(long_sum sum, modulus m) {
  return reduce(reduce(sum.high - spread(LONG_SUM_BIAS), m) + sum.low, m);
}

/* Enough sums at once to hide the latency of each. */
enum { SUMS = 4 };

static void combine(double *out, const double *const *rows, const double *weights, size_t count,
                    size_t length, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  for (size_t j = 0; j < length; j += SUMS * LANES) {
    long_sum sums[SUMS];
    UNROLLED
    for (size_t k = 0; k < SUMS; k++)
      sums[k] = first_product(load(rows[0] + j + k * LANES), spread(weights[0]));
    for (size_t i = 1; i < count; i++) {
      UNROLLED
      for (size_t k = 0; k < SUMS; k++)
        sums[k] = add_product(sums[k], load(rows[i] + j + k * LANES), spread(weights[i]));
    }
    UNROLLED
    for (size_t k = 0; k < SUMS; k++)
      store(out + j + k * LANES, settle(sums[k], m));
  }
}

static void dot(double *out, const double *const *rows, const double *const *others, size_t count,
                size_t length, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  for (size_t j = 0; j < length; j += SUMS * LANES) {
    long_sum sums[SUMS];
    UNROLLED
    for (size_t k = 0; k < SUMS; k++)
      sums[k] = first_product(load(rows[0] + j + k * LANES), load(others[0] + j + k * LANES));
    for (size_t i = 1; i < count; i++) {
      UNROLLED
      for (size_t k = 0; k < SUMS; k++)
        sums[k] =
            add_product(sums[k], load(rows[i] + j + k * LANES), load(others[i] + j + k * LANES));
    }
    UNROLLED
    for (size_t k = 0; k < SUMS; k++)
      store(out + j + k * LANES, settle(sums[k], m));
  }
}

static void round_sum(double *out, const double *const *rows, const double *weights, size_t count,
                      size_t length) {
  const reals rounder = spread(HE_NTT_ROUNDER);
  for (size_t j = 0; j < length; j += SUMS * LANES) {
    reals sums[SUMS] = {0};
    for (size_t i = 0; i < count; i++) {
      UNROLLED
      for (size_t k = 0; k < SUMS; k++)
        sums[k] = VECTOR(fmadd_pd)(load(rows[i] + j + k * LANES), spread(weights[i]), sums[k]);
    }
    UNROLLED
    for (size_t k = 0; k < SUMS; k++)
      store(out + j + k * LANES, sums[k] + rounder - rounder);
  }
}

INLINE void tensor_as(he_ntt_tensor rows, modulus m, bool weighted, bool adds) {
  const reals weight = spread(rows.weight);
  for (size_t j = 0; j < HE_NTT_POINTS; j += LANES) {
    reals a0 = load(rows.left[0] + j), a1 = load(rows.left[1] + j);
    const reals b0 = load(rows.right[0] + j), b1 = load(rows.right[1] + j);
    if (weighted) {
      a0 = times(a0, weight, m);
      a1 = times(a1, weight, m);
    }
    reals products[3] = {times(a0, b0, m), times(a0, b1, m) + times(a1, b0, m), times(a1, b1, m)};
    UNROLLED
    for (size_t c = 0; c < 3; c++) {
      if (adds)
        products[c] += load(rows.sum[c] + j);
      store(rows.out[c] + j, reduce(products[c], m));
    }
  }
}

static void tensor(const he_ntt_tensor *rows, const he_ntt_prime *prime) {
  const modulus m = modulus_of(prime);
  if (rows->weight == 1)
    rows->sum[0] ? tensor_as(*rows, m, false, true) : tensor_as(*rows, m, false, false);
  else
    rows->sum[0] ? tensor_as(*rows, m, true, true) : tensor_as(*rows, m, true, false);
}

#endif
