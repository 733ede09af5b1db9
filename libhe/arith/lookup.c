/* A public table, read at an encrypted index.
 *
 * Each half of the index is decoded into wires of which just one is 1. A bit of the result is then
 * a sum, over the high half, of a product with a sum over the low half. The terms of those sums
 * exclude each other, so only the decoders and the products take denoises. */
#include "arith/arith.h"
#include "base/memory.h"

/* Longer sums would have to be denoised on the way. */
enum { MOST_LOW_BITS = 6 };

/* Sets out[v], for v < 2^count, to whether the index has v in its `count` bits from `first`. */
static void decode(he_circuit *circuit, he_wire *out, const he_word *index, size_t first,
                   size_t count) {
  out[0] = HE_ONE;
  for (size_t i = 0; i < count; i++) {
    const he_wire bit = he_word_bit(index, first + i);
    for (size_t v = 0, half = (size_t)1 << i; v < half; v++) {
      out[v + half] = he_circuit_and(circuit, out[v], bit);
      out[v] = he_circuit_and(circuit, out[v], he_circuit_not(circuit, bit));
    }
  }
}

/* As a balanced tree, so that sums share their parts. It overwrites the 2^bits wires. */
static he_wire merge_all(he_circuit *circuit, he_wire *wires, size_t bits) {
  while (bits-- > 0)
    for (size_t i = 0; i < (size_t)1 << bits; i++)
      wires[i] = he_circuit_merge(circuit, wires[2 * i], wires[2 * i + 1]);
  return wires[0];
}

/* The bit of the entry that `low` picks, among those whose bits lie `stride` apart from `first`. */
static he_wire pick(he_circuit *circuit, const he_wire *low, size_t low_bits, const he_word *table,
                    size_t first, size_t stride) {
  he_wire terms[1 << MOST_LOW_BITS] = {0};
  const size_t count = (size_t)1 << low_bits;
  size_t ones = 0;
  for (size_t v = 0; v < count; v++)
    ones += he_word_bit(table, first + v * stride) == HE_ONE;
  const he_wire rarer = 2 * ones > count ? HE_ZERO : HE_ONE;
  for (size_t v = 0; v < count; v++)
    terms[v] = he_word_bit(table, first + v * stride) == rarer ? low[v] : HE_ZERO;
  const he_wire sum = merge_all(circuit, terms, low_bits);
  return rarer == HE_ONE ? sum : he_circuit_not(circuit, sum);
}

void he_arith_lookup(he_builder *builder, he_word *out, const he_word *index, const he_word *table,
                     size_t entry_bits) {
  HE_VERIFY(!he_type_is_signed(&index->type) && he_type_is_constant(&table->type));
  he_circuit *circuit = builder->circuit;
  if (!he_word_begin(builder, out))
    return;
  /* One more low bit doubles that decoder, and halves the products. */
  size_t low_bits = 0;
  while (low_bits < HE_MIN(index->bits, MOST_LOW_BITS) &&
         (size_t)4 << low_bits < (out->bits + 2) << (index->bits - low_bits))
    low_bits++;
  const size_t high_bits = index->bits - low_bits, rows = (size_t)1 << high_bits;
  he_wire low[1 << MOST_LOW_BITS], *high = he_wires_new(builder, 2 * rows);
  if (!high)
    return;
  decode(circuit, low, index, 0, low_bits);
  decode(circuit, high, index, low_bits, high_bits);
  for (size_t bit = 0; bit < out->bits && !he_circuit_failed(circuit); bit++) {
    he_wire *products = high + rows;
    for (size_t row = 0; row < rows; row++)
      products[row] = he_circuit_and(
          circuit, high[row],
          pick(circuit, low, low_bits, table, (row << low_bits) * entry_bits + bit, entry_bits));
    out->wires[bit] = merge_all(circuit, products, high_bits);
  }
  he_word_finish(out);
  he_free(high);
}
