#include <math.h>
#include <stdlib.h>

#include "base/memory.h"
#include "lattice/rig.h"

enum { MOST_BITS = 4 * HE_TORUS_DEGREE };

static uint8_t plain[MOST_BITS];

static rig *set_up(void) {
  for (size_t i = 0; i < MOST_BITS; i++)
    plain[i] = random_word() & 1;
  return rig_new(tiny_lattice_params(), false);
}

START_TEST(the_owner_and_the_server_read_the_same_bits) {
  static const size_t counts[] = {1, 511, 512, 513, 1100};
  rig *r = set_up();
  r->work.threads = 2;
  for (size_t c = 0; c < HE_COUNT_OF(counts); c++) {
    const he_packed run = rig_encrypt_run(r, (he_kind)_i, plain, counts[c]);
    uint8_t found[MOST_BITS];
    double noise_bits, largest = 1;
    ck_assert(r->owner->decrypt(r->keys[HE_SECRET_KEY], found, &noise_bits, &run, &r->work) ==
              HE_OK);
    ck_assert_mem_eq(found, plain, run.count);
    for (size_t i = 0; i < run.count; i++) {
      he_lattice_bit bit;
      rig_unpack(r, &bit, &run, i);
      require(rig_quarters(r, &bit) == plain[i], "bit %zu of %zu is wrong", i, run.count);
      largest = fmax(largest, fabs(rig_noise(r, &bit)));
    }
    ck_assert_double_eq(noise_bits, log2(largest));
    ck_assert_double_lt(noise_bits,
                        r->server->bound_bits(&r->params, r->params.fresh[run.packing]));
    free((void *)run.bytes);
  }
  rig_free(r);
}
END_TEST

static moments noise_of_run(rig *r, he_kind kind, double *noise) {
  const he_packed run = rig_encrypt_run(r, kind, plain, MOST_BITS);
  moments all = {0};
  for (size_t i = 0; i < run.count; i++) {
    he_lattice_bit bit;
    rig_unpack(r, &bit, &run, i);
    noise[i] = rig_noise(r, &bit) / r->params.tally[run.packing].bit_weight;
    /* Undoes the sign that the bit is added with. */
    if (kind == HE_PUBLIC_KEY && run.bytes[i / 512 * 8256 + 6144 + i % 512 / 8] >> i % 8 & 1)
      noise[i] = -noise[i];
    moments_add(&all, noise[i]);
  }
  free((void *)run.bytes);
  return all;
}

START_TEST(the_secret_key_adds_noise_of_its_own_to_each_bit) {
  rig *r = set_up();
  double noise[MOST_BITS] = {0};
  const moments all = noise_of_run(r, HE_SECRET_KEY, noise);
  ck_assert_double_eq_tol(moments_variance(&all), 16, 2.5);
  moments across_blocks = {0};
  for (size_t i = HE_TORUS_DEGREE; i < MOST_BITS; i++)
    moments_add(&across_blocks, noise[i] * noise[i - HE_TORUS_DEGREE]);
  ck_assert_double_lt(fabs(moments_bias(&across_blocks)), 5);
  rig_free(r);
}
END_TEST

/* Neighbours' noise is correlated, by the mean of the binary key. Their difference is free of that,
 * and has the variance 2 (1536 / 2 + 768 / 2 + 1) 16; a third goes if the mask gets no noise. */
START_TEST(the_public_key_adds_the_noise_that_it_should) {
  rig *r = set_up();
  double noise[MOST_BITS] = {0};
  const moments all = noise_of_run(r, HE_PUBLIC_KEY, noise);
  ck_assert_double_lt(sqrt(moments_variance(&all)), HE_LATTICE_FINE_PUBLIC_DEVIATION >> 10);
  moments differences = {0};
  for (size_t i = 1; i < MOST_BITS; i++)
    if (i % HE_TORUS_DEGREE)
      moments_add(&differences, noise[i] - noise[i - 1]);
  ck_assert_double_eq_tol(moments_variance(&differences) / (2 * 1153 * 16), 1, 0.2);
  rig_free(r);
}
END_TEST

START_TEST(no_two_encryptions_or_blocks_share_a_mask) {
  rig *r = set_up();
  he_lattice_bit bits[4];
  for (size_t i = 0; i < 4; i += 2) {
    const he_packed run = rig_encrypt_run(r, (he_kind)_i, plain, MOST_BITS);
    rig_unpack(r, &bits[i], &run, 0);
    rig_unpack(r, &bits[i + 1], &run, HE_TORUS_DEGREE);
    free((void *)run.bytes);
  }
  /* Not even nearly: a difference of small noise would give the plain bits away. */
  for (size_t i = 0; i < 4; i++)
    for (size_t j = 0; j < i; j++) {
      moments difference = {0};
      for (size_t w = 0; w < HE_LATTICE_LARGE; w++)
        moments_add(&difference, ldexp((int32_t)(bits[i].mask[w] - bits[j].mask[w]), -32));
      ck_assert_double_eq_tol(moments_variance(&difference), 1.0 / 12, 0.01);
    }
  rig_free(r);
}
END_TEST

START_TEST(results_depend_on_the_seed_alone) {
  enum { BYTES = 1 << 17 };
  static uint8_t made[2][5][BYTES];
  rig *r = set_up();
  const he_seed seed = random_seed();
  for (size_t i = 0; i < 2; i++) {
    he_work work = he_work_default();
    work.threads = i ? 3 : 1;
    work.portable = i;
    uint8_t *const keys[] = {NULL, made[i][0], made[i][1], made[i][2]};
    ck_assert(r->owner->keygen(keys, &r->params, &seed, &work) == HE_OK);
    for (he_kind kind = HE_SECRET_KEY; kind <= HE_PUBLIC_KEY; kind++)
      ck_assert(r->owner->encrypt(r->keys[kind], r->params.encrypted_by[kind], made[i][2 + kind],
                                  plain, MOST_BITS, &seed, &work) == HE_OK);
  }
  ck_assert(memcmp(made[0], made[1], sizeof made[0]) == 0);
  uint8_t *const secret_alone[] = {NULL, made[1][1], NULL, NULL};
  ck_assert(r->owner->keygen(secret_alone, &r->params, &seed, &r->work) == HE_OK);
  ck_assert_mem_eq(made[1][1], made[0][0], r->params.key_bytes[HE_SECRET_KEY]);
  rig_free(r);
}
END_TEST

static bool stop(void *context, double done) {
  (void)context, (void)done;
  return false;
}

START_TEST(long_calls_can_be_cancelled) {
  rig *r = set_up();
  const he_seed seed = random_seed();
  void *key = NULL;
  r->work.progress = stop;
  r->work.threads = (unsigned)_i;
  ck_assert(r->server->open(&key, &r->params, r->stored[HE_EVAL_KEY], &r->work) ==
            HE_ERR_CANCELLED);
  ck_assert_ptr_null(key);
  ck_assert(r->owner->keygen(r->stored, &r->params, &seed, &r->work) == HE_ERR_CANCELLED);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, the_owner_and_the_server_read_the_same_bits, HE_SECRET_KEY,
                      HE_PUBLIC_KEY + 1);
  tcase_add_test(tests, the_secret_key_adds_noise_of_its_own_to_each_bit);
  tcase_add_test(tests, the_public_key_adds_the_noise_that_it_should);
  tcase_add_loop_test(tests, no_two_encryptions_or_blocks_share_a_mask, HE_SECRET_KEY,
                      HE_PUBLIC_KEY + 1);
  tcase_add_test(tests, results_depend_on_the_seed_alone);
  tcase_add_loop_test(tests, long_calls_can_be_cancelled, 1, 3);
}
