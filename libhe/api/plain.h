/* Plain numbers on the owner's side: to and from the bits that engines encrypt. */
#ifndef HE_API_PLAIN_H
#define HE_API_PLAIN_H

#include "api/evaluator.h"
#include "base/type.h"

_Static_assert(sizeof(long) == sizeof(int64_t), "GMP's long must carry an int64_t");

/* HE_ERR_LIMIT if no type is wide enough. */
he_status he_plain_check_width(const mpz_t value, he_error *error);
/* A type is public, so where the parameters protect real data, a value that was given none has
 * this one whatever its size. */
#define HE_UNTYPED_SECURE "i64"
/* HE_ERR_RANGE if a value of so many two's-complement bits is too wide for that. */
he_status he_plain_check_untyped(size_t bits, he_error *error);
/* Bit i is the byte at plain[i * stride]. A NULL value is NA, or zeros if the type has no NA bit.
 */
void he_plain_split(uint8_t *plain, size_t stride, const he_type *type, mpz_srcptr value);
/* HE_ERR_NA, with no message, for NA. HE_ERR_FORMAT if the bits are no value of the type, as when a
 * ciphertext was tampered with. */
he_status he_plain_join(mpz_t out, const he_type *type, const uint8_t *plain, size_t stride,
                        he_error *error);

/* Appends `count` fresh bits or slices, as he_bits_read reads them. */
he_status he_plain_encrypt(he_evaluator *ev, he_buffer *out, const he_key *key, he_packing packing,
                           const uint8_t *plain, size_t count);
/* Replaces what `plain` holds with a byte for each slot of each bit. Release it with
 * he_plain_clear. `noise_bits` may be NULL. */
he_status he_plain_decrypt(he_evaluator *ev, he_buffer *plain, double *noise_bits,
                           const he_key *secret_key, const he_bits *bits);
/* Wipes. */
void he_plain_clear(he_buffer *plain);

#endif
