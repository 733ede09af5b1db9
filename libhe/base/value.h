/* Values from text, by their type. */
#ifndef HE_BASE_VALUE_H
#define HE_BASE_VALUE_H

#include "base/type.h"

/* How a value is written. Either may be NULL. */
typedef struct {
  const char *scale;       /* multiplies a number, and lets a whole type round it */
  const char *date_format; /* for strptime */
} he_notation;

/* The integer that `text` stands for in the type's kind and places, whatever its range, which
 * only settles the century of a two-digit year.
 * HE_ERR_RANGE if there is none. Leaves the outputs in any state on failure. */
he_status he_value_convert(mpz_t out, bool *rounded, const he_type *type, const char *text,
                           he_notation notation, he_error *error);
/* The same, for a value that the type holds. */
he_status he_value_read(mpz_t out, bool *rounded, const he_type *type, const char *text,
                        he_notation notation, he_error *error);

#endif
