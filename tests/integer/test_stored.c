/* Reads stored keys and bits as "Stored forms" in docs/integer-engine.md describes them, with
 * none of the engine's code, and checks the mathematics that they must satisfy. */
#include <openssl/evp.h>
#include <stdlib.h>

#include "rig.h"

enum { RHO = 6, ETA = 601, GAMMA = 19001, HINTS = 24, SLOTS = 5, ROTATIONS = 2 };
enum {
  WHOLE_BYTES = (GAMMA + 63) / 64 * 8,
  HINT_BYTES = WHOLE_BYTES + 8,
  SECRET_BYTES = (ETA + 63) / 64 * 8,
  LOW_BYTES = (SLOTS * ETA + 128 + 63) / 64 * 8,
  ZEROS = (GAMMA + 128 + ETA - RHO - 41) / (ETA - RHO - 40),
  SOLVED_AT = 32 + LOW_BYTES,
  SUBSETS_AT = SOLVED_AT + SLOTS * HINT_BYTES
};

static rig *make_rig(void) {
  return rig_new(custom_params(RHO, ETA, GAMMA, HINTS, SLOTS), true, 1);
}

static void read_number(mpz_t out, const uint8_t *seed, uint8_t domain, uint8_t index,
                        const uint8_t *low, size_t low_bytes, unsigned bits) {
  const uint8_t counter[16] = {[3] = domain, [11] = index};
  uint8_t bytes[HINT_BYTES] = {0};
  int length = HINT_BYTES;
  EVP_CIPHER_CTX *cipher = EVP_CIPHER_CTX_new();
  require(EVP_EncryptInit_ex(cipher, EVP_aes_256_ctr(), NULL, seed, counter) == 1 &&
              EVP_EncryptUpdate(cipher, bytes, &length, bytes, length) == 1,
          "no cipher");
  EVP_CIPHER_CTX_free(cipher);
  memcpy(bytes, low, low_bytes);
  mpz_import(out, HINT_BYTES, -1, 1, 0, 0, bytes);
  mpz_fdiv_r_2exp(out, out, bits);
}

static void read_secret(mpz_t out, const rig *r, size_t slot) {
  mpz_import(out, SECRET_BYTES, -1, 1, 0, 0, r->stored[HE_SECRET_KEY] + slot * SECRET_BYTES);
}

static void read_hint(mpz_t out, const rig *r, uint8_t index) {
  const uint8_t *key = r->stored[HE_EVAL_KEY];
  const bool solved = index < SLOTS;
  read_number(out, key, 2, index, key + (solved ? SOLVED_AT + index * HINT_BYTES : 0),
              solved ? HINT_BYTES : 0, 8 * HINT_BYTES);
}

/* The noise of a seeded ciphertext in one slot, modulo 2^shift. The rest must be within 2^rho. */
static long read_plain(const rig *r, const uint8_t *start, uint8_t domain, uint8_t index,
                       size_t first_at, size_t slot, unsigned shift) {
  mpz_t c, p;
  mpz_inits(c, p, NULL);
  read_number(c, start, domain, index, start + first_at + index * LOW_BYTES, LOW_BYTES, GAMMA - 1);
  read_secret(p, r, slot);
  mpz_add_ui(c, c, 1UL << (RHO + shift));
  mpz_mod(c, c, p);
  require(mpz_sizeinbase(c, 2) <= RHO + shift + 1, "number %d of %d is too noisy", index, domain);
  const long plain = (long)mpz_fdiv_ui(c, 1UL << shift);
  mpz_clears(c, p, NULL);
  return plain;
}

static long read_member(const rig *r, uint8_t subset, uint8_t hint, size_t slot) {
  return read_plain(r, r->stored[HE_EVAL_KEY], 16 + subset, hint,
                    SUBSETS_AT + subset * HINTS * LOW_BYTES, slot, 5);
}

START_TEST(the_public_key_is_as_documented) {
  rig *r = make_rig();
  const uint8_t *key = r->stored[HE_PUBLIC_KEY];
  ck_assert_uint_eq(r->params.key_bytes[HE_SECRET_KEY], SLOTS * SECRET_BYTES);
  ck_assert_uint_eq(r->params.key_bytes[HE_PUBLIC_KEY], 32 + (1 + ZEROS + SLOTS) * LOW_BYTES);
  ck_assert_mem_eq(key, r->stored[HE_EVAL_KEY], 32 + LOW_BYTES);
  mpz_t modulus, p;
  mpz_inits(modulus, p, NULL);
  read_number(modulus, key, 1, 0, key + 32, LOW_BYTES, GAMMA - 1);
  mpz_setbit(modulus, GAMMA - 1);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    read_secret(p, r, slot);
    ck_assert(mpz_divisible_p(modulus, p));
    for (int i = 0; i < ZEROS; i++)
      ck_assert_int_eq(read_plain(r, key, 3, (uint8_t)i, 32 + LOW_BYTES, slot, 1), 0);
    for (int i = 0; i < SLOTS; i++)
      ck_assert_int_eq(read_plain(r, key, 4, (uint8_t)i, 32 + (1 + ZEROS) * LOW_BYTES, slot, 1),
                       (size_t)i == slot);
  }
  mpz_clears(modulus, p, NULL);
  rig_free(r);
}
END_TEST

START_TEST(the_evaluation_key_is_as_documented) {
  rig *r = make_rig();
  ck_assert_uint_eq(r->params.key_bytes[HE_EVAL_KEY],
                    SUBSETS_AT + (1 + ROTATIONS) * HINTS * LOW_BYTES);
  mpz_t rest, x;
  mpz_inits(rest, x, NULL);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    read_secret(x, r, slot);
    mpz_ui_pow_ui(rest, 2, 8 * HINT_BYTES - 1);
    mpz_fdiv_q(rest, rest, x);
    long members = 0;
    for (int i = 0; i < HINTS; i++) {
      const long member = read_member(r, 0, (uint8_t)i, slot);
      ck_assert(i < SLOTS ? member == ((size_t)i == slot) : member <= 1);
      ck_assert_int_eq(read_member(r, 1, (uint8_t)i, (slot + SLOTS - 1) % SLOTS), member);
      ck_assert_int_eq(read_member(r, 2, (uint8_t)i, (slot + SLOTS - 4) % SLOTS), member);
      read_hint(x, r, (uint8_t)i);
      mpz_submul_ui(rest, x, (unsigned long)member);
      members += member;
    }
    ck_assert_int_eq(members, 15);
    ck_assert(mpz_divisible_2exp_p(rest, 8 * HINT_BYTES));
  }
  mpz_clears(rest, x, NULL);
  rig_free(r);
}
END_TEST

START_TEST(secret_key_bits_are_as_documented) {
  enum { COUNT = 3 };
  rig *r = make_rig();
  uint8_t plain[COUNT * SLOTS], run[32 + COUNT * LOW_BYTES];
  ck_assert_uint_eq(he_integer_engine.packed_bytes(&r->params, HE_PACKED_SECRET, COUNT),
                    sizeof run);
  ck_assert_uint_eq(he_integer_engine.packed_bytes(&r->params, HE_PACKED_PUBLIC, COUNT),
                    COUNT * WHOLE_BYTES);
  random_bits(plain, sizeof plain);
  const he_seed seed = random_seed();
  ck_assert_int_eq(
      he_integer_owner.encrypt(r->secret_key, HE_PACKED_SECRET, run, plain, COUNT, &seed, &r->work),
      HE_OK);
  ck_assert(memcmp(run, seed.bytes, 32) != 0);
  for (size_t i = 0; i < sizeof plain; i++)
    ck_assert_int_eq(read_plain(r, run, 5, (uint8_t)(i / SLOTS), 32, i % SLOTS, 1), plain[i]);
  rig_free(r);
}
END_TEST

/* C(t, 16), plus an even multiple of each C(t - 8 + j, 2 j). It overwrites t. */
static void bit_polynomial(mpz_t out, mpz_t t) {
  static const char *const halves[] = {"37467368377605718078",
                                       "7549214920472031",
                                       "7976585902898",
                                       "30291338449",
                                       "0",
                                       "-4",
                                       "-5",
                                       "-66"};
  mpz_t half, binomial;
  mpz_inits(half, binomial, NULL);
  mpz_bin_ui(out, t, 16);
  mpz_sub_ui(t, t, 8);
  for (unsigned j = 0; j < HE_COUNT_OF(halves); j++, mpz_add_ui(t, t, 1)) {
    mpz_set_str(half, halves[j], 10);
    mpz_bin_ui(binomial, t, 2 * j);
    mpz_mul_2exp(binomial, binomial, 1);
    mpz_addmul(out, half, binomial);
  }
  mpz_clears(half, binomial, NULL);
}

/* The whole denoise by its definition, with full products and plain binomials. */
static void denoise_plainly(mpz_t out, const rig *r, const mpz_t c) {
  const uint8_t *key = r->stored[HE_EVAL_KEY];
  mpz_t modulus, t, x;
  mpz_inits(modulus, t, x, NULL);
  read_number(modulus, key, 1, 0, key + 32, LOW_BYTES, GAMMA - 1);
  mpz_setbit(modulus, GAMMA - 1);
  mpz_set_ui(t, mpz_odd_p(c) ? 24 : 8);
  for (int i = 0; i < HINTS; i++) {
    read_hint(x, r, (uint8_t)i);
    mpz_mul(x, x, c);
    mpz_fdiv_q_2exp(x, x, 8 * HINT_BYTES - 6);
    const long weight = (long)((mpz_fdiv_ui(x, 64) + 33) / 2 % 32) - 16;
    read_number(x, key, 16, (uint8_t)i, key + SUBSETS_AT + i * LOW_BYTES, LOW_BYTES, GAMMA - 1);
    mpz_mul_si(x, x, weight);
    mpz_add(t, t, x);
  }
  bit_polynomial(out, t);
  mpz_mod(out, out, modulus);
  mpz_clears(modulus, t, x, NULL);
}

/* The engine's truncated products round one weight in some 400,000 otherwise, at this length. */
START_TEST(a_denoise_is_its_definition) {
  rig *r = make_rig();
  mpz_t expected, view;
  mpz_init(expected);
  for (int round = 0; round < 4; round++) {
    uint8_t plain[SLOTS];
    random_bits(plain, SLOTS);
    const mp_limb_t *c = rig_encrypt(r, r->public_key, plain);
    denoise_plainly(expected, r, mpz_roinit_n(view, c, WHOLE_BYTES / 8));
    mpz_roinit_n(view, rig_apply(r, HE_GATE_DENOISE, 0, c), WHOLE_BYTES / 8);
    ck_assert_int_eq(mpz_cmp(expected, view), 0);
  }
  mpz_clear(expected);
  rig_free(r);
}
END_TEST

/* The fewest hints and the least rho give the least room. The polynomial is symmetric about 7.5. */
START_TEST(the_bit_polynomial_stays_under_the_denoised_bound) {
  enum { MOST = 16 * 15 * 65 + 24 };
  mpz_t t, value, bound;
  mpz_inits(t, value, bound, NULL);
  mpz_ui_pow_ui(bound, MOST + 15, 16);
  mpz_fdiv_q_ui(bound, bound, HE_FACTORIAL_16);
  for (long i = -MOST; i < 8; i++) {
    mpz_set_si(t, i);
    bit_polynomial(value, t);
    require(mpz_cmpabs(value, bound) <= 0 && mpz_odd_p(value) == ((i & 16) != 0), "t = %ld", i);
  }
  mpz_clears(t, value, bound, NULL);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, the_public_key_is_as_documented);
  tcase_add_test(tests, the_evaluation_key_is_as_documented);
  tcase_add_test(tests, secret_key_bits_are_as_documented);
  tcase_add_test(tests, a_denoise_is_its_definition);
  tcase_add_test(tests, the_bit_polynomial_stays_under_the_denoised_bound);
}
