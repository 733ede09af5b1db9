/* Integers in binary on slices, and their comparisons at a depth of log n. */
#ifndef HE_SHALLOW_WORD_H
#define HE_SHALLOW_WORD_H

#include "shallow/builder.h"

/* The builder owns its bits, which are NULL if all are too deep. */
typedef struct {
  he_literal_bit *bits; /* least significant first */
  size_t count;
  bool is_signed;
} he_shallow_word;

/* All zeros. */
he_shallow_word he_shallow_word_new(he_shallow *b, size_t count, bool is_signed);
/* Any bit, extended by sign or by zeros. */
he_literal_bit he_shallow_word_bit(he_shallow_word x, size_t index);
/* The greatest among its bits. */
double he_shallow_word_noise(const he_shallow *b, he_shallow_word x);
unsigned he_shallow_word_depth(const he_shallow *b, he_shallow_word x);

/* Whether all are 1, by joining the shallowest first. It overwrites them. Needs: count > 0. */
he_literal_bit he_shallow_all(he_shallow *b, he_literal_bit *bits, size_t count);
/* Removes the shallowest of the bits, and gives it. */
he_literal_bit he_shallow_take(const he_shallow *b, he_literal_bit *bits, size_t *count);

/* Each is 0 unless `gate` is 1. The gate is one more leaf of the tree, so it rarely costs a level.
 */
he_literal_bit he_shallow_less(he_shallow *b, he_shallow_word x, he_shallow_word y,
                               he_literal_bit gate);
he_literal_bit he_shallow_equal(he_shallow *b, he_shallow_word x, he_shallow_word y,
                                he_literal_bit gate);

#endif
