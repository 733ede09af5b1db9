/* A portable Fourier transform of four polynomials at once.
 *
 * A real polynomial modulo X^512 + 1 is known by its remainder modulo X^256 - i, whose coefficient
 * j is a[j] + i a[j + 256]. That modulus is node 1 of a tree: node j, X^2m - w^2, splits into node
 * 2j, X^m - w, and node 2j + 1, X^m + w. The leaves, in order, are the spectrum, so there is no
 * twist and no bit reversal. No branch or index depends on a coefficient. */
#ifndef HE_KERNEL_TORUS_TRANSFORM_H
#define HE_KERNEL_TORUS_TRANSFORM_H

#include <stddef.h>
#include <stdint.h>

enum {
  HE_TORUS_DEGREE = 512,
  HE_TORUS_RANK = 3,
  HE_TORUS_LANES = HE_TORUS_RANK + 1,
  HE_TORUS_POINTS = HE_TORUS_DEGREE / 2
};

/* Four polynomials, one after another. */
typedef struct {
  _Alignas(64) uint32_t at[HE_TORUS_LANES * HE_TORUS_DEGREE];
} he_torus_quad;

/* Adding this to a double under 2^51 leaves the nearest integer in the low bits of the result. */
#define HE_TORUS_ROUNDER 0x1.8p52

typedef struct {
  double re, im;
} he_torus_root;

/* The w of each node from 1. */
typedef struct {
  he_torus_root at[HE_TORUS_POINTS];
} he_torus_roots;

typedef struct {
  _Alignas(64) double re[HE_TORUS_LANES];
  double im[HE_TORUS_LANES];
} he_torus_point;

typedef struct {
  he_torus_point at[HE_TORUS_POINTS];
} he_torus_spectrum;

/* A power of a node's w. */
he_torus_root he_torus_root_power(size_t node, size_t exponent);
void he_torus_roots_init(he_torus_roots *roots);

/* Reads the coefficients as signed. */
void he_torus_forward(he_torus_spectrum *out, const he_torus_quad *in, const he_torus_roots *roots);
/* Transforms back, which destroys `in`, and adds the rounded coefficients to `sum`. */
void he_torus_add_inverse(he_torus_quad *sum, he_torus_spectrum *in, const he_torus_roots *roots);

/* Adds one polynomial of `digits` times each polynomial of a row. */
void he_torus_add_product(he_torus_spectrum *restrict sum, const he_torus_spectrum *digits,
                          size_t which, const he_torus_spectrum *row);

/* Working memory, which is left holding what it multiplied. */
typedef struct {
  he_torus_spectrum spectrum;
  he_torus_quad products;
} he_torus_product_scratch;

/* Adds to `sum` the products of the first three polynomials of `a` and of `small`, whose
 * coefficients were -1, 0 or 1. It is exact, by the argument of docs/integer-engine.md. In units of
 * 2^-53, a root errs by 0.72, a complex product by 1 + sqrt(2) and a sum by 1, so three transforms
 * of 8 levels and the product between them err by under 104. The polynomials have lengths of at
 * most 2^35.5 and 2^4.5, so a coefficient is off by under 2^40 * 104 * 2^-53 < 1/64. */
void he_torus_add_inner_product(uint32_t sum[HE_TORUS_DEGREE], const he_torus_quad *a,
                                const he_torus_spectrum *small, const he_torus_roots *roots,
                                he_torus_product_scratch *scratch);

#endif
