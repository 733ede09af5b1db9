/* The owner's half of the packed engine. Keys are this engine's parts of the stored ones, and are
 * expanded in each call. No branch or index depends on a secret, a plain bit or noise. */
#ifndef HE_ENGINE_PACKED_OWNER_H
#define HE_ENGINE_PACKED_OWNER_H

#include "base/work.h"
#include "engine/packed/shape.h"

/* A public key, or the relinearisation key of an evaluation key. */
he_status he_bfv_make_key(uint8_t *out, he_kind kind, const uint8_t *secret_key,
                          const he_seed *seed, he_work *work);

/* As he_owner's. The key is the secret or the public one, as the packing says. */
he_status he_bfv_encrypt(const uint8_t *key, he_packing packing, uint8_t *packed,
                         const uint8_t *plain, size_t count, const he_seed *seed, he_work *work);
he_status he_bfv_decrypt(const uint8_t *secret_key, uint8_t *plain, double *noise_bits,
                         const he_packed *run, he_work *work);

#endif
