/* The schemes that run in this process, behind two interfaces. They exist to be timed: none is
 * hardened, and none may protect real data. */
#ifndef BENCH_SCHEMES_CIPHERS_CIPHERS_H
#define BENCH_SCHEMES_CIPHERS_CIPHERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { MESSAGE_BYTES = 100, MAX_CIPHERTEXT_BYTES = 2048 };

typedef struct {
  size_t size;
  uint8_t bytes[MAX_CIPHERTEXT_BYTES];
} ciphertext;

/* A scheme that carries a message, and computes nothing. */
typedef struct {
  /* `size` is the key's or the field's, in bits. NULL on failure. */
  void *(*keygen)(unsigned size);
  void (*release)(void *key);
  /* A key agreement replaces the message with the secret that it chose. */
  bool (*encrypt)(void *key, ciphertext *out, uint8_t message[MESSAGE_BYTES]);
  bool (*decrypt)(void *key, uint8_t message[MESSAGE_BYTES], const ciphertext *in);
  size_t carried_bytes;
} cipher;

extern const cipher aes_gcm_cipher, ecdh_cipher, ecies_cipher, rsa_cipher;
extern const cipher ec_elgamal_cipher, menezes_vanstone_cipher;

/* Every additive scheme here decrypts any sum of this many bits: three days in milliseconds. */
enum { ADDITIVE_SUM_BITS = 28 };

/* A scheme whose server can form weighted sums. */
typedef struct {
  void *(*keygen)(unsigned size);
  void (*release)(void *key);
  bool (*encrypt)(void *key, ciphertext *out, uint32_t value);
  /* Reads only the public part of the key. */
  bool (*weighted_sum)(void *key, ciphertext *out, const ciphertext *terms, const uint32_t *weights,
                       size_t count);
  bool (*decrypt)(void *key, uint64_t *value, const ciphertext *in);
  /* The same by two parties, who each hold a share of the key. NULL if it has no shares. */
  bool (*decrypt_in_shares)(void *key, uint64_t *value, const ciphertext *in);
} additive;

extern const additive paillier_additive, ec_elgamal_additive, residue_additive;

#endif
