#include <math.h>

#include "lattice/tallies.h"

START_TEST(totals_are_right_beside_every_power_of_two) {
  rig *r = rig_new(tiny_lattice_params(), false);
  check_totals_at_the_edges(r, (he_kind)_i);
  rig_free(r);
}
END_TEST

/* Without their signs, the bits of full blocks would have nine times the deviation. */
START_TEST(neighbours_under_the_public_key_do_not_add_up_their_noise) {
  moments noise = {0};
  for (int key = 0; key < 4; key++) {
    rig *r = rig_new(tiny_lattice_params(), false);
    ck_assert_double_lt(measure_tallies(&noise, r, HE_PUBLIC_KEY, (shape)_i, 11), 6);
    rig_free(r);
  }
  ck_assert_double_lt(moments_variance(&noise), 1.5);
  ck_assert_double_gt(moments_variance(&noise), 0.2);
}
END_TEST

/* log2 of Chernoff's bound on both tails of the lowest bit's noise, at its best point. The tally
 * has `blocks` blocks, each with weights whose squares add up to `squares`; with none, it is
 * Gaussian. */
static double failure_bits(const he_params *params, he_packing packing, double blocks,
                           double squares) {
  const he_tally_limits limits = params->tally[packing];
  const double variance = squares * pow((double)params->fresh[packing] / limits.bit_weight, 2);
  const double margin = ldexp(1, 31 - (int)limits.bits), switches = 2.8e-5 * 16 * margin * margin;
  double least = 0;
  for (int step = 1; step < 10000; step++) {
    const double s = step * 0.05 / margin, y = s * s * variance;
    const double tally = blocks == 0 ? y / 2 : y < 1 ? -blocks / 2 * log(1 - y) : INFINITY;
    least = fmin(least, tally + s * s * switches / 2 - s * margin);
  }
  return 1 + least / log(2);
}

/* The figures of docs/lattice-engine.md. */
START_TEST(the_limits_keep_failure_under_2_to_the_minus_128) {
  const he_params params = tiny_lattice_params();
  const he_tally_limits secret = params.tally[HE_PACKED_FINE_SECRET],
                        public = params.tally[HE_PACKED_FINE_PUBLIC];
  ck_assert_uint_le(1U << secret.bits, secret.most_squares);
  ck_assert_double_lt(failure_bits(&params, HE_PACKED_FINE_SECRET, 0, secret.most_squares), -164);
  ck_assert_double_lt(
      failure_bits(&params, HE_PACKED_SHORT, 0, params.tally[HE_PACKED_SHORT].most_squares), -164);
  ck_assert_double_lt(
      failure_bits(&params, HE_PACKED_FINE_PUBLIC, ldexp(1, (int)public.bits) / 512, 512), -148);
  ck_assert_double_lt(failure_bits(&params, HE_PACKED_FINE_PUBLIC, 1, public.most_squares), -141);

  /* The bound on a public bit's variance fails for one key in 2^130. */
  const double ones = 1032, stretch = 1.57, sigma = 4.001;
  ck_assert_double_le(sigma * sqrt(1 + ones + stretch * 1536 / 2),
                      HE_LATTICE_FINE_PUBLIC_DEVIATION >> 10);
  ck_assert_double_lt(
      log2(exp(-2 * pow(ones - 768, 2) / 1536) + exp(-768 * (stretch - 1 - log(stretch)))), -130);
}
END_TEST

/* The bits under bit j are all 0 or all 1, and the one below it is off by all of the margin but
 * seven deviations of the bootstrap's own switches. */
START_TEST(a_read_out_has_its_whole_margin_on_each_side) {
  rig *r = rig_new(tiny_lattice_params(), false);
  const he_packing packing = r->params.encrypted_by[_i];
  const unsigned bits = r->params.tally[packing].bits;
  static he_lattice_bit tally, below, out;
  for (unsigned j = 1; j < bits; j++)
    for (uint32_t way = 0; way < 8; way++) {
      const uint32_t wanted = way & 1, lower = way >> 1 & 1;
      const uint32_t margin = (uint32_t)ldexp(0.125 + ldexp(0.25, -(int)j) - 7 * sqrt(2.8e-5), 32);
      tally.body = ((wanted << j) + (lower << j) - lower) << (32 - bits);
      below.body = lower * HE_LATTICE_QUARTER + (way >> 2 ? margin : -margin);
      rig_run(r,
              &(he_gate_call){.gate = HE_GATE_READ_OUT,
                              .argument = 256 * packing + j,
                              .in = {&tally, &below},
                              .out = {&out},
                              .salt = random_word()},
              1);
      require(rig_quarters(r, &out) == wanted, "bit %u is wrong in way %u", j, way);
    }
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_read_out_has_its_whole_margin_on_each_side, HE_SECRET_KEY,
                      HE_PUBLIC_KEY + 1);
  tcase_add_loop_test(tests, totals_are_right_beside_every_power_of_two, HE_SECRET_KEY,
                      HE_PUBLIC_KEY + 1);
  tcase_add_loop_test(tests, neighbours_under_the_public_key_do_not_add_up_their_noise, 0, SHAPES);
  tcase_add_test(tests, the_limits_keep_failure_under_2_to_the_minus_128);
}
