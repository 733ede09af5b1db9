#include "engine/integer/limbs.h"

#include <string.h>

#include "base/endian.h"
#include "base/memory.h"

void he_limbs_add_signed(mp_limb_t *x, mp_size_t limbs, int64_t term) {
  if (term >= 0)
    mpn_add_1(x, x, limbs, (mp_limb_t)term);
  else
    mpn_sub_1(x, x, limbs, -(mp_limb_t)term);
}

void he_limbs_load(mp_limb_t *out, const uint8_t *bytes, size_t limbs) {
  for (size_t i = 0; i < limbs; i++)
    out[i] = he_load_u64(bytes + 8 * i);
}

void he_limbs_store(uint8_t *out, const mp_limb_t *x, size_t limbs) {
  for (size_t i = 0; i < limbs; i++)
    he_store_u64(out + 8 * i, x[i]);
}

void he_mpz_store(uint8_t *out, const mpz_t x, size_t limbs) {
  memset(out, 0, 8 * limbs);
  he_limbs_store(out, mpz_limbs_read(x), HE_MIN(mpz_size(x), limbs));
}

void he_limbs_draw(mp_limb_t *out, he_stream *stream, uint64_t bits) {
  const size_t limbs = he_limbs_for(bits);
  he_stream_read_u64(stream, (uint64_t *)out, limbs);
  out[limbs - 1] &= he_top_limb_mask(bits);
}

void he_mpz_draw(mpz_t out, he_stream *stream, uint64_t bits) {
  const mp_size_t limbs = (mp_size_t)he_limbs_for(bits);
  he_limbs_draw(mpz_limbs_write(out, limbs), stream, bits);
  mpz_limbs_finish(out, limbs);
}

void he_mpz_draw_noise(mpz_t out, he_stream *stream, uint64_t rho) {
  he_mpz_draw(out, stream, rho + 1);
  if (mpz_tstbit(out, rho)) {
    mpz_clrbit(out, rho);
    mpz_com(out, out);
  }
}
