#include "shallow/form.h"

#include <stdlib.h>

/* As many as a product of two 64-bit numbers has. */
enum { MOST_TERMS = 65 * 65 };

static he_linear_form *new_form(he_shallow *b) {
  he_linear_form *form = he_linear_form_new();
  b->circuit.failed = b->circuit.failed || !form;
  return form;
}

/* Frees the form and makes it NULL, unless it can take the term. It may negate the weight. */
static void add_term(he_shallow *b, he_linear_form **form, he_literal_bit bit, mpz_t weight) {
  if (!*form || mpz_sgn(weight) == 0)
    return;
  if (bit & 1) {
    mpz_add((*form)->constant, (*form)->constant, weight);
    mpz_neg(weight, weight);
  }
  if (he_bit_is_constant(bit))
    return;
  if (!he_bit_is_too_deep(bit) && !he_linear_form_add(*form, he_bit_node(bit), 0, weight))
    b->circuit.failed = true;
  if (he_bit_is_too_deep(bit) || b->circuit.failed) {
    he_linear_form_free(*form);
    *form = NULL;
  }
}

static int by_node(const void *first, const void *second) {
  const he_weighted_bit *x = first, *y = second;
  return (x->input > y->input) - (x->input < y->input);
}

static he_linear_form *collect_like_terms(he_linear_form *form) {
  if (!form || form->count == 0)
    return form;
  he_weighted_bit *terms = form->terms;
  qsort(terms, form->count, sizeof *terms, by_node);
  size_t kept = 0;
  for (size_t i = 0; i < form->count; i++) {
    if (kept > 0 && terms[kept - 1].input == terms[i].input) {
      mpz_add(terms[kept - 1].weight, terms[kept - 1].weight, terms[i].weight);
      mpz_clear(terms[i].weight);
    } else {
      terms[kept++] = terms[i];
    }
    if (mpz_sgn(terms[kept - 1].weight) == 0)
      mpz_clear(terms[--kept].weight);
  }
  form->count = kept;
  if (kept <= MOST_TERMS)
    return form;
  he_linear_form_free(form);
  return NULL;
}

he_linear_form *he_shallow_form_constant(he_shallow *b, const mpz_t value) {
  he_linear_form *form = new_form(b);
  if (form)
    mpz_set(form->constant, value);
  return form;
}

he_linear_form *he_shallow_form_of_word(he_shallow *b, he_shallow_word x, bool counts) {
  he_linear_form *form = x.bits ? new_form(b) : NULL;
  mpz_t weight;
  mpz_init(weight);
  for (size_t i = 0; form && i < x.count; i++) {
    mpz_set_si(weight, x.is_signed && i + 1 == x.count ? -1 : 1);
    mpz_mul_2exp(weight, weight, counts ? 0 : i);
    add_term(b, &form, x.bits[i], weight);
  }
  mpz_clear(weight);
  return collect_like_terms(form);
}

/* The constant counts as the last term. */
static he_literal_bit bit_at(const he_linear_form *form, size_t index) {
  return index < form->count ? 2 * form->terms[index].input : HE_BIT_ONE;
}

static mpz_srcptr weight_at(const he_linear_form *form, size_t index) {
  return index < form->count ? form->terms[index].weight : form->constant;
}

he_linear_form *he_shallow_form_sum(he_shallow *b, const he_linear_form *x, int times,
                                    const he_linear_form *y) {
  he_linear_form *form = x && y ? new_form(b) : NULL;
  mpz_t weight;
  mpz_init(weight);
  for (unsigned side = 0; side < 2; side++) {
    const he_linear_form *added = side ? y : x;
    for (size_t i = 0; form && i <= added->count; i++) {
      mpz_mul_si(weight, weight_at(added, i), side ? times : 1);
      add_term(b, &form, bit_at(added, i), weight);
    }
  }
  mpz_clear(weight);
  return collect_like_terms(form);
}

he_linear_form *he_shallow_form_product(he_shallow *b, const he_linear_form *x,
                                        const he_linear_form *y) {
  he_linear_form *form = x && y && x->count * y->count <= MOST_TERMS ? new_form(b) : NULL;
  mpz_t weight;
  mpz_init(weight);
  for (size_t i = 0; form && i <= x->count; i++)
    for (size_t j = 0; form && j <= y->count; j++) {
      mpz_mul(weight, weight_at(x, i), weight_at(y, j));
      add_term(b, &form, he_shallow_and(b, bit_at(x, i), bit_at(y, j)), weight);
    }
  mpz_clear(weight);
  return collect_like_terms(form);
}

he_linear_form *he_shallow_form_gated(he_shallow *b, const he_linear_form *x, he_literal_bit gate) {
  he_linear_form *form = x ? new_form(b) : NULL;
  mpz_t weight;
  mpz_init(weight);
  for (size_t i = 0; form && i <= x->count; i++) {
    mpz_set(weight, weight_at(x, i));
    add_term(b, &form, he_shallow_and(b, bit_at(x, i), gate), weight);
  }
  mpz_clear(weight);
  return collect_like_terms(form);
}
