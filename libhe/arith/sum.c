#include "arith/tally.h"

void he_arith_sum(he_builder *builder, he_word *out, const he_term *terms, size_t count) {
  for (size_t i = 0; i < count; i++)
    HE_VERIFY(out != terms[i].x && out != terms[i].y);
  if (!he_word_begin(builder, out))
    return;
  he_tree tree = {.builder = builder, .width = out->bits};
  if (!he_type_is_constant(&out->type))
    he_tree_add_terms(&tree, terms, count);
  he_tree_use_tallies(&tree);
  he_tree_sum(&tree, out->wires);
  he_word_finish(out);
}

void he_arith_popcount(he_builder *builder, he_word *out, const he_word *x, size_t bits) {
  HE_VERIFY(out != x);
  if (!he_word_begin(builder, out))
    return;
  he_tree tree = {.builder = builder, .width = out->bits};
  for (size_t i = 0; i < bits; i++)
    he_tree_add_bit(&tree, he_word_bit(x, i), 0, false);
  he_tree_use_tallies(&tree);
  he_tree_sum(&tree, out->wires);
  he_word_finish(out);
}

void he_arith_abs(he_builder *builder, he_word *out, const he_word *x) {
  HE_VERIFY(out != x);
  if (!he_word_begin(builder, out))
    return;
  const he_view value = he_view_of(x);
  he_wires_negate_if(builder, out->wires, out->bits, value, he_word_sign(x));
  /* The magnitude needs no more bits than x, though a declared type may have them. */
  for (size_t i = value.count; i < out->bits; i++)
    out->wires[i] = HE_ZERO;
  he_word_finish(out);
}
