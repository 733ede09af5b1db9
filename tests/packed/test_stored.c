/* Reads the stored forms as docs/packed-engine.md gives them, with none of the engine's code. */
#include <fenv.h>
#include <math.h>

#include "base/endian.h"
#include "base/memory.h"
#include "packed/truth.h"

__extension__ typedef __int128 wide;

enum { ROW_BYTES = 98304, POLYNOMIAL_BYTES = 9 * ROW_BYTES, SAMPLES = 100 };

static int64_t prime_of(size_t i) {
  static const int64_t multiples[] = {52000, 51967, 51948, 51903, 51891,
                                      51868, 51855, 51852, 51840};
  return multiples[i] * 32768 * 65537 + 1;
}

static int64_t six_bytes(const uint8_t *bytes) {
  return he_load_u32(bytes) + ((int64_t)(bytes[4] + 256 * bytes[5]) << 32);
}

static int64_t centred(wide x, int64_t q) {
  const int64_t r = (int64_t)((x % q + q) % q);
  return r > q / 2 ? r - q : r;
}

static int64_t secret[SLOTS], c0[SLOTS], c1[SLOTS];

static void read_secret(const rig *r) {
  const uint8_t *bits = r->stored[HE_SECRET_KEY] + 192;
  for (size_t j = 0; j < 2 * SLOTS; j++)
    secret[j / 2] += (j % 2 ? -1 : 1) * (bits[j / 8] >> j % 8 & 1);
}

static void read_row(int64_t *out, const uint8_t *bytes) {
  for (size_t j = 0; j < SLOTS; j++)
    out[j] = six_bytes(bytes + 6 * j);
}

static void read_seeded(const uint8_t *run, size_t slice, size_t prime) {
  static uint8_t bytes[12 * SLOTS];
  read_row(c0, run + 32 + slice * POLYNOMIAL_BYTES + prime * ROW_BYTES);
  he_seed seed;
  memcpy(seed.bytes, run, 32);
  he_stream stream;
  he_stream_open(&stream, &seed);
  he_stream_seek(&stream, 7, 9 * slice + prime, 0);
  he_stream_read(&stream, bytes, sizeof bytes);
  ck_assert(he_stream_close(&stream, NULL) == HE_OK);
  for (size_t j = 0; j < SLOTS; j++)
    c1[j] = centred(six_bytes(bytes + 12 * j) + ((wide)six_bytes(bytes + 12 * j + 6) << 48),
                    prime_of(prime));
}

static wide times_secret(const int64_t *polynomial, size_t j) {
  int64_t sum = 0;
  for (size_t k = 0; k < SLOTS; k++)
    sum += k <= j ? polynomial[j - k] * secret[k] : -polynomial[SLOTS + j - k] * secret[k];
  return sum;
}

/* Coefficient j of the polynomial whose value at 9^(2i + 1) is slot i. 1/16384 is -4. */
static int64_t message_at(const uint8_t *slots, size_t j) {
  int64_t root = 1, sum = 0;
  for (size_t k = 0; k < 2 * SLOTS - j; k++)
    root = root * 9 % MODULUS;
  const int64_t step = root * root % MODULUS;
  for (size_t i = 0; i < SLOTS; i++, root = root * step % MODULUS)
    sum += slots[i] * root;
  return centred(-4 * sum, MODULUS);
}

/* Of the first coefficients of c0 + c1 s, less the slots' share, modulo one prime. */
static double deviation(size_t prime, const uint8_t *slots, bool less_square) {
  const int64_t q = prime_of(prime);
  double squares = 0;
  for (size_t j = 0; j < SAMPLES; j++) {
    const wide phase = c0[j] + times_secret(c1, j) - (less_square ? times_secret(secret, j) : 0);
    squares +=
        pow((double)centred(phase - (slots ? (q - 1) / MODULUS * message_at(slots, j) : 0), q), 2);
  }
  return sqrt(squares / SAMPLES);
}

START_TEST(keys_and_slices_are_as_documented) {
  rig *r = rig_new(tiny_packed_params(), false);
  read_secret(r);
  read_seeded(r->stored[HE_PUBLIC_KEY] + 6176, 0, 8);
  ck_assert_double_eq_tol(deviation(8, NULL, false), 3.2, 1);
  const uint8_t *eval_end = r->stored[HE_EVAL_KEY] + r->params.key_bytes[HE_EVAL_KEY];
  for (size_t prime = 4; prime < 6; prime++) {
    read_seeded(eval_end - 9 * POLYNOMIAL_BYTES - 32, 5, prime);
    ck_assert_double_eq_tol(deviation(prime, NULL, prime == 5), 3.2, 1);
  }

  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, NULL, 2, 0);
  const uint8_t *second = t.plain + SLOTS;
  read_seeded(t.encrypted.bits.packed.bytes, 1, 3);
  ck_assert_double_eq_tol(deviation(3, second, false), 3.2, 1);

  he_owned_bits run = rig_encrypt(r, HE_PACKED_SLICES_PUBLIC, t.plain, 2);
  read_row(c0, run.bits.packed.bytes + 2 * POLYNOMIAL_BYTES + 7 * ROW_BYTES);
  read_row(c1, run.bits.packed.bytes + 3 * POLYNOMIAL_BYTES + 7 * ROW_BYTES);
  ck_assert_double_eq_tol(deviation(7, second, false), 3.2 * sqrt(4.0 * SLOTS / 3), 140);

  he_slice_keep(&t.circuit, 0);
  he_slice_keep(&t.circuit, 1);
  he_slice_outputs out = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, NULL));
  read_row(c0, out.kept.bits.packed.bytes + 5 * ROW_BYTES);
  read_row(c1, out.kept.bits.packed.bytes + 7 * ROW_BYTES);
  ck_assert_double_eq_tol(deviation(1, second, false), 3.2, 1);
  outputs_clear(&out);
  he_buffer_clear(&run.stored);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

START_TEST(neither_kernel_nor_threads_nor_rounding_change_what_the_owner_makes) {
  rig *r = rig_new(tiny_packed_params(), false);
  const he_seed seed = random_seed();
  uint8_t *plain = random_slices(2), *made[2];
  const size_t part = r->params.key_bytes[HE_EVAL_KEY];
  for (size_t i = 0; i < 2; i++) {
    made[i] = he_alloc(5, part);
    r->work.portable = i;
    r->work.threads = i ? 2 : 1;
    fesetround(i ? FE_UPWARD : FE_TONEAREST);
    uint8_t *const keys[] = {NULL, made[i], made[i] + part, made[i] + 2 * part};
    require_ok(r, r->owner->keygen(keys, &r->params, &seed, &r->work));
    require_ok(r, r->owner->encrypt(r->keys[HE_SECRET_KEY], HE_PACKED_SLICES_SECRET,
                                    made[i] + 3 * part, plain, 2, &seed, &r->work));
    require_ok(r, r->owner->encrypt(r->keys[HE_PUBLIC_KEY], HE_PACKED_SLICES_PUBLIC,
                                    made[i] + 4 * part, plain, 2, &seed, &r->work));
  }
  ck_assert(memcmp(made[0], made[1], 5 * part) == 0);
  r->work.portable = false;
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_SECRET, plain, 2, 0);
  trial_total(&t, trial_xor(&t, 0, 1), NONE);
  trial_check(&t, r);
  ck_assert_int_eq(fegetround(), FE_UPWARD);
  trial_clear(&t);
  he_free(made[0]);
  he_free(made[1]);
  rig_free(r);
}
END_TEST

static he_status read_one(const he_params *params, he_packing packing, he_bound bound) {
  uint8_t bytes[9] = {(uint8_t)packing};
  he_store_u64(bytes + 1, bound);
  he_bits bits;
  he_error error;
  return he_bits_read(&bits, &(he_reader){bytes, sizeof bytes, false}, params, 1, true, &error);
}

START_TEST(bounds_out_of_range_and_slices_without_keys_are_refused) {
  const he_params params = tiny_packed_params(), unpacked = tiny_lattice_params();
  ck_assert(read_one(&params, HE_PACKED_SLICES_SECRET, 14 << 16) == HE_OK);
  ck_assert(read_one(&params, HE_PACKED_SLICES_PUBLIC, 23 << 16) == HE_OK);
  ck_assert(read_one(&params, HE_PACKED_SLICES_PUBLIC, 14 << 16) == HE_ERR_FORMAT);
  ck_assert(read_one(&params, HE_PACKED_SLICES, 24900403) == HE_OK);
  ck_assert(read_one(&params, HE_PACKED_SLICES, 24900404) == HE_ERR_FORMAT);
  ck_assert(read_one(&params, HE_PACKINGS, 0) == HE_ERR_FORMAT);
  for (he_packing packing = HE_PACKED_SLICES_SECRET; packing < HE_PACKINGS; packing++)
    ck_assert(read_one(&unpacked, packing, 0) == HE_ERR_FORMAT);
}
END_TEST

START_TEST(any_bytes_can_be_computed_on) {
  rig *r = rig_new(tiny_packed_params(), false);
  trial t;
  trial_begin(&t, r, HE_PACKED_SLICES_PUBLIC, NULL, 1, 1);
  uint8_t *bytes = (uint8_t *)t.encrypted.bits.packed.bytes;
  for (size_t i = 0; i < 2 * POLYNOMIAL_BYTES; i++)
    bytes[i] = i % ROW_BYTES < 600 ? 0xff : (uint8_t)random_word();
  he_slice_keep(&t.circuit, trial_and(&t, 0, 0));
  trial_total(&t, 0, 1);
  he_slice_outputs out = {0};
  require_ok(r, he_machine_run_slices(&r->machine, &out, &t.circuit, t.inputs, t.masks));
  for (size_t row = 0; row < 4; row++) {
    read_row(c0, out.kept.bits.packed.bytes + row * ROW_BYTES);
    for (size_t j = 0; j < SLOTS; j++)
      require(c0[j] < prime_of(row % 2), "a residue is out of range");
  }
  uint8_t *slots = he_alloc(SLOTS, 1);
  double noise;
  require_ok(
      r, r->owner->decrypt(r->keys[HE_SECRET_KEY], slots, &noise, &out.kept.bits.packed, &r->work));
  ck_assert_double_eq_tol(noise, 15, 0.1);
  for (size_t j = 0; j < SLOTS; j++)
    require(slots[j] <= 1, "a slot is no bit");
  he_free(slots);
  outputs_clear(&out);
  trial_clear(&t);
  rig_free(r);
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_test(tests, keys_and_slices_are_as_documented);
  tcase_add_test(tests, neither_kernel_nor_threads_nor_rounding_change_what_the_owner_makes);
  tcase_add_test(tests, bounds_out_of_range_and_slices_without_keys_are_refused);
  tcase_add_test(tests, any_bytes_can_be_computed_on);
}
