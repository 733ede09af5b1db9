#include "arith/word.h"

#include "base/memory.h"

void he_word_init(he_word *word) {
  he_type_init(&word->type);
  word->wires = NULL;
  word->bits = 1;
}

void he_word_clear(he_word *word) {
  he_type_clear(&word->type);
  he_free(word->wires);
  word->wires = NULL;
}

he_wire he_word_bit(const he_word *word, size_t index) {
  if (!word->wires)
    return HE_ZERO;
  HE_VERIFY(index > 0 || word->bits == he_type_bits(&word->type));
  if (index < word->bits)
    return word->wires[index];
  return he_type_is_signed(&word->type) ? word->wires[word->bits - 1] : HE_ZERO;
}

he_wire he_word_sign(const he_word *word) {
  return he_word_bit(word, word->bits);
}

he_view he_view_of(const he_word *word) {
  if (!word->wires)
    return (he_view){0};
  HE_VERIFY(word->bits == he_type_bits(&word->type));
  return he_view_trimmed((he_view){word->wires, word->bits, he_type_is_signed(&word->type)});
}

bool he_word_begin(he_builder *builder, he_word *out) {
  HE_VERIFY(mpz_cmp(out->type.low, out->type.high) <= 0);
  he_free(out->wires);
  out->bits = he_type_bits(&out->type);
  out->wires = he_wires_new(builder, out->bits);
  return out->wires != NULL;
}

/* Numbers in a range that does not span -1 and 0 share the leading bits of its ends. */
void he_word_finish(he_word *out) {
  const he_type *type = &out->type;
  for (size_t i = out->bits; out->wires && i-- > 0;) {
    const int bit = mpz_tstbit(type->low, i);
    if (bit != mpz_tstbit(type->high, i))
      break;
    out->wires[i] = bit ? HE_ONE : HE_ZERO;
  }
}

void he_word_assign(he_builder *builder, he_word *out, he_view x) {
  HE_VERIFY(!x.wires || x.wires != out->wires);
  if (!he_word_begin(builder, out))
    return;
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] = he_view_at(x, i);
  he_word_finish(out);
}

void he_word_constant(he_builder *builder, he_word *out, const mpz_t value) {
  he_type_set_range(&out->type, value, value);
  if (he_word_begin(builder, out))
    he_word_finish(out);
}

void he_word_of_wires(he_builder *builder, he_word *out, const he_type *type,
                      const he_wire *wires) {
  he_type_copy(&out->type, type);
  he_wire *old = out->wires; /* `wires` may be these */
  out->wires = NULL;
  if (he_word_begin(builder, out))
    for (size_t i = 0; i < out->bits; i++)
      out->wires[i] = wires[i];
  he_word_finish(out);
  he_free(old);
}

void he_word_input(he_builder *builder, he_word *out, const he_type *type) {
  he_type_copy(&out->type, type);
  if (he_word_begin(builder, out))
    for (size_t i = 0; i < out->bits; i++)
      out->wires[i] = he_circuit_input(builder->circuit);
  he_word_finish(out);
}

void he_word_output(he_builder *builder, const he_word *word, size_t bits) {
  for (size_t i = 0; i < bits; i++)
    he_circuit_output(builder->circuit, he_word_bit(word, i));
}

he_word *he_words_new(size_t count) {
  he_word *words = he_alloc(count, sizeof *words);
  for (size_t i = 0; words && i < count; i++)
    he_word_init(&words[i]);
  return words;
}

void he_words_free(he_word *words, size_t count) {
  for (size_t i = 0; words && i < count; i++)
    he_word_clear(&words[i]);
  he_free(words);
}
