#include <math.h>

#include "engine/sample.h"
#include "lattice/rig.h"
#include "support/narrow_mpfr.h"

enum { SAMPLES = 200000, HALF_BINS = 14 };

static uint32_t samples[SAMPLES];

/* Returns the standard deviation that was asked for. */
static double draw(size_t which, he_gaussian *gaussian) {
  const he_params params = tiny_lattice_params();
  const he_seed seed = random_seed();
  he_stream stream;
  he_stream_open(&stream, &seed);
  he_error error;
  ck_assert(he_gaussian_init(gaussian, he_lattice_sigma(&params, which), &error) == HE_OK);
  he_add_gaussian(samples, SAMPLES, gaussian, &stream);
  ck_assert(he_stream_close(&stream, NULL) == HE_OK);
  return ldexp(he_lattice_sigma(&params, which), 32);
}

static double weight(double x, double sigma) {
  return exp(-x * x / (2 * sigma * sigma)) / (sigma * sqrt(2 * M_PI));
}

/* Bins are a quarter of a deviation wide, and the outer two take the tails. */
static size_t bin_of(double x, double sigma) {
  return (size_t)(fmin(fmax(round(4 * x / sigma), -HALF_BINS), HALF_BINS) + HALF_BINS);
}

START_TEST(samples_are_gaussian) {
  he_gaussian gaussian;
  const double sigma = draw(_i ? HE_LATTICE_SMALL_SIGMA : HE_LATTICE_LARGE_SIGMA, &gaussian);
  double found[2 * HALF_BINS + 1] = {0}, expected[2 * HALF_BINS + 1] = {0}, chi_squared = 0;
  moments all = {0}, neighbours = {0};
  for (size_t i = 0; i < SAMPLES; i++) {
    const double x = (int32_t)samples[i];
    found[bin_of(x, sigma)]++;
    moments_add(&all, x);
    moments_add(&neighbours, x * (int32_t)samples[(i + 1) % SAMPLES]);
  }
  for (int x = -(int)(7 * sigma); x < 7 * sigma; x++)
    expected[bin_of(x, sigma)] += SAMPLES * weight(x, sigma);
  for (size_t bin = 0; bin <= 2 * HALF_BINS; bin++)
    chi_squared += pow(found[bin] - expected[bin], 2) / expected[bin];
  /* With 28 degrees of freedom, chance passes 80 less than once in a million. */
  ck_assert_double_lt(chi_squared, 80);
  ck_assert_double_eq_tol(moments_variance(&all) / (sigma * sigma), 1, 5 * sqrt(2.0 / SAMPLES));
  ck_assert_double_lt(fabs(moments_bias(&all)), 5);
  ck_assert_double_lt(fabs(moments_bias(&neighbours)), 5);
}
END_TEST

/* A sum of scaled parts could leave gaps that wide bins would not show. */
START_TEST(a_wide_sample_has_uniform_low_bits) {
  he_gaussian gaussian;
  (void)draw(HE_LATTICE_SMALL_SIGMA, &gaussian);
  double found[256] = {0}, chi_squared = 0;
  for (size_t i = 0; i < SAMPLES; i++)
    found[samples[i] % 256]++;
  for (size_t bin = 0; bin < 256; bin++)
    chi_squared += pow(found[bin] - SAMPLES / 256.0, 2) / (SAMPLES / 256.0);
  ck_assert_double_lt(chi_squared, 380);
}
END_TEST

/* No number of samples would show the far tail. */
START_TEST(the_table_is_right_to_its_end) {
  he_gaussian gaussian;
  const double sigma = draw(HE_LATTICE_LARGE_SIGMA, &gaussian);
  ck_assert_uint_eq(gaussian.parts, 1);
  ck_assert_double_gt(gaussian.entries, 9 * sigma);
  double tail = 0;
  for (unsigned x = 60; x > 0; x--) {
    tail += ldexp(2 * weight(x, sigma), 63);
    const double found = x <= gaussian.entries ? (double)gaussian.tail[x - 1] : 0;
    ck_assert_double_eq_tol(found, tail, 0.51 + tail * 1e-12);
  }
}
END_TEST

START_TEST(the_table_ignores_the_range_of_mpfr) {
  he_gaussian tables[2] = {0};
  he_error error;
  ck_assert(he_gaussian_init(&tables[0], 1e-9, &error) == HE_OK);
  narrow_mpfr();
  ck_assert(he_gaussian_init(&tables[1], 1e-9, &error) == HE_OK);
  expect_narrow_mpfr();
  ck_assert_mem_eq(&tables[0], &tables[1], sizeof *tables);
}
END_TEST

START_TEST(too_little_noise_is_an_error) {
  he_gaussian gaussian;
  he_error error;
  ck_assert(he_gaussian_init(&gaussian, 0, &error) == HE_ERR_PARAMS);
  ck_assert(he_gaussian_init(&gaussian, NAN, &error) == HE_ERR_PARAMS);
  ck_assert(he_gaussian_init(&gaussian, 1e-5, &error) == HE_OK);
  gaussian.tail[0] = UINT64_MAX;
  ck_assert(he_gaussian_check(&gaussian, 1e-5, &error) == HE_ERR_SYSTEM);
  gaussian.entries = 0;
  ck_assert(he_gaussian_check(&gaussian, 1e-5, &error) == HE_ERR_SYSTEM);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, samples_are_gaussian, 0, 2);
  tcase_add_test(tests, a_wide_sample_has_uniform_low_bits);
  tcase_add_test(tests, the_table_is_right_to_its_end);
  tcase_add_test(tests, the_table_ignores_the_range_of_mpfr);
  tcase_add_test(tests, too_little_noise_is_an_error);
}
