#include "base/decimal.h"

#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

static const char DIGITS[] = "0123456789";

void he_decimal_init(he_decimal *number) {
  mpz_init(number->digits);
  number->exponent = 0;
}

void he_decimal_clear(he_decimal *number) {
  he_mpz_clear_secret(number->digits);
}

static const char *past_sign(const char *text) {
  return text + (*text == '-' || *text == '+');
}

static bool parse_exponent(long *out, const char *text) {
  *out = 0;
  if (*text != 'e' && *text != 'E')
    return *text == '\0';
  const char *digits = past_sign(text + 1);
  *out = strtol(text + 1, NULL, 10);
  return *digits && !digits[strspn(digits, DIGITS)] && *out >= -HE_MAX_DECIMAL_DIGITS &&
         *out <= HE_MAX_DECIMAL_DIGITS;
}

bool he_decimal_parse(he_decimal *out, const char *text) {
  const char *whole = past_sign(text);
  const size_t before = strspn(whole, DIGITS);
  const char *fraction = whole + before + (whole[before] == '.');
  const size_t after = strspn(fraction, DIGITS);
  size_t count = before + after;
  long exponent;
  if (count == 0 || count > HE_MAX_DECIMAL_DIGITS || !parse_exponent(&exponent, fraction + after))
    return false;
  char digits[HE_MAX_DECIMAL_DIGITS + 1];
  memcpy(digits, whole, before);
  memcpy(digits + before, fraction, after);
  for (; count > 1 && digits[count - 1] == '0'; count--)
    exponent++;
  digits[count] = '\0';
  (void)mpz_set_str(out->digits, digits, 10);
  he_wipe(digits, count);
  if (*text == '-')
    mpz_neg(out->digits, out->digits);
  out->exponent = mpz_sgn(out->digits) ? exponent - (long)after : 0;
  return true;
}

bool he_decimal_round(mpz_t out, const he_decimal *number, long places) {
  const long exponent = number->exponent + places;
  mpz_t power, rest;
  mpz_inits(power, rest, NULL);
  mpz_ui_pow_ui(power, 10, (unsigned long)labs(exponent));
  if (exponent >= 0) {
    mpz_mul(out, number->digits, power);
  } else {
    mpz_tdiv_qr(out, rest, number->digits, power);
    mpz_mul_2exp(rest, rest, 1);
    if (mpz_cmpabs(rest, power) >= 0)
      (mpz_sgn(rest) > 0 ? mpz_add_ui : mpz_sub_ui)(out, out, 1);
  }
  const bool exact = mpz_sgn(rest) == 0;
  mpz_clear(power);
  he_mpz_clear_secret(rest);
  return exact;
}
