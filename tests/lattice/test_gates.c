#include <math.h>

#include "lattice/rig.h"

static he_gate_call call_of(he_gate gate, he_lattice_bit out[2], const he_lattice_bit in[3]) {
  return (he_gate_call){.gate = gate,
                        .in = {&in[0], &in[1], &in[2]},
                        .out = {&out[0], &out[1]},
                        .salt = random_word()};
}

static void run_gate(rig *r, he_gate gate, he_lattice_bit out[2], const he_lattice_bit in[3]) {
  const he_gate_call call = call_of(gate, out, in);
  rig_run(r, &call, 1);
}

/* Every gate that bootstraps, on inputs whose phases are moved by `shift` in all. */
static void check_adders(rig *r, int32_t shift) {
  he_lattice_bit in[3], out[2];
  for (unsigned bits = 0; bits < 8; bits++) {
    for (unsigned i = 0; i < 3; i++)
      rig_encrypt(r, &in[i], (bits >> i) & 1);
    in[0].body += (uint32_t)shift;
    const unsigned of_two = (bits & 1) + ((bits >> 1) & 1), of_three = of_two + (bits >> 2);
    run_gate(r, HE_GATE_FULL_ADDER, out, in);
    ck_assert_uint_eq(rig_quarters(r, &out[0]), of_three % 2);
    ck_assert_uint_eq(rig_quarters(r, &out[1]), of_three / 2);
    for (uint32_t dirt = 0; dirt < 2; dirt++) {
      run_gate(r, HE_GATE_FLIPPED_ADDER, out, in);
      ck_assert_uint_eq(rig_quarters(r, &out[0]), of_two % 2);
      ck_assert_uint_eq(rig_quarters(r, &out[1]), of_two / 2 ^ bits >> 2);
      in[2].body += UINT32_C(1) << 31;
    }
    if (bits >= 4)
      continue;
    run_gate(r, HE_GATE_HALF_ADDER, out, in);
    ck_assert_uint_eq(rig_quarters(r, &out[0]), of_two % 2);
    ck_assert_uint_eq(rig_quarters(r, &out[1]), of_two / 2);
    run_gate(r, HE_GATE_AND, out, in);
    ck_assert_uint_eq(rig_quarters(r, &out[0]), of_two / 2);
  }
}

START_TEST(adders_are_right_on_secure_128) {
  rig *r = rig_new(params_with_dimension(HE_LATTICE_MAX_SMALL), false);
  check_adders(r, 0);
  rig_free(r);
}
END_TEST

/* With n = 4, the switches add a deviation of 0.004. */
START_TEST(adders_have_a_margin_of_nearly_an_eighth_on_each_side) {
  rig *r = rig_new(tiny_lattice_params(), _i);
  if (_i)
    ck_assert_str_eq(r->server->kernel_name(r->keys[HE_EVAL_KEY]), "portable");
  for (int side = -1; side <= 1; side++)
    check_adders(r, side * (int32_t)ldexp(0.1, 32));
  rig_free(r);
}
END_TEST

START_TEST(linear_gates_are_right) {
  rig *r = rig_new(tiny_lattice_params(), false);
  he_lattice_bit in[3], out[2];
  for (unsigned a = 0; a < 2; a++) {
    rig_run(r, &(he_gate_call){.gate = HE_GATE_CONSTANT, .argument = a, .out = {out}}, 1);
    ck_assert_uint_eq(rig_phase(r, out), a << 30);
    ck_assert(r->server->mask(r->keys[HE_EVAL_KEY], r->scratch, out, &(uint8_t){!a}) == HE_OK);
    ck_assert_uint_eq(rig_phase(r, out), (unsigned)!a << 30);
    rig_encrypt(r, &in[0], a);
    run_gate(r, HE_GATE_NOT, out, in);
    ck_assert_uint_eq(rig_quarters(r, out), !a);
    for (unsigned b = 0; b < 2; b++) {
      rig_encrypt(r, &in[1], b);
      run_gate(r, HE_GATE_XOR, out, in);
      ck_assert_uint_eq(rig_decrypt(r, out), a ^ b);
      run_gate(r, HE_GATE_MERGE, out, in);
      ck_assert(a + b == 2 || rig_quarters(r, out) == a + b);
    }
  }
  rig_free(r);
}
END_TEST

START_TEST(dirty_wires_decrypt_and_are_cleaned) {
  rig *r = rig_new(tiny_lattice_params(), _i);
  he_lattice_bit in[3], out[2];
  for (uint32_t quarters = 0; quarters < 4; quarters++)
    for (int side = -1; side <= 1; side++) {
      rig_encrypt(r, in, 0);
      in->body += quarters * HE_LATTICE_QUARTER + (uint32_t)(side * (int32_t)ldexp(0.11, 32));
      ck_assert_uint_eq(rig_decrypt(r, in), quarters % 2);
      run_gate(r, HE_GATE_NOT, out, in);
      ck_assert_uint_eq(rig_decrypt(r, out), 1 - quarters % 2);
      run_gate(r, side ? HE_GATE_DENOISE : HE_GATE_ROTATE, out, in);
      ck_assert_uint_eq(rig_quarters(r, out), quarters % 2);
      ck_assert_double_lt(fabs(rig_noise(r, out)), HE_LATTICE_BOOTSTRAP_DEVIATION);
    }
  rig_free(r);
}
END_TEST

START_TEST(a_batch_of_any_size_equals_its_gates_run_singly) {
  static const he_gate gates[] = {HE_GATE_AND, HE_GATE_HALF_ADDER, HE_GATE_FULL_ADDER,
                                  HE_GATE_DENOISE};
  static he_lattice_bit in[HE_MAX_BATCH][3], singly[HE_MAX_BATCH][2], together[HE_MAX_BATCH][2];
  rig *r = rig_new(params_with_dimension(9), _i);
  he_gate_call calls[HE_MAX_BATCH];
  for (size_t b = 0; b < r->params.batch; b++) {
    for (size_t i = 0; i < 3; i++)
      rig_encrypt(r, &in[b][i], random_word() & 1);
    calls[b] = call_of(gates[b % 4], singly[b], in[b]);
    rig_run(r, &calls[b], 1);
    calls[b].out[0] = &together[b][0];
    calls[b].out[1] = &together[b][1];
  }
  for (size_t count = 2; count <= r->params.batch; count++) {
    memset(together, 0, sizeof together);
    rig_run(r, calls, count);
    for (size_t b = 0; b < count; b++)
      for (size_t i = 0; i < 2; i++)
        require(memcmp(together[b][i].mask, singly[b][i].mask, HE_LATTICE_MASK_BYTES) == 0 &&
                    together[b][i].body == singly[b][i].body,
                "gate %zu of %zu differs", b, count);
  }
  rig_free(r);
}
END_TEST

/* Of the noise of two bootstraps of one ciphertext, over the coefficients of their accumulators. */
static double correlation(rig *r, uint64_t salt_difference) {
  he_lattice_batch *batch = r->scratch;
  double products = 0, squares[2] = {0}, noise[2][HE_TORUS_DEGREE];
  for (int round = 0; round < 16; round++) {
    batch->count = 2;
    rig_encrypt(r, &batch->bits[0], round % 2);
    batch->bits[1] = batch->bits[0];
    batch->salts[0] = random_word();
    batch->salts[1] = batch->salts[0] + salt_difference;
    he_lattice_bootstrap(batch, r->keys[HE_EVAL_KEY]);
    for (size_t b = 0; b < 2; b++)
      rig_accumulator_noise(r, noise[b], &batch->accumulators[b]);
    for (size_t j = 0; j < HE_TORUS_DEGREE; j++) {
      products += noise[0][j] * noise[1][j];
      squares[0] += noise[0][j] * noise[0][j];
      squares[1] += noise[1][j] * noise[1][j];
    }
  }
  return products / sqrt(squares[0] * squares[1]);
}

/* The standard error of 8,192 samples is 0.011. */
START_TEST(salt_makes_the_noise_of_equal_inputs_uncorrelated) {
  rig *r = rig_new(params_with_dimension(64), false);
  ck_assert_double_gt(correlation(r, 0), 0.999);
  ck_assert_double_lt(fabs(correlation(r, 1)), 0.06);
  ck_assert_double_lt(fabs(correlation(r, random_word())), 0.06);
  rig_free(r);
}
END_TEST

START_TEST(a_gate_passes_its_salt_on) {
  rig *r = rig_new(tiny_lattice_params(), false);
  he_lattice_bit in[3], first[2], second[2];
  rig_encrypt(r, in, 1);
  run_gate(r, HE_GATE_DENOISE, first, in);
  run_gate(r, HE_GATE_DENOISE, second, in);
  ck_assert_mem_ne(first->mask, second->mask, sizeof first->mask);
  rig_free(r);
}
END_TEST

START_TEST(gates_are_timed_without_a_key) {
  const he_params params = params_with_dimension(HE_LATTICE_MAX_SMALL);
  he_work work = he_work_default();
  double seconds[HE_GATE_KINDS];
  ck_assert(params.server->time_gates(&params, seconds, &work) == HE_OK);
  for (he_gate gate = 0; gate < HE_GATE_KINDS; gate++)
    ck_assert(isfinite(seconds[gate]) && seconds[gate] >= 0);
  ck_assert_double_gt(seconds[HE_GATE_AND], 0);
  ck_assert_double_eq(seconds[HE_GATE_FULL_ADDER], seconds[HE_GATE_DENOISE]);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, adders_are_right_on_secure_128);
  tcase_add_loop_test(tests, adders_have_a_margin_of_nearly_an_eighth_on_each_side, 0, 2);
  tcase_add_test(tests, linear_gates_are_right);
  tcase_add_loop_test(tests, dirty_wires_decrypt_and_are_cleaned, 0, 2);
  tcase_add_loop_test(tests, a_batch_of_any_size_equals_its_gates_run_singly, 0, 2);
  tcase_add_test(tests, salt_makes_the_noise_of_equal_inputs_uncorrelated);
  tcase_add_test(tests, a_gate_passes_its_salt_on);
  tcase_add_test(tests, gates_are_timed_without_a_key);
}
