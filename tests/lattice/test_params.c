#include "engine/lattice/lattice.h"
#include "engine/registry.h"
#include "lattice/rig.h"

static he_params secure_128(void) {
  he_params params;
  he_error error;
  ck_assert(he_params_of_preset(&params, "secure-128", 1, &error) == HE_OK);
  return params;
}

START_TEST(the_numbers_are_the_published_ones) {
  static const double published[] = {
      739, 1.8304520733507305e-5, 3, 512, 9.315272083503367e-10, 10, 2, 3, 4, 32, 16384, 65537, 420,
      3.2};
  const he_params params = secure_128();
  size_t count = 0;
  for (double value; params.engine->number(&params, count, &value); count++)
    ck_assert_double_eq(value, published[count]);
  ck_assert_uint_eq(count, 14);
}
END_TEST

START_TEST(only_the_preset_is_called_secure) {
  he_attack attacks[HE_MAX_ATTACKS];
  const he_params secure = secure_128(), other = params_with_dimension(738);
  ck_assert_uint_eq(secure.engine->attacks(&secure, attacks), 6);
  ck_assert_uint_eq(he_params_security_bits(&secure), 131);
  ck_assert_double_eq(attacks[0].bits, 132);
  assert_contains(attacks[0].basis, "Lattice Estimator");
  ck_assert_uint_eq(other.engine->attacks(&other, attacks), 1);
  ck_assert_double_eq(attacks[0].bits, 0);
  ck_assert_str_eq(other.name, "custom");
}
END_TEST

START_TEST(slots_are_refused) {
  he_params params;
  he_error error;
  ck_assert(he_params_of_preset(&params, "secure-128", 2, &error) == HE_ERR_PARAMS);
  assert_contains(error.message, "one slot");
}
END_TEST

START_TEST(a_file_with_any_other_number_is_refused) {
  const he_params params = secure_128();
  uint8_t stored[HE_PARAMS_STORED_BYTES];
  he_params_encode(stored, &params);
  he_params loaded;
  he_error error;
  ck_assert(he_params_decode(&loaded, stored, &error) == HE_OK);
  for (size_t bit = 32; bit < 8 * sizeof stored; bit++) {
    stored[bit / 8] ^= 1 << bit % 8;
    const bool unpacks = bit == 64 * (1 + HE_LATTICE_PACKED_DEGREE) + 14;
    require(he_params_decode(&loaded, stored, &error) == (unpacks ? HE_OK : HE_ERR_FORMAT),
            "bit %zu is ignored", bit);
    stored[bit / 8] ^= 1 << bit % 8;
  }
}
END_TEST

static he_params without_packed_part(void) {
  return params_with_dimension(HE_LATTICE_MAX_SMALL);
}

START_TEST(keys_with_no_packed_part_keep_their_name) {
  const he_params params = secure_128(), earlier = without_packed_part();
  const he_params tiny = tiny_lattice_params(), tiny_packed = tiny_packed_params();
  ck_assert_str_eq(earlier.name, "secure-128");
  ck_assert(he_params_have_slices(&params) && !he_params_have_slices(&earlier));
  ck_assert_uint_eq(he_params_security_bits(&earlier), 132);
  ck_assert_ptr_null(he_params_number(&earlier, 10, &(double){0}));
  ck_assert(he_params_alike(&params, &earlier) && !he_params_equal(&params, &earlier));
  ck_assert(!he_params_alike(&tiny, &tiny_packed) && !he_params_alike(&params, &tiny_packed));
}
END_TEST

START_TEST(a_program_for_the_preset_runs_under_keys_with_no_packed_part) {
  const he_params params = secure_128(), earlier = without_packed_part();
  he_evaluator *ev = he_evaluator_new();
  he_key *secret, *eval;
  he_program *program;
  he_int *x = he_int_new();
  int64_t found;
  ck_assert_msg(!he_keygen(ev, &secret, NULL, &eval, &earlier) && !he_evaluator_set_key(ev, eval) &&
                    !he_program_parse(ev, &program, "x + 1", 5, NULL, 0) &&
                    !he_program_declare(ev, program, "x", "u2", NULL) &&
                    !he_program_compile(ev, program, &params) &&
                    !he_encrypt(ev, x, secret, "u2", 3) &&
                    !he_program_run(ev, &x, 1, program, &(const he_int *){x}, 1) &&
                    !he_decrypt(ev, &found, secret, x),
                "%s", he_message(ev));
  ck_assert_int_eq(found, 4);
  he_int_free(x);
  he_program_free(program);
  he_evaluator_free(ev);
  he_key_free(secret);
  he_key_free(eval);
}
END_TEST

START_TEST(stored_sizes_are_as_documented) {
  const he_params params = without_packed_part(), packed = secure_128();
  ck_assert_uint_eq(packed.key_bytes[HE_SECRET_KEY], 192 + 4096);
  ck_assert_uint_eq(packed.key_bytes[HE_PUBLIC_KEY], 6176 + 32 + 884736);
  ck_assert_uint_eq(packed.key_bytes[HE_EVAL_KEY], 12132384 + 64 * 2048 + 32 + 9 * 884736);
  ck_assert_uint_eq(params.key_bytes[HE_SECRET_KEY], 192);
  ck_assert_uint_eq(params.key_bytes[HE_PUBLIC_KEY], 6176);
  ck_assert_uint_eq(params.key_bytes[HE_EVAL_KEY], 12132384);
  ck_assert_uint_eq(params.engine->packed_bytes(&params, HE_PACKED_WHOLE, 2), 2 * 6148);
  ck_assert_uint_eq(params.engine->packed_bytes(&params, HE_PACKED_SECRET, 32), 160);
  ck_assert_uint_eq(params.engine->packed_bytes(&params, HE_PACKED_PUBLIC, 512), 8192);
  ck_assert_uint_eq(params.engine->packed_bytes(&params, HE_PACKED_PUBLIC, 513), 8192 + 6148);
}
END_TEST

START_TEST(memory_is_that_of_the_chosen_kernel) {
  const he_params params = secure_128();
  static const double bytes[] = {[HE_NO_VECTORS] = 116e6, [HE_AVX2] = 92e6, [HE_AVX512] = 80e6};
  ck_assert_double_eq_tol(params.server->memory_bytes(&params, 1, true), 116e6, 2e6);
  ck_assert_double_eq_tol(params.server->memory_bytes(&params, 1, false),
                          bytes[he_vectors_available()], 2e6);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, the_numbers_are_the_published_ones);
  tcase_add_test(tests, only_the_preset_is_called_secure);
  tcase_add_test(tests, slots_are_refused);
  tcase_add_test(tests, a_file_with_any_other_number_is_refused);
  tcase_add_test(tests, keys_with_no_packed_part_keep_their_name);
  tcase_add_test(tests, a_program_for_the_preset_runs_under_keys_with_no_packed_part);
  tcase_add_test(tests, stored_sizes_are_as_documented);
  tcase_add_test(tests, memory_is_that_of_the_chosen_kernel);
}
