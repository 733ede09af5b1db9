/* The integer engine's keys and ciphertexts, as the integers that they are. */
#include "engine/laboratory.h"
#include "api/evaluator.h"
#include "api/int.h"
#include "api/key.h"

he_status he_key_integer(he_evaluator *ev, mpz_t out, const he_key *key) {
  HE_ENTER(ev, out && key);
  return he_integer_of_key(out, &key->params, key->kind, key->stored, &ev->work.error);
}

he_status he_int_ciphertext(he_evaluator *ev, mpz_t out, const he_int *x, size_t bit) {
  HE_ENTER(ev, out);
  HE_TRY(he_int_check(x, &ev->work.error));
  if (x->state != HE_INT_ENCRYPTED || bit >= x->bits.packed.count)
    return HE_FAIL(&ev->work.error, HE_ERR_ARGUMENT, "the value has no encrypted bit %zu", bit);
  return he_integer_of_bit(out, &x->params, &x->bits.packed, bit, &ev->work.error);
}
