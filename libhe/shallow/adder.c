#include "shallow/adder.h"

/* A prefix over more columns would hold too many slices at once. */
enum { MOST_PREFIX = 64, MOST_BITS = 1 << 13 };

typedef struct {
  he_literal_bit *bits;
  size_t count, capacity;
} column;

/* A number modulo 2^width. */
typedef struct {
  he_shallow *b;
  column *columns;
  size_t width, bit_count;
} heap;

static void clear_heap(heap *h) {
  for (size_t i = 0; h->columns && i < h->width; i++)
    he_free(h->columns[i].bits);
  he_free(h->columns);
}

static void put(heap *h, size_t place, he_literal_bit bit) {
  if (place >= h->width || bit == HE_BIT_ZERO)
    return;
  column *c = &h->columns[place];
  if (he_reserve(&c->bits, &c->capacity, c->count + 1, sizeof bit))
    c->bits[c->count++] = bit;
  else
    h->b->circuit.failed = true;
  h->bit_count++;
}

/* By the weight's non-adjacent form, whose digits are those of 3w less those of w, halved.
 * -x is its inverse less 1. */
static void put_term(heap *h, mpz_t constant, const he_weighted_bit *term) {
  mpz_t triple, power;
  mpz_inits(triple, power, NULL);
  mpz_mul_ui(triple, term->weight, 3);
  for (size_t place = mpz_scan1(term->weight, 0);
       place < HE_MIN(h->width, mpz_sizeinbase(triple, 2)); place++) {
    const int digit = mpz_tstbit(triple, place + 1) - mpz_tstbit(term->weight, place + 1);
    if (digit != 0)
      put(h, place, 2 * term->input + (digit < 0));
    mpz_set_ui(power, digit < 0);
    mpz_mul_2exp(power, power, place);
    mpz_sub(constant, constant, power);
  }
  mpz_clears(triple, power, NULL);
}

/* False if there is no form, or it has too many bits. */
static bool fill(heap *h, const he_linear_form *form) {
  if (!form)
    return false;
  if (!(h->columns = he_alloc(h->width, sizeof *h->columns))) {
    h->b->circuit.failed = true;
    return false;
  }
  mpz_t constant;
  mpz_init_set(constant, form->constant);
  for (size_t i = 0; i < form->count && h->bit_count <= MOST_BITS; i++)
    put_term(h, constant, &form->terms[i]);
  for (size_t place = 0; place < h->width; place++)
    put(h, place, mpz_tstbit(constant, place) ? HE_BIT_ONE : HE_BIT_ZERO);
  mpz_clear(constant);
  return h->bit_count <= MOST_BITS && !h->b->circuit.failed;
}

/* Once the carry is known, the sum is free. */
static he_literal_bit sum_bit(he_shallow *b, const he_literal_bit in[3], he_literal_bit carry) {
  const he_bit_product terms[] = {{1, in[0], HE_BIT_ONE},
                                  {1, in[1], HE_BIT_ONE},
                                  {1, in[2], HE_BIT_ONE},
                                  {-2, carry, HE_BIT_ONE}};
  return he_shallow_sum(b, terms, HE_COUNT_OF(terms));
}

/* Replaces the two or three shallowest bits of a column. With `only_kept`, it does so only if the
 * new bits can be kept, and says whether it did. */
static bool count_bits(heap *h, size_t place, unsigned taken, bool only_kept) {
  he_shallow *b = h->b;
  he_literal_bit in[3] = {HE_BIT_ZERO, HE_BIT_ZERO, HE_BIT_ZERO};
  for (unsigned i = 0; i < taken; i++)
    in[i] = he_shallow_take(b, h->columns[place].bits, &h->columns[place].count);
  const he_literal_bit both = he_shallow_and(b, in[0], in[1]);
  const he_literal_bit carry =
      he_shallow_add_product(b, both, he_shallow_xor(b, in[0], in[1]), in[2]);
  const he_literal_bit sum = sum_bit(b, in, carry);
  if (only_kept && !(he_shallow_can_keep(b, sum) && he_shallow_can_keep(b, carry))) {
    for (unsigned i = 0; i < taken; i++)
      put(h, place, in[i]);
    return false;
  }
  put(h, place, sum);
  put(h, place + 1, carry);
  return true;
}

static he_literal_bit bit_of_row(const heap *h, size_t place, size_t row) {
  return row < h->columns[place].count ? h->columns[place].bits[row] : HE_BIT_ZERO;
}

/* Sklansky's adder, on the two rows from column `first` up. */
static void add_rows(const heap *h, he_literal_bit *out, size_t first) {
  he_shallow *b = h->b;
  const size_t count = HE_MIN(h->width - first, MOST_PREFIX);
  he_literal_bit carries[MOST_PREFIX], passes[MOST_PREFIX];
  for (size_t i = 0; i < count; i++) {
    const he_literal_bit x = bit_of_row(h, first + i, 0), y = bit_of_row(h, first + i, 1);
    carries[i] = he_shallow_and(b, x, y);
    passes[i] = he_shallow_xor(b, x, y);
  }
  for (size_t span = 1; span < count; span *= 2)
    for (size_t i = span; i < count; i = (i + 1) | span) {
      const size_t below = (i & ~(span - 1)) - 1;
      carries[i] = he_shallow_add_product(b, carries[i], passes[i], carries[below]);
      passes[i] = he_shallow_and(b, passes[i], passes[below]);
    }
  for (size_t i = 0; first + i < h->width; i++) {
    const he_literal_bit in[] = {bit_of_row(h, first + i, 0), bit_of_row(h, first + i, 1),
                                 i > 0 && i < count ? carries[i - 1] : HE_BIT_ZERO};
    out[first + i] = i < count ? sum_bit(b, in, carries[i]) : HE_BIT_TOO_DEEP;
  }
}

he_shallow_word he_shallow_add_up(he_shallow *b, const he_linear_form *form, size_t width,
                                  bool is_signed) {
  heap h = {.b = b, .width = width};
  he_shallow_word out = {NULL, width, is_signed};
  if (fill(&h, form))
    out = he_shallow_word_new(b, width, is_signed);
  if (out.bits) {
    /* A counter of three on a column's last three would make its carries a ripple. */
    for (size_t place = 0; place < width; place++)
      while (h.columns[place].count > 2)
        (void)count_bits(&h, place, h.columns[place].count > 3 ? 3 : 2, false);
    size_t first = 0;
    for (; first < width && h.columns[first].count < 2; first++)
      out.bits[first] = bit_of_row(&h, first, 0);
    add_rows(&h, out.bits, first);
  }
  clear_heap(&h);
  return out;
}

static he_linear_form *form_of_heap(const heap *h) {
  he_shallow *b = h->b;
  size_t rows = 1;
  for (size_t place = 0; place < h->width; place++)
    rows = HE_MAX(rows, h->columns[place].count);
  he_shallow_word word = he_shallow_word_new(b, h->width, false);
  he_linear_form *total = he_shallow_form_of_word(b, word, false);
  for (size_t row = 0; total && row < rows; row++) {
    for (size_t place = 0; place < h->width; place++)
      word.bits[place] = bit_of_row(h, place, row);
    he_linear_form *added = he_shallow_form_of_word(b, word, false), *before = total;
    total = he_shallow_form_sum(b, before, 1, added);
    he_linear_form_free(before);
    he_linear_form_free(added);
  }
  return total;
}

he_linear_form *he_shallow_add_partly(he_shallow *b, const he_linear_form *form, size_t width) {
  for (size_t i = 0; form && i < form->count; i++)
    if (!he_shallow_can_keep(b, 2 * form->terms[i].input))
      return NULL;
  heap h = {.b = b, .width = width};
  he_linear_form *out = NULL;
  if (fill(&h, form)) {
    for (size_t place = 0; place < width; place++)
      for (bool fits = true; fits && h.columns[place].count > 2;)
        fits = count_bits(&h, place, 3, true);
    out = form_of_heap(&h);
  }
  clear_heap(&h);
  return out;
}
