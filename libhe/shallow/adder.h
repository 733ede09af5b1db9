/* From bits with weights to binary: counters of three, shallowest first, and a parallel prefix. */
#ifndef HE_SHALLOW_ADDER_H
#define HE_SHALLOW_ADDER_H

#include "shallow/form.h"

/* Its low `width` bits. The form may be NULL. */
he_shallow_word he_shallow_add_up(he_shallow *b, const he_linear_form *form, size_t width,
                                  bool is_signed);
/* The same number modulo 2^width, on as few bits as can be kept, for ordinary adders to finish.
 * NULL if a bit of the form itself cannot be kept. */
he_linear_form *he_shallow_add_partly(he_shallow *b, const he_linear_form *form, size_t width);

#endif
