#include "engine/owner.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "engine/integer/keygen.h"
#include "engine/integer/public.h"
#include "engine/integer/secret.h"

typedef struct {
  he_kind kind;
  he_secret secret;
  he_public public_key;
} owner_key;

static void close_key(void *opened) {
  owner_key *key = opened;
  if (!key)
    return;
  he_secret_close(&key->secret);
  he_public_close(&key->public_key);
  he_free(key);
}

static he_status open_key(void **out, he_kind kind, const he_params *params, const uint8_t *stored,
                          he_work *work) {
  const he_shape *shape = he_shape_of(params);
  HE_TRY(he_memory_check(&work->error, he_secret_memory_bytes(shape, work->threads), "this key"));
  owner_key *key = he_alloc(1, sizeof *key);
  if (!key)
    return HE_FAIL_MEMORY(&work->error);
  key->kind = kind;
  const he_status status = kind == HE_SECRET_KEY
                               ? he_secret_open(&key->secret, shape, stored, work)
                               : he_public_open(&key->public_key, shape, stored, &work->error);
  if (status == HE_OK)
    *out = key;
  else
    close_key(key);
  return status;
}

typedef struct {
  const uint8_t *plain;
  size_t slots;
} plain_bits;

static void copy_plain(const void *context, uint8_t *plain, size_t index) {
  const plain_bits *bits = context;
  memcpy(plain, bits->plain + index * bits->slots, bits->slots);
}

static he_status encrypt_bits(const void *opened, he_packing packing, uint8_t *packed,
                              const uint8_t *plain, size_t count, const he_seed *seed,
                              he_work *work) {
  const owner_key *key = opened;
  if (packing == HE_PACKED_PUBLIC)
    return he_public_encrypt(&key->public_key, packed, plain, count, seed, work);

  he_seed public_seed;
  HE_TRY(he_seed_derive(&public_seed, seed, HE_DOMAIN_PUBLIC_SEED, 0, &work->error));
  memcpy(packed, public_seed.bytes, HE_SEED_BYTES);
  const plain_bits bits = {plain, key->secret.shape->slots};
  const he_sealing sealing = {.set = he_seeded_bits(key->secret.shape, packed, count),
                              .out = packed + HE_SEED_BYTES,
                              .shift = 1,
                              .plain = copy_plain,
                              .context = &bits};
  return he_secret_seal(&key->secret, &sealing, seed, work);
}

typedef struct {
  const he_secret *secret;
  const he_packed *run;
  uint8_t *plain;
  double *noise_bits; /* of each bit */
} decryption;

static he_status decrypt_range(void *context, he_range *range, he_error *error) {
  const decryption *job = context;
  const he_shape *shape = job->secret->shape;
  he_reducer reducer;
  HE_TRY(he_reducer_open(&reducer, job->secret, error));
  mp_limb_t *bit = he_alloc_aligned(shape->limbs, sizeof *bit);
  he_status status = bit ? HE_OK : HE_FAIL_MEMORY(error);
  for (size_t i = range->begin; i < range->end && status == HE_OK; i++) {
    status = he_seeded_read_bit(bit, shape, job->run, i, error);
    if (status == HE_OK)
      job->noise_bits[i] = he_secret_reveal(&reducer, job->plain + i * shape->slots, bit);
  }
  he_free(bit);
  he_reducer_close(&reducer);
  return status;
}

static he_status decrypt_bits(const void *opened, uint8_t *plain, double *noise_bits,
                              const he_packed *run, he_work *work) {
  const he_secret *secret = &((const owner_key *)opened)->secret;
  const he_shape *shape = secret->shape;
  decryption job = {secret, run, plain, he_alloc(run->count, sizeof(double))};
  if (!job.noise_bits)
    return HE_FAIL_MEMORY(&work->error);
  const size_t grain = he_range_grain(shape->limbs * shape->stored_limbs);
  const he_status status = he_run_ranges(decrypt_range, &job, run->count, grain, work);
  double largest = 0;
  for (size_t i = 0; i < run->count; i++)
    largest = fmax(largest, job.noise_bits[i]);
  he_free_secret(job.noise_bits, run->count * sizeof(double));
  HE_TRY(status);

  if (largest > (double)(shape->eta - HE_LIMIT_MARGIN_BITS))
    return HE_FAIL(&work->error, HE_ERR_FORMAT,
                   "a ciphertext has more noise than any bound allows: it is damaged, or was not "
                   "made under this key");
  if (noise_bits)
    *noise_bits = largest;
  return HE_OK;
}

const he_owner he_integer_owner = {
    .keygen = he_integer_keygen,
    .open = open_key,
    .close = close_key,
    .encrypt = encrypt_bits,
    .decrypt = decrypt_bits,
};
