/* Making three keys together. */
#include "api/evaluator.h"
#include "api/key.h"
#include "base/memory.h"
#include "engine/owner.h"

static he_status generate(he_evaluator *ev, he_key *keys[HE_EVAL_KEY + 1],
                          he_key **const wanted[HE_EVAL_KEY + 1], const he_params *params,
                          const he_seed *seed) {
  he_error *error = &ev->work.error;
  uint8_t *stored[HE_EVAL_KEY + 1] = {0};
  double bytes = 0;
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    bytes += wanted[kind] ? (double)params->key_bytes[kind] : 0;
  HE_TRY(he_memory_check(error, bytes, "making these keys"));
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    if (wanted[kind]) {
      HE_TRY(he_key_adopt(&keys[kind], params, kind, he_alloc(params->key_bytes[kind], 1), error));
      stored[kind] = keys[kind]->stored;
    }
  HE_TRY(he_owner_of(params)->keygen(stored, params, seed, &ev->work));
  return he_keys_set_fingerprint(keys, error);
}

he_status he_keygen(he_evaluator *ev, he_key **secret_key, he_key **public_key, he_key **eval_key,
                    const he_params *params) {
  HE_ENTER(ev, secret_key && params);
  he_key **const wanted[] = {NULL, secret_key, public_key, eval_key};
  he_key *keys[HE_EVAL_KEY + 1] = {0};
  he_seed seed;
  he_status status = he_evaluator_draw(ev, &seed);
  if (status == HE_OK)
    status = generate(ev, keys, wanted, params, &seed);
  he_wipe(&seed, sizeof seed);
  for (he_kind kind = HE_SECRET_KEY; kind <= HE_EVAL_KEY; kind++)
    if (status == HE_OK && wanted[kind])
      *wanted[kind] = keys[kind];
    else
      he_key_free(keys[kind]);
  return status;
}
