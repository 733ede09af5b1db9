#include "arith/weighted_terms.h"

#include "base/memory.h"

void he_weighted_terms_add(he_weighted_terms *sum, const he_wire *wires, size_t count,
                           const mpz_t weight, uint32_t times) {
  if (!he_reserve(&sum->words, &sum->capacity, sum->count + 2, sizeof *sum->words)) {
    he_circuit_fail(sum->builder->circuit, HE_ERR_MEMORY);
    return;
  }
  he_word *number = &sum->words[sum->count], *factor = number + 1;
  sum->count += 2;
  he_word_init(number);
  he_word_init(factor);
  he_type_set_bits(&number->type, count, false);
  he_word_of_wires(sum->builder, number, &number->type, wires);
  mpz_mul_ui(factor->type.low, weight, times);
  he_word_constant(sum->builder, factor, factor->type.low);
}

void he_weighted_terms_sum(he_weighted_terms *sum, he_word *out) {
  const size_t count = sum->count / 2;
  he_term *terms = he_alloc(count, sizeof *terms);
  for (size_t i = 0; terms && i < count; i++)
    terms[i] = (he_term){.x = &sum->words[2 * i], .y = &sum->words[2 * i + 1]};
  if (terms)
    he_arith_sum(sum->builder, out, terms, count);
  else
    he_circuit_fail(sum->builder->circuit, HE_ERR_MEMORY);
  he_free(terms);
  he_words_free(sum->words, sum->count);
  *sum = (he_weighted_terms){.builder = sum->builder};
}
