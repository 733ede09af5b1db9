/* Nothing depends on the caller's rounding mode, and the caller keeps it. */
#include <fenv.h>

#include "base/memory.h"
#include "lattice/rig.h"

enum { THREADS = 2, PLAIN_BITS = 600 };

typedef struct {
  uint8_t *stored[HE_EVAL_KEY + 1], *packed;
  he_lattice_bit bit, denoised;
} results;

#define require_ok(call) require((call) == HE_OK, "%s", work->error.message)

static void set_mode(int mode) {
#pragma omp parallel num_threads(THREADS)
  (void)fesetround(mode);
  /* LLVM's OpenMP gives this thread its old mode back after a region. */
  (void)fesetround(mode);
}

static size_t packed_bytes(const he_params *params) {
  return params->engine->packed_bytes(params, HE_PACKED_FINE_PUBLIC, PLAIN_BITS);
}

static void encrypt_zeros(results *out, const he_params *params, const he_seed *seed,
                          he_work *work) {
  static const uint8_t plain[PLAIN_BITS];
  const he_owner *owner = he_owner_of(params);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    out->stored[kind] = he_alloc(params->key_bytes[kind], 1);
  out->packed = he_alloc(packed_bytes(params), 1);
  void *key = NULL;
  require_ok(owner->keygen(out->stored, params, seed, work));
  require_ok(owner->open(&key, HE_PUBLIC_KEY, params, out->stored[HE_PUBLIC_KEY], work));
  require_ok(
      owner->encrypt(key, HE_PACKED_FINE_PUBLIC, out->packed, plain, PLAIN_BITS, seed, work));
  owner->close(key);
}

static void denoise_one(results *out, const he_params *params, he_work *work) {
  const he_server *server = params->server;
  void *key = NULL;
  require_ok(server->open(&key, params, out->stored[HE_EVAL_KEY], work));
  void *scratch = server->scratch_new(key);
  const he_packed run = {HE_PACKED_FINE_PUBLIC, PLAIN_BITS, out->packed};
  const he_gate_call call = {.gate = HE_GATE_DENOISE, .in = {&out->bit}, .out = {&out->denoised}};
  require_ok(server->unpack(key, scratch, &out->bit, &run, 0, 0));
  require_ok(server->run(key, scratch, &call, 1));
  server->scratch_free(scratch);
  server->close(key);
}

static void expect_equal(const results *a, const results *b, const he_params *params) {
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    require(memcmp(a->stored[kind], b->stored[kind], params->key_bytes[kind]) == 0, "keys differ");
  require(memcmp(a->packed, b->packed, packed_bytes(params)) == 0, "encryptions differ");
  require(memcmp(a->denoised.mask, b->denoised.mask, HE_LATTICE_MASK_BYTES) == 0 &&
              a->denoised.body == b->denoised.body,
          "gates differ");
}

START_TEST(keys_encryptions_and_gates_are_equal_in_every_mode) {
  static const int modes[] = {FE_TONEAREST, FE_UPWARD, FE_DOWNWARD, FE_TOWARDZERO};
  static results found[HE_COUNT_OF(modes)];
  const he_params params = params_with_dimension(20);
  const he_seed seed = random_seed();
  he_work work = he_work_default();
  work.threads = THREADS;
  work.portable = _i;
  for (size_t i = 0; i < HE_COUNT_OF(modes); i++) {
    set_mode(modes[i]);
    encrypt_zeros(&found[i], &params, &seed, &work);
    denoise_one(&found[i], &params, &work);
    ck_assert_int_eq(fegetround(), modes[i]);
    expect_equal(&found[0], &found[i], &params);
  }
  set_mode(FE_TONEAREST);
  for (size_t i = 0; i < HE_COUNT_OF(modes); i++) {
    for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
      he_free(found[i].stored[kind]);
    he_free(found[i].packed);
  }
}
END_TEST

void add_tests(TCase *tests) {
  tcase_add_loop_test(tests, keys_encryptions_and_gates_are_equal_in_every_mode, 0, 2);
}
