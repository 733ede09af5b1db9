/* Operations on each bit by itself, and counts of zeros. */
#include "arith/arith.h"

void he_arith_convert(he_builder *builder, he_word *out, const he_word *x) {
  he_word_assign(builder, out, he_view_of(x));
}

void he_arith_complement(he_builder *builder, he_word *out, const he_word *x) {
  HE_VERIFY(out != x);
  if (!he_word_begin(builder, out))
    return;
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] = he_circuit_not(builder->circuit, he_word_bit(x, i));
  he_word_finish(out);
}

static void each_bit(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                     he_wire (*gate)(he_circuit *, he_wire, he_wire)) {
  HE_VERIFY(out != x && out != y);
  if (!he_word_begin(builder, out))
    return;
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] = gate(builder->circuit, he_word_bit(x, i), he_word_bit(y, i));
  he_word_finish(out);
}

void he_arith_and(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  each_bit(builder, out, x, y, he_circuit_and);
}

void he_arith_or(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  each_bit(builder, out, x, y, he_circuit_or);
}

void he_arith_xor(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  each_bit(builder, out, x, y, he_circuit_xor);
}

void he_arith_merge(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  each_bit(builder, out, x, y, he_circuit_merge);
}

/* Bit j of a count is the parity of the multiples of 2^j that it reaches, so no adder is needed. */
static void count_zeros(he_builder *builder, he_word *out, const he_word *x, size_t bits,
                        bool from_top) {
  HE_VERIFY(out != x);
  if (!he_word_begin(builder, out))
    return;
  he_circuit *circuit = builder->circuit;
  he_wire reached = HE_ONE;
  for (size_t count = 1; count <= bits; count++) {
    const he_wire bit = he_word_bit(x, from_top ? bits - count : count - 1);
    reached = he_circuit_and(circuit, reached, he_circuit_not(circuit, bit));
    for (size_t j = 0; j < out->bits && count % ((size_t)1 << j) == 0; j++)
      out->wires[j] = he_circuit_xor(circuit, out->wires[j], reached);
  }
  he_word_finish(out);
}

void he_arith_leading_zeros(he_builder *builder, he_word *out, const he_word *x, size_t bits) {
  count_zeros(builder, out, x, bits, true);
}

void he_arith_trailing_zeros(he_builder *builder, he_word *out, const he_word *x, size_t bits) {
  count_zeros(builder, out, x, bits, false);
}
