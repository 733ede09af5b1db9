/* Products, as rows for an adder tree. */
#include <math.h>
#include <string.h>

#include "arith/booth.h"
#include "base/memory.h"

/* The widths of the shorter factor from which each method takes fewer denoises. */
enum { BOOTH_BITS = 4, KARATSUBA_BITS = 20, KARATSUBA_SQUARE_BITS = 40 };

/* x * y * 2^shift, to add or to subtract. */
typedef struct {
  he_view x, y;
  size_t shift;
  bool negative;
} product;

/* Without the bits that the tree has no room for, and with x the longer factor. */
static product fitted(const he_tree *tree, product p) {
  const size_t room = tree->width - HE_MIN(p.shift, tree->width);
  const he_view x = he_view_wrapped(p.x, room), y = he_view_wrapped(p.y, room);
  p.x = x.count < y.count ? y : x;
  p.y = x.count < y.count ? x : y;
  return p;
}

static bool is_square(product p) {
  return p.x.count == p.y.count && p.x.is_signed == p.y.is_signed && p.x.count > 0 &&
         memcmp(p.x.wires, p.y.wires, p.x.count * sizeof *p.x.wires) == 0;
}

static bool is_set(he_view constant, size_t index) {
  return he_view_at(constant, index) == HE_ONE;
}

/* A row for each signed digit of the constant: a run of ones is a difference of two powers. */
static void add_multiple(he_tree *tree, he_view x, he_view constant, bool negative) {
  bool carry = false;
  for (size_t i = 0; i <= constant.count; i++) {
    if (is_set(constant, i) == carry)
      continue;
    const bool run_is_short = !is_set(constant, i + 2) && !is_set(constant, i + 3);
    carry = is_set(constant, i + 1) && !run_is_short;
    he_tree_add(tree, x, i, negative != carry);
  }
}

static void add_plain_rows(he_tree *tree, product p) {
  for (size_t i = 0; i < p.y.count; i++) {
    const bool is_sign = p.y.is_signed && i + 1 == p.y.count;
    he_tree_add_row(tree, (he_row){.x = p.x,
                                   .shift = p.shift + i,
                                   .once = p.y.wires[i],
                                   .negative = p.negative != is_sign});
  }
}

/* Each product of two different bits comes twice, so it is built once, a column higher. */
static void add_square_rows(he_tree *tree, product p) {
  for (size_t i = 0; i < p.x.count; i++) {
    he_tree_add_bit(tree, p.x.wires[i], p.shift + 2 * i, p.negative);
    if (i + 1 < p.x.count)
      he_tree_add_row(tree, (he_row){.x = he_view_from(p.x, i + 1),
                                     .shift = p.shift + 2 * i + 2,
                                     .once = p.x.wires[i],
                                     .negative = p.negative});
  }
}

/* ---- Karatsuba's method: three half products for four. Its sums make the factors noisy, so it
 * pays only where a product costs a denoise in any case. ------------------------------------- */

static void add_in_halves(he_tree *tree, product p);

static he_view exact_product(he_tree *tree, he_view x, he_view y) {
  he_tree part = {.builder = tree->builder, .width = HE_MAX(x.count + y.count, 1)};
  add_in_halves(&part, (product){.x = x, .y = y});
  return he_tree_adopt(tree, &part, x.is_signed || y.is_signed);
}

static he_view sum_of_halves(he_tree *tree, he_view x, size_t half) {
  he_tree part = {.builder = tree->builder, .width = half + 1 + x.is_signed};
  he_tree_add(&part, he_view_below(x, half), 0, false);
  he_tree_add(&part, he_view_from(x, half), 0, false);
  return he_tree_adopt(tree, &part, x.is_signed);
}

static void add_three_halves(he_tree *tree, product p, size_t half) {
  const he_view low = exact_product(tree, he_view_below(p.x, half), he_view_below(p.y, half));
  const he_view high = exact_product(tree, he_view_from(p.x, half), he_view_from(p.y, half));
  he_tree_add(tree, low, p.shift, p.negative);
  he_tree_add(tree, low, p.shift + half, !p.negative);
  he_tree_add(tree, high, p.shift + half, !p.negative);
  he_tree_add(tree, high, p.shift + 2 * half, p.negative);
  p.x = sum_of_halves(tree, p.x, half);
  p.y = sum_of_halves(tree, p.y, half);
  p.shift += half;
  add_in_halves(tree, p);
}

static void add_in_halves(he_tree *tree, product p) {
  p = fitted(tree, p);
  if (p.y.count == 0 || he_circuit_failed(tree->builder->circuit))
    return;
  const size_t half = (p.x.count + 1) / 2;
  const bool is_balanced = 4 * p.y.count >= 3 * p.x.count;
  const bool is_whole = p.shift + p.x.count + p.y.count <= tree->width + half / 2;
  if (is_square(p) && (p.y.count < KARATSUBA_SQUARE_BITS || !is_whole)) {
    add_square_rows(tree, p);
  } else if (p.y.count < KARATSUBA_BITS) {
    add_plain_rows(tree, p);
  } else if (is_balanced && is_whole) {
    add_three_halves(tree, p, half);
  } else {
    add_in_halves(tree, (product){he_view_below(p.x, half), p.y, p.shift, p.negative});
    add_in_halves(tree, (product){he_view_from(p.x, half), p.y, p.shift + half, p.negative});
  }
}

/* ---- The choice of a method --------------------------------------------------------------- */

/* A plain cell is an AND and an adder, and two of Booth's are five gates. Karatsuba's method saves
 * a quarter at each halving, and fewer halvings are whole in a product that is cut short; its
 * constants are fitted to lie just under the true counts. */
double he_gates_per_cell(const he_builder *builder, double shorter_bits, double share_kept) {
  if (!he_and_costs_denoise(builder))
    return shorter_bits < BOOTH_BITS ? 2 : 2.5;
  const double halvings = log2(HE_MAX(shorter_bits * share_kept * share_kept / 24, 1));
  return 1.65 * pow(0.75, halvings);
}

static void expect_product(he_tree *tree, product p) {
  double cells = 0, kept = 0;
  for (size_t i = 0; i < p.y.count; i++) {
    const double row = (double)HE_MIN(p.x.count, tree->width - i);
    kept += row;
    cells += p.y.wires[i] == HE_ZERO ? 0 : row;
  }
  const double shorter = (double)p.y.count;
  const double each =
      he_gates_per_cell(tree->builder, shorter, kept / (shorter * (double)p.x.count));
  he_tree_expect(tree, (uint64_t)(each * (is_square(p) ? cells / 2 : cells)));
}

static void add_secret_product(he_tree *tree, product p) {
  expect_product(tree, p);
  if (he_and_costs_denoise(tree->builder))
    add_in_halves(tree, p);
  else if (p.y.count < BOOTH_BITS)
    (is_square(p) ? add_square_rows : add_plain_rows)(tree, p);
  else if (is_square(p))
    he_tree_add_booth_square(tree, p.x, p.negative);
  else
    he_tree_add_booth_product(tree, p.x, p.y, p.negative);
}

void he_tree_add_product(he_tree *tree, he_view x, he_view y, bool negative) {
  const product p = fitted(tree, (product){x, y, 0, negative});
  if (he_view_is_constant(p.y))
    add_multiple(tree, p.x, p.y, negative);
  else if (he_view_is_constant(p.x))
    add_multiple(tree, p.y, p.x, negative);
  else
    add_secret_product(tree, p);
}
