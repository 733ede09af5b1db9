#include "support/party.h"

#include <stdlib.h>

#include "base/memory.h"

typedef he_status unary_fn(he_evaluator *, he_int *, const he_int *);
typedef he_status binary_fn(he_evaluator *, he_int *, const he_int *, const he_int *);

static const struct {
  binary_fn *run;
  int64_t a, b, expected;
} binaries[] = {
    {he_add, 100, 127, 227},   {he_sub, -128, 127, -255}, {he_mul, -128, -128, 16384},
    {he_div, -128, -1, 128},   {he_div, -21, 4, -5},      {he_rem, -21, 4, -1},
    {he_min, -3, 2, -3},       {he_max, -3, 2, 2},        {he_lt, -3, 2, 1},
    {he_lt, 2, 2, 0},          {he_le, 2, 2, 1},          {he_le, 3, 2, 0},
    {he_gt, 2, 2, 0},          {he_gt, 3, -2, 1},         {he_ge, 2, 2, 1},
    {he_ge, -3, 2, 0},         {he_eq, -3, -3, 1},        {he_ne, -3, -3, 0},
    {he_logical_and, 2, 4, 1}, {he_logical_and, 2, 0, 0}, {he_logical_or, 0, 4, 1},
    {he_and, -6, 12, 8},       {he_or, -6, 12, -2},       {he_xor, -6, 12, -10},
};

START_TEST(binary_operations_take_encrypted_or_public_operands) {
  party p = party_new(_i);
  he_int *out = p.ints[2];
  for (size_t i = 0; i < HE_COUNT_OF(binaries); i++)
    for (int publics = 0; publics < 4; publics++) {
      he_int *a = party_encrypt(&p, 0, "i8", binaries[i].a);
      he_int *b = party_encrypt(&p, 1, "i8", binaries[i].b);
      if (publics & 1)
        require_ok(p.ev, he_constant(p.ev, a, binaries[i].a));
      if (publics & 2)
        require_ok(p.ev, he_constant(p.ev, b, binaries[i].b));
      require_ok(p.ev, binaries[i].run(p.ev, out, a, b));
      require(party_decrypt(&p, out) == binaries[i].expected, "case %zu, publics %d", i, publics);
    }
  party_free(&p);
}
END_TEST

START_TEST(the_other_operations_are_right) {
  static const struct {
    unary_fn *run;
    int64_t a, expected;
  } unaries[] = {{he_neg, -128, 128},    {he_abs, -128, 128},    {he_sqrt, 120, 10},
                 {he_sqrt, -4, 0},       {he_logical_not, 8, 0}, {he_complement, 5, -6},
                 {he_popcount, -2, 7},   {he_clz, 5, 5},         {he_ctz, 40, 3},
                 {he_denoise, -77, -77}, {he_copy, -77, -77}};
  static const struct {
    binary_fn *run;
    int64_t expected;
  } shifts[] = {{he_shl, -808}, {he_shr, -13}, {he_rotl, -36}, {he_rotr, 115}};
  party p = party_new(_i);
  he_int *out = p.ints[3];
  for (size_t i = 0; i < HE_COUNT_OF(unaries); i++) {
    require_ok(p.ev, unaries[i].run(p.ev, out, party_encrypt(&p, 0, "i8", unaries[i].a)));
    ck_assert_int_eq(party_decrypt(&p, out), unaries[i].expected);
  }
  he_int *a = party_encrypt(&p, 0, "i8", -101), *count = party_encrypt(&p, 1, "u3", 3);
  for (size_t i = 0; i < HE_COUNT_OF(shifts); i++) {
    require_ok(p.ev, shifts[i].run(p.ev, out, a, count));
    ck_assert_int_eq(party_decrypt(&p, out), shifts[i].expected);
  }
  require_ok(p.ev, he_pow(p.ev, out, count, 5));
  ck_assert_int_eq(party_decrypt(&p, out), 243);
  require_ok(p.ev, he_select(p.ev, out, count, a, count));
  ck_assert_int_eq(party_decrypt(&p, out), -101);
  require_ok(p.ev, he_cast(p.ev, out, a, "u4"));
  ck_assert_int_eq(party_decrypt(&p, out), 11);
  ck_assert_str_eq(he_int_type(out), "u4");
  party_free(&p);
}
END_TEST

START_TEST(the_full_adder_adds) {
  party p = party_new(_i);
  for (int bits = 0; bits < 8; bits++) {
    for (int i = 0; i < 3; i++)
      party_encrypt(&p, i, "u1", bits >> i & 1);
    require_ok(p.ev, he_full_adder(p.ev, p.ints[0], p.ints[1], p.ints[0], p.ints[1], p.ints[2]));
    ck_assert_int_eq(party_decrypt(&p, p.ints[0]) + 2 * party_decrypt(&p, p.ints[1]),
                     __builtin_popcount(bits));
  }
  ck_assert(he_evaluator_figure(p.ev, HE_FULL_ADDERS) == 8);
  party_free(&p);
}
END_TEST

START_TEST(an_operand_may_be_given_twice_and_be_the_output) {
  party p = party_new(_i);
  he_int *a = party_encrypt(&p, 0, "i8", -93), *copy = p.ints[1], *out = p.ints[2];
  require_ok(p.ev, he_copy(p.ev, copy, a));
  for (int i = 0; i < 2; i++) {
    require_ok(p.ev, he_sub(p.ev, out, a, p.ints[i]));
    ck_assert_int_eq(party_decrypt(&p, out), 0);
    require_ok(p.ev, he_eq(p.ev, out, a, p.ints[i]));
    ck_assert_int_eq(party_decrypt(&p, out), 1);
  }
  he_int *zero = party_encrypt(&p, 3, "i8", 0);
  require_ok(p.ev, he_mul(p.ev, out, a, zero));
  ck_assert_int_eq(party_decrypt(&p, out), 0);
  require_ok(p.ev, he_div(p.ev, out, a, zero));
  int64_t value;
  require_refused(p.ev, he_decrypt(p.ev, &value, p.secret, out), HE_ERR_NA, "NA");
  require_ok(p.ev, he_rem(p.ev, out, a, zero));
  require_ok(p.ev, he_add(p.ev, out, out, a));
  require_ok(p.ev, he_denoise(p.ev, out, out));
  require_refused(p.ev, he_decrypt(p.ev, &value, p.secret, out), HE_ERR_NA, "NA");
  require_ok(p.ev, he_logical_and(p.ev, out, out, zero));
  ck_assert_int_eq(party_decrypt(&p, out), 0);
  require_ok(p.ev, he_mul(p.ev, a, a, a));
  ck_assert_int_eq(party_decrypt(&p, a), 8649);
  ck_assert_int_eq(party_decrypt(&p, a), 8649);
  party_free(&p);
}
END_TEST

static void require_noise_within_bound(party *p, const he_int *x) {
  double noise = 0;
  require_ok(p->ev, he_noise_measure(p->ev, &noise, p->secret, x));
  require(noise <= he_noise_bound(x), "noise %g is over its bound %g", noise, he_noise_bound(x));
  require(he_noise_bound(x) <= he_params_noise_limit(p->params), "a bound is over the limit");
}

/* Adding a copy keeps the circuit from seeing that it could shift. */
START_TEST(three_hundred_doublings_are_right) {
  party p = party_new(_i % PARTY_ENGINES);
  const bool by_copy = _i >= PARTY_ENGINES;
  he_int *x = party_encrypt(&p, 0, NULL, -3);
  for (int i = 0; i < 300; i++) {
    require_ok(p.ev, he_copy(p.ev, p.ints[1], x));
    require_ok(p.ev, he_add(p.ev, x, x, p.ints[by_copy]));
    if (by_copy) {
      require_ok(p.ev, he_add(p.ev, x, x, party_encrypt(&p, 2, "u1", 1)));
      require_ok(p.ev, he_cast(p.ev, x, x, "i6"));
      require_noise_within_bound(&p, x);
    }
  }
  mpz_t got, expected;
  mpz_init(got);
  mpz_init_set_si(expected, by_copy ? -1 : -3);
  mpz_mul_2exp(expected, expected, by_copy ? 0 : 300);
  require_ok(p.ev, he_decrypt_mpz(p.ev, got, p.secret, x));
  ck_assert(mpz_cmp(got, expected) == 0);
  mpz_clears(got, expected, NULL);
  party_free(&p);
}
END_TEST

START_TEST(a_long_chain_of_products_is_right) {
  party p = party_new(_i);
  he_int *x = party_encrypt(&p, 0, "u6", 1);
  uint64_t expected = 1;
  for (int i = 0; i < repeats(60); i++) {
    const uint64_t factor = random_below(32) * 2 + 1;
    require_ok(p.ev, he_encrypt(p.ev, p.ints[1], i % 2 ? p.public : p.secret, "u6", (int)factor));
    require_ok(p.ev, he_mul(p.ev, x, x, p.ints[1]));
    require_ok(p.ev, he_cast(p.ev, x, x, "u6"));
    expected = expected * factor % 64;
    require_noise_within_bound(&p, x);
  }
  ck_assert_int_eq(party_decrypt(&p, x), expected);
  ck_assert(he_evaluator_figure(p.ev, HE_DENOISES) > 0);
  party_free(&p);
}
END_TEST

START_TEST(a_sum_of_1024_bits_is_right) {
  party p = party_new(_i);
  mpz_t a, got;
  mpz_inits(a, got, NULL);
  mpz_setbit(a, 1023);
  mpz_neg(a, a);
  require_ok(p.ev, he_encrypt_mpz(p.ev, p.ints[0], p.secret, "i1024", a));
  require_ok(p.ev, he_sub(p.ev, p.ints[0], p.ints[0], party_encrypt(&p, 1, "i1024", 1)));
  require_ok(p.ev, he_decrypt_mpz(p.ev, got, p.secret, p.ints[0]));
  mpz_sub_ui(a, a, 1);
  ck_assert(mpz_cmp(got, a) == 0);
  ck_assert_uint_eq(he_int_bits(p.ints[0]), 1025);
  int64_t small = 7;
  require_refused(p.ev, he_decrypt(p.ev, &small, p.secret, p.ints[0]), HE_ERR_RANGE, "int64_t");
  ck_assert_int_eq(small, 7);
  mpz_clears(a, got, NULL);
  party_free(&p);
}
END_TEST

START_TEST(mistakes_are_refused_and_change_nothing) {
  party p = party_new(_i), other = party_new(_i);
  he_evaluator *ev = p.ev, *keyless = he_evaluator_new();
  he_int *out = party_encrypt(&p, 0, "i8", 42), *empty = p.ints[1], *zero = p.ints[2];
  he_int *foreign = party_encrypt(&other, 0, "i8", 1), *inferred = party_encrypt(&p, 3, NULL, 5);
  int64_t value;
  require_ok(ev, he_constant(ev, zero, 0));
  require_refused(ev, he_add(ev, out, out, NULL), HE_ERR_ARGUMENT, "NULL");
  require_refused(ev, he_add(ev, NULL, out, out), HE_ERR_ARGUMENT, "he_add");
  require_refused(ev, he_add(ev, out, out, empty), HE_ERR_ARGUMENT, "no value");
  require_refused(ev, he_add(ev, out, out, foreign), HE_ERR_KEY, "wrong key");
  require_refused(ev, he_div(ev, out, out, zero), HE_ERR_PROGRAM, "zero");
  require_refused(ev, he_pow(ev, out, out, 1000000), HE_ERR_LIMIT, "8192");
  require_refused(ev, he_cast(ev, out, out, "0..5"), HE_ERR_ARGUMENT, "iN");
  require_refused(ev, he_popcount(ev, out, inferred), HE_ERR_PROGRAM, "width");
  require_refused(ev, he_full_adder(ev, out, out, out, out, out), HE_ERR_RANGE, "u1");
  require_refused(ev, he_encrypt(ev, out, p.secret, "i8", 128), HE_ERR_RANGE, "-128..127");
  require_refused(ev, he_encrypt(ev, out, p.eval, "i8", 1), HE_ERR_KEY, "evaluation key");
  require_refused(ev, he_decrypt(ev, &value, p.public, out), HE_ERR_KEY, "public key");
  require_refused(ev, he_decrypt(ev, &value, p.secret, foreign), HE_ERR_KEY, "wrong key");
  require_refused(ev, he_evaluator_set_key(ev, p.secret), HE_ERR_KEY, "secret key");
  require_refused(ev, he_evaluator_set_key(ev, p.public), HE_ERR_KEY, "public key");
  require_refused(ev, he_evaluator_set_threads(ev, 1025), HE_ERR_LIMIT, "1024");
  require_refused(keyless, he_neg(keyless, out, out), HE_ERR_KEY, "no evaluation key");
  ck_assert_int_eq(he_neg(NULL, out, out), HE_ERR_ARGUMENT);
  ck_assert_int_eq(party_decrypt(&p, out), 42);
  require_ok(keyless, he_complement(keyless, zero, zero));
  ck_assert_int_eq(party_decrypt(&p, zero), -1);
  he_evaluator_free(keyless);
  party_free(&other);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, binary_operations_take_encrypted_or_public_operands, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, the_other_operations_are_right, 0, PARTY_KINDS);
  tcase_add_loop_test(tests, the_full_adder_adds, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, an_operand_may_be_given_twice_and_be_the_output, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, three_hundred_doublings_are_right, 0, 2 * PARTY_ENGINES);
  tcase_add_loop_test(tests, a_long_chain_of_products_is_right, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, a_sum_of_1024_bits_is_right, 0, PARTY_ENGINES);
  tcase_add_loop_test(tests, mistakes_are_refused_and_change_nothing, 0, PARTY_ENGINES);
}
