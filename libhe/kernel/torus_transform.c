#include "kernel/torus_transform.h"

#include <math.h>
#include <string.h>

/* In radians. */
static long double root_angle(size_t node) {
  if (node == 1)
    return M_PIl / 4;
  return (root_angle(node / 2) + (node % 2 ? M_PIl : 0)) / 2;
}

he_torus_root he_torus_root_power(size_t node, size_t exponent) {
  const long double angle = (long double)exponent * root_angle(node);
  return (he_torus_root){(double)cosl(angle), (double)sinl(angle)};
}

void he_torus_roots_init(he_torus_roots *roots) {
  roots->at[0] = (he_torus_root){0, 0};
  for (size_t node = 1; node < HE_TORUS_POINTS; node++)
    roots->at[node] = he_torus_root_power(node, 1);
}

/* (x, y) becomes (x + w y, x - w y). */
static void split(he_torus_point *restrict x, he_torus_point *restrict y, he_torus_root w) {
  for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
    const double re = y->re[lane] * w.re - y->im[lane] * w.im;
    const double im = y->re[lane] * w.im + y->im[lane] * w.re;
    y->re[lane] = x->re[lane] - re;
    y->im[lane] = x->im[lane] - im;
    x->re[lane] += re;
    x->im[lane] += im;
  }
}

/* Undoes a split, but for a factor of 2. */
static void join(he_torus_point *restrict x, he_torus_point *restrict y, he_torus_root w) {
  for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
    const double re = x->re[lane] - y->re[lane], im = x->im[lane] - y->im[lane];
    x->re[lane] += y->re[lane];
    x->im[lane] += y->im[lane];
    y->re[lane] = re * w.re + im * w.im;
    y->im[lane] = im * w.re - re * w.im;
  }
}

void he_torus_forward(he_torus_spectrum *out, const he_torus_quad *in,
                      const he_torus_roots *roots) {
  for (size_t j = 0; j < HE_TORUS_POINTS; j++)
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      out->at[j].re[lane] = (int32_t)in->at[lane * HE_TORUS_DEGREE + j];
      out->at[j].im[lane] = (int32_t)in->at[lane * HE_TORUS_DEGREE + HE_TORUS_POINTS + j];
    }
  for (size_t nodes = 1, half = HE_TORUS_POINTS / 2; half > 0; nodes *= 2, half /= 2)
    for (size_t i = 0; i < nodes; i++) {
      const he_torus_root w = roots->at[nodes + i];
      for (size_t j = 2 * half * i; j < 2 * half * i + half; j++)
        split(&out->at[j], &out->at[j + half], w);
    }
}

static uint32_t round_and_wrap(double x) {
  const double shifted = x + HE_TORUS_ROUNDER;
  uint64_t bits;
  memcpy(&bits, &shifted, sizeof bits);
  return (uint32_t)bits;
}

void he_torus_add_inverse(he_torus_quad *sum, he_torus_spectrum *in, const he_torus_roots *roots) {
  for (size_t nodes = HE_TORUS_POINTS / 2, half = 1; nodes > 0; nodes /= 2, half *= 2)
    for (size_t i = 0; i < nodes; i++) {
      const he_torus_root w = roots->at[nodes + i];
      for (size_t j = 2 * half * i; j < 2 * half * i + half; j++)
        join(&in->at[j], &in->at[j + half], w);
    }
  for (size_t j = 0; j < HE_TORUS_POINTS; j++)
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      uint32_t *low = &sum->at[lane * HE_TORUS_DEGREE + j];
      low[0] += round_and_wrap(in->at[j].re[lane] / HE_TORUS_POINTS);
      low[HE_TORUS_POINTS] += round_and_wrap(in->at[j].im[lane] / HE_TORUS_POINTS);
    }
}

void he_torus_add_product(he_torus_spectrum *restrict sum, const he_torus_spectrum *digits,
                          size_t which, const he_torus_spectrum *row) {
  for (size_t j = 0; j < HE_TORUS_POINTS; j++) {
    const double re = digits->at[j].re[which], im = digits->at[j].im[which];
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      sum->at[j].re[lane] += re * row->at[j].re[lane] - im * row->at[j].im[lane];
      sum->at[j].im[lane] += re * row->at[j].im[lane] + im * row->at[j].re[lane];
    }
  }
}

void he_torus_add_inner_product(uint32_t sum[HE_TORUS_DEGREE], const he_torus_quad *a,
                                const he_torus_spectrum *small, const he_torus_roots *roots,
                                he_torus_product_scratch *scratch) {
  he_torus_forward(&scratch->spectrum, a, roots);
  for (size_t j = 0; j < HE_TORUS_POINTS; j++) {
    const he_torus_point x = scratch->spectrum.at[j], *y = &small->at[j];
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      scratch->spectrum.at[j].re[lane] = x.re[lane] * y->re[lane] - x.im[lane] * y->im[lane];
      scratch->spectrum.at[j].im[lane] = x.re[lane] * y->im[lane] + x.im[lane] * y->re[lane];
    }
  }
  memset(&scratch->products, 0, sizeof scratch->products);
  he_torus_add_inverse(&scratch->products, &scratch->spectrum, roots);
  for (size_t lane = 0; lane < HE_TORUS_RANK; lane++)
    for (size_t j = 0; j < HE_TORUS_DEGREE; j++)
      sum[j] += scratch->products.at[lane * HE_TORUS_DEGREE + j];
}
