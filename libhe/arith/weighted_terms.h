/* A sum of unsigned numbers with public weights, gathered one by one for one adder tree. */
#ifndef HE_ARITH_WEIGHTED_TERMS_H
#define HE_ARITH_WEIGHTED_TERMS_H

#include "arith/arith.h"

/* Begins with the builder set and the rest zeroed. */
typedef struct {
  he_builder *builder;
  he_word *words; /* each number, and then its weight */
  size_t count, capacity;
} he_weighted_terms;

/* The number on `count` wires, times weight * times. */
void he_weighted_terms_add(he_weighted_terms *sum, const he_wire *wires, size_t count,
                           const mpz_t weight, uint32_t times);
/* As he_arith_sum does. It releases the sum. */
void he_weighted_terms_sum(he_weighted_terms *sum, he_word *out);

#endif
