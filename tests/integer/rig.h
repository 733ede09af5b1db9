/* A set of keys, open on both sides, for tests that drive the engine's tables directly. */
#ifndef TESTS_INTEGER_RIG_H
#define TESTS_INTEGER_RIG_H

#include "base/memory.h"
#include "engine/integer/evaluation.h"
#include "engine/integer/integer.h"
#include "engine/owner.h"
#include "engine/server.h"
#include "support/random_seed.h"

extern const he_owner he_integer_owner;

typedef struct {
  he_params params;
  const he_shape *shape;
  he_work work;
  uint8_t *stored[HE_EVAL_KEY + 1];
  void *secret_key, *public_key;
  void *key, *scratch;
  /* Bits live until the rig is freed. */
  void **bits;
  size_t bit_count, bit_capacity;
} rig;

he_params preset_params(const char *name, unsigned slots);
he_params custom_params(uint64_t rho, uint64_t eta, uint64_t gamma, uint64_t hints, unsigned slots);
void random_bits(uint8_t *plain, size_t count);
/* Uniform below 2^bits. */
void random_integer(mpz_t out, uint64_t bits);

rig *rig_new(he_params params, bool with_public_key, unsigned threads);
void rig_free(rig *r);
/* Opens the evaluation key again, in another way. */
void rig_reopen(rig *r, bool portable, bool resident);

mp_limb_t *rig_bit(rig *r);
/* One bit, with a value for each slot. */
mp_limb_t *rig_encrypt(rig *r, const void *key, const uint8_t *plain);
/* Returns log2 of the noise. */
double rig_decrypt(rig *r, uint8_t *plain, const mp_limb_t *bit);
/* Checks the bit's slots, and that its true noise is within the bound. */
void rig_expect(rig *r, const mp_limb_t *bit, const uint8_t *plain, he_bound bound);
/* A random ciphertext whose noise in slot j is noise[j], made without the engine's help. */
mp_limb_t *rig_forge(rig *r, mpz_t *noise);
/* Runs a gate with one input and one output. */
mp_limb_t *rig_apply(rig *r, he_gate gate, uint32_t argument, const mp_limb_t *in);
/* Denoises ciphertexts whose noise is at or next to plus or minus the limit in every slot. */
void rig_denoise_at_limit(rig *r, size_t count);

#endif
