/* Division by public numbers, and the choice of a method. */
#include "arith/divide.h"

#include "arith/choose.h"
#include "arith/tally.h"
#include "base/memory.h"

/* Wider dividends take long division untried, which bounds the time spent on choosing. */
enum { WIDEST_TRIAL_BITS = 256 };

static bool is_public_divisor(const he_word *y) {
  return he_type_is_constant(&y->type) && mpz_sgn(y->type.low) != 0;
}

/* These two need a public divisor. */
static size_t trailing_zeros(const he_word *y) {
  return mpz_scan1(y->type.low, 0);
}

static bool is_power_of_two(const he_word *y) {
  return trailing_zeros(y) + 1 == mpz_sizeinbase(y->type.low, 2);
}

/* 1 if x is negative and no multiple of 2^power: then its floor is not its truncation. */
static he_wire rounds_up(he_builder *builder, const he_word *x, size_t power) {
  const size_t count = HE_MIN(power, x->bits);
  he_wire *low = he_wires_new(builder, count);
  if (!low)
    return HE_ZERO;
  for (size_t i = 0; i < count; i++)
    low[i] = he_word_bit(x, i);
  const he_wire any = he_wires_any(builder, low, count);
  he_free(low);
  return he_circuit_and(builder->circuit, he_word_sign(x), any);
}

static void shifted_quotient(he_builder *builder, he_word *out, const he_word *x,
                             const he_word *y) {
  if (!he_word_begin(builder, out))
    return;
  const bool negative = he_type_is_signed(&y->type);
  he_tree tree = {.builder = builder, .width = out->bits};
  he_tree_add(&tree, he_view_from(he_view_of(x), trailing_zeros(y)), 0, negative);
  he_tree_add_bit(&tree, rounds_up(builder, x, trailing_zeros(y)), 0, negative);
  he_tree_sum(&tree, out->wires);
  he_word_finish(out);
}

static void masked_remainder(he_builder *builder, he_word *out, const he_word *x,
                             const he_word *y) {
  if (!he_word_begin(builder, out))
    return;
  const size_t power = trailing_zeros(y);
  const he_wire sign = rounds_up(builder, x, power);
  for (size_t i = 0; i < out->bits; i++)
    out->wires[i] = i < power ? he_word_bit(x, i) : sign;
  he_word_finish(out);
}

/* Gives the least s for which m = ceil(2^s / |y|) has (m|y| - 2^s)|x| < 2^s over all x's type.
 * Then xm / 2^s is less than 1/|y| further from 0 than x / |y|, and never equal to it unless x is
 * 0, since y is no power of two. So its floor is the truncated quotient, less 1 if x < 0. */
static size_t find_reciprocal(mpz_t reciprocal, const he_type *x, const mpz_t y) {
  mpz_t divisor, power, error;
  mpz_inits(divisor, power, error, NULL);
  mpz_abs(divisor, y);
  size_t shift = mpz_sizeinbase(divisor, 2) - 1;
  do {
    mpz_ui_pow_ui(power, 2, ++shift);
    mpz_cdiv_qr(reciprocal, error, power, divisor);
    mpz_mul(error, error, mpz_cmpabs(x->low, x->high) > 0 ? x->low : x->high);
  } while (mpz_cmpabs(error, power) >= 0);
  mpz_clears(divisor, power, error, NULL);
  return shift;
}

static void reciprocal_quotient(he_builder *builder, he_word *out, const he_word *x,
                                const he_word *y) {
  he_word reciprocal;
  he_word_init(&reciprocal);
  const size_t shift = find_reciprocal(reciprocal.type.low, &x->type, y->type.low);
  he_word_constant(builder, &reciprocal, reciprocal.type.low);

  const bool negative = he_type_is_signed(&y->type);
  he_tree tree = {.builder = builder, .width = shift + he_type_bits(&out->type)};
  he_tree_add_product(&tree, he_view_of(x), he_view_of(&reciprocal), negative);
  he_tree_add_bit(&tree, he_word_sign(x), shift, negative);
  if (negative) { /* -floor(t / 2^s) = floor((2^s - 1 - t) / 2^s) */
    he_tree_add_bit(&tree, HE_ONE, shift, false);
    he_tree_add_bit(&tree, HE_ONE, 0, true);
  }
  he_wire *wires = he_wires_new(builder, tree.width);
  he_tree_use_tallies(&tree);
  he_tree_sum(&tree, wires);
  he_word_assign(builder, out, (he_view){wires ? wires + shift : NULL, tree.width - shift, false});
  he_free(wires);
  he_word_clear(&reciprocal);
}

static void reciprocal_remainder(he_builder *builder, he_word *out, const he_word *x,
                                 const he_word *y) {
  he_word quotient;
  he_word_init(&quotient);
  mpz_tdiv_q(quotient.type.low, x->type.low, y->type.low);
  mpz_tdiv_q(quotient.type.high, x->type.high, y->type.low);
  if (he_type_is_signed(&y->type))
    mpz_swap(quotient.type.low, quotient.type.high);
  reciprocal_quotient(builder, &quotient, x, y);
  const he_term terms[] = {{.x = x}, {.x = &quotient, .y = y, .subtract = true}};
  he_arith_sum(builder, out, terms, HE_COUNT_OF(terms));
  he_word_clear(&quotient);
}

static bool is_worth_a_trial(const he_word *x, const he_word *y) {
  return is_public_divisor(y) && y->bits <= x->bits && x->bits <= WIDEST_TRIAL_BITS;
}

void he_arith_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  HE_VERIFY(out != x && out != y);
  if (is_public_divisor(y) && is_power_of_two(y))
    shifted_quotient(builder, out, x, y);
  else if (is_worth_a_trial(x, y))
    he_build_cheaper(builder, out, x, y, he_long_quotient, reciprocal_quotient);
  else
    he_long_quotient(builder, out, x, y);
}

void he_arith_remainder(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  HE_VERIFY(out != x && out != y);
  if (is_public_divisor(y) && is_power_of_two(y))
    masked_remainder(builder, out, x, y);
  else if (is_worth_a_trial(x, y))
    he_build_cheaper(builder, out, x, y, he_long_remainder, reciprocal_remainder);
  else
    he_long_remainder(builder, out, x, y);
}
