/* Valgrind reports any branch or address that depends on undefined memory. This program runs itself
 * under it, with the secret key, the seed of all noise and the plain bits marked as undefined. */
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "lattice/rig.h"

#if __has_include(<valgrind/memcheck.h>) && !defined(__SANITIZE_ADDRESS__)
#include <valgrind/memcheck.h>

enum { BITS = 520, EXIT_REPORTED = 99 };

#define MARK_SECRET(memory, bytes) (void)VALGRIND_MAKE_MEM_UNDEFINED(memory, bytes)
#define MARK_PUBLIC(memory, bytes) (void)VALGRIND_MAKE_MEM_DEFINED(memory, bytes)

static void expect(bool condition) {
  if (!condition)
    exit(EXIT_FAILURE);
}

static he_seed secret_seed(void) {
  he_seed seed = random_seed();
  MARK_SECRET(&seed, sizeof seed);
  return seed;
}

/* Else the marks would have been lost on the way, and silence would prove nothing. */
static bool is_marked_secret(const uint8_t *byte) {
  uint8_t undefined = 0;
  return VALGRIND_GET_VBITS(byte, &undefined, 1) == 1 && undefined != 0;
}

static void encrypt_and_decrypt(const he_params *params, void *const keys[], he_kind kind,
                                he_packing packing, bool leak) {
  static uint8_t packed[2 * HE_BFV_POLYNOMIAL_BYTES];
  static uint8_t plain[HE_BFV_DEGREE], marked[HE_BFV_DEGREE], found[HE_BFV_DEGREE];
  const he_owner *owner = he_owner_of(params);
  const size_t count = he_packing_is_sliced(packing) ? 1 : BITS;
  const size_t bits = count * he_packing_slots(params, packing);
  for (size_t i = 0; i < bits; i++)
    plain[i] = marked[i] = random_word() & 1;
  MARK_SECRET(marked, sizeof marked);
  he_work work = he_work_default();
  const he_seed seed = secret_seed();
  const he_packed run = {packing, count, packed};
  for (int portable = 0; portable < 2; portable++) {
    work.portable = portable;
    expect(owner->encrypt(keys[kind], packing, packed, marked, count, &seed, &work) == HE_OK);
    MARK_PUBLIC(packed, sizeof packed);
    expect(owner->decrypt(keys[HE_SECRET_KEY], found, NULL, &run, &work) == HE_OK);
    expect(is_marked_secret(found));
    if (!leak)
      MARK_PUBLIC(found, sizeof found);
    for (size_t i = 0; i < bits; i++)
      expect(found[i] == plain[i]);
  }
}

static _Noreturn void run_marked(bool leak) {
  static uint8_t stored[HE_EVAL_KEY + 1][1 << 23];
  const he_params params = leak ? tiny_lattice_params() : tiny_packed_params();
  const he_owner *owner = he_owner_of(&params);
  he_work work = he_work_default();
  const he_seed seed = secret_seed();
  uint8_t *const out[] = {NULL, stored[HE_SECRET_KEY], stored[HE_PUBLIC_KEY], stored[HE_EVAL_KEY]};
  expect(params.key_bytes[HE_EVAL_KEY] <= sizeof stored[0]);
  expect(owner->keygen(out, &params, &seed, &work) == HE_OK);
  expect(is_marked_secret(stored[HE_SECRET_KEY]));
  expect(is_marked_secret(stored[HE_SECRET_KEY] + params.key_bytes[HE_SECRET_KEY] - 1));
  MARK_PUBLIC(stored[HE_PUBLIC_KEY], sizeof stored[0]);
  void *keys[HE_PUBLIC_KEY + 1];
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_PUBLIC_KEY; kind++) {
    expect(owner->open(&keys[kind], kind, &params, stored[kind], &work) == HE_OK);
    encrypt_and_decrypt(&params, keys, kind, params.encrypted_by[kind], leak);
    if (he_params_have_slices(&params))
      encrypt_and_decrypt(&params, keys, kind,
                          kind == HE_SECRET_KEY ? HE_PACKED_SLICES_SECRET : HE_PACKED_SLICES_PUBLIC,
                          leak);
  }
  owner->close(keys[HE_SECRET_KEY]);
  owner->close(keys[HE_PUBLIC_KEY]);
  exit(EXIT_SUCCESS);
}

static outcome run_under_valgrind(const char *mode) {
  return shell("HE_TEST_MARKED=%s valgrind -q --error-exitcode=%d \"$(readlink /proc/%d/exe)\"",
               mode, EXIT_REPORTED, (int)getpid());
}

START_TEST(no_branch_or_index_depends_on_a_secret) {
  const outcome result = run_under_valgrind("clean");
  ck_assert_msg(result.status == 0, "status %d: %.3000s", result.status, result.err);
}
END_TEST

START_TEST(a_branch_on_a_decrypted_bit_is_reported) {
  ck_assert_int_eq(run_under_valgrind("leak").status, EXIT_REPORTED);
}
END_TEST

void add_tests(TCase *tests) {
  const char *mode = getenv("HE_TEST_MARKED");
  if (mode)
    run_marked(strcmp(mode, "leak") == 0);
  if (shell("valgrind --version").status != 0)
    skip_all("valgrind is not installed");
  tcase_add_test(tests, no_branch_or_index_depends_on_a_secret);
  tcase_add_test(tests, a_branch_on_a_decrypted_bit_is_reported);
}
#else
void add_tests(TCase *tests) {
  (void)tests;
  skip_all("valgrind's headers are not installed, or a sanitizer is in its way");
}
#endif
