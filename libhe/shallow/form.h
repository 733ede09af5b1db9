/* Integers on slices as bits with public weights. Adding them is free, and so is summing them over
 * rows, since the weights can wait until each bit has been counted.
 *
 * A term's `input` is a node, and no two terms have the same. NULL stands for a form that is too
 * deep or too long. The caller frees what these give. */
#ifndef HE_SHALLOW_FORM_H
#define HE_SHALLOW_FORM_H

#include "arith/linear_form.h"
#include "shallow/word.h"

he_linear_form *he_shallow_form_constant(he_shallow *b, const mpz_t value);
/* With `counts`, each bit has the weight 1. */
he_linear_form *he_shallow_form_of_word(he_shallow *b, he_shallow_word x, bool counts);
/* x + times * y. */
he_linear_form *he_shallow_form_sum(he_shallow *b, const he_linear_form *x, int times,
                                    const he_linear_form *y);
he_linear_form *he_shallow_form_product(he_shallow *b, const he_linear_form *x,
                                        const he_linear_form *y);
/* x where the gate is 1, and otherwise 0. */
he_linear_form *he_shallow_form_gated(he_shallow *b, const he_linear_form *x, he_literal_bit gate);

#endif
