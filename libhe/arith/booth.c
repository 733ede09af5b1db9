#include "arith/booth.h"

#include "arith/choose.h"
#include "base/memory.h"

/* Radix 8 cannot pay for its 3x below this. Wider products go untried, which bounds the time spent
 * on choosing. */
enum { OCTAL_BITS = 6, WIDEST_TRIAL_BITS = 256 };

/* A row with the digit at bit i of y, and no x yet. */
static he_row booth_digit(he_circuit *circuit, he_view y, size_t i) {
  const he_wire low = i > 0 ? he_view_at(y, i - 1) : HE_ZERO, middle = he_view_at(y, i);
  he_row row = {.flip = he_view_at(y, i + 1), .once = he_circuit_xor(circuit, low, middle)};
  row.twice = he_circuit_and(circuit, he_circuit_not(circuit, row.once),
                             he_circuit_xor(circuit, middle, row.flip));
  return row;
}

static void add_quaternary_rows(he_tree *tree, he_view x, he_view y, bool negative) {
  for (size_t i = 0; i < y.count + !y.is_signed; i += 2) {
    he_row row = booth_digit(tree->builder->circuit, y, i);
    row.x = x;
    row.shift = i;
    row.negative = negative;
    he_tree_add_row(tree, row);
    he_tree_add_bit(tree, row.flip, row.shift, negative);
  }
}

/* The same with a digit from -4 to 4 for each three bits. Its size is u0 + u1 + 2 u2, where u are
 * the bits from i - 1 on, flipped by its sign. */
static he_row octal_digit(he_circuit *circuit, he_view y, size_t i) {
  he_row row = {.flip = he_view_at(y, i + 2)};
  const he_wire odd =
      he_circuit_xor(circuit, i > 0 ? he_view_at(y, i - 1) : HE_ZERO, he_view_at(y, i));
  const he_wire u1 = he_circuit_xor(circuit, he_view_at(y, i), row.flip);
  const he_wire u2 = he_circuit_xor(circuit, he_view_at(y, i + 1), row.flip);
  const he_wire pair = he_circuit_and(circuit, he_circuit_not(circuit, odd), u1);
  row.thrice = he_circuit_and(circuit, odd, u2);
  row.four_times = he_circuit_and(circuit, pair, u2);
  row.once = he_circuit_xor(circuit, odd, row.thrice);
  row.twice = he_circuit_xor(circuit, he_circuit_xor(circuit, pair, u2), row.thrice);
  return row;
}

/* A third fewer rows, for one more sum and a third more ANDs. */
static void add_octal_rows(he_tree *tree, he_view x, he_view y, bool negative) {
  he_tree part = {.builder = tree->builder, .width = x.count + 2};
  he_tree_add(&part, x, 0, false);
  he_tree_add(&part, x, 1, false);
  he_wire *triple = he_tree_wires(tree, part.width);
  he_tree_sum(&part, triple);
  for (size_t i = 0; triple && i < y.count + !y.is_signed; i += 3) {
    he_row row = octal_digit(tree->builder->circuit, y, i);
    row.x = x;
    row.triple = row.thrice == HE_ZERO && row.four_times == HE_ZERO ? NULL : triple;
    row.shift = i;
    row.negative = negative;
    he_tree_add_row(tree, row);
    he_tree_add_bit(tree, row.flip, row.shift, negative);
  }
}

/* A digit d at bit i adds (d^2 + 8dq) * 4^i, where q is what the digits above it are worth: the
 * bits above, plus 1 if d is negative. So dq is |d| times those bits, flipped by the sign of d. */
void he_tree_add_booth_square(he_tree *tree, he_view x, bool negative) {
  he_circuit *circuit = tree->builder->circuit;
  const size_t bits = x.count + !x.is_signed;
  for (size_t i = 0; i < bits && 2 * i < tree->width; i += 2) {
    he_row row = booth_digit(circuit, x, i);
    he_tree_add_bit(tree, row.once, 2 * i, negative);
    he_tree_add_bit(tree, row.twice, 2 * i + 2, negative);
    he_wire *above = i + 2 < bits ? he_tree_wires(tree, bits - i - 2) : NULL;
    if (!above)
      return;
    for (size_t j = i + 2; j < bits; j++)
      above[j - i - 2] = he_circuit_xor(circuit, he_view_at(x, j), row.flip);
    row = (he_row){.x = {above, bits - i - 2, true},
                   .shift = 2 * i + 3,
                   .once = row.once,
                   .twice = row.twice,
                   .negative = negative};
    he_tree_add_row(tree, row);
  }
}

typedef void rows_fn(he_tree *tree, he_view x, he_view y, bool negative);

static void multiply(he_builder *builder, he_word *out, const he_word *x, const he_word *y,
                     rows_fn *add_rows) {
  if (!he_word_begin(builder, out))
    return;
  he_tree tree = {.builder = builder, .width = out->bits};
  if (he_view_of(x).count > 0)
    add_rows(&tree, he_view_of(x), he_view_of(y), false);
  he_tree_sum(&tree, out->wires);
}

static void quaternary_product(he_builder *builder, he_word *out, const he_word *x,
                               const he_word *y) {
  multiply(builder, out, x, y, add_quaternary_rows);
}

void he_octal_product(he_builder *builder, he_word *out, const he_word *x, const he_word *y) {
  multiply(builder, out, x, y, add_octal_rows);
}

static bool is_mostly_noisy(const he_builder *builder, he_view x) {
  size_t noisy = 0;
  for (size_t i = 0; i < x.count; i++)
    noisy += he_wire_seems_noisy(builder, x.wires[i]);
  return 2 * noisy > x.count;
}

/* Between noisy factors each bit of a row takes a denoise, and so does its carry. Quiet factors
 * need few, and radix 8's deeper choices would only add some. */
static bool octal_pays(he_tree *tree, he_view x, he_view y) {
  he_builder *builder = tree->builder;
  if (y.count < OCTAL_BITS || x.count > WIDEST_TRIAL_BITS || !is_mostly_noisy(builder, x) ||
      !is_mostly_noisy(builder, y))
    return false;
  const he_view views[] = {x, y};
  he_word words[3];
  for (size_t i = 0; i < 3; i++)
    he_word_init(&words[i]);
  for (size_t i = 0; i < 2; i++) {
    he_type_set_bits(&words[i].type, views[i].count, views[i].is_signed);
    he_word_assign(builder, &words[i], views[i]);
  }
  he_type_set_bits(&words[2].type, HE_MIN(tree->width, x.count + y.count), false);
  const bool pays = he_second_is_cheaper(builder, &words[2].type, &words[0], &words[1],
                                         quaternary_product, he_octal_product);
  for (size_t i = 0; i < 3; i++)
    he_word_clear(&words[i]);
  return pays;
}

void he_tree_add_booth_product(he_tree *tree, he_view x, he_view y, bool negative) {
  (octal_pays(tree, x, y) ? add_octal_rows : add_quaternary_rows)(tree, x, y, negative);
}
