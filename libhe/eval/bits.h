/* A run of stored bits with their noise bounds: how ciphertexts rest between circuits. */
#ifndef HE_EVAL_BITS_H
#define HE_EVAL_BITS_H

#include "base/bytes.h"
#include "engine/params.h"

/* It borrows its bytes. In a dry run it has only bounds, and packed.bytes is NULL. */
typedef struct {
  he_packed packed;
  const uint8_t *bounds; /* stored; one for all the bits if they are fresh */
} he_bits;

/* Of a slice, this is the slice's own; he_stored_input_bound has that of a slot as a bit. */
he_bound he_bits_bound(const he_bits *bits, size_t index);
/* Runs that tallies can sum have independent noise, unless this is the same for both. It is 0 for
 * any other run, and in a dry run on declared inputs. */
uint64_t he_bits_id(const he_bits *bits, const he_params *params);
/* log2 of the largest bound: in a sliced run, that of a slot as a bit. */
double he_bits_noise(const he_bits *bits, const he_params *params);

/* Items [first, first + count) of a run of results, borrowed. */
he_bits he_bits_part(const he_bits *bits, const he_params *params, size_t first, size_t count);

/* Reads `count` bits, at least one, and checks their bounds. */
he_status he_bits_read(he_bits *out, he_reader *reader, const he_params *params, uint64_t count,
                       bool bounds_only, he_error *error);
/* Writes all of a fresh run but its ciphertexts, and returns the room for them; NULL after a
 * failure. */
uint8_t *he_bits_begin(he_buffer *out, const he_params *params, he_packing packing, size_t count,
                       bool bounds_only);
/* Makes the fresh run of `count` bits that ends `out` short, if its packing has such a form. It
 * began at byte `start`. */
void he_bits_shorten(he_buffer *out, size_t start, size_t count, const he_params *params);
void he_bits_write(he_buffer *out, const he_bits *bits, const he_params *params);

/* A run that owns its bytes. Starts zeroed; release `stored`, even after a failure. */
typedef struct {
  he_buffer stored;
  he_bits bits;
} he_owned_bits;

he_status he_bits_copy(he_owned_bits *out, const he_bits *bits, const he_params *params,
                       he_error *error);

#endif
