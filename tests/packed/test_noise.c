#include <math.h>

#include "base/memory.h"
#include "engine/packed/noise.h"
#include "engine/packed/secret.h"
#include "eval/slice_plan.h"
#include "packed/truth.h"

START_TEST(ten_squarings_stay_within_their_bounds) {
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_PUBLIC, NULL, 1, 1);
  const uint32_t last = trial_chain(&t, 10, true);
  he_slice_keep(&t.circuit, last);
  trial_total(&t, last, 1);
  const noise_report report = trial_check_noise(&t, r);
  ck_assert_uint_ge(report.slices, 11);
  ck_assert_uint_eq(report.top_level, HE_BFV_LEVELS);
  ck_assert_double_lt(report.least_room, 6);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(the_constants_cover_the_model) {
  const double n = SLOTS, r = sqrt(128 * n / 12), e = 3.2 * sqrt(128 * n), s = sqrt(16 * n * 2 / 3);
  ck_assert_double_le(log2(e + n / 2), HE_BFV_SECRET_NOISE_BITS);
  ck_assert_double_le(log2(e * (sqrt(8) * r + 1 + s) + n / 2), HE_BFV_PUBLIC_NOISE_BITS);
  double modulus_bits = 0;
  mpz_t prime;
  mpz_init(prime);
  for (size_t i = 0; i < HE_BFV_PRIMES; i++) {
    mpz_set_si(prime, he_bfv_prime(i));
    ck_assert(mpz_probab_prime_p(prime, 30));
    modulus_bits += i < HE_BFV_LEVELS ? log2(mpz_get_d(prime)) : 0;
  }
  mpz_clear(prime);
  ck_assert_double_le(modulus_bits, HE_BFV_MODULUS_BITS);
  const double hand_over = log2(sqrt(n) * MODULUS / 2) + HE_SLICE_NOISE_SLACK - modulus_bits;
  ck_assert_double_le(HE_BFV_KEPT_NOISE_BITS + hand_over, -18);
  ck_assert_double_le(HE_BFV_TOTALLED_NOISE_BITS + log2(HE_BFV_MOST_TOTAL) + hand_over, -8);
}
END_TEST

/* Inputs with bounds and no ciphertexts. */
static void declare(trial *t, const he_params *params, he_packing packing, uint32_t inputs) {
  *t = (trial){0};
  he_bits_begin(&t->encrypted.stored, params, packing, inputs, true);
  t->encrypted.bits = (he_bits){{packing, inputs, NULL}, t->encrypted.stored.bytes + 1};
  for (uint32_t i = 0; i < inputs; i++) {
    t->inputs[i] = (he_slice_input){&t->encrypted.bits, i};
    he_slice_add_node(&t->circuit, HE_SLICE_INPUT, i, NULL, 0, 0);
  }
}

static double promised_noise(const trial *t, const he_params *params, uint32_t node) {
  double *noise = he_alloc(node + 1, sizeof *noise);
  for (uint32_t n = 0; n <= node; n++)
    noise[n] = t->circuit.nodes[n].op == HE_SLICE_SUM
                   ? he_slice_sum_noise(params, &t->circuit, n, noise)
                   : he_slice_stored_noise(params, &t->encrypted.bits, 0);
  const double bits = noise[node];
  he_free(noise);
  return bits;
}

/* The highest level in the plan, or 0 if there is none. */
static unsigned planned_level(const trial *t, const he_params *params) {
  he_slice_plan plan;
  he_error error;
  const he_status status = he_slice_plan_make(&plan, &t->circuit, t->inputs, params, &error);
  require(status == HE_OK || status == HE_ERR_LIMIT, "%s", error.message);
  unsigned level = 0;
  for (size_t s = 0; status == HE_OK && s < plan.step_count; s++)
    level = HE_MAX(level, plan.steps[s].form.level);
  he_slice_plan_clear(&plan);
  return level;
}

START_TEST(shallow_circuits_take_few_primes) {
  static const unsigned levels[] = {2, 2, 3, 4, 4, 5, 6, 7, 7, 8, 9, 0};
  const he_params params = tiny_packed_params();
  for (unsigned depth = 0; depth < HE_COUNT_OF(levels); depth++) {
    trial t;
    declare(&t, &params, HE_PACKED_SLICES_SECRET, 1);
    trial_total(&t, trial_chain(&t, depth, true), NONE);
    require(planned_level(&t, &params) == levels[depth], "depth %u has level %u", depth,
            planned_level(&t, &params));
    trial_clear(&t);
  }
}
END_TEST

START_TEST(the_rough_costs_of_sums_add_up_to_a_dry_run) {
  const he_params params = tiny_packed_params();
  he_work work = he_work_default();
  for (unsigned depth = 2; depth <= 10; depth++) {
    trial t;
    declare(&t, &params, HE_PACKED_SLICES_SECRET, 1);
    he_slice_keep(&t.circuit, trial_chain(&t, depth, true));
    double rough = 0;
    for (uint32_t node = 1; node <= depth; node++)
      rough += he_slice_sum_cost(&params, &t.circuit, node, depth - node);
    he_machine keyless = {.params = &params, .cost = he_cost_new(0), .work = &work};
    he_slice_outputs out = {0};
    ck_assert(he_machine_run_slices(&keyless, &out, &t.circuit, t.inputs, NULL) == HE_OK);
    ck_assert_double_eq_tol(rough / keyless.cost->elapsed, 1, 0.35);
    he_cost_free(keyless.cost);
    outputs_clear(&out);
    trial_clear(&t);
  }
}
END_TEST

START_TEST(a_table_and_a_comparison_fit_with_any_weight) {
  const he_params params = tiny_packed_params();
  trial t;
  declare(&t, &params, HE_PACKED_SLICES_PUBLIC, 20);
  const uint32_t above = trial_table_and_comparison(&t, 10, 10);
  ck_assert_double_lt(promised_noise(&t, &params, above), params.slices.totalled_noise);
  trial_total(&t, above, NONE);
  he_work work = he_work_default();
  work.threads = 64;
  he_machine keyless = {.params = &params, .cost = he_cost_new(0), .work = &work};
  he_slice_outputs out = {0};
  ck_assert(he_machine_run_slices(&keyless, &out, &t.circuit, t.inputs, NULL) == HE_OK);
  ck_assert_double_lt(he_cost_figure(keyless.cost, 0, HE_MEMORY_BYTES), 800e6);
  he_cost_free(keyless.cost);
  outputs_clear(&out);
  trial_clear(&t);
}
END_TEST

static uint32_t random_sum(trial *t, uint32_t mask) {
  he_slice_term terms[40];
  const size_t count = random_below(8) ? random_below(4) : random_below(HE_COUNT_OF(terms));
  const uint32_t nodes = (uint32_t)t->circuit.node_count;
  for (size_t i = 0; i < count; i++) {
    const uint32_t left = nodes - 1 - (uint32_t)random_below(HE_MIN(nodes, 4));
    const uint32_t rights[] = {NONE, mask, left == mask ? NONE : (uint32_t)random_below(nodes)};
    terms[i] = (he_slice_term){left, rights[random_below(3)],
                               1 + (int32_t)random_below(1U << random_below(16))};
  }
  return trial_sum(t, (uint32_t)random_below(2), terms, count);
}

START_TEST(every_circuit_within_the_limits_has_a_plan) {
  const he_params params = tiny_packed_params();
  for (int round = 0; round < repeats(300); round++) {
    trial t;
    declare(&t, &params, round % 2 ? HE_PACKED_SLICES_SECRET : HE_PACKED_SLICES_PUBLIC, 3);
    const uint32_t mask = he_slice_add_node(&t.circuit, HE_SLICE_MASK, 0, NULL, 0, 0);
    for (int i = 0; i < 40; i++) {
      const uint32_t node = random_sum(&t, mask);
      const double noise = promised_noise(&t, &params, node);
      const double weight = exp2(params.slices.totalled_noise - noise) * params.slices.most_total;
      if (noise <= params.slices.kept_noise && random_below(4) == 0)
        he_slice_keep(&t.circuit, node);
      if (weight >= 1 && (weight < 1e6 || random_below(4) == 0))
        he_slice_add_total(&t.circuit, &(he_slice_term){node, mask, (int32_t)fmin(weight, 32768)},
                           1, 1, 0);
    }
    trial_total(&t, 0, NONE);
    require(planned_level(&t, &params) > 0, "round %d has no plan", round);
    trial_clear(&t);
  }
}
END_TEST

static double secret_square(const uint8_t *stored) {
  static double secret[SLOTS];
  for (size_t j = 0; j < SLOTS; j++)
    secret[j] = he_bfv_secret_at(stored, j);
  return pow(largest_at_roots(secret), 2);
}

/* About one seed in a thousand has such a first candidate. */
START_TEST(a_secret_over_its_bound_is_drawn_again) {
  const he_seed seed = {{20, 12}};
  uint8_t first[HE_BFV_SECRET_KEY_BYTES], drawn[HE_BFV_SECRET_KEY_BYTES];
  he_error error;
  he_stream stream;
  he_stream_open(&stream, &seed);
  he_stream_seek(&stream, HE_BFV_STREAM_SECRET, 0, 0);
  he_bfv_draw_ternary(first, &stream);
  ck_assert(he_stream_close(&stream, &error) == HE_OK);
  ck_assert(he_bfv_secret_draw(drawn, &seed, &error) == HE_OK);
  ck_assert_double_gt(secret_square(first), HE_BFV_MOST_SECRET_SQUARE);
  ck_assert_double_le(secret_square(drawn), HE_BFV_MOST_SECRET_SQUARE);
  double counts[3] = {0};
  for (size_t j = 0; j < SLOTS; j++)
    counts[1 + he_bfv_secret_at(drawn, j)]++;
  for (size_t i = 0; i < 3; i++)
    ck_assert_double_eq_tol(counts[i], SLOTS / 3.0, 5 * sqrt(SLOTS * 2.0 / 9));
}
END_TEST

/* True noise stays bits under these, so only the table in docs/packed-engine.md can check them. */
START_TEST(each_level_has_the_documented_bounds) {
  const double n = SLOTS, r = sqrt(128 * n / 12), e = 3.2 * sqrt(128 * n), s = sqrt(16 * n * 2 / 3);
  const double f = n / 2 + r * s, q = (double)he_bfv_prime(0), close = 1e-4;
  he_slice_noise_model model;
  he_bfv_noise_model(&model);
  ck_assert_double_eq_tol(model.product_gain / (MODULUS * (f + 1)), 1, close);
  ck_assert_double_eq_tol(model.mask_gain / (n * MODULUS / 2), 1, close);
  for (size_t level = HE_BFV_LEAST_LEVEL; level <= HE_BFV_LEVELS; level++) {
    const double p = level < HE_BFV_LEVELS ? (double)he_bfv_prime(level) : 1;
    double unit = 1;
    for (size_t i = level; i < HE_BFV_LEVELS; i++)
      unit *= (double)he_bfv_prime(i);
    ck_assert_double_eq_tol(model.at[level].fresh / unit, 1, close);
    ck_assert_double_eq_tol(model.at[level].plain / unit / (n / 2), 1, close);
    ck_assert_double_eq_tol(model.at[level].drop / unit / f, 1, close);
    ck_assert_double_eq_tol(
        model.at[level].relinearise / unit / (2 * f + r * s * s + 1.25 * r * e * q / p), 1, close);
  }
}
END_TEST

START_TEST(a_total_may_reach_32768_and_no_more) {
  const he_params params = tiny_packed_params();
  trial t;
  declare(&t, &params, HE_PACKED_SLICES_SECRET, 1);
  he_slice_add_total(&t.circuit, &(he_slice_term){0, NONE, 1}, 1, 32768 + (uint32_t)_i, 0);
  ck_assert_int_eq(planned_level(&t, &params) == 0, _i);
  trial_clear(&t);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, each_level_has_the_documented_bounds);
  tcase_add_loop_test(tests, a_total_may_reach_32768_and_no_more, 0, 2);
  tcase_add_test(tests, ten_squarings_stay_within_their_bounds);
  tcase_add_test(tests, the_constants_cover_the_model);
  tcase_add_test(tests, shallow_circuits_take_few_primes);
  tcase_add_test(tests, the_rough_costs_of_sums_add_up_to_a_dry_run);
  tcase_add_test(tests, a_table_and_a_comparison_fit_with_any_weight);
  tcase_add_test(tests, every_circuit_within_the_limits_has_a_plan);
  tcase_add_test(tests, a_secret_over_its_bound_is_drawn_again);
}
