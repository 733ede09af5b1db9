/* The owner's half of an engine. Only the API layer may include this. */
#ifndef HE_ENGINE_OWNER_H
#define HE_ENGINE_OWNER_H

#include "base/random.h"
#include "base/work.h"
#include "engine/params.h"

/* Results depend on the seed alone, never on the threads. Each seed is secret and is used once.
 * Plain bits are bytes of 0 or 1, with slot j of bit i at [i * slots + j], where the slots are
 * he_packing_slots. */
typedef struct {
  /* Fills stored[kind], of params->key_bytes[kind], for each kind of key. The public and the
   * evaluation key are skipped where that is NULL. */
  he_status (*keygen)(uint8_t *const stored[HE_EVAL_KEY + 1], const he_params *params,
                      const he_seed *seed, he_work *work);

  /* Expands a stored secret or public key. `params` and `stored` outlive it, and threads may share
   * it. HE_ERR_FORMAT if the bytes are no such key. */
  he_status (*open)(void **key, he_kind kind, const he_params *params, const uint8_t *stored,
                    he_work *work);
  /* Wipes. */
  void (*close)(void *key);

  /* The packing is what params->encrypted_by gives for the key's kind or, if there are slices, the
   * sliced one of that kind. */
  he_status (*encrypt)(const void *key, he_packing packing, uint8_t *packed, const uint8_t *plain,
                       size_t count, const he_seed *seed, he_work *work);
  /* Also sets *noise_bits, unless it is NULL, to log2 of the largest noise (0 for none). */
  he_status (*decrypt)(const void *secret_key, uint8_t *plain, double *noise_bits,
                       const he_packed *run, he_work *work);
} he_owner;

const he_owner *he_owner_of(const he_params *params);

#endif
