/* Each kernel that can run, and the exact product, against schoolbook arithmetic. */
#include <stdlib.h>

#include "base/memory.h"
#include "kernel/torus.h"
#include "support/test.h"

enum { N = HE_TORUS_DEGREE, WORDS = HE_TORUS_LANES * N };

static void add_product(uint32_t *sum, const uint32_t *a, const uint32_t *b) {
  for (size_t i = 0; i < N; i++) {
    for (size_t j = 0; j < N - i; j++)
      sum[i + j] += a[i] * b[j];
    for (size_t j = N - i; j < N; j++)
      sum[i + j - N] -= a[i] * b[j];
  }
}

/* Takes the nearest multiple of 2^shift, with halves going up, as a digit in [-512, 512). */
static uint32_t take_digit(uint32_t *x, unsigned shift) {
  const uint32_t digit = (((*x + (1U << (shift - 1))) >> shift) + 512) % 1024 - 512;
  *x -= digit << shift;
  return digit;
}

static void rotate_plainly(he_torus_quad *quad, size_t turn, const he_torus_quad *rows) {
  he_torus_quad difference = {0};
  uint32_t factor[N] = {-1U}, high[N], low[N];
  factor[turn % N] += turn < N ? 1 : -1U;
  for (size_t p = 0; p < HE_TORUS_LANES; p++)
    add_product(&difference.at[p * N], factor, &quad->at[p * N]);
  for (size_t p = 0; p < HE_TORUS_LANES; p++) {
    for (size_t j = 0; j < N; j++) {
      low[j] = take_digit(&difference.at[p * N + j], 12);
      high[j] = take_digit(&difference.at[p * N + j], 22);
    }
    for (size_t lane = 0; lane < HE_TORUS_LANES; lane++) {
      add_product(&quad->at[lane * N], high, &rows[p].at[lane * N]);
      add_product(&quad->at[lane * N], low, &rows[HE_TORUS_LANES + p].at[lane * N]);
    }
  }
}

START_TEST(a_step_is_the_product_of_digits_and_rows) {
  static const uint32_t edges[] = {0, 1, 255, 256, 511, 512, 700, 768, 1023};
  enum { BATCH = HE_COUNT_OF(edges) };
  static he_torus_quad rows[HE_TORUS_ROWS], quads[BATCH], expected[BATCH];
  static he_torus_row turns[BATCH];
  /* Row 1 stays 0, which a packed key must survive. */
  for (size_t row = 0; row < HE_TORUS_ROWS; row++)
    fill_randomly(rows[row].at, row == 1 ? 0 : WORDS);
  for (size_t b = 0; b < BATCH; b++) {
    fill_randomly(quads[b].at, WORDS);
    turns[b].at[0] = edges[b];
    expected[b] = quads[b];
    rotate_plainly(&expected[b], edges[b], rows);
  }

  const he_torus_kernel *kernel = he_torus_kernel_for(_i);
  void *key = he_alloc_aligned(1, kernel->key_bytes(1));
  void *scratch = he_alloc_aligned(1, kernel->scratch_bytes);
  kernel->key_begin(key);
  kernel->key_set(key, scratch, 0, rows);
  kernel->rotate(quads, turns, BATCH, key, 1, scratch);
  const int allowed = strcmp(kernel->name, "portable") == 0 ? 0 : 600;
  double variance = 0;
  for (size_t b = 0; b < BATCH; b++)
    for (size_t j = 0; j < WORDS; j++) {
      const int32_t error = (int32_t)(quads[b].at[j] - expected[b].at[j]);
      require(error >= -allowed && error <= allowed, "%s errs by %d at turn %u", kernel->name,
              error, edges[b]);
      variance += (double)error * error / (BATCH * WORDS);
    }
  /* Through a key of 768 ones, this adds under 0.1% to a step's variance of 6.2e9. */
  ck_assert_double_lt(variance, 8000);
  he_free(key);
  he_free(scratch);
}
END_TEST

START_TEST(rows_are_subtracted_exactly) {
  enum { BATCH = 3, WIDTH = 24 };
  static _Alignas(64) uint32_t matrix[HE_TORUS_SWITCH_ROWS * WIDTH];
  static he_torus_factors factors[BATCH];
  static he_torus_row sums[BATCH], expected[BATCH];
  fill_randomly(matrix, HE_COUNT_OF(matrix));
  for (size_t b = 0; b < BATCH; b++) {
    fill_randomly(sums[b].at, HE_TORUS_MAX_WIDTH);
    expected[b] = sums[b];
    for (size_t row = 0; row < HE_TORUS_SWITCH_ROWS; row++) {
      const int factor = (int)random_below(9) - 4;
      factors[b].at[row] = (int8_t)factor;
      for (size_t j = 0; j < WIDTH; j++)
        expected[b].at[j] -= (uint32_t)factor * matrix[row * WIDTH + j];
    }
  }
  he_torus_kernel_for(_i)->subtract_rows(sums, factors, BATCH, matrix, WIDTH, 0,
                                         HE_TORUS_SWITCH_ROWS);
  ck_assert(memcmp(sums, expected, sizeof sums) == 0);
}
END_TEST

/* Random operands, then the longest there are. */
START_TEST(products_with_a_binary_key_are_exact) {
  static he_torus_quad a, binary;
  static he_torus_spectrum spectrum;
  static he_torus_product_scratch scratch;
  static he_torus_roots roots;
  he_torus_roots_init(&roots);
  for (size_t j = 0; j < WORDS; j++) {
    const uint32_t extreme = _i == 1 || random_word() & 1 ? 0x80000000 : 0x7fffffff;
    a.at[j] = _i == 0 ? (uint32_t)random_word() : extreme;
    binary.at[j] = _i == 0 ? random_word() & 1 : 1;
  }
  uint32_t found[N] = {7}, expected[N] = {7};
  for (size_t p = 0; p < HE_TORUS_RANK; p++)
    add_product(expected, &a.at[p * N], &binary.at[p * N]);
  he_torus_forward(&spectrum, &binary, &roots);
  he_torus_add_inner_product(found, &a, &spectrum, &roots, &scratch);
  ck_assert_mem_eq(found, expected, sizeof found);
}
END_TEST

void add_tests(TCase *tests) {
  const int kinds = (int)he_vectors_available() + 1;
  tcase_add_loop_test(tests, a_step_is_the_product_of_digits_and_rows, 0, kinds);
  tcase_add_loop_test(tests, rows_are_subtracted_exactly, 0, kinds);
  tcase_add_loop_test(tests, products_with_a_binary_key_are_exact, 0, 3);
}
