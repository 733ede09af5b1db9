/* One integer. */
#ifndef HE_API_INT_H
#define HE_API_INT_H

#include "base/type.h"
#include "engine/registry.h"
#include "eval/bits.h"

typedef enum { HE_INT_EMPTY, HE_INT_PUBLIC, HE_INT_ENCRYPTED } he_int_state;

struct he_int {
  he_int_state state;
  he_type type; /* of a public one, just its value */
  char *type_text;
  he_fingerprint fingerprint;
  he_params params;
  he_buffer stored;
  he_bits bits; /* in `stored` */
};

void he_int_init(he_int *x);
void he_int_clear(he_int *x);
void he_int_swap(he_int *a, he_int *b);
/* These leave `out` alone on failure. The first takes the buffer's bytes, even then. */
he_status he_int_set_encrypted(he_int *out, const he_fingerprint *fingerprint,
                               const he_params *params, const he_type *type, he_buffer *stored,
                               he_error *error);
he_status he_int_set_public(he_int *out, const mpz_t value, he_error *error);
static inline he_keyed he_int_keyed(const he_int *x, const char *name) {
  return (he_keyed){&x->fingerprint, &x->params, name};
}
/* Fails if it is NULL or has no value yet. */
he_status he_int_check(const he_int *x, he_error *error);

#endif
