#include "arith/linear_form.h"

#include "base/memory.h"

he_linear_form *he_linear_form_new(void) {
  he_linear_form *form = he_alloc(1, sizeof *form);
  if (form)
    mpz_init(form->constant);
  return form;
}

void he_linear_form_free(he_linear_form *form) {
  if (!form)
    return;
  for (size_t i = 0; i < form->count; i++)
    mpz_clear(form->terms[i].weight);
  mpz_clear(form->constant);
  he_free(form->terms);
  he_free(form);
}

bool he_linear_form_add(he_linear_form *form, uint32_t input, uint32_t bit, const mpz_t weight) {
  he_weighted_bit *last = form->count ? &form->terms[form->count - 1] : NULL;
  if (last && last->input == input && last->bit == bit) {
    mpz_add(last->weight, last->weight, weight);
    return true;
  }
  if (!he_reserve(&form->terms, &form->capacity, form->count + 1, sizeof *form->terms))
    return false;
  last = &form->terms[form->count++];
  *last = (he_weighted_bit){.input = input, .bit = bit};
  mpz_init_set(last->weight, weight);
  return true;
}
