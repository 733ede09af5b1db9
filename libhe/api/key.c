#include "api/key.h"

#include "base/memory.h"
#include "engine/owner.h"
#include "engine/registry.h"
#include "engine/server.h"

he_status he_key_adopt(he_key **out, const he_params *params, he_kind kind, uint8_t *stored,
                       he_error *error) {
  he_key *key = he_alloc(1, sizeof *key);
  he_key_expansion *expansion = he_alloc(1, sizeof *expansion);
  if (!stored || !key || !expansion || pthread_mutex_init(&expansion->lock, NULL) != 0) {
    he_free_secret(stored, params->key_bytes[kind]);
    he_free(expansion);
    he_free(key);
    return HE_FAIL_MEMORY(error);
  }
  *key = (he_key){.params = *params, .kind = kind, .stored = stored, .expansion = expansion};
  *out = key;
  return HE_OK;
}

void he_key_free(he_key *key) {
  if (!key)
    return;
  const he_params *params = &key->params;
  for (size_t i = 0; i < HE_COUNT_OF(key->expansion->opened); i++)
    if (key->expansion->opened[i])
      (key->kind == HE_EVAL_KEY ? params->server->close
                                : he_owner_of(params)->close)(key->expansion->opened[i]);
  (void)pthread_mutex_destroy(&key->expansion->lock);
  he_free(key->expansion);
  he_free_secret(key->stored, key->kind == HE_SECRET_KEY ? params->key_bytes[key->kind] : 0);
  he_free(key);
}

static he_status expand(void **out, const he_key *key, he_work *work) {
  const he_params *params = &key->params;
  /* It is a prelude to the caller's work, and takes up none of its progress. */
  he_work prelude = *work;
  prelude.progress_width = 0;
  void *opened = NULL;
  const he_status status =
      key->kind == HE_EVAL_KEY
          ? params->server->open(&opened, params, key->stored, &prelude)
          : he_owner_of(params)->open(&opened, key->kind, params, key->stored, &prelude);
  if (status == HE_OK)
    *out = opened;
  else
    work->error = prelude.error;
  return status;
}

he_status he_key_open(const void **out, const he_key *key, he_kind kind, he_work *work) {
  if (key->kind != kind)
    return HE_FAIL(&work->error, HE_ERR_KEY, "this is %s, and %s takes %s",
                   he_kind_phrase(key->kind), kind == HE_EVAL_KEY ? "computing" : "decrypting",
                   he_kind_phrase(kind));
  void **opened = &key->expansion->opened[work->portable];
  (void)pthread_mutex_lock(&key->expansion->lock);
  const he_status status = *opened ? HE_OK : expand(opened, key, work);
  *out = *opened;
  (void)pthread_mutex_unlock(&key->expansion->lock);
  return status;
}

he_status he_key_open_to_encrypt(const void **out, const he_key *key, he_work *work) {
  if (key->kind == HE_EVAL_KEY)
    return HE_FAIL(&work->error, HE_ERR_KEY,
                   "this is an evaluation key, and encrypting takes the secret or the public key");
  return he_key_open(out, key, key->kind, work);
}

he_status he_key_check_owns(const he_key *key, he_keyed object, he_error *error) {
  const he_status status =
      he_check_same_keys(object, (he_keyed){&key->fingerprint, &key->params, "this one"}, error);
  if (status != HE_OK)
    he_error_prefix(error, "wrong key");
  return status;
}

static he_status put_digest(he_key_digests *digests, const he_key *key, he_error *error) {
  const he_span bytes = {key->stored, key->params.key_bytes[key->kind]};
  return he_digest_of(&digests->of[key->kind - HE_SECRET_KEY], &bytes, 1, error);
}

static he_status fingerprint_of(he_fingerprint *out, const he_params *params,
                                const he_key_digests *digests, he_error *error) {
  static const char purpose[] = "libhe fingerprint 2";
  uint8_t stored[HE_PARAMS_STORED_BYTES];
  he_params_encode(stored, params);
  const he_span pieces[] = {
      {purpose, sizeof purpose}, {stored, sizeof stored}, {digests, sizeof *digests}};
  he_digest digest;
  HE_TRY(he_digest_of(&digest, pieces, HE_COUNT_OF(pieces), error));
  *out = he_fingerprint_of(digest.bytes, true);
  return HE_OK;
}

he_status he_key_check_fingerprint(const he_key *key, he_error *error) {
  he_key_digests digests = key->digests;
  he_fingerprint computed;
  HE_TRY(put_digest(&digests, key, error));
  HE_TRY(fingerprint_of(&computed, &key->params, &digests, error));
  if (!he_fingerprint_equal(&computed, &key->fingerprint))
    return HE_FAIL(error, HE_ERR_FORMAT,
                   "it is not the key that its fingerprint names, so it was altered: get it again "
                   "from its owner");
  return HE_OK;
}

he_status he_keys_set_fingerprint(he_key *const keys[HE_EVAL_KEY + 1], he_error *error) {
  he_key_digests digests = {0};
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    if (keys[kind])
      HE_TRY(put_digest(&digests, keys[kind], error));
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    if (keys[kind]) {
      keys[kind]->digests = digests;
      HE_TRY(fingerprint_of(&keys[kind]->fingerprint, &keys[kind]->params, &digests, error));
    }
  return HE_OK;
}

he_kind he_key_kind(const he_key *key) {
  return key ? key->kind : 0;
}

const he_params *he_key_params(const he_key *key) {
  return key ? &key->params : NULL;
}

const char *he_key_fingerprint(const he_key *key) {
  return key ? key->fingerprint.text : NULL;
}
