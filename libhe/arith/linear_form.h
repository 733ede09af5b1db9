/* A constant, plus bits with public weights. */
#ifndef HE_ARITH_LINEAR_FORM_H
#define HE_ARITH_LINEAR_FORM_H

#include "base/error.h"

typedef struct {
  uint32_t input, bit;
  mpz_t weight;
} he_weighted_bit;

typedef struct {
  mpz_t constant;
  he_weighted_bit *terms;
  size_t count, capacity;
  size_t wires;   /* the different wires, but for constants, on which a circuit gives it */
  bool is_wiring; /* those are inputs, and it is their binary number */
} he_linear_form;

/* NULL if memory ran out. */
he_linear_form *he_linear_form_new(void);
void he_linear_form_free(he_linear_form *form);
/* Joins the last term if that is of the same bit. False if memory ran out. */
bool he_linear_form_add(he_linear_form *form, uint32_t input, uint32_t bit, const mpz_t weight);

#endif
