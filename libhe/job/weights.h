/* Public weights for the stored bits of a row, in a few bytes each. */
#ifndef HE_JOB_WEIGHTS_H
#define HE_JOB_WEIGHTS_H

#include "base/bytes.h"
#include "base/type.h"

enum { HE_MAX_WEIGHED_BITS = 64, HE_MAX_WEIGHT_BITS = 512 };

struct he_weights {
  unsigned places;
  he_buffer terms;
  uint64_t end_bit;   /* past the last term */
  uint64_t bit_count; /* of the terms whose weight is not 0 */
  he_type range;      /* of the sum */
};

void he_weights_init(he_weights *out, unsigned places);
void he_weights_clear(he_weights *weights);
/* Needs: end_bit <= first_bit < 2^32, 1 <= bits <= HE_MAX_WEIGHED_BITS, and a weight of under 8,000
 * bits. A failure is remembered in `terms`. */
void he_weights_append(he_weights *weights, uint64_t first_bit, unsigned bits, const mpz_t weight);

/* Walks the terms in rising order. Clear `weight` afterwards. */
typedef struct {
  he_reader reader;
  uint64_t first_bit;
  unsigned bits;
  mpz_t weight;
} he_weight_cursor;

void he_weight_cursor_init(he_weight_cursor *out, const he_weights *weights);
bool he_weight_cursor_next(he_weight_cursor *cursor);

/* The rounding errors of a whole sum stay under 2^-HE_SPARE_GUARD_BITS of its last place. */
enum { HE_SPARE_GUARD_BITS = 11 };

/* Appends to `out` whole weights whose sum is in units of 10^-places * 2^-guard_bits. There are no
 * guard bits if the weights have no more places than that. */
void he_weights_rescale(he_weights *out, unsigned *guard_bits, const he_weights *weights,
                        unsigned places);

#endif
