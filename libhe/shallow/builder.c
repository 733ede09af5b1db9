#include "shallow/builder.h"

#include <math.h>
#include <stdlib.h>

/* Past this many terms, the rest of a program is left to ordinary gates. */
enum { MOST_TERMS = 1 << 20 };

static he_literal_bit add_node(he_shallow *b, he_slice_op op, uint32_t argument, size_t count) {
  const size_t nodes = b->circuit.node_count + 1;
  if (!he_reserve(&b->noise, &b->noise_capacity, nodes, sizeof *b->noise) ||
      !he_reserve(&b->depth, &b->depth_capacity, nodes, sizeof *b->depth))
    b->circuit.failed = true;
  const uint32_t node = he_slice_add_node(&b->circuit, op, argument, b->scratch, count, b->part);
  if (b->circuit.failed)
    return HE_BIT_TOO_DEEP;
  unsigned depth = 0;
  for (const he_slice_term *term = b->scratch; count-- > 0; term++)
    depth = HE_MAX(depth, term->right == HE_SLICE_NONE
                              ? b->depth[term->left]
                              : 1U + HE_MAX(b->depth[term->left], b->depth[term->right]));
  b->depth[node] = (uint8_t)depth;
  b->noise[node] =
      op == HE_SLICE_SUM ? he_slice_sum_noise(b->params, &b->circuit, node, b->noise) : -INFINITY;
  return 2 * node;
}

void he_shallow_init(he_shallow *out, const he_params *params) {
  *out = (he_shallow){.params = params};
  (void)add_node(out, HE_SLICE_SUM, 0, 0);
  (void)he_shallow_input(out, HE_SLICE_NONE, INFINITY);
}

void he_shallow_clear(he_shallow *b) {
  for (size_t i = 0; i < b->owned_count; i++)
    he_free(b->owned[i]);
  he_free((void *)b->owned);
  he_free(b->scratch);
  he_free(b->index.slots);
  he_free(b->depth);
  he_free(b->noise);
  he_slice_circuit_clear(&b->circuit);
  *b = (he_shallow){0};
}

void *he_shallow_alloc(he_shallow *b, size_t count, size_t size) {
  void *memory = NULL;
  if (!b->circuit.failed &&
      he_reserve((void *)&b->owned, &b->owned_capacity, b->owned_count + 1, sizeof memory))
    b->owned[b->owned_count++] = memory = he_alloc(count, size);
  b->circuit.failed = !memory;
  return memory;
}

double he_shallow_noise(const he_shallow *b, he_literal_bit bit) {
  return b->circuit.failed ? INFINITY : b->noise[he_bit_node(bit)];
}

unsigned he_shallow_depth(const he_shallow *b, he_literal_bit bit) {
  return he_shallow_noise(b, bit) < INFINITY ? b->depth[he_bit_node(bit)] : UINT8_MAX;
}

/* An output is one more sum, which may round once more. */
bool he_shallow_can_keep(const he_shallow *b, he_literal_bit bit) {
  return he_shallow_noise(b, bit) + 1 <= b->params->slices.kept_noise;
}

he_literal_bit he_shallow_input(he_shallow *b, uint32_t number, double noise) {
  const he_literal_bit bit = add_node(b, HE_SLICE_INPUT, number, 0);
  if (!b->circuit.failed)
    b->noise[he_bit_node(bit)] = noise;
  return bit;
}

/* ---- Sums --------------------------------------------------------------------------------- */

/* The constant, and the terms in the builder's scratch. */
typedef struct {
  he_shallow *b;
  int32_t constant;
  size_t count;
} polynomial;

static bool is_mask(const he_shallow *b, uint32_t node) {
  return b->circuit.nodes[node].op == HE_SLICE_MASK;
}

/* Node 0 is the constant 0. A bit is its own square. */
static void add_monomial(polynomial *p, int32_t weight, uint32_t left, uint32_t right) {
  if (weight == 0 || left == 0 || right == 0)
    return;
  if (left == right)
    right = HE_SLICE_NONE;
  else if (right != HE_SLICE_NONE && is_mask(p->b, left) && is_mask(p->b, right))
    left++;
  const bool swaps =
      right != HE_SLICE_NONE && !is_mask(p->b, right) && (is_mask(p->b, left) || right < left);
  p->b->scratch[p->count++] = (he_slice_term){swaps ? right : left, swaps ? left : right, weight};
}

/* An inverse is 1 - x. */
static void expand(polynomial *p, he_bit_product term) {
  const int32_t left_one = term.left % 2 != 0, right_one = term.right % 2 != 0;
  const int32_t left_sign = 1 - 2 * left_one, right_sign = 1 - 2 * right_one;
  const uint32_t left = he_bit_node(term.left), right = he_bit_node(term.right);
  p->constant += term.weight * left_one * right_one;
  add_monomial(p, term.weight * left_sign * right_one, left, HE_SLICE_NONE);
  add_monomial(p, term.weight * left_one * right_sign, right, HE_SLICE_NONE);
  add_monomial(p, term.weight * left_sign * right_sign, left, right);
}

static int by_nodes(const void *first, const void *second) {
  const he_slice_term *x = first, *y = second;
  if (x->left != y->left)
    return x->left < y->left ? -1 : 1;
  return (x->right > y->right) - (x->right < y->right);
}

static void collect_like_terms(polynomial *p) {
  he_slice_term *terms = p->b->scratch;
  qsort(terms, p->count, sizeof *terms, by_nodes);
  size_t kept = 0;
  for (size_t i = 0; i < p->count; i++) {
    if (kept > 0 && by_nodes(&terms[kept - 1], &terms[i]) == 0)
      terms[kept - 1].weight += terms[i].weight;
    else
      terms[kept++] = terms[i];
    kept -= terms[kept - 1].weight == 0;
  }
  p->count = kept;
}

static uint32_t residue(const polynomial *p) {
  const int32_t modulus = (int32_t)p->b->params->slices.modulus;
  return (uint32_t)((p->constant % modulus + modulus) % modulus);
}

static bool is_same_sum(const void *wanted, uint32_t index) {
  const polynomial *p = wanted;
  const he_slice_node *node = &p->b->circuit.nodes[index];
  return node->argument == residue(p) && node->term_count == p->count &&
         (p->count == 0 || memcmp(p->b->circuit.terms + node->first_term, p->b->scratch,
                                  p->count * sizeof(he_slice_term)) == 0);
}

static he_literal_bit share(const polynomial *p) {
  he_shallow *b = p->b;
  const uint32_t hash = he_index_hash(residue(p) ^ b->scope * 0x9e3779b9, b->scratch,
                                      p->count * sizeof(he_slice_term));
  const uint32_t found = he_index_find(&b->index, hash, is_same_sum, p);
  if (found != HE_ABSENT)
    return 2 * found;
  const he_literal_bit bit = add_node(b, HE_SLICE_SUM, residue(p), p->count);
  if (!b->circuit.failed && !he_index_add(&b->index, hash, he_bit_node(bit)))
    b->circuit.failed = true;
  return bit;
}

static bool reserve_terms(he_shallow *b, size_t count) {
  if (!he_reserve(&b->scratch, &b->scratch_capacity, 3 * count + 1, sizeof *b->scratch))
    b->circuit.failed = true;
  return !b->circuit.failed;
}

uint32_t he_shallow_output(he_shallow *b, he_literal_bit bit) {
  if (!reserve_terms(b, 1))
    return 0;
  if (bit % 2 == 0 && b->circuit.nodes[he_bit_node(bit)].op == HE_SLICE_SUM)
    return he_bit_node(bit);
  polynomial p = {b, 0, 0};
  expand(&p, (he_bit_product){1, bit, HE_BIT_ONE});
  return he_bit_node(share(&p));
}

/* The node after a mask is the same as a slice, for a product of two masks. */
he_literal_bit he_shallow_mask(he_shallow *b, uint32_t number) {
  const he_literal_bit bit = add_node(b, HE_SLICE_MASK, number, 0);
  (void)he_shallow_output(b, bit);
  return bit;
}

static bool is_usable(const he_shallow *b, he_literal_bit bit) {
  const he_slice_limits *limits = &b->params->slices;
  return he_shallow_noise(b, bit) <=
         fmax(limits->kept_noise, limits->totalled_noise + log2(limits->most_total));
}

static he_literal_bit bit_of(polynomial *p) {
  he_shallow *b = p->b;
  /* A bit and its inverse share a node. */
  const bool inverts = p->constant == 1;
  p->constant -= inverts;
  for (size_t i = 0; inverts && i < p->count; i++)
    b->scratch[i].weight *= -1;
  if (p->count == 0)
    return inverts;
  const he_slice_term first = b->scratch[0];
  if (p->count == 1 && p->constant == 0 && first.right == HE_SLICE_NONE && first.weight == 1)
    return 2 * first.left + inverts;
  for (size_t i = 0; i < p->count; i++)
    if (b->noise[b->scratch[i].left] == INFINITY ||
        (b->scratch[i].right != HE_SLICE_NONE && b->noise[b->scratch[i].right] == INFINITY))
      return HE_BIT_TOO_DEEP;
  const he_literal_bit bit = b->circuit.term_count < MOST_TERMS ? share(p) : HE_BIT_TOO_DEEP;
  return is_usable(b, bit) ? bit + inverts : HE_BIT_TOO_DEEP;
}

he_literal_bit he_shallow_sum(he_shallow *b, const he_bit_product *terms, size_t count) {
  if (!reserve_terms(b, count))
    return HE_BIT_TOO_DEEP;
  polynomial p = {b, 0, 0};
  for (size_t i = 0; i < count; i++) {
    he_bit_product term = terms[i];
    if (term.left == HE_BIT_ZERO || term.right == HE_BIT_ZERO)
      continue;
    if (he_bit_is_too_deep(term.left) || he_bit_is_too_deep(term.right))
      return HE_BIT_TOO_DEEP;
    expand(&p, term);
  }
  collect_like_terms(&p);
  return bit_of(&p);
}

/* ---- Gates -------------------------------------------------------------------------------- */

/* weight * x * y + each * (x + y). */
static he_literal_bit gate(he_shallow *b, he_literal_bit x, he_literal_bit y, int32_t weight,
                           int32_t each) {
  const he_literal_bit both = he_shallow_sum(b, &(he_bit_product){1, x & ~1U, y & ~1U}, 1);
  const int32_t x_one = x % 2 != 0, y_one = y % 2 != 0, x_sign = 1 - 2 * x_one,
                y_sign = 1 - 2 * y_one;
  const he_bit_product terms[] = {{weight * x_one * y_one, HE_BIT_ONE, HE_BIT_ONE},
                                  {weight * x_sign * y_one, x & ~1U, HE_BIT_ONE},
                                  {weight * x_one * y_sign, y & ~1U, HE_BIT_ONE},
                                  {weight * x_sign * y_sign, both, HE_BIT_ONE},
                                  {each, x, HE_BIT_ONE},
                                  {each, y, HE_BIT_ONE}};
  return he_shallow_sum(b, terms, HE_COUNT_OF(terms));
}

he_literal_bit he_shallow_and(he_shallow *b, he_literal_bit x, he_literal_bit y) {
  return x == HE_BIT_ZERO || y == HE_BIT_ZERO ? HE_BIT_ZERO : gate(b, x, y, 1, 0);
}

he_literal_bit he_shallow_xor(he_shallow *b, he_literal_bit x, he_literal_bit y) {
  return gate(b, x, y, -2, 1);
}

he_literal_bit he_shallow_add_product(he_shallow *b, he_literal_bit x, he_literal_bit y,
                                      he_literal_bit z) {
  return he_shallow_sum(b, (const he_bit_product[]){{1, x, HE_BIT_ONE}, {1, y, z}}, 2);
}

he_literal_bit he_shallow_without(he_shallow *b, he_literal_bit x, he_literal_bit y) {
  return he_shallow_sum(b, (const he_bit_product[]){{1, x, HE_BIT_ONE}, {-1, y, HE_BIT_ONE}}, 2);
}

he_literal_bit he_shallow_select(he_shallow *b, he_literal_bit condition, he_literal_bit if_true,
                                 he_literal_bit if_false) {
  if (if_false == HE_BIT_ZERO)
    return he_shallow_and(b, condition, if_true);
  if (if_true == HE_BIT_ZERO)
    return he_shallow_and(b, he_bit_not(condition), if_false);
  const he_bit_product terms[] = {{1, condition, if_true}, {1, he_bit_not(condition), if_false}};
  return he_shallow_sum(b, terms, HE_COUNT_OF(terms));
}
