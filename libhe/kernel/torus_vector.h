/* What the AVX2 and AVX-512 torus kernels share: the digits, prefetching and the four-way
 * butterfly. */
#ifndef HE_KERNEL_TORUS_VECTOR_H
#define HE_KERNEL_TORUS_VECTOR_H

#include "kernel/complex_vector.h"
#include "kernel/torus.h"

enum { POINTS = HE_TORUS_POINTS, QUARTER = POINTS / 4 };

typedef uint64_t real_bits __attribute__((vector_size(sizeof(reals))));
typedef uint32_t eight_words __attribute__((vector_size(32)));

/* The bits of a number that hold its digit of each level, and what is taken from them to give the
 * digit its sign. The digits keep their weights; each kernel scales to make up for it. */
#define HIGH_DIGIT 0xffc00000u, 0x1p31
#define LOW_DIGIT 0x003ff000u, 0x1p21
/* The same for a whole number, to which 2^31 was added. */
#define WHOLE_WORD 0xffffffffu, 0x1p31

void he_torus_subtract_rows_avx2(he_torus_row *sums, const he_torus_factors *factors, size_t batch,
                                 const uint32_t *matrix, size_t width, size_t begin, size_t end);

/* ---- Prefetching ---- */

/* Asks for memory that will be needed later, a little at each butterfly. */
typedef struct {
  const char *next;
  size_t stride;
} prefetcher;

/* Covers one of `shares` equal parts of some memory, in so many requests. */
INLINE prefetcher prefetcher_over(const void *memory, size_t bytes, size_t share, size_t shares,
                                  size_t requests) {
  const size_t part = bytes / shares;
  return (prefetcher){(const char *)memory + share * part, (part + requests - 1) / requests};
}

/* NULL, where the compiler can see it, costs nothing. */
INLINE void prefetch(prefetcher *ahead) {
  if (!ahead)
    return;
  _mm_prefetch(ahead->next, _MM_HINT_T1);
  ahead->next += ahead->stride;
}

INLINE void prefetch_lines(prefetcher *ahead, size_t count) {
#pragma GCC unroll 16
  for (size_t line = 0; line < count; line++)
    prefetch(ahead);
}

/* ---- Four-way butterflies ---- */

/* For a node X^4m - w^4: w, w^2 and w^3. */
typedef struct {
  he_torus_root power[3];
} node_roots;

typedef struct {
  point power[3];
} spread_roots;

/* For the four-way node that begins at a node of the two-way tree. */
INLINE node_roots roots_of_node(size_t node) {
  return (node_roots){{he_torus_root_power(2 * node, 1), he_torus_root_power(2 * node, 2),
                       he_torus_root_power(2 * node, 3)}};
}

INLINE spread_roots spread_all(const node_roots *roots) {
  const he_torus_root *w = roots->power;
  return (spread_roots){
      {spread(w[0].re, w[0].im), spread(w[1].re, w[1].im), spread(w[2].re, w[2].im)}};
}

/* Undoes mix_four, but for a factor of 4. */
INLINE four_points unmix_four(point a, point b, point c, point d) {
  const point even_sum = plus(a, b), odd_sum = minus(a, b);
  const point even_difference = plus(c, d), turned = minus(c, d);
  return (four_points){{plus(even_sum, even_difference), minus_i_times(odd_sum, turned),
                        minus(even_sum, even_difference), plus_i_times(odd_sum, turned)}};
}

/* The remainders modulo X^m - w, X^m + w, X^m - iw and X^m + iw. */
INLINE four_points split(four_points x, const spread_roots *w) {
  return mix_four(x.at[0], times(x.at[1], w->power[0]), times(x.at[2], w->power[1]),
                  times(x.at[3], w->power[2]));
}

/* Undoes a split, but for a factor of 4. */
INLINE four_points join(four_points x, const spread_roots *w) {
  x = unmix_four(x.at[0], x.at[1], x.at[2], x.at[3]);
  return (four_points){{x.at[0], times_conjugate(x.at[1], w->power[0]),
                        times_conjugate(x.at[2], w->power[1]),
                        times_conjugate(x.at[3], w->power[2])}};
}

#endif
