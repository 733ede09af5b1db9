#include "kernel/fft.h"

#include <float.h>
#include <math.h>

#include "base/float_state.h"
#include "base/memory.h"
#include "base/mpfr_state.h"

enum { LEAST_DIGIT_BITS = 8, MOST_DIGIT_BITS = 16, MOST_POWER_OF_3 = 27 };

const he_fft_kernels *he_fft_kernels_for(he_vectors vectors) {
#ifdef HE_HAVE_VECTOR_KERNELS
  _Static_assert(LDBL_MANT_DIG >= 64, "the roots' error bound needs extended precision");
  extern const he_fft_kernels he_fft_table_avx2, he_fft_table_avx512;
  if (vectors != HE_NO_VECTORS)
    return vectors == HE_AVX512 ? &he_fft_table_avx512 : &he_fft_table_avx2;
#endif
  (void)vectors;
  return NULL;
}

/* The radix of a node of this many points: first the threes, then at most one two, then fours. */
static unsigned radix_for(size_t points) {
  if (points % 3 == 0)
    return 3;
  return __builtin_ctzll(points) % 2 ? 2 : 4;
}

/* ---- The error bound ---- */

/* One level's relative error, in hundredths of u = 2^-53: 72 for a stored root, 200 for multiplying
 * by it, and 100 for each rounding on the way through the butterfly. */
static unsigned level_error(unsigned radix) {
  static const unsigned roundings[] = {[2] = 1, [3] = 4, [4] = 2};
  return 72 + 200 + 100 * roundings[radix];
}

double he_fft_error_bound(he_fft_size size) {
  /* The products take 2 and an adder's two sums 1 each; 1/points is rounded; 1 more covers all the
   * terms of higher order. */
  uint64_t hundredths = 200 + 200 + 100 + 100;
  for (size_t points = size.points; points > 1; points /= radix_for(points))
    hundredths += 3 * (uint64_t)level_error(radix_for(points));
  /* Three products of operands whose squared length, in units of the largest digit, is at most
   * points + 3. The reduction's two, at points + 255, come to less. */
  const uint64_t weight = 3 * (size.points + 3);
  const uint64_t units_up = weight * hundredths / 100 + 1;
  return ldexp((double)units_up, 2 * ((int)size.digit_bits - 1) - 53);
}

he_fft_size he_fft_choose(uint64_t bits) {
  he_fft_size best = {SIZE_MAX, 0};
  for (unsigned digit_bits = LEAST_DIGIT_BITS; digit_bits <= MOST_DIGIT_BITS; digit_bits++)
    for (size_t threes = 1; threes <= MOST_POWER_OF_3; threes *= 3) {
      he_fft_size size = {threes * 2 * HE_FFT_LEAF_POINTS, digit_bits};
      while (size.points * digit_bits < bits)
        size.points *= 2;
      if (size.points < best.points && he_fft_error_bound(size) < 0.5)
        best = size;
    }
  return best;
}

/* ---- The roots ---- */

typedef struct {
  long double re, im;
} long_root;

/* Every root of unity of one order, as a coarse one times a fine one. Both are correctly rounded to
 * 64 bits, so their product, rounded to a double, is within (sqrt(2)/2 + 0.01) u of the truth. */
typedef struct {
  size_t order;
  unsigned fine_bits;
  long_root *fine, *coarse;
} root_source;

static long_root exact_root(size_t power, size_t order) {
  MPFR_DECL_INIT(angle, 128);
  MPFR_DECL_INIT(re, LDBL_MANT_DIG);
  MPFR_DECL_INIT(im, LDBL_MANT_DIG);
  mpfr_const_pi(angle, MPFR_RNDN);
  mpfr_mul_ui(angle, angle, 2 * power, MPFR_RNDN);
  mpfr_div_ui(angle, angle, order, MPFR_RNDN);
  mpfr_sin_cos(im, re, angle, MPFR_RNDN);
  return (long_root){mpfr_get_ld(re, MPFR_RNDN), mpfr_get_ld(im, MPFR_RNDN)};
}

static bool root_source_init(root_source *source, size_t order) {
  *source = (root_source){.order = order};
  while ((size_t)1 << 2 * source->fine_bits < order)
    source->fine_bits++;
  const size_t fine = (size_t)1 << source->fine_bits, coarse = order / fine + 1;
  source->fine = he_alloc(fine + coarse, sizeof(long_root));
  if (!source->fine)
    return false;
  source->coarse = source->fine + fine;
  const he_mpfr_state state = he_mpfr_enter();
  for (size_t i = 0; i < fine; i++)
    source->fine[i] = exact_root(i, order);
  for (size_t i = 0; i < coarse; i++)
    source->coarse[i] = exact_root(i * fine, order);
  /* MPFR would otherwise keep pi for this thread, and leak it when the thread ends. */
  mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
  he_mpfr_leave(state);
  return true;
}

/* Needs power < order. */
static he_fft_root root_of(const root_source *source, size_t power) {
  const long_root a = source->coarse[power >> source->fine_bits];
  const long_root b = source->fine[power & (((size_t)1 << source->fine_bits) - 1)];
  return (he_fft_root){(double)(a.re * b.re - a.im * b.im), (double)(a.re * b.im + a.im * b.re)};
}

/* Fills the tables at and below a node that works modulo x^m - root^power. */
static void fill_roots(he_fft_plan *plan, const root_source *source, unsigned level, size_t node,
                       size_t power) {
  const unsigned radix = plan->radix[level];
  const bool is_last = level + 1 == plan->levels;
  for (unsigned k = 1; k < radix; k++) {
    const he_fft_root root = root_of(source, k * (power / radix));
    if (is_last) {
      he_fft_vector *lanes = &plan->last_roots[node / HE_FFT_LANES * 3 + k - 1];
      lanes->re[node % HE_FFT_LANES] = root.re;
      lanes->im[node % HE_FFT_LANES] = root.im;
    } else {
      plan->roots[level][node * (radix - 1) + k - 1] = root;
    }
  }
  for (unsigned k = 0; k < radix && !is_last; k++)
    fill_roots(plan, source, level + 1, node * radix + k, (power + k * source->order) / radix);
}

he_status he_fft_plan_init(he_fft_plan *plan, he_fft_size size, he_error *error) {
  *plan = (he_fft_plan){.size = size};
  if (!(he_fft_error_bound(size) < 0.5))
    return HE_FAIL(error, HE_ERR_LIMIT, "a transform of %zu digits of %u bits might round wrongly",
                   size.points, size.digit_bits);

  /* A tree with n leaves has n - 1 roots, and three quarters of them are in the last level. The
   * kernels prefetch one leaf past that. */
  const size_t vectors = size.points / HE_FFT_LANES;
  plan->last_roots =
      he_alloc_aligned(vectors + HE_FFT_LEAF_POINTS / HE_FFT_LANES, sizeof(he_fft_vector));
  root_source source;
  if (!plan->last_roots || !root_source_init(&source, 4 * size.points))
    return HE_FAIL_MEMORY(error);
  he_fft_root *next = (he_fft_root *)(plan->last_roots + vectors / 4 * 3);
  for (size_t nodes = 1; nodes < size.points; plan->levels++) {
    const unsigned radix = plan->radix[plan->levels] = radix_for(size.points / nodes);
    if (nodes * radix < size.points) {
      plan->roots[plan->levels] = next;
      next += nodes * (radix - 1);
    }
    nodes *= radix;
  }

  const fenv_t state = he_float_enter();
  fill_roots(plan, &source, 0, 0, size.points);
  he_float_leave(&state);
  he_free(source.fine);
  return HE_OK;
}

void he_fft_plan_clear(he_fft_plan *plan) {
  he_free(plan->last_roots);
  plan->last_roots = NULL;
}
