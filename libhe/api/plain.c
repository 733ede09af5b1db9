#include "api/plain.h"

#include "api/key.h"
#include "base/memory.h"
#include "engine/owner.h"

he_status he_plain_check_width(const mpz_t value, he_error *error) {
  he_type type;
  he_type_init(&type);
  const bool is_short = mpz_sizeinbase(value, 2) <= HE_MAX_BITS;
  if (is_short)
    he_type_set_range(&type, value, value);
  const bool fits = is_short && he_type_bits(&type) <= HE_MAX_BITS;
  he_mpz_clear_secret(type.low);
  he_mpz_clear_secret(type.high);
  return fits ? HE_OK
              : HE_FAIL(error, HE_ERR_LIMIT, "the value is wider than the limit of %d bits",
                        HE_MAX_BITS);
}

he_status he_plain_check_untyped(size_t bits, he_error *error) {
  if (bits > 64)
    return HE_FAIL(error, HE_ERR_RANGE,
                   "the value does not fit " HE_UNTYPED_SECURE ", so it needs a type; choose one "
                   "from what it could be, since types are public");
  return HE_OK;
}

void he_plain_split(uint8_t *plain, size_t stride, const he_type *type, mpz_srcptr value) {
  const size_t bits = he_type_bits(type);
  for (size_t i = 0; i < bits; i++)
    plain[i * stride] = value && mpz_tstbit(value, i);
  if (type->nullable)
    plain[bits * stride] = !value;
}

he_status he_plain_join(mpz_t out, const he_type *type, const uint8_t *plain, size_t stride,
                        he_error *error) {
  const size_t bits = he_type_bits(type);
  const uint8_t negative = he_type_is_signed(type) & plain[(bits - 1) * stride];
  const mp_size_t count = (mp_size_t)(bits / GMP_NUMB_BITS + 1);
  mp_limb_t *limbs = mpz_limbs_write(out, count);
  mpn_zero(limbs, count);
  for (size_t i = 0; i < bits; i++)
    limbs[i / GMP_NUMB_BITS] |= (mp_limb_t)(plain[i * stride] ^ negative) << (i % GMP_NUMB_BITS);
  mpz_limbs_finish(out, count);
  if (negative)
    mpz_com(out, out);
  if (type->nullable && plain[bits * stride])
    return mpz_sgn(out) ? HE_FAIL(error, HE_ERR_FORMAT, "an NA decrypts with a value under it")
                        : HE_ERR_NA;
  if (!he_type_holds(type, out))
    return HE_FAIL(error, HE_ERR_FORMAT, "a value decrypts to a number outside its own type");
  return HE_OK;
}

he_status he_plain_encrypt(he_evaluator *ev, he_buffer *out, const he_key *key, he_packing packing,
                           const uint8_t *plain, size_t count) {
  const he_params *params = &key->params;
  const void *opened;
  HE_TRY(he_key_open_to_encrypt(&opened, key, &ev->work));
  /* The buffer doubles when it grows, and asking the system is too slow for every small run. */
  const uint64_t size = out->size + params->engine->packed_bytes(params, packing, count);
  if (size > out->capacity)
    HE_TRY(he_memory_check(&ev->work.error, 2 * (double)size, "encrypting this"));
  uint8_t *room = he_bits_begin(out, params, packing, count, false);
  if (!room)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_seed seed;
  he_status status = he_evaluator_draw(ev, &seed);
  if (status == HE_OK)
    status = he_owner_of(params)->encrypt(opened, packing, room, plain, count, &seed, &ev->work);
  he_wipe(&seed, sizeof seed);
  return status;
}

he_status he_plain_decrypt(he_evaluator *ev, he_buffer *plain, double *noise_bits,
                           const he_key *secret_key, const he_bits *bits) {
  const he_params *params = &secret_key->params;
  const void *opened;
  HE_TRY(he_key_open(&opened, secret_key, HE_SECRET_KEY, &ev->work));
  he_plain_clear(plain);
  uint8_t *room =
      he_buffer_grow(plain, bits->packed.count * he_packing_slots(params, bits->packed.packing));
  if (!room)
    return HE_FAIL_MEMORY(&ev->work.error);
  return he_owner_of(params)->decrypt(opened, room, noise_bits, &bits->packed, &ev->work);
}

void he_plain_clear(he_buffer *plain) {
  he_wipe(plain->bytes, plain->size);
  he_buffer_clear(plain);
}
