#include "security/target.h"

#include "engine/integer/seeded.h"
#include "engine/owner.h"

#include <stdlib.h>

static he_status expand(mpz_t *out, const he_seeded_set *set, he_error *error) {
  const size_t limbs = he_limbs_for(set->bits);
  he_stream stream;
  he_stream_open(&stream, &set->seed);
  for (size_t index = 0; index < set->count; index++) {
    he_seeded_read(mpz_limbs_write(out[index], (mp_size_t)limbs), set, &stream, index, 0, limbs);
    mpz_limbs_finish(out[index], (mp_size_t)limbs);
  }
  return he_stream_close(&stream, error);
}

/* Encrypts alternate zeros and ones. */
static he_status encrypt_bits(uint8_t *packed, const he_params *params, const uint8_t *secret_key,
                              he_work *work) {
  uint8_t plain[TARGET_CIPHERTEXTS];
  for (size_t index = 0; index < TARGET_CIPHERTEXTS; index++)
    plain[index] = index % 2;
  const he_owner *owner = he_owner_of(params);
  he_seed seed;
  void *key = NULL;
  HE_TRY(he_seed_draw(&seed, &work->error));
  HE_TRY(owner->open(&key, HE_SECRET_KEY, params, secret_key, work));
  const he_status status = owner->encrypt(key, params->encrypted_by[HE_SECRET_KEY], packed, plain,
                                          TARGET_CIPHERTEXTS, &seed, work);
  owner->close(key);
  return status;
}

static he_status fill(target *out, const he_params *params, uint8_t *const keys[HE_EVAL_KEY + 1],
                      uint8_t *packed, he_work *work) {
  he_seed seed;
  HE_TRY(he_seed_draw(&seed, &work->error));
  HE_TRY(he_owner_of(params)->keygen(keys, params, &seed, work));
  HE_TRY(encrypt_bits(packed, params, keys[HE_SECRET_KEY], work));
  mpz_import(out->secret, params->key_bytes[HE_SECRET_KEY], -1, 1, 0, 0, keys[HE_SECRET_KEY]);

  const he_shape *shape = he_shape_of(params);
  const mp_size_t limbs = (mp_size_t)shape->limbs;
  HE_TRY(he_seeded_read_modulus(mpz_limbs_write(out->seen.modulus, limbs), shape, keys[HE_EVAL_KEY],
                                &work->error));
  mpz_limbs_finish(out->seen.modulus, limbs);
  const he_seeded_set hints = he_seeded_hints(shape, keys[HE_EVAL_KEY]);
  const he_seeded_set bits = he_seeded_bits(shape, packed, TARGET_CIPHERTEXTS);
  HE_TRY(expand(out->seen.hints, &hints, &work->error));
  return expand(out->seen.ciphertexts, &bits, &work->error);
}

bool target_open(bench_session *bench, target *out, const he_params *params) {
  const he_shape *shape = he_shape_of(params);
  exposed *seen = &out->seen;
  seen->numbers = (target_numbers){shape->rho, shape->eta, shape->gamma, shape->hints};
  seen->fraction_bits = 64 * shape->limbs + 63;
  seen->hints = app_zeroed(shape->hints, sizeof *seen->hints);
  mpz_inits(out->secret, seen->modulus, NULL);
  for (size_t index = 0; index < TARGET_CIPHERTEXTS; index++)
    mpz_init(seen->ciphertexts[index]);
  for (size_t hint = 0; hint < shape->hints; hint++)
    mpz_init(seen->hints[hint]);

  uint8_t *const keys[HE_EVAL_KEY + 1] = {
      [HE_SECRET_KEY] = app_zeroed(params->key_bytes[HE_SECRET_KEY], 1),
      [HE_EVAL_KEY] = app_zeroed(params->key_bytes[HE_EVAL_KEY], 1)};
  uint8_t *packed =
      app_zeroed(params->engine->packed_bytes(params, HE_PACKED_SECRET, TARGET_CIPHERTEXTS), 1);
  he_work work = he_work_default();
  const he_status status = fill(out, params, keys, packed, &work);
  free(packed);
  free(keys[HE_EVAL_KEY]);
  free(keys[HE_SECRET_KEY]);
  return status == HE_OK || BENCH_FAIL(bench, "%s", work.error.message);
}

void target_close(target *made) {
  for (size_t hint = 0; hint < made->seen.numbers.hints; hint++)
    mpz_clear(made->seen.hints[hint]);
  for (size_t index = 0; index < TARGET_CIPHERTEXTS; index++)
    mpz_clear(made->seen.ciphertexts[index]);
  mpz_clears(made->secret, made->seen.modulus, NULL);
  free(made->seen.hints);
}
