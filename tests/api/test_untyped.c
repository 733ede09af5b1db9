/* A type is public, so on secure-128 none follows from a value. */
#include "support/party.h"

typedef struct {
  const char *preset, *of_five;
} expectation;
static const expectation EXPECTED[] = {{"secure-128", "i64"}, {"paper-1024", "i4"}};

START_TEST(a_value_with_no_type_hides_its_size_where_that_matters) {
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  he_key *secret = NULL, *public = NULL;
  he_int *x = he_int_new();
  int64_t back = 0;
  mpz_t wide;
  mpz_init_set_ui(wide, 1UL << 63);
  require_ok(ev, he_params_preset(ev, &params, EXPECTED[_i].preset, 1));
  require_ok(ev, he_keygen(ev, &secret, &public, NULL, params));
  require_ok(ev, he_encrypt(ev, x, public, NULL, 5));
  ck_assert_str_eq(he_int_type(x), EXPECTED[_i].of_five);
  require_ok(ev, he_encrypt(ev, x, secret, NULL, INT64_MIN));
  require_ok(ev, he_decrypt(ev, &back, secret, x));
  ck_assert(back == INT64_MIN && he_int_bits(x) == 64);
  if (_i == 0)
    require_refused(ev, he_encrypt_mpz(ev, x, secret, NULL, wide), HE_ERR_RANGE, "needs a type");
  require_ok(ev, he_encrypt_mpz(ev, x, secret, _i == 0 ? "i65" : NULL, wide));
  ck_assert_uint_eq(he_int_bits(x), 65);
  mpz_clear(wide);
  he_int_free(x);
  he_key_free(secret);
  he_key_free(public);
  he_params_free(params);
  he_evaluator_free(ev);
}
END_TEST

START_TEST(so_does_an_input_that_is_declared_by_an_example) {
  he_evaluator *ev = he_evaluator_new();
  he_params *params = NULL;
  he_program *program = NULL;
  mpz_t example;
  mpz_init_set_ui(example, 5);
  require_ok(ev, he_params_preset(ev, &params, EXPECTED[_i].preset, 1));
  require_ok(ev, he_program_parse(ev, &program, "a, b", 4, NULL, 0));
  require_ok(ev, he_program_declare(ev, program, "a", NULL, example));
  require_ok(ev, he_program_declare(ev, program, "b", "u3", example));
  require_ok(ev, he_program_compile(ev, program, params));
  ck_assert_str_eq(he_program_input_type(program, 0), EXPECTED[_i].of_five);
  ck_assert_str_eq(he_program_output_type(program, 0), EXPECTED[_i].of_five);
  ck_assert_str_eq(he_program_input_type(program, 1), "u3");
  mpz_setbit(example, 63);
  require_ok(ev, he_program_declare(ev, program, "a", NULL, example));
  ck_assert_int_eq(he_program_compile(ev, program, params), _i == 0 ? HE_ERR_RANGE : HE_OK);
  mpz_clear(example);
  he_program_free(program);
  he_params_free(params);
  he_evaluator_free(ev);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, a_value_with_no_type_hides_its_size_where_that_matters, 0, 2);
  tcase_add_loop_test(tests, so_does_an_input_that_is_declared_by_an_example, 0, 2);
}
