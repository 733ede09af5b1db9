#include "expr/range.h"

#include "base/memory.h"

/* The least range around the numbers that it has been shown. */
typedef struct {
  he_type *range;
  bool started;
  mpz_t number; /* scratch */
} hull;

static void include(hull *out, const mpz_t number) {
  if (!out->started || mpz_cmp(number, out->range->low) < 0)
    mpz_set(out->range->low, number);
  if (!out->started || mpz_cmp(number, out->range->high) > 0)
    mpz_set(out->range->high, number);
  out->started = true;
}

static void include_small(hull *out, long number) {
  mpz_set_si(out->number, number);
  include(out, out->number);
}

static void include_range(hull *out, const he_type *range) {
  include(out, range->low);
  include(out, range->high);
}

typedef void unary_fn(mpz_ptr, mpz_srcptr);
typedef void binary_fn(mpz_ptr, mpz_srcptr, mpz_srcptr);
typedef void rule_fn(hull *out, const he_type *x, const he_type *y);

static void include_result(hull *out, binary_fn *function, const mpz_t x, const mpz_t y) {
  function(out->number, x, y);
  include(out, out->number);
}

/* Enough for a function that is monotone. */
static void include_ends(hull *out, unary_fn *function, const he_type *x) {
  function(out->number, x->low);
  include(out, out->number);
  function(out->number, x->high);
  include(out, out->number);
}

/* Enough for a function that is monotone in each operand while the other is fixed. */
static void include_corners(hull *out, binary_fn *function, const he_type *x, const he_type *y) {
  include_result(out, function, x->low, y->low);
  if (!he_type_is_constant(x))
    include_result(out, function, x->high, y->low);
  if (!he_type_is_constant(y)) {
    include_result(out, function, x->low, y->high);
    include_result(out, function, x->high, y->high);
  }
}

static bool has_zero(const he_type *x) {
  return mpz_sgn(x->low) <= 0 && mpz_sgn(x->high) >= 0;
}

/* The numbers of x that are negative, or else those from `least` up. False if there are none. */
static bool take_side(he_type *out, const he_type *x, bool negative, long least) {
  he_type_copy(out, x);
  if (negative && mpz_sgn(x->high) >= 0)
    mpz_set_si(out->high, -1);
  if (!negative && mpz_cmp_si(x->low, least) < 0)
    mpz_set_si(out->low, least);
  return mpz_cmp(out->low, out->high) <= 0;
}

/* Applies a rule to each pair of signs. The side of y that is not negative starts at `least_y`. */
static void by_signs(hull *out, rule_fn *rule, const he_type *x, const he_type *y, long least_y) {
  he_type a, b;
  he_type_init(&a);
  he_type_init(&b);
  for (unsigned signs = 0; signs < 4; signs++)
    if (take_side(&a, x, signs & 1, 0) && take_side(&b, y, signs & 2, least_y))
      rule(out, &a, &b);
  he_type_clear(&a);
  he_type_clear(&b);
}

static void square(mpz_ptr out, mpz_srcptr x) {
  mpz_mul(out, x, x);
}

static void root(mpz_ptr out, mpz_srcptr x) {
  mpz_sgn(x) > 0 ? mpz_sqrt(out, x) : mpz_set_ui(out, 0);
}

static void lesser(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  mpz_set(out, mpz_cmp(x, y) < 0 ? x : y);
}

static void greater(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  mpz_set(out, mpz_cmp(x, y) > 0 ? x : y);
}

static void is_less(mpz_ptr out, mpz_srcptr x, mpz_srcptr y) {
  mpz_set_ui(out, mpz_cmp(x, y) < 0);
}

static void shift_left(mpz_ptr out, mpz_srcptr x, mpz_srcptr count) {
  mpz_mul_2exp(out, x, mpz_get_ui(count));
}

static void shift_right(mpz_ptr out, mpz_srcptr x, mpz_srcptr count) {
  const size_t all = mpz_sizeinbase(x, 2);
  mpz_fdiv_q_2exp(out, x, mpz_cmp_ui(count, all) > 0 ? all : mpz_get_ui(count));
}

/* ---- Rules for operands of one sign each -------------------------------------------------- */

static void quotient_rule(hull *out, const he_type *x, const he_type *y) {
  include_corners(out, mpz_tdiv_q, x, y);
}

static void remainder_rule(hull *out, const he_type *x, const he_type *y) {
  he_type quotients;
  he_type_init(&quotients);
  hull found = {.range = &quotients};
  mpz_init(found.number);
  quotient_rule(&found, x, y);
  if (he_type_is_constant(&quotients)) {
    include_corners(out, mpz_tdiv_r, x, y); /* x - q*y, with q fixed */
  } else {
    const bool negative = he_type_is_signed(x);
    mpz_abs(found.number, he_type_is_signed(y) ? y->low : y->high);
    mpz_sub_ui(found.number, found.number, 1);
    if (negative)
      mpz_neg(found.number, found.number);
    include_result(out, negative ? greater : lesser, found.number, negative ? x->low : x->high);
    include_small(out, 0);
  }
  mpz_clear(found.number);
  he_type_clear(&quotients);
}

/* The 2^k - 1 that covers every bit of x and y below their runs of sign bits. */
static void set_mask(mpz_t out, const he_type *x, const he_type *y) {
  const size_t x_bits = he_type_bits(x) - he_type_is_signed(x);
  const size_t y_bits = he_type_bits(y) - he_type_is_signed(y);
  mpz_set_ui(out, 0);
  mpz_setbit(out, HE_MAX(x_bits, y_bits));
  mpz_sub_ui(out, out, 1);
}

static void and_rule(hull *out, const he_type *x, const he_type *y) {
  if (he_type_is_signed(x) != he_type_is_signed(y)) {
    include_small(out, 0);
    include(out, he_type_is_signed(x) ? y->high : x->high);
    return;
  }
  include_result(out, lesser, x->high, y->high);
  if (!he_type_is_signed(x)) {
    include_small(out, 0);
    return;
  }
  /* x & y = x + y - (x | y), and x | y is at most -1. */
  mpz_t sum;
  mpz_init(sum);
  mpz_add(sum, x->low, y->low);
  mpz_add_ui(sum, sum, 1);
  set_mask(out->number, x, y);
  mpz_com(out->number, out->number);
  include_result(out, greater, out->number, sum);
  mpz_clear(sum);
}

static void xor_rule(hull *out, const he_type *x, const he_type *y) {
  const bool negative = he_type_is_signed(x) != he_type_is_signed(y);
  include_small(out, negative ? -1 : 0);
  set_mask(out->number, x, y);
  if (negative)
    mpz_com(out->number, out->number);
  include(out, out->number);
}

/* ---- Whole operations --------------------------------------------------------------------- */

static void complement(he_type *out, const he_type *x) {
  he_type_copy(out, x);
  mpz_com(out->low, out->low);
  mpz_com(out->high, out->high);
  mpz_swap(out->low, out->high);
}

/* x | y = ~(~x & ~y). */
static void include_or(hull *out, const he_type *x, const he_type *y) {
  he_type a, b;
  he_type_init(&a);
  he_type_init(&b);
  complement(&a, x);
  complement(&b, y);
  by_signs(out, and_rule, &a, &b, 0);
  complement(out->range, out->range);
  he_type_clear(&a);
  he_type_clear(&b);
}

static void include_bitwise(hull *out, he_graph_op op, const he_type *x, const he_type *y) {
  binary_fn *exact = op == HE_GRAPH_AND ? mpz_and : op == HE_GRAPH_XOR ? mpz_xor : mpz_ior;
  if (he_type_is_constant(x) && he_type_is_constant(y))
    include_result(out, exact, x->low, y->low);
  else if (op == HE_GRAPH_OR || op == HE_GRAPH_MERGE)
    include_or(out, x, y);
  else
    by_signs(out, op == HE_GRAPH_AND ? and_rule : xor_rule, x, y, 0);
}

bool he_range_fits(const he_type *range, he_width width) {
  if (he_type_is_signed(range))
    return width.is_signed && he_type_bits(range) <= width.bits;
  return mpz_sgn(range->high) == 0 || he_type_bits(range) + width.is_signed <= width.bits;
}

/* The ends move down by whole periods; if by the same number, so does all between them. */
static void set_wrapped(he_type *out, const he_type *x, he_width width) {
  mpz_t shift, other;
  mpz_inits(shift, other, NULL);
  he_type_set_bits(out, width.bits, width.is_signed);
  mpz_sub(shift, x->low, out->low);
  mpz_fdiv_q_2exp(shift, shift, width.bits);
  mpz_sub(other, x->high, out->low);
  mpz_fdiv_q_2exp(other, other, width.bits);
  if (mpz_cmp(shift, other) == 0) {
    mpz_mul_2exp(shift, shift, width.bits);
    mpz_sub(out->low, x->low, shift);
    mpz_sub(out->high, x->high, shift);
  }
  out->declared = false;
  mpz_clears(shift, other, NULL);
}

static long length_of(const mpz_t x) {
  return mpz_sgn(x) ? (long)mpz_sizeinbase(x, 2) : 0;
}

static void include_bit_count(hull *out, he_graph_op op, const he_type *x, long bits) {
  if (op == HE_GRAPH_CLZ) {
    include_small(out, bits - length_of(x->low));
    include_small(out, bits - length_of(x->high));
  } else if (he_type_is_constant(x)) {
    const mp_bitcnt_t count = op == HE_GRAPH_CTZ ? mpz_scan1(x->low, 0) : mpz_popcount(x->low);
    include_small(out, (long)HE_MIN(count, (mp_bitcnt_t)bits));
  } else if (op == HE_GRAPH_CTZ) {
    include_small(out, 0);
    include_small(out, has_zero(x) ? bits : length_of(x->high) - 1);
  } else {
    include_small(out, !has_zero(x));
    include_small(out, length_of(x->high));
  }
}

static void set_rotated(he_type *out, he_graph_op op, unsigned bits, const he_type *x,
                        const he_type *count) {
  he_type_set_bits(out, bits, false);
  out->declared = false;
  if (!he_type_is_constant(x) || !he_type_is_constant(count))
    return;
  /* Doubling modulo 2^bits - 1 rotates left, and all ones stay as they are. */
  if (mpz_cmp(x->low, out->high) != 0) {
    const mp_bitcnt_t places = mpz_fdiv_ui(count->low, bits);
    mpz_mul_2exp(out->low, x->low, op == HE_GRAPH_ROTATE_LEFT ? places : bits - places);
    mpz_mod(out->high, out->low, out->high);
  }
  mpz_set(out->low, out->high);
}

static void include_entries(hull *out, const he_type *index, const mpz_t table, he_width width) {
  for (size_t i = mpz_get_ui(index->low); i <= mpz_get_ui(index->high); i++) {
    mpz_set_ui(out->number, 0);
    for (size_t bit = width.bits; bit-- > 0;)
      if (mpz_tstbit(table, i * width.bits + bit))
        mpz_setbit(out->number, bit);
    if (width.is_signed && mpz_tstbit(out->number, width.bits - 1U))
      mpz_cdiv_r_2exp(out->number, out->number, width.bits);
    include(out, out->number);
  }
}

static void include_truth(hull *out, bool can_be_false, bool can_be_true) {
  include_small(out, !can_be_false);
  include_small(out, can_be_true);
}

/* False if using one operand twice tells nothing more. */
static bool include_twice(hull *out, he_graph_op op, const he_type *x) {
  switch (op) {
  case HE_GRAPH_MULTIPLY:
    include_ends(out, square, x);
    if (has_zero(x))
      include_small(out, 0);
    return true;
  case HE_GRAPH_QUOTIENT:
    include_small(out, has_zero(x) ? -1 : 1);
    include_small(out, has_zero(x) && he_type_is_constant(x) ? -1 : 1);
    return true;
  case HE_GRAPH_EQUAL:
  case HE_GRAPH_LESS:
  case HE_GRAPH_SUBTRACT:
  case HE_GRAPH_REMAINDER:
  case HE_GRAPH_XOR:
    include_small(out, op == HE_GRAPH_EQUAL);
    return true;
  default:
    return false;
  }
}

static void include_op(hull *out, he_graph_op op, he_width width, const he_type *x,
                       const he_type *y, const he_type *z) {
  static binary_fn *const monotone[] = {
      [HE_GRAPH_ADD] = mpz_add,           [HE_GRAPH_SUBTRACT] = mpz_sub,
      [HE_GRAPH_MULTIPLY] = mpz_mul,      [HE_GRAPH_MIN] = lesser,
      [HE_GRAPH_MAX] = greater,           [HE_GRAPH_LESS] = is_less,
      [HE_GRAPH_SHIFT_LEFT] = shift_left, [HE_GRAPH_SHIFT_RIGHT] = shift_right};
  switch (op) {
  case HE_GRAPH_WRAP:
    set_wrapped(out->range, x, width);
    break;
  case HE_GRAPH_COMPLEMENT:
    complement(out->range, x);
    break;
  case HE_GRAPH_ABS:
    include_ends(out, mpz_abs, x);
    if (has_zero(x))
      include_small(out, 0);
    break;
  case HE_GRAPH_SQRT:
    include_ends(out, root, x);
    break;
  case HE_GRAPH_NONZERO:
    include_truth(out, has_zero(x), mpz_sgn(x->low) || mpz_sgn(x->high));
    break;
  case HE_GRAPH_ZERO_DIVISOR:
    include_truth(out, mpz_sgn(x->low) || mpz_sgn(x->high), has_zero(x));
    break;
  case HE_GRAPH_SHORT_QUOTIENT:
    he_type_set_bits(out->range, width.bits, false);
    out->range->declared = false;
    break;
  case HE_GRAPH_LOOKUP:
    include_entries(out, x, y->low, width);
    break;
  case HE_GRAPH_EQUAL:
    include_truth(out, mpz_cmp(x->low, y->high) != 0 || mpz_cmp(x->high, y->low) != 0,
                  mpz_cmp(x->low, y->high) <= 0 && mpz_cmp(y->low, x->high) <= 0);
    break;
  case HE_GRAPH_POPCOUNT:
  case HE_GRAPH_CLZ:
  case HE_GRAPH_CTZ:
    include_bit_count(out, op, x, width.bits);
    break;
  case HE_GRAPH_AND:
  case HE_GRAPH_OR:
  case HE_GRAPH_XOR:
  case HE_GRAPH_MERGE:
    include_bitwise(out, op, x, y);
    break;
  case HE_GRAPH_QUOTIENT:
    by_signs(out, quotient_rule, x, y, 1);
    if (has_zero(y))
      include_small(out, -1);
    break;
  case HE_GRAPH_REMAINDER:
    by_signs(out, remainder_rule, x, y, 1);
    if (has_zero(y))
      include_range(out, x);
    break;
  case HE_GRAPH_ROTATE_LEFT:
  case HE_GRAPH_ROTATE_RIGHT:
    set_rotated(out->range, op, width.bits, x, y);
    break;
  case HE_GRAPH_SELECT:
    include_range(out, y);
    include_range(out, z);
    break;
  default:
    include_corners(out, monotone[op], x, y);
  }
}

void he_range_of_op(he_type *out, he_graph_op op, he_width width, const he_type *x,
                    const he_type *y, const he_type *z) {
  hull found = {.range = out};
  mpz_init(found.number);
  if (x != y || !include_twice(&found, op, x))
    include_op(&found, op, width, x, y, z);
  mpz_clear(found.number);
}

void he_range_of_division(he_type *out, he_graph_op op, const he_type *x, const he_type *y) {
  hull found = {.range = out};
  mpz_init(found.number);
  by_signs(&found, op == HE_GRAPH_QUOTIENT ? quotient_rule : remainder_rule, x, y, 1);
  mpz_clear(found.number);
}
