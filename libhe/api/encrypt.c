/* Encrypting and decrypting one integer. */
#include <string.h>

#include "api/int.h"
#include "api/key.h"
#include "api/plain.h"
#include "base/fit.h"
#include "base/memory.h"
#include "table/layout.h"

/* A single value is the same in every slot, so that it can join every row of a table. */
static he_status encrypt_as(he_evaluator *ev, he_int *out, const he_key *key, const he_type *type,
                            const mpz_t value) {
  const size_t bits = he_type_bits(type);
  if (bits > HE_MAX_BITS)
    return HE_FAIL(&ev->work.error, HE_ERR_LIMIT,
                   "with its sign, the value is wider than the limit of %d bits", HE_MAX_BITS);
  HE_TRY(he_type_check_or_advise(type, value, &ev->work.error));
  const void *opened;
  he_packing packing;
  HE_TRY(he_key_open_to_encrypt(&opened, key, &ev->work));
  HE_TRY(he_layout_choose(&packing, ev->layout, &key->params, key->kind, bits, 1, &ev->work.error));
  const size_t slots = he_packing_slots(&key->params, packing);
  uint8_t *plain = he_alloc(bits, slots);
  if (!plain)
    return HE_FAIL_MEMORY(&ev->work.error);
  he_plain_split(plain, slots, type, value);
  for (size_t bit = 0; bit < bits; bit++)
    memset(plain + bit * slots, plain[bit * slots], slots);
  he_buffer stored = {0};
  he_status status = he_plain_encrypt(ev, &stored, key, packing, plain, bits);
  if (status == HE_OK)
    status =
        he_int_set_encrypted(out, &key->fingerprint, &key->params, type, &stored, &ev->work.error);
  he_buffer_clear(&stored);
  he_free_secret(plain, bits * slots);
  return status;
}

he_status he_encrypt_mpz(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                         const mpz_t value) {
  HE_ENTER(ev, out && key && value);
  HE_TRY(he_plain_check_width(value, &ev->work.error));
  he_type chosen;
  he_type_init(&chosen);
  he_type_set_fewest(&chosen, value);
  he_status status = HE_OK;
  if (!type && he_params_is_secure(&key->params)) {
    status = he_plain_check_untyped(he_type_bits(&chosen), &ev->work.error);
    type = HE_UNTYPED_SECURE;
  }
  if (status == HE_OK && type)
    status = he_type_parse(&chosen, type, &ev->work.error);
  if (status == HE_OK)
    status = encrypt_as(ev, out, key, &chosen, value);
  he_type_clear(&chosen);
  return status;
}

he_status he_encrypt(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                     int64_t value) {
  HE_ENTER(ev, out && key);
  mpz_t number;
  mpz_init_set_si(number, value);
  const he_status status = he_encrypt_mpz(ev, out, key, type, number);
  he_mpz_clear_secret(number);
  return status;
}

he_status he_encrypt_text(he_evaluator *ev, he_int *out, const he_key *key, const char *type,
                          const char *text) {
  HE_ENTER(ev, out && key && type && text);
  he_error *error = &ev->work.error;
  he_type parsed;
  mpz_t value;
  bool rounded;
  he_type_init(&parsed);
  mpz_init(value);
  he_status status = he_type_parse(&parsed, type, error);
  if (status == HE_OK)
    status = he_value_read_or_advise(value, &rounded, &parsed, text, (he_notation){0}, error);
  if (status == HE_OK)
    status = encrypt_as(ev, out, key, &parsed, value);
  he_mpz_clear_secret(value);
  he_type_clear(&parsed);
  return status;
}

/* Leaves `value` in any state on failure. `noise_bits` may be NULL. */
static he_status open_value(he_evaluator *ev, mpz_t value, double *noise_bits,
                            const he_key *secret_key, const he_int *x) {
  he_error *error = &ev->work.error;
  HE_TRY(he_int_check(x, error));
  if (x->state == HE_INT_PUBLIC) {
    mpz_set(value, x->type.low);
    return HE_OK;
  }
  HE_TRY(he_key_check_owns(secret_key, he_int_keyed(x, "the value"), error));
  he_buffer plain = {0};
  he_status status = he_plain_decrypt(ev, &plain, noise_bits, secret_key, &x->bits);
  if (status == HE_OK)
    status = he_plain_join(value, &x->type, plain.bytes,
                           he_packing_slots(&x->params, x->bits.packed.packing), error);
  he_plain_clear(&plain);
  return status == HE_ERR_NA ? HE_FAIL(error, HE_ERR_NA, "the value is NA") : status;
}

he_status he_decrypt_mpz(he_evaluator *ev, mpz_t out, const he_key *secret_key, const he_int *x) {
  HE_ENTER(ev, out && secret_key);
  mpz_t value;
  mpz_init(value);
  const he_status status = open_value(ev, value, NULL, secret_key, x);
  if (status == HE_OK)
    mpz_set(out, value);
  he_mpz_clear_secret(value);
  return status;
}

he_status he_decrypt(he_evaluator *ev, int64_t *out, const he_key *secret_key, const he_int *x) {
  HE_ENTER(ev, out && secret_key);
  mpz_t value;
  mpz_init(value);
  he_status status = open_value(ev, value, NULL, secret_key, x);
  if (status == HE_OK && !mpz_fits_slong_p(value))
    status = HE_FAIL(&ev->work.error, HE_ERR_RANGE,
                     "the value does not fit an int64_t: call he_decrypt_mpz");
  if (status == HE_OK)
    *out = mpz_get_si(value);
  he_mpz_clear_secret(value);
  return status;
}

static he_status print_value(char *out, size_t size, const he_type *type, const mpz_t value,
                             he_error *error) {
  char *text = he_type_value_text(type, value);
  if (!text)
    return HE_FAIL_MEMORY(error);
  const size_t length = strlen(text);
  if (length < size)
    memcpy(out, text, length + 1);
  he_free_secret(text, length);
  return length < size ? HE_OK
                       : HE_FAIL(error, HE_ERR_LIMIT, "the value is longer than its buffer");
}

he_status he_decrypt_text(he_evaluator *ev, char *out, size_t size, const he_key *secret_key,
                          const he_int *x) {
  HE_ENTER(ev, out && secret_key);
  mpz_t value;
  mpz_init(value);
  he_status status = open_value(ev, value, NULL, secret_key, x);
  if (status == HE_OK)
    status = print_value(out, size, &x->type, value, &ev->work.error);
  he_mpz_clear_secret(value);
  return status;
}

he_status he_noise_measure(he_evaluator *ev, double *out, const he_key *secret_key,
                           const he_int *x) {
  HE_ENTER(ev, out && secret_key);
  double noise_bits = 0;
  mpz_t value;
  mpz_init(value);
  he_status status = open_value(ev, value, &noise_bits, secret_key, x);
  if (status == HE_ERR_NA)
    status = HE_OK;
  if (status == HE_OK)
    *out = noise_bits;
  he_mpz_clear_secret(value);
  return status;
}
