/* Keys and encryption: repeatable, cancellable, and refused when they are damaged. */
#include <stdlib.h>

#include "rig.h"

/* Enough that the product of the secrets takes the tuned path. */
enum { SLOTS = 12 };

static he_params slotted_params(void) {
  return custom_params(6, 640, 20011, 150, SLOTS);
}

static void allocate_keys(uint8_t *stored[HE_EVAL_KEY + 1], const he_params *params, int fill) {
  stored[0] = NULL;
  for (int kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    stored[kind] = memset(malloc(params->key_bytes[kind]), fill, params->key_bytes[kind]);
}

static void free_keys(uint8_t *stored[HE_EVAL_KEY + 1]) {
  for (int kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    free(stored[kind]);
}

START_TEST(keys_depend_on_the_seed_alone) {
  const he_params params = slotted_params();
  const he_seed seed = random_seed();
  uint8_t *stored[2][HE_EVAL_KEY + 1];
  for (int i = 0; i < 2; i++) {
    he_work work = he_work_default();
    work.threads = i ? 3 : 1;
    work.portable = i;
    allocate_keys(stored[i], &params, i);
    ck_assert_int_eq(he_integer_owner.keygen(stored[i], &params, &seed, &work), HE_OK);
  }
  for (int kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    ck_assert(memcmp(stored[0][kind], stored[1][kind], params.key_bytes[kind]) == 0);

  mpz_t secret;
  mpz_init(secret);
  for (size_t slot = 0; slot < SLOTS; slot++) {
    mpz_import(secret, 80, -1, 1, 0, 0, stored[0][HE_SECRET_KEY] + 80 * slot);
    ck_assert(mpz_sizeinbase(secret, 2) == 640 && mpz_probab_prime_p(secret, 25));
  }
  mpz_clear(secret);
  free_keys(stored[0]);
  free_keys(stored[1]);
}
END_TEST

START_TEST(runs_of_bits_decrypt_and_depend_on_the_seed_alone) {
  enum { COUNT = 150 };
  rig *r = rig_new(slotted_params(), true, 1);
  const he_packing packing = _i ? HE_PACKED_PUBLIC : HE_PACKED_SECRET;
  const void *key = _i ? r->public_key : r->secret_key;
  const size_t size = he_integer_engine.packed_bytes(&r->params, packing, COUNT);
  const he_seed seeds[] = {random_seed(), random_seed()};
  uint8_t plain[COUNT * SLOTS], found[COUNT * SLOTS], *bytes = malloc(3 * size);
  random_bits(plain, sizeof plain);
  for (unsigned i = 0; i < 3; i++) {
    r->work.threads = 1 + 2 * (i % 2);
    const he_packed run = {packing, COUNT, bytes + i * size};
    ck_assert_int_eq(he_integer_owner.encrypt(key, packing, bytes + i * size, plain, COUNT,
                                              &seeds[i / 2], &r->work),
                     HE_OK);
    ck_assert_int_eq(he_integer_owner.decrypt(r->secret_key, found, NULL, &run, &r->work), HE_OK);
    ck_assert(memcmp(found, plain, sizeof plain) == 0);
    mp_limb_t *last = rig_bit(r);
    ck_assert_int_eq(r->params.server->unpack(r->key, r->scratch, last, &run, COUNT - 1, 0), HE_OK);
    rig_expect(r, last, plain + (COUNT - 1) * SLOTS, r->params.fresh[packing]);
  }
  ck_assert(memcmp(bytes, bytes + size, size) == 0);
  ck_assert(memcmp(bytes + size - 8, bytes + 3 * size - 8, 8) != 0);
  free(bytes);
  rig_free(r);
}
END_TEST

/* The noise of a bit must fill its range: less would be a weaker key. */
START_TEST(fresh_noise_is_as_large_as_stated) {
  enum { COUNT = 200 };
  rig *r = rig_new(custom_params(70, 2700, 3000, 20, 1), false, 1);
  const he_seed seed = random_seed();
  uint8_t plain[COUNT] = {0};
  uint8_t *bytes = malloc(he_integer_engine.packed_bytes(&r->params, HE_PACKED_SECRET, COUNT));
  ck_assert_int_eq(he_integer_owner.encrypt(r->secret_key, HE_PACKED_SECRET, bytes, plain, COUNT,
                                            &seed, &r->work),
                   HE_OK);
  double noise_bits = 0;
  const he_packed run = {HE_PACKED_SECRET, COUNT, bytes};
  ck_assert_int_eq(he_integer_owner.decrypt(r->secret_key, plain, &noise_bits, &run, &r->work),
                   HE_OK);
  ck_assert(noise_bits > 70.8 && noise_bits <= 71);
  free(bytes);
  rig_free(r);
}
END_TEST

static int compare_limbs(const void *a, const void *b) {
  return memcmp(a, b, sizeof(mp_limb_t));
}

START_TEST(no_two_seeded_numbers_share_a_stream) {
  enum { BITS = 8, SAMPLES = 4096 };
  rig *r = rig_new(slotted_params(), true, 1);
  const he_shape *shape = r->shape;
  const uint8_t *eval_key = r->stored[HE_EVAL_KEY], plain[BITS * SLOTS] = {0};
  const size_t size = he_integer_engine.packed_bytes(&r->params, HE_PACKED_SECRET, BITS);
  uint8_t *runs = malloc(2 * size);
  for (size_t i = 0; i < 2; i++) {
    const he_seed seed = random_seed();
    ck_assert_int_eq(he_integer_owner.encrypt(r->secret_key, HE_PACKED_SECRET, runs + i * size,
                                              plain, BITS, &seed, &r->work),
                     HE_OK);
  }
  ck_assert_uint_eq(shape->rotations, 2);
  const he_seeded_set sets[] = {he_seeded_modulus(shape, eval_key),
                                he_seeded_hints(shape, eval_key),
                                he_seeded_subset(shape, eval_key, 0),
                                he_seeded_subset(shape, eval_key, 1),
                                he_seeded_subset(shape, eval_key, 2),
                                he_seeded_zeros(shape, r->stored[HE_PUBLIC_KEY]),
                                he_seeded_units(shape, r->stored[HE_PUBLIC_KEY]),
                                he_seeded_bits(shape, runs, BITS),
                                he_seeded_bits(shape, runs + size, BITS)};
  mp_limb_t *samples = calloc(SAMPLES, sizeof *samples);
  size_t count = 0;
  for (size_t s = 0; s < HE_COUNT_OF(sets); s++) {
    he_stream stream;
    he_stream_open(&stream, &sets[s].seed);
    for (size_t i = 0; i < sets[s].count; i++, count += 2) {
      require(count + 2 <= SAMPLES, "too many numbers");
      he_seeded_read(samples + count, &sets[s], &stream, i, 200, 2);
    }
    ck_assert_int_eq(he_stream_close(&stream, NULL), HE_OK);
  }
  qsort(samples, count, sizeof *samples, compare_limbs);
  for (size_t i = 1; i < count; i++)
    require(samples[i] != samples[i - 1], "two numbers share limbs");
  free(samples);
  free(runs);
  rig_free(r);
}
END_TEST

START_TEST(damaged_keys_are_refused) {
  rig *r = rig_new(slotted_params(), true, 1);
  uint8_t *secret = r->stored[HE_SECRET_KEY];
  void *key = NULL;
  if (_i == 0)
    secret[0] ^= 1;
  else if (_i == 1)
    secret[SLOTS * 80 - 1] &= 0x7f;
  else if (_i == 2)
    memcpy(secret, secret + 3 * 80, 80);
  else
    memset(secret, 0, SLOTS * 80);
  ck_assert_int_eq(he_integer_owner.open(&key, HE_SECRET_KEY, &r->params, secret, &r->work),
                   HE_ERR_FORMAT);
  r->stored[HE_PUBLIC_KEY][he_offset_of_modulus()] ^= 1;
  r->stored[HE_EVAL_KEY][he_offset_of_modulus()] ^= 1;
  ck_assert_int_eq(
      he_integer_owner.open(&key, HE_PUBLIC_KEY, &r->params, r->stored[HE_PUBLIC_KEY], &r->work),
      HE_ERR_FORMAT);
  ck_assert_int_eq(r->params.server->open(&key, &r->params, r->stored[HE_EVAL_KEY], &r->work),
                   HE_ERR_FORMAT);
  assert_contains(r->work.error.message, "damaged");
  ck_assert_ptr_null(key);
  rig_free(r);
}
END_TEST

START_TEST(damaged_ciphertexts_are_refused) {
  rig *r = rig_new(preset_params("paper-1024", 1), false, 1);
  uint8_t bytes[256], plain;
  const he_packed run = {HE_PACKED_WHOLE, 1, bytes};
  r->params.server->pack(r->key, bytes, ((he_integer_key *)r->key)->modulus);
  ck_assert_int_eq(r->params.server->unpack(r->key, r->scratch, rig_bit(r), &run, 0, 0),
                   HE_ERR_FORMAT);
  mpz_t noise;
  mpz_init(noise);
  mpz_setbit(noise, 1018);
  r->params.server->pack(r->key, bytes, rig_forge(r, &noise));
  ck_assert_int_eq(he_integer_owner.decrypt(r->secret_key, &plain, NULL, &run, &r->work),
                   HE_ERR_FORMAT);
  assert_contains(r->work.error.message, "more noise");
  mpz_clear(noise);
  rig_free(r);
}
END_TEST

typedef struct {
  double last, stop_at;
  int calls, calls_after_stop;
} listener;

static bool listen(void *context, double done) {
  listener *heard = context;
  require(done >= heard->last - 1e-9 && done <= 1 + 1e-9, "from %f to %f", heard->last, done);
  heard->calls_after_stop += heard->calls && heard->last >= heard->stop_at;
  heard->calls++;
  heard->last = done;
  return done < heard->stop_at;
}

START_TEST(keygen_reports_progress_and_can_be_cancelled) {
  static const double stops[] = {0, 0.5, 2};
  const he_params params = _i % 2 ? slotted_params() : custom_params(6, 640, 200000, 150, 1);
  const he_seed seed = random_seed();
  listener heard = {.stop_at = stops[_i / 2]};
  he_work work = he_work_default();
  work.threads = 2;
  work.progress = listen;
  work.progress_context = &heard;
  uint8_t *stored[HE_EVAL_KEY + 1];
  allocate_keys(stored, &params, 0);
  ck_assert_int_eq(he_integer_owner.keygen(stored, &params, &seed, &work),
                   heard.stop_at > 1 ? HE_OK : HE_ERR_CANCELLED);
  ck_assert_int_eq(heard.calls_after_stop, 0);
  ck_assert(heard.stop_at > 1 ? heard.calls > 5 && heard.last == 1 : heard.last < 1);
  free_keys(stored);
}
END_TEST

START_TEST(keys_too_large_for_memory_are_refused_at_once) {
  const he_params params = custom_params(8, HE_MAX_ETA, HE_MAX_GAMMA, HE_MAX_HINTS, HE_MAX_SLOTS);
  const he_seed seed = random_seed();
  he_work work = he_work_default();
  uint8_t untouched = 0, *const stored[] = {NULL, &untouched, &untouched, &untouched};
  void *key = NULL;
  ck_assert_int_eq(he_integer_owner.keygen(stored, &params, &seed, &work), HE_ERR_LIMIT);
  ck_assert_int_eq(params.server->open(&key, &params, &untouched, &work), HE_ERR_LIMIT);
  assert_contains(work.error.message, "MB of memory");
}
END_TEST

START_TEST(the_search_for_primes_stops_before_it_finds_one) {
  const he_params params = custom_params(6, 4096, 20000, 20, 1 + (unsigned)_i);
  const he_seed seed = random_seed();
  listener heard = {.stop_at = 0};
  he_work work = he_work_default();
  work.progress = listen;
  work.progress_context = &heard;
  uint8_t *stored[HE_EVAL_KEY + 1];
  allocate_keys(stored, &params, 0);
  ck_assert_int_eq(he_integer_owner.keygen(stored, &params, &seed, &work), HE_ERR_CANCELLED);
  ck_assert(heard.calls == 1 && heard.last == 0);
  free_keys(stored);
}
END_TEST

START_TEST(a_public_encryption_stops_within_a_bit) {
  rig *r = rig_new(custom_params(6, 640, 200000, 150, 1), true, 1 + (unsigned)_i);
  const size_t count = 1 + (size_t)_i;
  const he_seed seed = random_seed();
  const uint8_t plain[2] = {1, 1};
  const size_t size = he_integer_engine.packed_bytes(&r->params, HE_PACKED_PUBLIC, count);
  uint8_t *bytes = calloc(size, 1);
  listener heard = {.stop_at = 0.1};
  r->work.progress = listen;
  r->work.progress_context = &heard;
  ck_assert_int_eq(he_integer_owner.encrypt(r->public_key, HE_PACKED_PUBLIC, bytes, plain, count,
                                            &seed, &r->work),
                   HE_ERR_CANCELLED);
  assert_contains(r->work.error.message, "cancelled");
  ck_assert(heard.last < 0.4 && heard.calls_after_stop == 0);
  for (size_t i = 0; i < size; i++)
    require(bytes[i] == 0, "a partial sum was stored");
  free(bytes);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, keys_depend_on_the_seed_alone);
  tcase_add_loop_test(tests, runs_of_bits_decrypt_and_depend_on_the_seed_alone, 0, 2);
  tcase_add_test(tests, fresh_noise_is_as_large_as_stated);
  tcase_add_test(tests, no_two_seeded_numbers_share_a_stream);
  tcase_add_loop_test(tests, damaged_keys_are_refused, 0, 4);
  tcase_add_test(tests, damaged_ciphertexts_are_refused);
  tcase_add_loop_test(tests, keygen_reports_progress_and_can_be_cancelled, 0, 6);
  tcase_add_test(tests, keys_too_large_for_memory_are_refused_at_once);
  tcase_add_loop_test(tests, the_search_for_primes_stops_before_it_finds_one, 0, 2);
  tcase_add_loop_test(tests, a_public_encryption_stops_within_a_bit, 0, 2);
}
