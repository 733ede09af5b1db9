#include "api/int.h"

#include "api/evaluator.h"
#include "api/plain.h"
#include "base/memory.h"

void he_int_init(he_int *x) {
  *x = (he_int){0};
  he_type_init(&x->type);
}

void he_int_clear(he_int *x) {
  he_type_clear(&x->type);
  he_free(x->type_text);
  he_buffer_clear(&x->stored);
}

void he_int_swap(he_int *a, he_int *b) {
  const he_int kept = *a;
  *a = *b;
  *b = kept;
}

he_int *he_int_new(void) {
  he_int *x = he_alloc(1, sizeof *x);
  if (x)
    he_int_init(x);
  return x;
}

void he_int_free(he_int *x) {
  if (x)
    he_int_clear(x);
  he_free(x);
}

/* Clears `made` either way. */
static he_status swap_in(he_int *out, he_int *made, he_status status, he_error *error) {
  if (status == HE_OK && !(made->type_text = he_type_text(&made->type)))
    status = HE_FAIL_MEMORY(error);
  if (status == HE_OK)
    he_int_swap(out, made);
  he_int_clear(made);
  return status;
}

he_status he_int_set_encrypted(he_int *out, const he_fingerprint *fingerprint,
                               const he_params *params, const he_type *type, he_buffer *stored,
                               he_error *error) {
  he_int made = {
      .state = HE_INT_ENCRYPTED, .fingerprint = *fingerprint, .params = *params, .stored = *stored};
  *stored = (he_buffer){0};
  he_type_init(&made.type);
  he_type_copy(&made.type, type);
  he_reader reader = he_reader_of(&made.stored);
  he_status status = he_buffer_status(&made.stored, error);
  if (status == HE_OK)
    status = he_bits_read(&made.bits, &reader, params, he_type_stored_bits(type), false, error);
  return swap_in(out, &made, status, error);
}

he_status he_int_set_public(he_int *out, const mpz_t value, he_error *error) {
  HE_TRY(he_plain_check_width(value, error));
  he_int made = {.state = HE_INT_PUBLIC};
  he_type_init(&made.type);
  he_type_set_range(&made.type, value, value);
  return swap_in(out, &made, HE_OK, error);
}

he_status he_int_check(const he_int *x, he_error *error) {
  if (!x || x->state == HE_INT_EMPTY)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "an operand %s", x ? "has no value yet" : "is NULL");
  return HE_OK;
}

he_status he_copy(he_evaluator *ev, he_int *out, const he_int *x) {
  HE_ENTER(ev, out);
  HE_TRY(he_int_check(x, &ev->work.error));
  if (x->state == HE_INT_PUBLIC)
    return he_int_set_public(out, x->type.low, &ev->work.error);
  he_buffer stored = {0};
  he_buffer_put(&stored, x->stored.bytes, x->stored.size);
  return he_int_set_encrypted(out, &x->fingerprint, &x->params, &x->type, &stored, &ev->work.error);
}

he_status he_constant_mpz(he_evaluator *ev, he_int *out, const mpz_t value) {
  HE_ENTER(ev, out && value);
  return he_int_set_public(out, value, &ev->work.error);
}

he_status he_constant(he_evaluator *ev, he_int *out, int64_t value) {
  HE_ENTER(ev, out);
  mpz_t number;
  mpz_init_set_si(number, value);
  const he_status status = he_int_set_public(out, number, &ev->work.error);
  mpz_clear(number);
  return status;
}

const char *he_int_type(const he_int *x) {
  return x ? x->type_text : NULL;
}

size_t he_int_bits(const he_int *x) {
  return x && x->state != HE_INT_EMPTY ? he_type_bits(&x->type) : 0;
}

double he_noise_bound(const he_int *x) {
  return x && x->state == HE_INT_ENCRYPTED ? he_bits_noise(&x->bits, &x->params) : 0;
}
