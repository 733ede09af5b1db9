/* Non-restoring division of |x| by |y|. A step brings down a bit of |x|, then subtracts |y| if the
 * last quotient bit was 1 and adds it if not. The remainder stays in [-|y|, |y|).
 *
 * Step k has seen k bits of |x|, so it works modulo 2^(k+1): if |y| is too large for that, the
 * quotient bit is 0 whatever the sign says. This halves the adders. */
#include "arith/divide.h"
#include "base/memory.h"

typedef struct {
  he_builder *builder;
  he_view y;
  size_t x_bits;     /* |x| < 2^x_bits */
  size_t y_bits;     /* |y| <= 2^y_bits */
  he_wire *rest;     /* |x|, which becomes the remainder from the top down; it owns all three */
  he_wire *quotient; /* x_bits of them, and one more for a sign */
  he_wire *small;    /* small[k]: -2^k <= y < 2^k */
  he_wire y_sign, y_is_zero;
  he_wire subtract; /* whether the last remainder was not negative */
} division;

static size_t bits_of_magnitude(const mpz_t value) {
  return mpz_sgn(value) ? mpz_sizeinbase(value, 2) : 0;
}

/* The steps whose quotient bit is 0 for every y of the type. */
static size_t idle_steps(const he_type *y) {
  if (mpz_sgn(y->low) > 0)
    return bits_of_magnitude(y->low) - 1;
  return mpz_sgn(y->high) < 0 ? bits_of_magnitude(y->high) - 1 : 0;
}

/* An adder for each bit of each step, and a XOR too unless y is public. */
static uint64_t count_gates(const division *d, size_t idle) {
  uint64_t adders = 0;
  for (size_t k = idle + 1; k <= d->x_bits; k++)
    adders += HE_MIN(k, d->y_bits);
  return he_view_is_constant(d->y) ? adders : 2 * adders;
}

static void measure_divisor(division *d, const he_type *type) {
  he_circuit *circuit = d->builder->circuit;
  d->small[d->y_bits] = HE_ONE;
  for (size_t k = d->y_bits; k-- > 0;) {
    const he_wire significant = he_circuit_xor(circuit, d->y.wires[k], d->y_sign);
    d->small[k] = he_circuit_and(circuit, d->small[k + 1], he_circuit_not(circuit, significant));
  }
  if (mpz_sgn(type->low) <= 0 && mpz_sgn(type->high) >= 0)
    d->y_is_zero = he_circuit_and(circuit, d->small[0], he_circuit_not(circuit, d->y_sign));
}

/* Subtracting |y| is adding y with its bits flipped, plus 1; a negative y turns that round. */
static void add_or_subtract(division *d, he_wire *window, size_t width) {
  he_circuit *circuit = d->builder->circuit;
  const he_wire flip = he_circuit_xor(circuit, d->subtract, d->y_sign);
  const he_wire y_is_odd = he_view_at(d->y, 0);
  he_wire carry;
  if (he_and_costs_denoise(d->builder) && width > 1) {
    /* The half adder's sum needs no denoise before the next step reads it. */
    he_circuit_adder(circuit, &window[0], &carry, window[0], y_is_odd, HE_ZERO);
    carry = he_circuit_merge(circuit, carry,
                             he_circuit_and(circuit, he_circuit_not(circuit, y_is_odd), flip));
  } else {
    carry = he_wire_select(d->builder, y_is_odd, window[0], flip);
    window[0] = he_circuit_xor(circuit, window[0], y_is_odd);
  }
  for (size_t i = 1; i < width; i++) {
    const he_wire significant = he_circuit_xor(circuit, he_view_at(d->y, i), d->y_sign);
    const he_wire addend = he_circuit_xor(circuit, significant, d->subtract);
    he_circuit_adder(circuit, &window[i], &carry, window[i], addend, carry);
  }
}

he_wire he_arith_zero_divisor(he_builder *builder, const he_word *y) {
  division d = {.builder = builder, .y = he_view_of(y), .y_sign = he_word_sign(y)};
  d.y_bits = d.y.count - d.y.is_signed;
  d.small = he_wires_new(builder, d.y_bits + 1);
  if (d.small)
    measure_divisor(&d, &y->type);
  he_free(d.small);
  return d.y_is_zero;
}

/* |x / y| has at most `most_bits`. False once the circuit has failed. Either way, release d->rest.
 */
static bool divide(division *d, he_builder *builder, const he_word *x, const he_word *y,
                   size_t most_bits) {
  he_circuit *circuit = builder->circuit;
  const he_view dividend = he_view_of(x);
  const size_t x_bits = HE_MAX(bits_of_magnitude(x->type.low), bits_of_magnitude(x->type.high));
  *d = (division){.builder = builder, .y = he_view_of(y), .subtract = HE_ONE};
  d->x_bits = HE_MIN(x_bits, dividend.count);
  const size_t idle = HE_MAX(idle_steps(&y->type), d->x_bits - HE_MIN(most_bits, d->x_bits));
  d->y_bits = d->y.count - d->y.is_signed;
  d->y_sign = he_word_sign(y);
  if (count_gates(d, idle) > HE_MAX_GATES)
    he_circuit_fail(circuit, HE_ERR_LIMIT);
  d->rest = he_wires_new(builder, 2 * d->x_bits + d->y_bits + 3);
  if (!d->rest)
    return false;
  d->quotient = d->rest + d->x_bits + 1;
  d->small = d->quotient + d->x_bits + 1;
  he_wires_negate_if(builder, d->rest, d->x_bits, dividend, he_word_sign(x));
  measure_divisor(d, &y->type);
  for (size_t k = idle + 1; k <= d->x_bits && !he_circuit_failed(circuit); k++) {
    const size_t top = HE_MIN(k, d->y_bits);
    he_wire *window = d->rest + d->x_bits - k;
    add_or_subtract(d, window, top + 1);
    d->subtract = he_circuit_and(circuit, he_circuit_not(circuit, window[top]), d->small[top]);
    /* With y = 0 the remainder outgrows its window, and its sign means nothing. */
    d->quotient[d->x_bits - k] =
        k > d->y_bits ? he_circuit_or(circuit, d->subtract, d->y_is_zero) : d->subtract;
  }
  return !he_circuit_failed(circuit);
}

/* Gives `out` a signed number, negated if the condition holds. Needs: the result fits `count`. */
static void assign_negated(he_builder *builder, he_word *out, he_wire *wires, size_t count,
                           he_wire condition) {
  const he_view value = {wires, count, true};
  he_wires_negate_if(builder, wires, HE_MIN(count, he_type_bits(&out->type)), value, condition);
  he_word_assign(builder, out, value);
}

void he_long_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  he_circuit *circuit = builder->circuit;
  division d;
  if (divide(&d, builder, x, y, SIZE_MAX)) {
    /* With y = 0 every bit is 1 already, which is -1 as it stands. */
    d.quotient[d.x_bits] = d.y_is_zero;
    const he_wire x_sign =
        he_circuit_and(circuit, he_word_sign(x), he_circuit_not(circuit, d.y_is_zero));
    assign_negated(builder, out, d.quotient, d.x_bits + 1,
                   he_circuit_xor(circuit, x_sign, d.y_sign));
  } else {
    he_word_assign(builder, out, (he_view){0});
  }
  he_free(d.rest);
}

void he_arith_short_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                             size_t bits) {
  HE_VERIFY(mpz_sgn(x->type.low) >= 0 && mpz_sgn(y->type.low) > 0);
  division d;
  const bool built = divide(&d, builder, x, y, bits);
  he_word_assign(builder, out, built ? (he_view){d.quotient, d.x_bits, false} : (he_view){0});
  he_free(d.rest);
}

/* Adds |y| back to a negative remainder. Gives how many bits it has if y is not 0. */
static size_t restore(division *d) {
  he_circuit *circuit = d->builder->circuit;
  const size_t bits = HE_MIN(d->x_bits, d->y_bits);
  const he_wire negative = he_circuit_not(circuit, d->subtract);
  he_wire carry = he_circuit_and(circuit, negative, d->y_sign);
  for (size_t i = 0; i < bits; i++) {
    const he_wire significant = he_circuit_xor(circuit, d->y.wires[i], d->y_sign);
    he_circuit_adder(circuit, &d->rest[i], &carry, d->rest[i],
                     he_circuit_and(circuit, significant, negative), carry);
  }
  return bits;
}

void he_long_remainder(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  division d;
  if (divide(&d, builder, x, y, SIZE_MAX)) {
    const size_t bits = restore(&d);
    d.rest[bits] = HE_ZERO;
    assign_negated(builder, out, d.rest, bits + 1, he_word_sign(x));
    /* With y = 0 the low bits are x's already. */
    for (size_t i = bits; out->wires && bits < d.x_bits && i < out->bits; i++)
      out->wires[i] = he_wire_select(builder, d.y_is_zero, he_word_bit(x, i), out->wires[i]);
    he_word_finish(out);
  } else {
    he_word_assign(builder, out, (he_view){0});
  }
  he_free(d.rest);
}
