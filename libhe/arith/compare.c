/* Comparisons, and choices between two words. */
#include "arith/arith.h"
#include "base/memory.h"

/* The bits in which both can be written with the same signedness. */
static size_t common_bits(he_view x, he_view y) {
  const bool is_signed = x.is_signed || y.is_signed;
  return HE_MAX(x.count + (is_signed && !x.is_signed), y.count + (is_signed && !y.is_signed));
}

/* The borrow of x - y, which needs no bit of the difference. */
he_wire he_arith_less(he_builder *builder, const he_word *x, const he_word *y) {
  if (mpz_cmp(x->type.high, y->type.low) < 0)
    return HE_ONE;
  if (mpz_cmp(x->type.low, y->type.high) >= 0)
    return HE_ZERO;
  he_circuit *circuit = builder->circuit;
  const he_view left = he_view_of(x), right = he_view_of(y);
  const size_t bits = common_bits(left, right);
  he_wire borrow = HE_ZERO;
  for (size_t i = 0; i < bits; i++) {
    const bool is_sign = i + 1 == bits && (left.is_signed || right.is_signed);
    const he_wire low = he_view_at(is_sign ? right : left, i);
    const he_wire high = he_view_at(is_sign ? left : right, i);
    borrow = he_circuit_majority(circuit, he_circuit_not(circuit, low), high, borrow);
  }
  return borrow;
}

static bool are_both_secret(he_view x, he_view y, size_t i) {
  const he_wire a = he_view_at(x, i), b = he_view_at(y, i);
  return !he_wire_is_constant(a) && !he_wire_is_constant(b) && he_wire_pin(a) != he_wire_pin(b);
}

/* Two wires that are both 0 just if bits i and i + 1 agree. Where the lower bits do, x + NOT y has
 * no carry. The planner fuses the adder and the last XOR, so both wires come of one denoise. */
static void compare_two_bits(he_circuit *circuit, he_wire out[2], he_view x, he_view y, size_t i) {
  const he_wire upper = he_circuit_xor(circuit, he_view_at(x, i + 1), he_view_at(y, i + 1));
  he_wire agree, carry;
  he_circuit_adder(circuit, &agree, &carry, he_view_at(x, i),
                   he_circuit_not(circuit, he_view_at(y, i)), HE_ZERO);
  out[0] = he_circuit_not(circuit, agree);
  out[1] = he_circuit_xor(circuit, carry, upper);
}

static he_wire differ(he_builder *builder, he_view x, he_view y) {
  const size_t bits = common_bits(x, y);
  he_wire *differences = he_wires_new(builder, bits);
  if (!differences)
    return HE_ZERO;
  const bool fuses = builder->params->gate_denoises[HE_GATE_FLIPPED_ADDER];
  for (size_t i = 0; i < bits; i++)
    if (fuses && i + 1 < bits && are_both_secret(x, y, i) && are_both_secret(x, y, i + 1)) {
      compare_two_bits(builder->circuit, differences + i, x, y, i);
      i++;
    } else {
      differences[i] = he_circuit_xor(builder->circuit, he_view_at(x, i), he_view_at(y, i));
    }
  const he_wire any = he_wires_any(builder, differences, bits);
  he_free(differences);
  return any;
}

he_wire he_arith_equal(he_builder *builder, const he_word *x, const he_word *y) {
  if (mpz_cmp(x->type.high, y->type.low) < 0 || mpz_cmp(y->type.high, x->type.low) < 0)
    return HE_ZERO;
  return he_circuit_not(builder->circuit, differ(builder, he_view_of(x), he_view_of(y)));
}

he_wire he_arith_nonzero(he_builder *builder, const he_word *x) {
  if (mpz_sgn(x->type.low) > 0 || mpz_sgn(x->type.high) < 0)
    return HE_ONE;
  return differ(builder, he_view_of(x), (he_view){0});
}

void he_arith_select(he_builder *builder, he_word *out, he_wire condition, const he_word *if_true,
                     const he_word *if_false) {
  HE_VERIFY(out != if_true && out != if_false);
  if (!he_word_begin(builder, out))
    return;
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] =
        he_wire_select(builder, condition, he_word_bit(if_true, i), he_word_bit(if_false, i));
  he_word_finish(out);
}

/* Either answer will do where the two are equal. */
static he_wire comes_first(he_builder *builder, const he_word *x, const he_word *y) {
  return mpz_cmp(x->type.high, y->type.low) <= 0 ? HE_ONE : he_arith_less(builder, x, y);
}

void he_arith_min(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  he_arith_select(builder, out, comes_first(builder, x, y), x, y);
}

void he_arith_max(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  he_arith_select(builder, out, comes_first(builder, x, y), y, x);
}
