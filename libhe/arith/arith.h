/* Integer operations, made of full adders.
 *
 * The caller sets out->type first. Each function then gives `out` the low he_type_bits(&out->type)
 * bits of the exact result, and builds no gate for any higher one. So a type that holds every
 * possible result makes it exact, and an iN or uN makes it wrap. `out` aliases no operand.
 * Operands have any types, and public ones cost less. */
#ifndef HE_ARITH_ARITH_H
#define HE_ARITH_ARITH_H

#include "arith/word.h"

/* x, or x * y if y is not NULL; a square if they have the same wires. In a term whose y is
 * public, the one wire of x may be an unread tally, which then stands for its whole total. */
typedef struct {
  const he_word *x, *y;
  bool subtract;
} he_term;

/* Every sum, difference, negation and product, in one adder tree. `count` may be 0, or a million.
 */
void he_arith_sum(he_builder *builder, he_word *out, const he_term *terms, size_t count);
/* About how many gates a product of two encrypted numbers takes for each pair of their bits that
 * falls within its width. `share_kept` is the share of all the pairs that do. */
double he_gates_per_cell(const he_builder *builder, double shorter_bits, double share_kept);
/* Truncating. x / 0 is -1, and x % 0 is x. */
void he_arith_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
void he_arith_remainder(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
/* Needs: x >= 0 and y > 0. Skips the steps for all but the low `bits` bits of the quotient. If it
 * has more, those that it gives mean nothing. */
void he_arith_short_quotient(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                             size_t bits);
/* Whether y is 0, from gates that a division by y builds anyway. */
he_wire he_arith_zero_divisor(he_builder *builder, const he_word *y);
/* The floor; 0 if x is negative. */
void he_arith_sqrt(he_builder *builder, he_word *out, const he_word *x);
void he_arith_abs(he_builder *builder, he_word *out, const he_word *x);
void he_arith_min(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
void he_arith_max(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

he_wire he_arith_less(he_builder *builder, const he_word *x, const he_word *y);
he_wire he_arith_equal(he_builder *builder, const he_word *x, const he_word *y);
he_wire he_arith_nonzero(he_builder *builder, const he_word *x);
void he_arith_select(he_builder *builder, he_word *out, he_wire condition, const he_word *if_true,
                     const he_word *if_false);
/* Entry `index` of a public table, which holds one in each `entry_bits` of its bits. Needs: the
 * index is not negative, and `out` is no wider than an entry. */
void he_arith_lookup(he_builder *builder, he_word *out, const he_word *index, const he_word *table,
                     size_t entry_bits);

/* x itself: a copy or a cast. */
void he_arith_convert(he_builder *builder, he_word *out, const he_word *x);
void he_arith_complement(he_builder *builder, he_word *out, const he_word *x);
void he_arith_and(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
void he_arith_or(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
void he_arith_xor(he_builder *builder, he_word *out, const he_word *x, const he_word *y);
/* x | y, at no cost. Needs: no bit is ever 1 in both. */
void he_arith_merge(he_builder *builder, he_word *out, const he_word *x, const he_word *y);

/* Needs: count's type has no negative number. It may be far larger than any width. */
void he_arith_shift_left(he_builder *builder, he_word *out, const he_word *x, const he_word *count);
void he_arith_shift_right(he_builder *builder, he_word *out, const he_word *x,
                          const he_word *count);

/* These see the low `bits` bits of x. A rotation takes the same count as a shift, modulo `bits`,
 * and its exact result is unsigned. */
void he_arith_rotate(he_builder *builder, he_word *out, const he_word *x, size_t bits,
                     const he_word *count, bool left);
void he_arith_popcount(he_builder *builder, he_word *out, const he_word *x, size_t bits);
void he_arith_leading_zeros(he_builder *builder, he_word *out, const he_word *x, size_t bits);
void he_arith_trailing_zeros(he_builder *builder, he_word *out, const he_word *x, size_t bits);

#endif
