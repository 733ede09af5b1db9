/* The threshold, the integers behind keys and bits, and experiments with no denoise. */
#include "support/party.h"

#include <math.h>

START_TEST(every_threshold_in_range_gives_right_results) {
  party p = party_of_numbers(1, 520, 800, 15, 1);
  he_program *program = party_compile(&p, "coalesce(a * a * b / (b - a), 7)", "i5");
  const double least = he_params_noise_denoised(p.params), most = he_params_noise_limit(p.params);
  double fewest = INFINITY, most_denoises = 0;
  for (int bits = (int)least; bits <= most; bits++) {
    require_ok(p.ev, he_evaluator_set_threshold(p.ev, p.params, fmax(bits, least)));
    const int64_t a = (int64_t)random_below(32) - 16, b = (int64_t)random_below(32) - 16;
    const he_int *inputs[] = {party_encrypt(&p, 0, "i5", a), party_encrypt(&p, 1, "i5", b)};
    he_evaluator_reset(p.ev);
    require_ok(p.ev, he_program_run(p.ev, &p.ints[2], 1, program, inputs, 2));
    ck_assert_int_eq(party_decrypt(&p, p.ints[2]), a == b ? 7 : a * a * b / (b - a));
    fewest = fmin(fewest, he_evaluator_figure(p.ev, HE_DENOISES));
    most_denoises = fmax(most_denoises, he_evaluator_figure(p.ev, HE_DENOISES));
  }
  ck_assert_double_lt(fewest, most_denoises);
  require_refused(p.ev, he_evaluator_set_threshold(p.ev, p.params, least - 0.01), HE_ERR_PARAMS,
                  "limit of 513");
  require_refused(p.ev, he_evaluator_set_threshold(p.ev, p.params, most + 0.01), HE_ERR_PARAMS,
                  "limit of 513");
  he_program_free(program);
  party_free(&p);
}
END_TEST

START_TEST(a_threshold_is_checked_against_the_key_in_use) {
  party p = party_new(ON_LATTICE);
  he_params *paper = NULL;
  he_int *x = party_encrypt(&p, 0, "u2", 3);
  require_ok(p.ev, he_params_preset(p.ev, &paper, "paper-1024", 1));
  require_ok(p.ev, he_evaluator_set_threshold(p.ev, paper, 600));
  require_refused(p.ev, he_mul(p.ev, x, x, x), HE_ERR_PARAMS, "threshold");
  require_ok(p.ev, he_evaluator_set_threshold(p.ev, p.params, he_params_noise_denoised(p.params)));
  require_ok(p.ev, he_mul(p.ev, x, x, x));
  require_ok(p.ev, he_evaluator_set_threshold(p.ev, NULL, 0));
  require_ok(p.ev, he_mul(p.ev, x, x, x));
  ck_assert_int_eq(party_decrypt(&p, x), 81);
  he_params_free(paper);
  party_free(&p);
}
END_TEST

START_TEST(a_bit_is_the_parity_of_its_ciphertext_modulo_p) {
  party p = party_new(ON_INTEGERS), lattice = party_new(ON_LATTICE);
  mpz_t secret, c;
  mpz_inits(secret, c, NULL);
  require_ok(p.ev, he_key_integer(p.ev, secret, p.secret));
  require_ok(p.ev, he_key_integer(p.ev, c, p.public));
  ck_assert(mpz_cmp(c, secret) > 0 && mpz_divisible_p(c, secret));
  const he_int *x = party_encrypt(&p, 0, "u8", 0xb2);
  for (size_t bit = 0; bit < 8; bit++) {
    require_ok(p.ev, he_int_ciphertext(p.ev, c, x, bit));
    mpz_add_ui(c, c, 1 << 20); /* makes the noise positive */
    ck_assert_int_eq(mpz_cmp(c, secret) > 0, true);
    mpz_mod(c, c, secret);
    ck_assert(mpz_sizeinbase(c, 2) <= 21 && mpz_odd_p(c) == (0xb2 >> bit & 1));
  }
  require_refused(p.ev, he_int_ciphertext(p.ev, c, x, 8), HE_ERR_ARGUMENT, "no encrypted bit 8");
  require_refused(p.ev, he_key_integer(p.ev, c, lattice.secret), HE_ERR_PARAMS, "lattice");
  mpz_clears(secret, c, NULL);
  party_free(&p);
  party_free(&lattice);
}
END_TEST

typedef struct {
  mpz_srcptr p;
  bool overflowed;
} witness;

/* Until the first overflow, the noise modulo p is the true one. */
static void check_bound(void *context, const char *gate, const mpz_t c, double bound,
                        bool overflows) {
  witness *w = context;
  const double p = mpz_get_d(w->p), rest = (double)mpz_fdiv_ui(c, mpz_get_ui(w->p));
  require(!overflows || exp2(bound) > p / 2, "%s overflows within its bound", gate);
  w->overflowed |= overflows;
  require(w->overflowed || fmin(rest, p - rest) <= exp2(bound) * 1.000001, "%s is too noisy", gate);
}

START_TEST(an_experiment_fails_only_after_an_overflow) {
  party p = party_new(ON_INTEGERS);
  he_program *program = party_compile(&p, "a * b - a", "i3");
  mpz_t a, b, out;
  mpz_inits(a, b, out, NULL);
  int outcomes[2] = {0};
  for (uint64_t round = 0; round < 470; round++) {
    he_experiment *experiment = NULL;
    const uint64_t eta = 2 + round % 47, gamma = eta + 1 + random_below(9);
    require_ok(p.ev, he_experiment_new(p.ev, &experiment, 1, eta, gamma));
    witness w = {he_experiment_secret(experiment), false};
    require(mpz_sizeinbase(w.p, 2) == eta &&
                mpz_sizeinbase(he_experiment_modulus(experiment), 2) == gamma,
            "the key has other sizes");
    const long x = (long)random_below(8) - 4, y = (long)random_below(8) - 4;
    mpz_set_si(a, x);
    mpz_set_si(b, y);
    mpz_set_si(out, 99);
    bool is_na = false;
    const he_status status = he_experiment_run(p.ev, (mpz_ptr[]){out}, &is_na, 1, experiment,
                                               program, (mpz_srcptr[]){a, b}, 2, check_bound, &w);
    require(status == HE_OK || (status == HE_ERR_NOISE && w.overflowed), "%s", he_message(p.ev));
    require(mpz_get_si(out) == (status == HE_OK ? x * y - x : 99), "%ld and %ld", x, y);
    outcomes[status == HE_OK]++;
    he_experiment_free(experiment);
  }
  ck_assert(outcomes[0] > 0 && outcomes[1] > 0);
  mpz_clears(a, b, out, NULL);
  he_program_free(program);
  party_free(&p);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, every_threshold_in_range_gives_right_results);
  tcase_add_test(tests, a_threshold_is_checked_against_the_key_in_use);
  tcase_add_test(tests, a_bit_is_the_parity_of_its_ciphertext_modulo_p);
  tcase_add_test(tests, an_experiment_fails_only_after_an_overflow);
}
