/* The type to suggest for values that their own does not hold. */
#ifndef HE_BASE_FIT_H
#define HE_BASE_FIT_H

#include "base/value.h"

/* A type that holds the texts and all of `base`, which may be NULL. Its new bounds are round, since
 * a type is public. HE_ERR_RANGE if the texts are of no one kind, or of another than the base. */
he_status he_fit(he_type *out, const he_type *base, const char *const *texts, size_t count,
                 he_notation notation, he_error *error);
/* he_value_read, with a message that names a type that would fit. */
he_status he_value_read_or_advise(mpz_t out, bool *rounded, const he_type *type, const char *text,
                                  he_notation notation, he_error *error);
/* The same for he_type_check. */
he_status he_type_check_or_advise(const he_type *type, const mpz_t value, he_error *error);

#endif
