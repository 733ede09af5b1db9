#include "shallow/table.h"

enum { MOST_HALF_BITS = HE_TABLE_MOST_BITS / 2, MOST_HALF = 1 << MOST_HALF_BITS };

/* Bit v says whether the value v of some bits is in it. */
typedef uint64_t value_set;

/* out[v] is whether the bits have the value v. */
static void indicate_values(he_shallow *b, he_literal_bit *out, const he_literal_bit *bits,
                            size_t count) {
  if (count <= 1) {
    out[0] = count ? he_bit_not(bits[0]) : HE_BIT_ONE;
    out[1] = count ? bits[0] : HE_BIT_ZERO;
    return;
  }
  const size_t split = count / 2;
  he_literal_bit low[MOST_HALF] = {0}, high[MOST_HALF] = {0};
  indicate_values(b, low, bits, split);
  indicate_values(b, high, bits + split, count - split);
  for (size_t value = 0; value >> count == 0; value++)
    out[value] = he_shallow_and(b, low[value % (1U << split)], high[value >> split]);
}

typedef struct {
  const he_literal_bit *bits;
  size_t count;
  he_literal_bit is[MOST_HALF];
} half;

/* A set that is just one of the bits needs no product. Any other is a sum over it or over the rest,
 * whichever is the quieter. */
static he_literal_bit indicate_set(he_shallow *b, const half *h, value_set set) {
  const unsigned values = 1U << h->count;
  for (size_t bit = 0; bit < h->count; bit++) {
    unsigned agreeing = 0;
    for (unsigned value = 0; value < values; value++)
      agreeing += (set >> value & 1) == (value >> bit & 1);
    if (agreeing == 0 || agreeing == values)
      return h->bits[bit] ^ (agreeing == 0);
  }
  const bool inverts = 2U * (unsigned)__builtin_popcountll(set) > values;
  he_bit_product terms[MOST_HALF];
  size_t count = 0;
  for (unsigned value = 0; value < values; value++)
    if ((set >> value & 1) != inverts)
      terms[count++] = (he_bit_product){1, h->is[value], HE_BIT_ONE};
  return he_shallow_sum(b, terms, count) ^ inverts;
}

/* Values of the high bits that have the same outputs share a product. */
static he_literal_bit output_bit(he_shallow *b, const half *low, const half *high,
                                 const int64_t *entries, size_t bit) {
  value_set patterns[MOST_HALF], highs[MOST_HALF] = {0};
  size_t count = 0;
  for (size_t upper = 0; upper >> high->count == 0; upper++) {
    value_set pattern = 0;
    for (size_t lower = 0; lower >> low->count == 0; lower++)
      pattern |= ((uint64_t)entries[upper << low->count | lower] >> bit & 1) << lower;
    size_t at = 0;
    while (at < count && patterns[at] != pattern)
      at++;
    count += at == count;
    patterns[at] = pattern;
    highs[at] |= (value_set)1 << upper;
  }
  he_bit_product terms[MOST_HALF];
  for (size_t i = 0; i < count; i++) {
    const he_literal_bit lower = indicate_set(b, low, patterns[i]);
    terms[i] = (he_bit_product){1, indicate_set(b, high, highs[i]), lower};
  }
  return he_shallow_sum(b, terms, count);
}

/* Each value of a half takes a product, and each of the high half one more for each output. A half
 * of 2^k bits is a level shallower than a wider one. */
static size_t low_bits(size_t bits, size_t outputs) {
  size_t most = 1, best = (bits + 1) / 2;
  while (most < best)
    most *= 2;
  for (size_t low = best + 1; low <= HE_MIN(HE_MIN(most, bits), MOST_HALF_BITS); low++)
    if ((1U << low) + ((outputs + 1) << (bits - low)) <
        (1U << best) + ((outputs + 1) << (bits - best)))
      best = low;
  return best;
}

he_shallow_word he_shallow_table(he_shallow *b, he_shallow_word index, const int64_t *entries,
                                 size_t width, bool is_signed) {
  if (!index.bits)
    return (he_shallow_word){NULL, width, is_signed};
  const size_t split = low_bits(index.count, width);
  half low = {index.bits, split, {0}}, high = {index.bits + split, index.count - split, {0}};
  indicate_values(b, low.is, low.bits, low.count);
  indicate_values(b, high.is, high.bits, high.count);
  const he_shallow_word out = he_shallow_word_new(b, width, is_signed);
  /* A set is quick to sum again, and large to hold until another table needs it. */
  b->scope = (uint32_t)b->circuit.node_count;
  for (size_t bit = 0; out.bits && bit < width; bit++)
    out.bits[bit] = output_bit(b, &low, &high, entries, bit);
  b->scope = 0;
  return out;
}
