/* Decimal numbers, read exactly and rounded once. */
#ifndef HE_BASE_DECIMAL_H
#define HE_BASE_DECIMAL_H

#include <gmp.h>
#include <stdbool.h>

enum { HE_MAX_DECIMAL_DIGITS = 10000 }; /* and the largest exponent */

/* digits * 10^exponent. */
typedef struct {
  mpz_t digits;
  long exponent;
} he_decimal;

void he_decimal_init(he_decimal *number);
/* Wipes. */
void he_decimal_clear(he_decimal *number);
/* True if all of `text` is the like of -5, 68.3, .5 or 1e-3, within the limit. The digits then end
 * in no 0, and zero has the exponent 0. */
bool he_decimal_parse(he_decimal *out, const char *text);
/* The number times 10^places, rounded half away from zero. True if that is exact. */
bool he_decimal_round(mpz_t out, const he_decimal *number, long places);

#endif
