/* The integer scheme laid open: its numbers as plain integers, and the somewhat homomorphic scheme,
 * which has no denoise and so works at any size. Only the API layer may include this. */
#ifndef HE_ENGINE_LABORATORY_H
#define HE_ENGINE_LABORATORY_H

#include "base/random.h"
#include "engine/params.h"

/* These fail on any other engine. The first gives slot 0's p of a secret key, and otherwise x0. */
he_status he_integer_of_key(mpz_t out, const he_params *params, he_kind kind, const uint8_t *stored,
                            he_error *error);
he_status he_integer_of_bit(mpz_t out, const he_params *params, const he_packed *run, size_t index,
                            he_error *error);

typedef struct {
  uint64_t rho, eta, gamma;
  mpz_t secret, modulus; /* p and x0 */
} he_somewhat_key;

he_status he_somewhat_check(uint64_t rho, uint64_t eta, uint64_t gamma, he_error *error);
/* Needs numbers that pass that check. */
void he_somewhat_keygen(he_somewhat_key *out, uint64_t rho, uint64_t eta, uint64_t gamma,
                        he_stream *stream);
void he_somewhat_key_clear(he_somewhat_key *key);
/* Also gives the noise that it drew. */
void he_somewhat_encrypt(mpz_t out, mpz_t noise, const he_somewhat_key *key, bool bit,
                         he_stream *stream);
/* c modulo p, between -p/2 and p/2. Its parity is the decryption. `out` may be c. */
void he_somewhat_noise(mpz_t out, const he_somewhat_key *key, const mpz_t c);
/* A NOT, a XOR, an AND or an adder over the integers, with no reduction. It serves ciphertexts
 * and their noises alike. */
void he_somewhat_gate(mpz_ptr const out[2], he_gate gate, mpz_srcptr const in[3]);

#endif
