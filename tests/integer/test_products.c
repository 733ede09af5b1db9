/* The ring's arithmetic and the vector kernels, against plain GMP. */
#include <fenv.h>
#include <math.h>

#include "kernel/fft.h"
#include "products.h"
#include "support/narrow_mpfr.h"

/* Both sides of the switch to the transform, every digit size that these lengths choose, every
 * mix of radices, and lengths that fill the transform to its last bit. */
static const uint64_t lengths[] = {627,   1024,  1345,  2048,  4095,  4096,   4607,  5000,  5632,
                                   6144,  6650,  7168,  7679,  8191,  8192,   8193,  16384, 24576,
                                   32705, 49152, 73728, 98304, 99999, 196608, 196609};

START_TEST(products_equal_gmp) {
  const he_vectors first =
      lengths[_i] < 8000 ? HE_NO_VECTORS : HE_MIN(HE_AVX2, he_vectors_available());
  for (he_vectors vectors = first; vectors <= he_vectors_available(); vectors++)
    check_products(lengths[_i], vectors, lengths[_i] < 30000 ? 3 : 1);
}
END_TEST

START_TEST(products_ignore_the_rounding_mode) {
  ck_assert_int_eq(fesetround(FE_UPWARD), 0);
  check_products(24576, he_vectors_available(), 1);
  ck_assert_int_eq(fegetround(), FE_UPWARD);
}
END_TEST

START_TEST(rounding_stays_under_the_derived_bound) {
  static const uint64_t bits[] = {8192, 16384, 196608, 1000000};
  for (he_vectors vectors = HE_AVX2; vectors <= he_vectors_available(); vectors++)
    check_rounding(bits[_i], vectors);
}
END_TEST

START_TEST(every_length_has_a_safe_transform) {
  for (uint64_t bits = 1;; bits = HE_MIN(bits + bits / 50 + 1, HE_MAX_GAMMA)) {
    const he_fft_size size = he_fft_choose(bits);
    require(size.digit_bits >= 8 && size.points * size.digit_bits >= bits, "%lu bits", bits);
    require(he_fft_error_bound(size) < 0.5, "%lu bits", bits);
    if (bits == HE_MAX_GAMMA)
      break;
  }
}
END_TEST

START_TEST(an_unsafe_plan_is_refused) {
  he_fft_plan plan;
  he_error error;
  ck_assert_int_eq(he_fft_plan_init(&plan, (he_fft_size){65536, 16}, &error), HE_ERR_LIMIT);
  assert_contains(error.message, "round wrongly");
  he_fft_plan_clear(&plan);
}
END_TEST

START_TEST(the_presets_have_the_documented_transforms) {
  static const struct {
    const char *name;
    he_fft_size size;
    double bound;
  } expected[] = {{"toy", {12288, 16}, 0.49},
                  {"small", {73728, 14}, 0.24},
                  {"medium", {393216, 13}, 0.34},
                  {"large", {1769472, 12}, 0.45}};
  const he_fft_size size = he_fft_choose(preset_params(expected[_i].name, 1).numbers[HE_GAMMA]);
  ck_assert_uint_eq(size.points, expected[_i].size.points);
  ck_assert_uint_eq(size.digit_bits, expected[_i].size.digit_bits);
  ck_assert_double_eq_tol(ceil(100 * he_fft_error_bound(size)) / 100, expected[_i].bound, 1e-9);
}
END_TEST

/* The most rows, the largest weights and the extreme digits that a partial sum has to hold. */
START_TEST(partial_sums_do_not_overflow) {
  enum { WIDTH = 8 };
  const he_tile_kernels *kernels = he_tile_kernels_for(_i / 2);
  const int16_t weight = _i % 2 ? 15 : -16;
  const int64_t total = (int64_t)weight * HE_TILE_ROWS_PER_SETTLE;
  _Alignas(64) mp_limb_t rows[HE_TILE_ROWS * WIDTH], partial[2 * WIDTH] = {0};
  _Alignas(64) mp_limb_t tile[HE_TILE_ROWS * WIDTH + HE_TILE_SLACK_LIMBS];
  int16_t weights[HE_TILE_ROWS];
  for (size_t i = 0; i < HE_COUNT_OF(rows); i++) {
    rows[i] = i % WIDTH < 3 || i % WIDTH == 7 ? GMP_NUMB_MAX : 0;
    weights[i % HE_TILE_ROWS] = weight;
  }
  kernels->arrange_for_sums(tile, rows, WIDTH);
  for (size_t row = 0; row < HE_TILE_ROWS_PER_SETTLE; row += HE_TILE_ROWS)
    kernels->add_rows(partial, (he_tile){tile, WIDTH, false}, weights, 0, 1);

  mp_limb_t sum[WIDTH] = {0}, expected[WIDTH] = {0};
  const int64_t carry = total > 0
                            ? (int64_t)mpn_addmul_1(expected, rows, WIDTH, (mp_limb_t)total)
                            : -(int64_t)mpn_submul_1(expected, rows, WIDTH, (mp_limb_t)-total);
  ck_assert_int_eq(kernels->settle(sum, partial, WIDTH, total), carry);
  ck_assert_mem_eq(sum, expected, sizeof sum);
}
END_TEST

/* Against the portable kernel, for two ciphertexts and a tile of several strips. */
START_TEST(tiles_give_the_same_with_every_kernel) {
  enum { WIDTH = 27 * HE_TILE_WIDTH_UNIT, COUNT = 2, DIGITS = 2 * WIDTH + 2 };
  _Alignas(64) mp_limb_t rows[HE_TILE_ROWS * WIDTH];
  _Alignas(64) mp_limb_t arranged[HE_TILE_ROWS * WIDTH + HE_TILE_SLACK_LIMBS] = {0};
  uint32_t digits[COUNT * DIGITS];
  int16_t weights[COUNT * HE_TILE_ROWS];
  int64_t total_weights[COUNT] = {0};
  for (size_t i = 0; i < HE_COUNT_OF(rows); i++)
    rows[i] = random_word();
  for (size_t i = 0; i < HE_COUNT_OF(digits); i++)
    digits[i] = (uint32_t)random_word();
  for (size_t i = 0; i < HE_COUNT_OF(weights); i++) {
    weights[i] = (int16_t)((int)random_below(32) - 16);
    total_weights[i / HE_TILE_ROWS] += weights[i];
  }

  uint64_t windows[2][COUNT * HE_TILE_ROWS] = {{1, 2}, {1, 2}};
  mp_limb_t sums[2][COUNT][WIDTH + 1] = {0};
  for (size_t side = 0; side < 2; side++) {
    const he_tile_kernels *kernels =
        he_tile_kernels_for(side ? (he_vectors)(_i / 2) : HE_NO_VECTORS);
    _Alignas(64) mp_limb_t partials[COUNT * 2 * WIDTH] = {0};
    kernels->arrange_for_windows(arranged, rows, WIDTH - 3);
    kernels->add_windows(windows[side], HE_TILE_ROWS, (he_tile){arranged, WIDTH - 3, _i % 2},
                         digits + 1, DIGITS, COUNT);
    kernels->arrange_for_sums(arranged, rows, WIDTH);
    kernels->add_rows(partials, (he_tile){arranged, WIDTH, _i % 2}, weights, HE_TILE_ROWS, COUNT);
    for (size_t k = 0; k < COUNT; k++)
      sums[side][k][WIDTH] = (mp_limb_t)kernels->settle(
          sums[side][k], partials + k * he_tile_partial_limbs(WIDTH), WIDTH, total_weights[k]);
  }
  ck_assert_mem_eq(windows[0], windows[1], sizeof windows[0]);
  ck_assert_mem_eq(sums[0], sums[1], sizeof sums[0]);
}
END_TEST

START_TEST(the_vector_keystream_is_that_of_openssl) {
  enum { LIMBS = 24 * HE_KEYSTREAM_UNIT_LIMBS };
  for (int round = 0; round < repeats(50); round++) {
    he_seed seed;
    for (size_t i = 0; i < HE_SEED_BYTES; i++)
      seed.bytes[i] = (uint8_t)random_word();
    ck_assert(!he_keystream_of(&seed, HE_NO_VECTORS).read);
    const he_keystream fast = he_keystream_of(&seed, he_vectors_available());
    const uint32_t domain = (uint32_t)random_word();
    const uint64_t index = random_word() / HE_KEYSTREAM_ROWS * HE_KEYSTREAM_ROWS,
                   first = (UINT64_C(1) << (6 + round % 19)) - 2 * random_below(32);
    mp_limb_t ours[HE_KEYSTREAM_ROWS * LIMBS];
    uint64_t theirs[HE_KEYSTREAM_ROWS * LIMBS];
    he_stream stream;
    he_stream_open(&stream, &seed);
    for (size_t row = 0; row < HE_KEYSTREAM_ROWS; row++) {
      he_stream_seek(&stream, domain, index + row, 8 * first);
      he_stream_read_u64(&stream, theirs + row * LIMBS, LIMBS);
    }
    ck_assert_int_eq(he_stream_close(&stream, NULL), HE_OK);
    if (!fast.read)
      return;
    fast.read(&fast, ours, domain, index, first, LIMBS);
    ck_assert_mem_eq(ours, theirs, sizeof ours);
  }
}
END_TEST

START_TEST(products_ignore_the_range_of_mpfr) {
  narrow_mpfr();
  check_products(24576, he_vectors_available(), 1);
  expect_narrow_mpfr();
}
END_TEST

void add_tests(TCase *tests) {
  const int kinds = (int)he_vectors_available() + 1;
  tcase_add_loop_test(tests, products_equal_gmp, 0, HE_COUNT_OF(lengths));
  tcase_add_test(tests, products_ignore_the_rounding_mode);
  if (he_vectors_available() != HE_NO_VECTORS)
    tcase_add_loop_test(tests, rounding_stays_under_the_derived_bound, 0, 4);
  tcase_add_test(tests, every_length_has_a_safe_transform);
  tcase_add_test(tests, an_unsafe_plan_is_refused);
  tcase_add_loop_test(tests, the_presets_have_the_documented_transforms, 0, 4);
  tcase_add_loop_test(tests, partial_sums_do_not_overflow, 0, 2 * kinds);
  tcase_add_loop_test(tests, tiles_give_the_same_with_every_kernel, 2 * HE_AVX2, 2 * kinds);
  tcase_add_test(tests, the_vector_keystream_is_that_of_openssl);
  tcase_add_test(tests, products_ignore_the_range_of_mpfr);
}
