/* Exact products of long integers by a floating-point transform.
 *
 * A number is cut into signed digits. A plan of n points multiplies polynomials modulo x^n - i,
 * and so real ones modulo x^2n + 1: coefficient j is the real part of point j, and coefficient
 * n + j its imaginary part. Numbers of n digits give their whole product; numbers of 2n digits give
 * it modulo 2^(2n digit_bits) + 1. docs/integer-engine.md derives the bound on the rounding. */
#ifndef HE_KERNEL_FFT_H
#define HE_KERNEL_FFT_H

#include "base/error.h"
#include "kernel/processor.h"

enum {
  HE_FFT_LANES = 4,
  HE_FFT_LEAF_POINTS = 256, /* every plan ends in pieces of this size, and four levels of radix 4 */
  HE_FFT_MAX_LEVELS = 20
};

/* Four neighbouring points. In the operands of the AVX-512 kernels, each two of these hold the real
 * parts of eight points and then their imaginary parts. Operands are aligned to 64 bytes. */
typedef struct {
  _Alignas(32) double re[HE_FFT_LANES];
  double im[HE_FFT_LANES];
} he_fft_vector;

typedef struct {
  double re, im;
} he_fft_root;

typedef struct {
  size_t points;       /* 2^a 3^b, and a multiple of HE_FFT_LEAF_POINTS */
  unsigned digit_bits; /* 8 to 16 */
} he_fft_size;

/* A level splits each of its nodes, a polynomial modulo x^m - w^radix, into `radix` shorter ones.
 */
typedef struct {
  he_fft_size size;
  unsigned levels;
  unsigned radix[HE_FFT_MAX_LEVELS];
  /* For all levels but the last: w to w^(radix - 1), for each node. */
  he_fft_root *roots[HE_FFT_MAX_LEVELS];
  /* For the last: w, w^2 and w^3, for each four nodes. The other tables share its allocation. */
  he_fft_vector *last_roots;
} he_fft_plan;

/* The shortest safe transform for whole products of `bits`-bit numbers. Half its points are a valid
 * size too. Needs bits <= 2^28. */
he_fft_size he_fft_choose(uint64_t bits);
/* The most that any coefficient of any task can be off before it is rounded, for operands of
 * size.points digits. That also bounds the same operands under a plan of half the points. */
double he_fft_error_bound(he_fft_size size);

/* Refuses a size whose error bound is not under 1/2. Clear the plan even if this fails. */
he_status he_fft_plan_init(he_fft_plan *plan, he_fft_size size, he_error *error);
void he_fft_plan_clear(he_fft_plan *plan);

/* What to leave in x[0]. The other operands are left transformed. */
typedef enum {
  HE_FFT_FORWARD,      /* the transform of x[0] */
  HE_FFT_SQUARE,       /* x[0]^2 */
  HE_FFT_PRODUCT,      /* x[0] x[1] */
  HE_FFT_MAJORITY,     /* x[0] x[1] + x[2] (x[0] + x[1]) */
  HE_FFT_TWO_PRODUCTS, /* x[0] x[2] + x[1] x[3], where the last two are already transformed */
  HE_FFT_TWO_WITH_KEPT /* the same, where x[1] is too */
} he_fft_task;

/* How many operands a task transforms. */
static inline unsigned he_fft_operands(he_fft_task task) {
  return task == HE_FFT_MAJORITY                                 ? 3
         : task == HE_FFT_PRODUCT || task == HE_FFT_TWO_PRODUCTS ? 2
                                                                 : 1;
}

typedef struct {
  /* Readies x for `run`, in `digits` digits: as many as the plan has points, or twice that. With
   * k = digits * digit_bits / 64, it reads x[-1], which must be 0, to x[k + 1]. x[k] goes into the
   * top digit, and must be under 8; for HE_FFT_MAJORITY it must be 0. */
  void (*split)(const he_fft_plan *plan, he_fft_vector *out, const mp_limb_t *x, size_t digits);
  /* Leaves the coefficients times the number of points. It may offer OpenMP tasks. */
  void (*run)(const he_fft_plan *plan, he_fft_task task, he_fft_vector *const *x);
  /* Rounds the coefficients from `first` on, and sums them into their places in out[0, k], in two's
   * complement, where k = 2 points * digit_bits / 64. `first` is a multiple of 64 up to `points`;
   * no limb below its place is written. `out` and the scratch `carries` have room for k + 4 limbs.
   */
  void (*join)(const he_fft_plan *plan, mp_limb_t *out, mp_limb_t *carries, const he_fft_vector *x,
               size_t first);
} he_fft_kernels;

/* Needs vectors that are available. There is no portable transform: without vectors, gives NULL. */
const he_fft_kernels *he_fft_kernels_for(he_vectors vectors);

#endif
