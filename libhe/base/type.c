#include "base/type.h"

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"

/* No bound within HE_MAX_BITS is longer in decimal, since log10(2) < 1/3. */
enum { MAX_DIGITS = HE_MAX_BITS / 3 };

void he_type_init(he_type *type) {
  mpz_inits(type->low, type->high, NULL);
  type->places = 0;
  type->declared = false;
}

void he_type_clear(he_type *type) {
  mpz_clears(type->low, type->high, NULL);
}

void he_type_copy(he_type *out, const he_type *type) {
  mpz_set(out->low, type->low);
  mpz_set(out->high, type->high);
  out->places = type->places;
  out->declared = type->declared;
}

void he_type_set_bits(he_type *out, size_t bits, bool is_signed) {
  mpz_set_ui(out->high, 0);
  mpz_setbit(out->high, bits - is_signed);
  mpz_mul_si(out->low, out->high, is_signed ? -1 : 0);
  mpz_sub_ui(out->high, out->high, 1);
  out->places = 0;
  out->declared = true;
}

void he_type_set_range(he_type *out, const mpz_t low, const mpz_t high) {
  mpz_t kept_high;
  mpz_init_set(kept_high, high);
  mpz_set(out->low, low);
  mpz_swap(out->high, kept_high);
  mpz_clear(kept_high);
  out->places = 0;
  out->declared = false;
}

/* Bits before the run of sign bits starts. */
static size_t magnitude_bits(const mpz_t value) {
  if (mpz_sgn(value) == 0)
    return 0;
  const size_t bits = mpz_sizeinbase(value, 2);
  const bool is_minus_power_of_two = mpz_sgn(value) < 0 && mpz_scan1(value, 0) == bits - 1;
  return bits - is_minus_power_of_two;
}

void he_type_set_fewest(he_type *out, const mpz_t value) {
  he_type_set_bits(out, magnitude_bits(value) + 1, true);
  out->declared = false;
}

void he_type_widen(he_type *out, const he_type *other) {
  out->declared = out->declared && other->declared && mpz_cmp(out->low, other->low) == 0 &&
                  mpz_cmp(out->high, other->high) == 0;
  if (mpz_cmp(other->low, out->low) < 0)
    mpz_set(out->low, other->low);
  if (mpz_cmp(other->high, out->high) > 0)
    mpz_set(out->high, other->high);
}

size_t he_type_bits(const he_type *type) {
  const size_t low = magnitude_bits(type->low), high = magnitude_bits(type->high);
  const size_t bits = HE_MAX(low, high) + he_type_is_signed(type);
  return HE_MAX(bits, 1);
}

bool he_type_is_signed(const he_type *type) {
  return mpz_sgn(type->low) < 0;
}

bool he_type_is_full(const he_type *type) {
  he_type full;
  he_type_init(&full);
  he_type_set_bits(&full, he_type_bits(type), he_type_is_signed(type));
  const bool is_full = he_type_covers(type, &full);
  he_type_clear(&full);
  return is_full;
}

bool he_type_is_constant(const he_type *type) {
  return mpz_cmp(type->low, type->high) == 0;
}

bool he_type_holds(const he_type *type, const mpz_t value) {
  return mpz_cmp(type->low, value) <= 0 && mpz_cmp(value, type->high) <= 0;
}

bool he_type_covers(const he_type *type, const he_type *other) {
  return he_type_holds(type, other->low) && he_type_holds(type, other->high);
}

static bool is_digits(const char *text, size_t length) {
  return length > 0 && strspn(text, "0123456789") >= length;
}

static he_status too_wide(const char *text, he_error *error) {
  return HE_FAIL(error, HE_ERR_LIMIT, "the type '%.40s' is wider than the limit of %d bits", text,
                 HE_MAX_BITS);
}

static he_status not_a_type(const char *text, he_error *error) {
  return HE_FAIL(error, HE_ERR_ARGUMENT,
                 "'%.40s' is not a type: write iN, uN or LO..HI, such as i8, u32 or 0..1023", text);
}

static he_status parse_bound(mpz_t out, const char *bound, size_t length, const char *text,
                             he_error *error) {
  const bool negative = bound[0] == '-';
  const size_t sign = negative || bound[0] == '+';
  if (length < sign || !is_digits(bound + sign, length - sign))
    return not_a_type(text, error);
  if (length > MAX_DIGITS)
    return too_wide(text, error);
  char digits[MAX_DIGITS + 1] = "";
  memcpy(digits, bound + sign, length - sign);
  (void)mpz_set_str(out, digits, 10);
  if (negative)
    mpz_neg(out, out);
  return HE_OK;
}

static he_status parse_range(he_type *out, const char *text, const char *dots, he_error *error) {
  HE_TRY(parse_bound(out->low, text, (size_t)(dots - text), text, error));
  HE_TRY(parse_bound(out->high, dots + 2, strlen(dots + 2), text, error));
  if (mpz_cmp(out->low, out->high) > 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the range '%.60s' is empty: put the lower end first",
                   text);
  out->declared = true;
  return he_type_bits(out) > HE_MAX_BITS ? too_wide(text, error) : HE_OK;
}

static he_status parse_width(he_type *out, const char *text, he_error *error) {
  const int letter = tolower((unsigned char)text[0]);
  if ((letter != 'i' && letter != 'u') || !is_digits(text + 1, strlen(text + 1)))
    return not_a_type(text, error);
  const unsigned long bits = strtoul(text + 1, NULL, 10);
  if (bits == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the type '%.40s' has no bits", text);
  if (bits > HE_MAX_BITS)
    return too_wide(text, error);
  he_type_set_bits(out, bits, letter == 'i');
  return HE_OK;
}

he_status he_type_parse(he_type *out, const char *text, he_error *error) {
  he_type parsed;
  he_type_init(&parsed);
  const char *dots = strstr(text, "..");
  const he_status status =
      dots ? parse_range(&parsed, text, dots, error) : parse_width(&parsed, text, error);
  if (status == HE_OK)
    he_type_copy(out, &parsed);
  he_type_clear(&parsed);
  return status;
}

char *he_type_text(const he_type *type) {
  const size_t size = mpz_sizeinbase(type->low, 10) + mpz_sizeinbase(type->high, 10) + 8;
  char *text = he_alloc(size, 1);
  if (text && he_type_is_full(type))
    (void)snprintf(text, size, "%c%zu", he_type_is_signed(type) ? 'i' : 'u', he_type_bits(type));
  else if (text)
    (void)gmp_snprintf(text, size, "%Zd..%Zd", type->low, type->high);
  return text;
}

he_status he_type_check(const he_type *type, const mpz_t value, he_error *error) {
  if (he_type_holds(type, value))
    return HE_OK;
  char number[64] = "the value", range[160] = "";
  if (mpz_sizeinbase(value, 10) < sizeof number - 2)
    (void)mpz_get_str(number, 10, value);
  const size_t bits = he_type_bits(type);
  if (bits <= 128)
    (void)gmp_snprintf(range, sizeof range, "%Zd..%Zd", type->low, type->high);
  if (!he_type_is_full(type))
    return HE_FAIL(error, HE_ERR_RANGE, "%s is outside the range %s", number,
                   range[0] ? range : "of its type");
  return HE_FAIL(error, HE_ERR_RANGE, "%s is outside the type %c%zu%s%s", number,
                 he_type_is_signed(type) ? 'i' : 'u', bits, range[0] ? ", which holds " : "",
                 range);
}
