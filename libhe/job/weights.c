#include "job/weights.h"

#include "base/memory.h"

/* A term is its first bit in 4 bytes, its bits in 1 with this flag, the length of its weight in 1
 * and then the weight's magnitude, in words. */
enum { IS_NEGATIVE = 128, WORD_BYTES = 4 };

void he_weights_init(he_weights *out, unsigned places) {
  *out = (he_weights){.places = places};
  he_type_init(&out->range);
}

void he_weights_clear(he_weights *weights) {
  he_buffer_clear(&weights->terms);
  he_type_clear(&weights->range);
}

static uint64_t largest_number(unsigned bits) {
  return UINT64_MAX >> (64 - bits);
}

void he_weights_append(he_weights *weights, uint64_t first_bit, unsigned bits, const mpz_t weight) {
  weights->end_bit = first_bit + bits;
  if (mpz_sgn(weight) == 0)
    return;
  const size_t words = (mpz_sizeinbase(weight, 256) + WORD_BYTES - 1) / WORD_BYTES;
  he_buffer_put_u32(&weights->terms, (uint32_t)first_bit);
  he_buffer_put_u8(&weights->terms, (uint8_t)(bits | (mpz_sgn(weight) < 0 ? IS_NEGATIVE : 0)));
  he_buffer_put_u8(&weights->terms, (uint8_t)words);
  uint8_t *room = he_buffer_grow(&weights->terms, words * WORD_BYTES);
  if (room)
    (void)mpz_export(room, NULL, -1, WORD_BYTES, -1, 0, weight);
  weights->bit_count += bits;
  mpz_addmul_ui(mpz_sgn(weight) < 0 ? weights->range.low : weights->range.high, weight,
                largest_number(bits));
}

void he_weight_cursor_init(he_weight_cursor *out, const he_weights *weights) {
  *out = (he_weight_cursor){.reader = he_reader_of(&weights->terms)};
  mpz_init(out->weight);
}

bool he_weight_cursor_next(he_weight_cursor *cursor) {
  if (cursor->reader.left == 0)
    return false;
  cursor->first_bit = he_reader_u32(&cursor->reader);
  const uint8_t bits = he_reader_u8(&cursor->reader);
  const size_t words = he_reader_u8(&cursor->reader);
  mpz_import(cursor->weight, words, -1, WORD_BYTES, -1, 0,
             he_reader_take(&cursor->reader, words * WORD_BYTES));
  if (bits & IS_NEGATIVE)
    mpz_neg(cursor->weight, cursor->weight);
  cursor->bits = bits % IS_NEGATIVE;
  return true;
}

/* A rounded weight is off by at most a half, times the largest number that it weighs. */
static unsigned choose_guard_bits(const he_weights *weights, const mpz_t divisor) {
  he_weight_cursor term;
  he_weight_cursor_init(&term, weights);
  mpz_t error;
  mpz_init(error);
  while (he_weight_cursor_next(&term))
    if (!mpz_divisible_p(term.weight, divisor))
      mpz_add_ui(error, error, largest_number(term.bits));
  mpz_cdiv_q_2exp(error, error, 1);
  const size_t bits = mpz_sgn(error) ? mpz_sizeinbase(error, 2) + HE_SPARE_GUARD_BITS : 0;
  mpz_clears(error, term.weight, NULL);
  return (unsigned)bits;
}

void he_weights_rescale(he_weights *out, unsigned *guard_bits, const he_weights *weights,
                        unsigned places) {
  const unsigned shared = HE_MIN(places, weights->places);
  mpz_t factor, divisor, half;
  mpz_inits(factor, divisor, half, NULL);
  mpz_ui_pow_ui(divisor, 10, weights->places - shared);
  mpz_fdiv_q_2exp(half, divisor, 1);
  *guard_bits = choose_guard_bits(weights, divisor);
  mpz_ui_pow_ui(factor, 10, places - shared);
  mpz_mul_2exp(factor, factor, *guard_bits);
  he_weight_cursor term;
  he_weight_cursor_init(&term, weights);
  while (he_weight_cursor_next(&term)) {
    mpz_mul(term.weight, term.weight, factor);
    mpz_add(term.weight, term.weight, half);
    mpz_fdiv_q(term.weight, term.weight, divisor);
    he_weights_append(out, term.first_bit, term.bits, term.weight);
  }
  mpz_clears(factor, divisor, half, term.weight, NULL);
}
