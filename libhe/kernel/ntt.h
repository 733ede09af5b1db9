/* Arithmetic on rows of residues, and their negacyclic number-theoretic transform.
 *
 * A residue is a whole number in a double. It is reduced if its magnitude is at most q/2 + 1, which
 * holds of all that a kernel gives. Kernels agree modulo q. Rows are aligned to 64, lengths are
 * multiples of 32, and an output may be one of the inputs. They need rounding to nearest. No branch
 * or index depends on a residue. */
#ifndef HE_KERNEL_NTT_H
#define HE_KERNEL_NTT_H

#include <stddef.h>
#include <stdint.h>

#include "kernel/processor.h"

enum { HE_NTT_POINTS = 16384, HE_NTT_STAGES = 14, HE_NTT_MOST_TERMS = 32 };

/* Adding this to a double under 2^51, and taking it away, rounds to a whole number. */
#define HE_NTT_ROUNDER 0x1.8p52

/* X^N + 1 is node 1 of a tree: node j, X^2m - w^2, splits into node 2j, X^m - w, and node 2j + 1,
 * X^m + w. A spectrum is the leaves, with each 64 of them transposed as an 8 by 8 matrix. */
typedef struct {
  /* The w of each node, at he_ntt_root_at, and its inverse. */
  _Alignas(64) double roots[HE_NTT_POINTS];
  double inverse_roots[HE_NTT_POINTS];
  double q, reciprocal;
  double scale; /* 1/N modulo q */
} he_ntt_prime;

/* Needs: q is a prime under 2^46.7, and is 1 modulo 2N. The root psi is g^((q - 1)/2N), for the
 * least g that is not a square. */
void he_ntt_prime_init(he_ntt_prime *prime, int64_t q);

/* The last three levels lie as vectors need them: the seven roots under each of eight nodes. */
size_t he_ntt_root_at(size_t node);

static inline size_t he_ntt_transposed(size_t index) {
  return index / 64 * 64 + index % 8 * 8 + index / 8 % 8;
}

/* A spectrum has the value at psi^(2j + 1) in this place. */
size_t he_ntt_place_of(size_t j);

static inline double he_ntt_round(double x) {
  return x + HE_NTT_ROUNDER - HE_NTT_ROUNDER;
}

/* Needs: |x| < 2^53. */
static inline double he_ntt_reduce(double x, const he_ntt_prime *prime) {
  return (double)((int64_t)x - (int64_t)he_ntt_round(x * prime->reciprocal) * (int64_t)prime->q);
}

/* Reduced. Needs: |a b| < 2^50 q. */
static inline double he_ntt_times(double a, double b, const he_ntt_prime *prime) {
  const uint64_t quotient = (uint64_t)(int64_t)(a * b * prime->reciprocal);
  const uint64_t product = (uint64_t)(int64_t)a * (uint64_t)(int64_t)b;
  return he_ntt_reduce((double)(int64_t)(product - quotient * (uint64_t)(int64_t)prime->q), prime);
}

double he_ntt_power(double base, uint64_t exponent, const he_ntt_prime *prime);

/* The rows of the three polynomials of a product, and of the two of each factor. */
typedef struct {
  double *out[3];
  const double *sum[3]; /* or NULLs */
  const double *left[2], *right[2];
  double weight;
} he_ntt_tensor;

typedef struct {
  const char *name;
  /* Both take residues that are reduced for any prime no larger than 1.01 q. */
  void (*forward)(double *out, const double *in, const he_ntt_prime *prime);
  void (*inverse)(double *out, const double *in, const he_ntt_prime *prime);
  /* The sum of 1 to HE_NTT_MOST_TERMS rows, each times a number or, in `dot`, times another row.
   * The magnitudes of the products add up to under 2^50 q. */
  void (*combine)(double *out, const double *const *rows, const double *weights, size_t count,
                  size_t length, const he_ntt_prime *prime);
  void (*dot)(double *out, const double *const *rows, const double *const *others, size_t count,
              size_t length, const he_ntt_prime *prime);
  /* The same sum with real weights, in floating point, and rounded. It is under 2^51. */
  void (*round)(double *out, const double *const *rows, const double *weights, size_t count,
                size_t length);
  /* sum + weight (left[0] + left[1] Y) (right[0] + right[1] Y), on whole rows of reduced numbers.
   */
  void (*tensor)(const he_ntt_tensor *rows, const he_ntt_prime *prime);
} he_ntt_kernel;

/* Needs vectors that are available. */
const he_ntt_kernel *he_ntt_kernel_for(he_vectors vectors);

#endif
