/* The inner loops of a bootstrap. Numbers are 32-bit and wrap; polynomials are modulo X^N + 1. */
#ifndef HE_KERNEL_TORUS_H
#define HE_KERNEL_TORUS_H

#include "base/verify.h"
#include "kernel/processor.h"
#include "kernel/torus_transform.h"

enum {
  HE_TORUS_BASE_BITS = 10,
  HE_TORUS_LEVELS = 2,
  HE_TORUS_ROWS = HE_TORUS_LEVELS * HE_TORUS_LANES,
  HE_TORUS_SWITCH_BASE_BITS = 3,
  HE_TORUS_SWITCH_LEVELS = 4,
  HE_TORUS_SWITCH_ROWS = HE_TORUS_RANK * HE_TORUS_DEGREE * HE_TORUS_SWITCH_LEVELS,
  HE_TORUS_MAX_BATCH = 16,
  HE_TORUS_MAX_WIDTH = 744
};

/* Added to x, this makes bits 22 to 31 and 12 to 21 its two digits, each plus 512. The digits are
 * in [-512, 512), and with weights 2^22 and 2^12 they sum to x within 2^11. */
#define HE_TORUS_DIGIT_OFFSET 0x80200800u

/* A short row of numbers. */
typedef struct {
  _Alignas(32) uint32_t at[HE_TORUS_MAX_WIDTH];
} he_torus_row;

/* A small factor for each row of a matrix. */
typedef struct {
  int8_t at[HE_TORUS_SWITCH_ROWS];
} he_torus_factors;

/* The steps of one quad, which is kept in the scratch, in parts that two threads can share. The
 * scratch begins with the two halves of a product, and any thread gets the same bytes for each. */
typedef struct {
  size_t half_bytes;
  void (*load)(void *scratch, const he_torus_quad *quad);
  void (*unload)(he_torus_quad *quad, const void *scratch);
  /* Makes one half of the product, and spoils the other. The quad is unchanged. */
  void (*multiply)(void *scratch, const void *key, size_t step, size_t turn, size_t half);
  /* Adds the product to the quad. `half` says only what to prefetch. */
  void (*join)(void *scratch, const void *key, size_t step, size_t half);
  /* The same as both halves and a join, but faster. */
  void (*whole_step)(void *scratch, const void *key, size_t step, size_t turn);
} he_torus_halves;

/* A rotation key is a matrix of 8 quads for each step, in a form that only its kernel reads.
 * Keys and scratch are aligned to 64, and a batch is 1 to HE_TORUS_MAX_BATCH. */
typedef struct {
  const char *name;
  size_t scratch_bytes;
  size_t (*key_bytes)(size_t steps);
  void (*key_begin)(void *key);
  /* Threads may set different steps at once. */
  void (*key_set)(void *key, void *scratch, size_t step, const he_torus_quad rows[HE_TORUS_ROWS]);

  /* For each step, and each quad q of the batch: splits (X^t - 1) q into digits, where
   * t = turns[].at[step] < 2N, and adds to q the product of digit l of polynomial p and the step's
   * row 4l + p, for all eight. Kernels may differ by a few hundred in a sum. */
  void (*rotate)(he_torus_quad *quads, const he_torus_row *turns, size_t batch, const void *key,
                 size_t steps, void *scratch);
  /* Takes from each sum its factors times rows [begin, end) of a matrix, whose width is a multiple
   * of 8. Both ends are multiples of half the rows. */
  void (*subtract_rows)(he_torus_row *sums, const he_torus_factors *factors, size_t batch,
                        const uint32_t *matrix, size_t width, size_t begin, size_t end);
  const he_torus_halves *halves; /* or NULL */
} he_torus_kernel;

/* The contract of `rotate`, which every kernel checks. */
static inline void he_torus_verify_turns(const he_torus_row *turns, size_t batch, size_t steps) {
  HE_VERIFY(batch >= 1 && batch <= HE_TORUS_MAX_BATCH && steps <= HE_TORUS_MAX_WIDTH);
  for (size_t b = 0; b < batch; b++)
    for (size_t step = 0; step < steps; step++)
      HE_VERIFY(turns[b].at[step] < 2 * HE_TORUS_DEGREE);
}

/* Needs vectors that are available. */
const he_torus_kernel *he_torus_kernel_for(he_vectors vectors);

#endif
