/* Reads the stored forms as docs/lattice-engine.md specifies them, with none of the engine's own
 * constants or readers, and checks the noise that is left. */
#include <math.h>
#include <stdlib.h>

#include "base/endian.h"
#include "lattice/rig.h"

enum { SMALL = 6, ROWS = 8 * SMALL, BITS = 600, MOST_STREAMS = 3 + 6144 + ROWS + BITS };

static uint32_t secret[1536];
/* The first words of each mask that was expanded. */
static uint64_t openings[MOST_STREAMS];
static size_t streams;

static rig *set_up(void) {
  rig *r = rig_new(params_with_dimension(SMALL), false);
  for (size_t i = 0; i < 1536; i++)
    secret[i] = (r->stored[HE_SECRET_KEY][i / 8] >> i % 8) & 1;
  return r;
}

static void expand(uint32_t mask[1536], const uint8_t *stored, uint32_t domain, size_t index) {
  he_seed seed;
  memcpy(seed.bytes, stored, 32);
  he_stream stream;
  he_stream_open(&stream, &seed);
  he_stream_seek(&stream, domain, index, 0);
  he_stream_read_u32(&stream, mask, 1536);
  require(he_stream_close(&stream, NULL) == HE_OK && streams < MOST_STREAMS, "cannot expand");
  openings[streams++] = (uint64_t)mask[0] << 32 | mask[1];
}

static uint32_t dot(const uint32_t *a, const uint32_t *b, size_t count) {
  uint32_t sum = 0;
  for (size_t i = 0; i < count; i++)
    sum += a[i] * b[i];
  return sum;
}

/* Coefficient j of the sum of three polynomials times the secret's. */
static uint32_t module_product(const uint32_t mask[1536], size_t j) {
  uint32_t sum = 0;
  for (size_t first = 0; first < 1536; first += 512)
    for (size_t i = 0; i < 512; i++)
      sum += (i <= j ? mask[first + j - i] : -mask[first + 512 + j - i]) * secret[first + i];
  return sum;
}

static void check_noise(const moments *noise, double deviation) {
  ck_assert_double_eq_tol(moments_variance(noise) / (deviation * deviation), 1,
                          5 * sqrt(2 / noise->count));
  ck_assert_double_lt(fabs(moments_bias(noise)), 5);
}

static void check_public_key(const uint8_t *stored) {
  uint32_t mask[1536];
  moments noise = {0};
  for (size_t row = 0; row < 3; row++) {
    expand(mask, stored, 2, row);
    for (size_t j = 0; j < 512; j++)
      moments_add(&noise, (int32_t)(he_load_u32(stored + 32 + 2048 * row + 4 * j) -
                                    module_product(mask, j)));
  }
  check_noise(&noise, 4.001);
}

static void check_switch_rows(const uint8_t *stored, const uint32_t *small) {
  static double errors[6144];
  uint32_t mask[1536];
  moments noise = {0}, far_apart = {0};
  for (size_t row = 0; row < 6144; row++) {
    expand(mask, stored, 3, row);
    const uint32_t message = secret[row / 4] << (29 - 3 * (row % 4));
    errors[row] = (int32_t)(he_load_u32(stored + 32 + 4 * row) - dot(mask, small, SMALL) - message);
    moments_add(&noise, errors[row]);
    if (row >= 512)
      moments_add(&far_apart, errors[row] * errors[row - 512]);
  }
  check_noise(&noise, 78617);
  ck_assert_double_lt(fabs(moments_bias(&far_apart)), 5);
}

static void check_bootstrap_rows(const uint8_t *stored, const uint32_t *small) {
  uint32_t mask[1536];
  double above[512] = {0};
  moments noise = {0}, between_rows = {0};
  for (size_t row = 0; row < ROWS; row++) {
    expand(mask, stored, 4, row);
    const uint32_t weighted = small[row / 8] << (22 - 10 * (row / 4 % 2));
    for (size_t j = 0; j < 512; j++) {
      const uint32_t message = weighted * (row % 4 == 3 ? j == 0 : -secret[row % 4 * 512 + j]);
      const double error = (int32_t)(he_load_u32(stored + 24608 + 2048 * row + 4 * j) -
                                     module_product(mask, j) - message);
      moments_add(&noise, error);
      moments_add(&between_rows, error * above[j]);
      above[j] = error;
    }
  }
  check_noise(&noise, 4.001);
  ck_assert_double_lt(fabs(moments_bias(&between_rows)), 5);
}

static void check_secret_packing(const uint8_t *stored, const uint8_t *plain) {
  uint32_t mask[1536];
  moments noise = {0};
  for (size_t i = 0; i < BITS; i++) {
    if (i % 512 == 0)
      expand(mask, stored, 5, i / 512);
    moments_add(&noise, (int32_t)(he_load_u32(stored + 32 + 4 * i) - module_product(mask, i % 512) -
                                  ((uint32_t)plain[i] << 16)));
  }
  check_noise(&noise, 4.001);
}

static int compare_words(const void *a, const void *b) {
  return memcmp(a, b, sizeof(uint64_t));
}

START_TEST(seeded_forms_are_as_specified_and_use_no_mask_twice) {
  rig *r = set_up();
  const uint8_t plain[BITS] = {1, 0, 1, 1, [BITS - 1] = 1};
  const he_packed run = rig_encrypt_run(r, HE_SECRET_KEY, plain, BITS);
  check_public_key(r->stored[HE_PUBLIC_KEY]);
  check_switch_rows(r->stored[HE_EVAL_KEY], r->secrets.small);
  check_bootstrap_rows(r->stored[HE_EVAL_KEY], r->secrets.small);
  check_secret_packing(run.bytes, plain);
  qsort(openings, streams, sizeof *openings, compare_words);
  for (size_t i = 1; i < streams; i++)
    require(openings[i] != openings[i - 1], "two masks are the same");
  free((void *)run.bytes);
  rig_free(r);
}
END_TEST

START_TEST(no_stored_seed_is_the_secret_one) {
  rig *r = set_up();
  const he_seed seed = random_seed();
  uint8_t packed[36];
  ck_assert(r->owner->keygen(r->stored, &r->params, &seed, &r->work) == HE_OK);
  ck_assert(r->owner->encrypt(r->keys[HE_SECRET_KEY], HE_PACKED_FINE_SECRET, packed, &(uint8_t){1},
                              1, &seed, &r->work) == HE_OK);
  const uint8_t *seeds[] = {seed.bytes, r->stored[HE_SECRET_KEY], r->stored[HE_PUBLIC_KEY],
                            r->stored[HE_EVAL_KEY], packed};
  for (size_t i = 0; i < 5; i++)
    for (size_t j = 0; j < i; j++)
      ck_assert_mem_ne(seeds[i], seeds[j], 32);
  rig_free(r);
}
END_TEST

static void load_mask(uint32_t mask[1536], const uint8_t *bytes) {
  for (size_t i = 0; i < 1536; i++)
    mask[i] = he_load_u32(bytes + 4 * i);
}

START_TEST(public_and_whole_packings_are_as_specified) {
  rig *r = set_up();
  const uint8_t plain[BITS] = {1, 0, 1, 1, [BITS - 1] = 1};
  const he_packed run = rig_encrypt_run(r, HE_PUBLIC_KEY, plain, BITS);
  uint32_t mask[1536];
  for (size_t i = 0; i < BITS; i++) {
    const uint8_t *block = run.bytes + i / 512 * 8256;
    load_mask(mask, block);
    const uint32_t sign = block[6144 + i % 512 / 8] >> i % 8 & 1 ? UINT32_MAX : 1;
    const uint32_t phase =
        sign * (he_load_u32(block + 6208 + 4 * (i % 512)) - module_product(mask, i % 512));
    require(abs((int32_t)(phase - ((uint32_t)plain[i] << 20))) < 2000, "bit %zu is wrong", i);

    he_lattice_bit bit;
    uint8_t whole[6148];
    rig_unpack(r, &bit, &run, i);
    r->server->pack(r->keys[HE_EVAL_KEY], whole, &bit);
    load_mask(mask, whole);
    require(he_load_u32(whole + 6144) - dot(mask, secret, 1536) == phase << 10, "bit %zu changed",
            i);
  }
  free((void *)run.bytes);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, seeded_forms_are_as_specified_and_use_no_mask_twice);
  tcase_add_test(tests, no_stored_seed_is_the_secret_one);
  tcase_add_test(tests, public_and_whole_packings_are_as_specified);
}
