/* Adds any number of rows of bits, a column at a time, with about one full adder for each bit. */
#ifndef HE_ARITH_TREE_H
#define HE_ARITH_TREE_H

#include "arith/arith.h"

/* x * 2^shift * (once + 2 * twice + 3 * thrice + 4 * four_times), with every bit flipped if `flip`
 * is 1; subtracted if `negative`. At most one of those four is 1. Its gates are built as its
 * columns come up, so that few ciphertexts are alive at a time. */
typedef struct {
  he_view x;
  size_t shift;
  const he_wire *triple; /* 3x, in two more bits than x; NULL if the last two choices are 0 */
  he_wire once, twice, thrice, four_times, flip;
  bool negative;
} he_row;

/* Begins with the first two fields set and the rest zeroed. */
typedef struct {
  he_builder *builder;
  size_t width; /* the sum is taken modulo 2^width */
  he_row *rows;
  size_t row_count, row_capacity;
  he_wire **owned;
  size_t owned_count, owned_capacity;
  uint64_t expected_gates;
} he_tree;

/* Fails the circuit, before any time goes into it, if the gates announced so far cannot fit. */
void he_tree_expect(he_tree *tree, uint64_t gates);
/* The row's wires must last until the tree is summed. */
void he_tree_add_row(he_tree *tree, he_row row);
void he_tree_add(he_tree *tree, he_view x, size_t shift, bool negative);
void he_tree_add_bit(he_tree *tree, he_wire bit, size_t shift, bool negative);
/* As he_wires_new, but the tree owns them. */
he_wire *he_tree_wires(he_tree *tree, size_t count);
/* Sums and releases `part`, and gives its result on wires that `tree` owns. */
he_view he_tree_adopt(he_tree *tree, he_tree *part, bool is_signed);
/* Adds x * y in the way that suits the operands and the engine. */
void he_tree_add_product(he_tree *tree, he_view x, he_view y, bool negative);
/* Adds any number of terms. Those with public weights may share their work. */
void he_tree_add_terms(he_tree *tree, const he_term *terms, size_t count);
/* Writes `width` wires, unless the circuit has failed, and releases the tree. */
void he_tree_sum(he_tree *tree, he_wire *out);

#endif
