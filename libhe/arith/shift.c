/* Barrel shifters: a row of selections for each bit of the count. A public count folds away. */
#include "arith/arith.h"
#include "base/memory.h"

/* How many of a count's low bits move by less than `width`. */
static size_t stages_within(size_t width) {
  size_t stages = 0;
  while ((size_t)1 << stages < width)
    stages++;
  return stages;
}

/* 1 if the count has a bit set past the stages, and so moves everything out. */
static he_wire overflows(he_builder *builder, const he_word *count, size_t stages) {
  HE_VERIFY(!he_type_is_signed(&count->type));
  he_wire any = HE_ZERO;
  for (size_t j = stages; j < count->bits; j++)
    any = he_circuit_or(builder->circuit, any, he_word_bit(count, j));
  return any;
}

void he_arith_shift_left(he_builder *builder, he_word *out, const he_word *x,
                         const he_word *count) {
  HE_VERIFY(out != x && out != count);
  if (!he_word_begin(builder, out))
    return;
  const size_t stages = stages_within(out->bits);
  const he_wire gone = overflows(builder, count, stages);
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] = he_wire_select(builder, gone, HE_ZERO, he_word_bit(x, i));
  for (size_t j = 0; j < stages; j++) {
    const size_t step = (size_t)1 << j;
    for (size_t i = out->bits; i-- > 0;)
      out->wires[i] = he_wire_select(builder, he_word_bit(count, j),
                                     i < step ? HE_ZERO : out->wires[i - step], out->wires[i]);
  }
  he_word_finish(out);
}

void he_arith_shift_right(he_builder *builder, he_word *out, const he_word *x,
                          const he_word *count) {
  const he_view value = he_view_of(x);
  const he_wire sign = he_word_sign(x);
  const size_t width = value.count - value.is_signed, stages = stages_within(width);
  he_wire *wires = he_wires_new(builder, width + 1);
  if (wires) {
    for (size_t i = 0; i <= width; i++)
      wires[i] = he_view_at(value, i);
    /* The long steps come first, so that a narrow result needs few bits of the later ones. */
    for (size_t j = stages; j-- > 0;) {
      const size_t step = (size_t)1 << j;
      for (size_t i = 0; i < width; i++)
        wires[i] = he_wire_select(builder, he_word_bit(count, j), wires[HE_MIN(i + step, width)],
                                  wires[i]);
    }
    const he_wire gone = overflows(builder, count, stages);
    for (size_t i = 0; i < width; i++)
      wires[i] = he_wire_select(builder, gone, sign, wires[i]);
  }
  he_word_assign(builder, out, (he_view){wires, width + 1, true});
  he_free(wires);
}

/* Needs: room in `wires` for two rows. Gives the one that holds the result. */
static he_wire *rotate_rows(he_builder *builder, he_wire *wires, size_t bits, const he_word *count,
                            bool left) {
  he_wire *from = wires, *to = wires + bits;
  for (size_t j = 0; j < stages_within(bits); j++) {
    const size_t step = left ? bits - ((size_t)1 << j) : (size_t)1 << j;
    for (size_t i = 0; i < bits; i++)
      to[i] = he_wire_select(builder, he_word_bit(count, j), from[(i + step) % bits], from[i]);
    he_wire *done = to;
    to = from;
    from = done;
  }
  return from;
}

void he_arith_rotate(he_builder *builder, he_word *out, const he_word *x, size_t bits,
                     const he_word *count, bool left) {
  HE_VERIFY(!he_type_is_signed(&count->type));
  he_word modulus, reduced;
  he_word_init(&modulus);
  he_word_init(&reduced);
  mpz_set_ui(reduced.type.high, bits);
  he_word_constant(builder, &modulus, reduced.type.high);
  mpz_set_ui(reduced.type.high, bits - 1);
  he_arith_remainder(builder, &reduced, count, &modulus);

  he_wire *wires = he_wires_new(builder, 2 * bits);
  for (size_t i = 0; wires && i < bits; i++)
    wires[i] = he_word_bit(x, i);
  const he_wire *result = wires ? rotate_rows(builder, wires, bits, &reduced, left) : NULL;
  he_word_assign(builder, out, (he_view){result, bits, false});
  he_free(wires);
  he_word_clear(&modulus);
  he_word_clear(&reduced);
}
