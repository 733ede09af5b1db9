/* Presets, refusals, the arithmetic of bounds and the rule that places denoises. */
#include <math.h>

#include "engine/integer/bound.h"
#include "rig.h"
#include "support/narrow_mpfr.h"

START_TEST(presets_have_their_numbers) {
  static const struct {
    const char *name;
    uint64_t numbers[HE_INTEGER_NUMBERS];
  } expected[] = {{"paper-1024", {8, 1024, 2048, 1024}}, {"paper-2048", {8, 2048, 4096, 1024}},
                  {"paper-4096", {8, 4096, 8192, 1024}}, {"paper-8192", {8, 8192, 16384, 1024}},
                  {"toy", {26, 1292, 196608, 150}},      {"small", {41, 1832, 1000000, 555}},
                  {"medium", {56, 2372, 4750000, 2070}}, {"large", {71, 2916, 21200000, 7965}}};
  static const char *const names[] = {"rho", "eta", "gamma", "hints"};
  for (size_t i = 0; i < HE_COUNT_OF(expected); i++) {
    ck_assert_str_eq(he_integer_engine.preset_name(i), expected[i].name);
    const he_params params = preset_params(expected[i].name, 1);
    double value = 0;
    for (size_t j = 0; j < HE_INTEGER_NUMBERS; j++) {
      ck_assert_str_eq(he_integer_engine.number(&params, j, &value), names[j]);
      ck_assert_uint_eq((uint64_t)value, expected[i].numbers[j]);
    }
    ck_assert_ptr_null(he_integer_engine.number(&params, HE_INTEGER_NUMBERS, &value));

    const he_params most = preset_params(expected[i].name, HE_MAX_SLOTS);
    ck_assert_uint_eq(most.numbers[HE_HINTS], params.numbers[HE_HINTS] + HE_MAX_SLOTS - 1);
    ck_assert_uint_eq(most.numbers[HE_GAMMA],
                      params.numbers[HE_GAMMA] + (HE_MAX_SLOTS - 1) * most.numbers[HE_ETA]);
  }
  ck_assert_ptr_null(he_integer_engine.preset_name(HE_COUNT_OF(expected)));
}
END_TEST

START_TEST(sizes_keep_their_promises) {
  ck_assert_uint_le(preset_params("small", 1).key_bytes[HE_EVAL_KEY], 500000);
  const he_params large = preset_params("large", 1);
  ck_assert(large.server->memory_bytes(&large, 2, false) < 2e9);
}
END_TEST

START_TEST(bad_numbers_are_refused_with_the_reason) {
  static const struct {
    uint64_t rho, eta, gamma, hints;
    unsigned slots;
    const char *reason;
  } cases[] = {{0, 1024, 2048, 1024, 1, "rho must be from 1"},
               {UINT64_MAX, 1024, 2048, 1024, 1, "rho must be from 1"},
               {600, 16384, 1000000, 15, 1, "rho must be from 1 to 501"},
               {486, 20000, 1000000, HE_MAX_HINTS, 1, "rho must be at most 485 with"},
               {8, HE_MAX_ETA + 1, 1 << 20, 1024, 1, "eta must be from 1"},
               {8, 1024, HE_MAX_GAMMA + 1, 1024, 1, "gamma must be from 1"},
               {8, 1024, 2048, UINT64_C(1) << 60, 1, "hints must be from 1"},
               {1, 367, 623, 14, 1, "hints must be at least 15"},
               {1, 500, 9000, 17, 4, "hints must be at least 18"},
               {1, 366, 623, 15, 1, "eta must be at least 367"},
               {1, 367, 622, 15, 1, "gamma must be at least 623"},
               {8, 1024, 2048, 1024, 2, "gamma must be at least 2304"}};
  he_params params = {.slots = cases[_i].slots};
  he_integer_custom(&params, cases[_i].rho, cases[_i].eta, cases[_i].gamma, cases[_i].hints);
  he_error error;
  ck_assert_int_eq(he_integer_engine.derive(&params, &error), HE_ERR_PARAMS);
  assert_contains(error.message, cases[_i].reason);
}
END_TEST

START_TEST(a_fifth_number_is_refused) {
  he_params params = preset_params("toy", 1);
  params.numbers[HE_MAX_NUMBERS - 1] = 1;
  he_error error;
  ck_assert_int_eq(he_integer_engine.derive(&params, &error), HE_ERR_PARAMS);
}
END_TEST

static int ask(const he_params *params, he_gate gate, bool feeds_product, he_bound a, he_bound b,
               he_bound c) {
  he_noise in[3][2], out[2][HE_NOISE_MAX_WORDS];
  params->server->noise_of_bound(params, in[0], a);
  params->server->noise_of_bound(params, in[1], b);
  params->server->noise_of_bound(params, in[2], c);
  const he_noise_query query = {gate, {in[0], in[1], in[2]}, feeds_product, 0};
  return params->server->noise_of_gate(params, (he_noise *[]){out[0], out[1]}, &query);
}

static uint64_t random_size(unsigned most_bits) {
  return 1 + random_below(UINT64_C(1) << random_below(most_bits + 1));
}

START_TEST(whatever_is_accepted_can_compute) {
  for (int round = 0; round < repeats(2000); round++) {
    const unsigned slots = (unsigned)random_size(10);
    const uint64_t rho = random_size(8), hints = HE_MIN(13 + slots + random_size(20), HE_MAX_HINTS);
    const uint64_t eta = 2 * he_shape_denoised_bits(rho, hints) + 8 + random_size(8);
    const uint64_t gamma = HE_MIN(slots * eta + 255 + random_size(28), HE_MAX_GAMMA);
    const he_params params = custom_params(rho, eta, gamma, hints, slots);
    const he_shape *shape = he_shape_of(&params);
    const he_bound clean = shape->denoised;
    require(ask(&params, HE_GATE_FULL_ADDER, true, clean, clean, clean) == HE_GATE_FITS, "adder");
    require(ask(&params, HE_GATE_DENOISE, true, shape->limit, 0, 0) == HE_GATE_FITS, "denoise");
    require(shape->zeros * shape->weight_bits >= gamma + 128, "too few random bits");
    for (int packing = 0; packing <= HE_PACKED_PUBLIC; packing++)
      require(params.server->bound_is_valid(&params, params.fresh[packing]), "born too noisy");
  }
}
END_TEST

START_TEST(the_threshold_applies_only_before_products) {
  const he_params params = preset_params("paper-1024", 1);
  const he_bound low = he_bound_power_of_two(10), over = he_bound_power_of_two(508);
  const he_bound under = he_bound_power_of_two(507), limit = he_bound_power_of_two(1017);
  ck_assert_int_eq(ask(&params, HE_GATE_FULL_ADDER, true, under, under, under), HE_GATE_FITS);
  ck_assert_int_eq(ask(&params, HE_GATE_FULL_ADDER, true, low, under, over), 2);
  ck_assert_int_eq(ask(&params, HE_GATE_AND, true, low, over, limit), 1);
  ck_assert_int_eq(ask(&params, HE_GATE_AND, false, over, over, limit), HE_GATE_FITS);
  ck_assert_int_eq(ask(&params, HE_GATE_XOR, true, over, over, limit), HE_GATE_FITS);
  ck_assert_int_eq(ask(&params, HE_GATE_XOR, false, low, limit, low), 1);
  ck_assert_int_eq(ask(&params, HE_GATE_NOT, false, limit, low, low), 0);

  const he_bound invalid[] = {0, limit + 1, low >> 1 << 32, UINT32_MAX, UINT64_MAX};
  ck_assert(params.server->bound_is_valid(&params, limit));
  for (size_t i = 0; i < HE_COUNT_OF(invalid); i++)
    ck_assert(!params.server->bound_is_valid(&params, invalid[i]));
}
END_TEST

/* In units of 2^-32. */
static void value_of(mpz_t out, he_bound bound) {
  mpz_set_ui(out, (uint32_t)bound);
  mpz_mul_2exp(out, out, bound >> 32);
}

/* The bound is not below `exact`, and one unit in its last place less would be. */
static void expect_rounded_up(he_bound bound, const mpz_t exact, unsigned scale_bits) {
  mpz_t value;
  mpz_init(value);
  value_of(value, bound);
  mpz_mul_2exp(value, value, scale_bits);
  require(he_bound_is_well_formed(bound) && mpz_cmp(value, exact) >= 0, "rounded down");
  value_of(value, bound - 1);
  mpz_mul_2exp(value, value, scale_bits);
  require(mpz_cmp(value, exact) < 0, "rounded too far");
  mpz_clear(value);
}

static he_bound random_bound(void) {
  const uint32_t mantissas[] = {0, UINT32_MAX, (uint32_t)random_word()};
  return he_bound_power_of_two(random_size(12)) | mantissas[random_below(3)];
}

START_TEST(bounds_round_up_in_any_exponent_range) {
  narrow_mpfr();
  mpz_t x, y, exact;
  mpz_inits(x, y, exact, NULL);
  for (int round = 0; round < repeats(20000); round++) {
    const he_bound a = random_bound(), b = random_bound();
    value_of(x, a);
    value_of(y, b);
    mpz_add(exact, x, y);
    expect_rounded_up(he_bound_add_up(a, b), exact, 0);
    mpz_mul(exact, x, y);
    expect_rounded_up(he_bound_mul_up(a, b), exact, 32);
    const he_bound converted = he_bound_of_integer_up(exact);
    mpz_mul_2exp(exact, exact, 32);
    expect_rounded_up(converted, exact, 0);
  }
  mpz_clears(x, y, exact, NULL);
  expect_narrow_mpfr();
}
END_TEST

START_TEST(every_gate_gets_a_time) {
  static const char *const names[] = {"paper-1024", "large"};
  const he_params params = _i < 2 ? preset_params(names[_i], 1) : custom_params(1, 367, 623, 15, 1);
  double seconds[HE_GATE_KINDS];
  he_work work = he_work_default();
  ck_assert_int_eq(params.server->time_gates(&params, seconds, &work), HE_OK);
  for (int gate = HE_GATE_CONSTANT; gate <= HE_GATE_ROTATE; gate++)
    ck_assert(isfinite(seconds[gate]) && seconds[gate] > 0 && params.gate_cost[gate] > 0);
}
END_TEST

START_TEST(the_stated_limits_of_rho_are_the_true_ones) {
  (void)custom_params(HE_MAX_RHO, HE_MAX_ETA, 1000000, HE_SUBSET_SIZE, 1);
  (void)custom_params(485, HE_MAX_ETA, 1000000, HE_MAX_HINTS, 1);
  ck_assert_uint_gt(2 * he_shape_denoised_bits(HE_MAX_RHO + 1, HE_SUBSET_SIZE) + 9, HE_MAX_ETA);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, presets_have_their_numbers);
  tcase_add_test(tests, sizes_keep_their_promises);
  tcase_add_loop_test(tests, bad_numbers_are_refused_with_the_reason, 0, 12);
  tcase_add_test(tests, a_fifth_number_is_refused);
  tcase_add_test(tests, whatever_is_accepted_can_compute);
  tcase_add_test(tests, the_threshold_applies_only_before_products);
  tcase_add_test(tests, bounds_round_up_in_any_exponent_range);
  tcase_add_loop_test(tests, every_gate_gets_a_time, 0, 3);
  tcase_add_test(tests, the_stated_limits_of_rho_are_the_true_ones);
}
