/* Numbers as arrays of 64-bit limbs: stored, loaded and drawn at random. */
#ifndef HE_ENGINE_INTEGER_LIMBS_H
#define HE_ENGINE_INTEGER_LIMBS_H

#include "base/random.h"

/* Adds `term` to the number in x[0, limbs), modulo 2^(64 limbs). */
void he_limbs_add_signed(mp_limb_t *x, mp_size_t limbs, int64_t term);
void he_limbs_load(mp_limb_t *out, const uint8_t *bytes, size_t limbs);
void he_limbs_store(uint8_t *out, const mp_limb_t *x, size_t limbs);
/* Needs 0 <= x < 2^(64 limbs). */
void he_mpz_store(uint8_t *out, const mpz_t x, size_t limbs);
/* Uniform below 2^bits. */
void he_limbs_draw(mp_limb_t *out, he_stream *stream, uint64_t bits);
void he_mpz_draw(mpz_t out, he_stream *stream, uint64_t bits);
/* Uniform in [-2^rho, 2^rho). */
void he_mpz_draw_noise(mpz_t out, he_stream *stream, uint64_t rho);

static inline size_t he_limbs_for(uint64_t bits) {
  return (bits + 63) / 64;
}

static inline mp_limb_t he_top_limb_mask(uint64_t bits) {
  return GMP_NUMB_MAX >> (-bits % 64);
}

#endif
