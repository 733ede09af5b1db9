/* Any function of a few bits, at a depth of log n: each output is a sum of products of an indicator
 * of the high bits and an indicator of the low bits. */
#ifndef HE_SHALLOW_TABLE_H
#define HE_SHALLOW_TABLE_H

#include "shallow/word.h"

enum { HE_TABLE_MOST_BITS = 12 };

/* The low `width` bits, at most 64, of entries[index]. The index is unsigned. */
he_shallow_word he_shallow_table(he_shallow *b, he_shallow_word index, const int64_t *entries,
                                 size_t width, bool is_signed);

#endif
