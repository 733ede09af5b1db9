/* A key: its stored bytes, and their expansion once something has needed it. */
#ifndef HE_API_KEY_H
#define HE_API_KEY_H

#include <pthread.h>

#include "base/work.h"
#include "engine/registry.h"

typedef struct {
  pthread_mutex_t lock;
  void *opened[2]; /* [portable] */
} he_key_expansion;

/* Of the stored bytes of three keys made together, secret key first; zeros for one never made. */
typedef struct {
  he_digest of[HE_EVAL_KEY];
} he_key_digests;

struct he_key {
  he_fingerprint fingerprint;
  he_params params;
  he_kind kind;
  he_key_digests digests; /* if the fingerprint binds */
  uint8_t *stored;
  he_key_expansion *expansion;
};

/* HE_ERR_KEY if the key is of another kind. */
he_status he_key_open(const void **out, const he_key *key, he_kind kind, he_work *work);
/* A secret or a public key. */
he_status he_key_open_to_encrypt(const void **out, const he_key *key, he_work *work);
/* HE_ERR_KEY unless the object belongs to the key. */
he_status he_key_check_owns(const he_key *key, he_keyed object, he_error *error);
/* For new keys, by kind; NULL for one that was not made. */
he_status he_keys_set_fingerprint(he_key *const keys[HE_EVAL_KEY + 1], he_error *error);
/* HE_ERR_FORMAT unless the key's bytes and its digests give its fingerprint. */
he_status he_key_check_fingerprint(const he_key *key, he_error *error);

/* A key with no fingerprint yet. It takes `stored`, even on failure. */
he_status he_key_adopt(he_key **out, const he_params *params, he_kind kind, uint8_t *stored,
                       he_error *error);

#endif
