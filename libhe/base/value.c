#include "base/value.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/calendar.h"
#include "base/decimal.h"
#include "base/memory.h"

static const char DIGITS[] = "0123456789";

static he_status read_number(mpz_t out, bool *rounded, he_decimal parts[2], unsigned places,
                             const char *text, const char *scale, he_error *error) {
  he_decimal *number = &parts[0], *factor = &parts[1];
  if (scale && (!he_decimal_parse(factor, scale) || mpz_sgn(factor->digits) <= 0))
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the scale '%.40s' is not a positive number", scale);
  if (!he_decimal_parse(number, text)) {
    const bool may_be_long =
        !text[strspn(text, "0123456789+-.eE")] &&
        (strlen(text) > HE_MAX_DECIMAL_DIGITS || strpbrk(text + (*text != '\0'), "eE"));
    return HE_FAIL(error, HE_ERR_RANGE, "\"%.60s\" is not a number%s", text,
                   may_be_long ? " within the limit of 10,000 for digits and for the exponent"
                               : "");
  }
  if (scale)
    mpz_mul(number->digits, number->digits, factor->digits);
  *rounded = !he_decimal_round(out, number, (long)places + factor->exponent);
  return HE_OK;
}

/* pandas writes 1.0 and 0.0 in a column that has missing cells. */
static he_status read_bool(mpz_t out, const char *text, he_error *error) {
  static const char *const words[] = {"false", "true", "no", "yes", "0", "1", "0.0", "1.0"};
  for (size_t i = 0; i < HE_COUNT_OF(words); i++)
    if (strcasecmp(text, words[i]) == 0) {
      mpz_set_ui(out, i % 2);
      return HE_OK;
    }
  return HE_FAIL(error, HE_ERR_RANGE, "\"%.60s\" is not a bool: true or false, yes or no, 1 or 0",
                 text);
}

/* Case is not folded, since it parts the genotypes Aa and aa. */
static he_status read_category(mpz_t out, const he_categories *list, const char *text,
                               he_error *error) {
  size_t integer;
  if (he_categories_find(&integer, list, text, error) == HE_OK) {
    mpz_set_ui(out, integer);
    return HE_OK;
  }
  const he_error unknown = *error;
  for (size_t i = 0; i < he_categories_count(list); i++)
    if (strcasecmp(text, he_categories_text(list, i)) == 0)
      he_error_set(error, "%.400s, and differs from '%s' in letter case", unknown.message,
                   he_categories_text(list, i));
  return HE_ERR_RANGE;
}

static he_status read_text(mpz_t out, size_t most, const char *text, he_error *error) {
  const size_t length = strlen(text);
  if (length > most)
    return HE_FAIL(error, HE_ERR_RANGE, "\"%.60s\" has %zu bytes, and its type holds %zu", text,
                   length, most);
  mpz_import(out, length, 1, 1, 0, 0, text);
  mpz_mul_2exp(out, out, 8 * (most - length));
  return HE_OK;
}

/* No format is guessed, since a file may never show which of its numbers is the day. */
static he_status refuse_date(const char *text, const char *format, he_error *error) {
  static const char *const usual[] = {
      "%Y-%m-%d",           "%d/%m/%Y",  "%m/%d/%Y",       "%d-%m-%Y",          "%m-%d-%Y",
      "%d.%m.%Y",           "%m.%d.%Y",  "%d/%m/%y",       "%m/%d/%y",          "%d.%m.%y",
      "%Y/%m/%d",           "%Y.%m.%d",  "%Y%m%d",         "%d-%b-%Y",          "%d-%b-%y",
      "%d %b %Y",           "%b %d, %Y", "%Y-%m-%d %H:%M", "%Y-%m-%d %H:%M:%S", "%Y-%m-%dT%H:%M:%S",
      "%Y-%m-%dT%H:%M:%S%z"};
  const char *fits[2] = {NULL, NULL};
  long days;
  for (size_t i = 0; i < HE_COUNT_OF(usual) && !fits[1]; i++)
    if (he_date_parse(&days, text, usual[i]))
      fits[fits[0] != NULL] = usual[i];
  if (fits[1])
    return HE_FAIL(
        error, HE_ERR_RANGE,
        "the date \"%.60s\" is ambiguous, and reads two ways: its format is '%s' or '%s'", text,
        fits[0], fits[1]);
  if (fits[0])
    return HE_FAIL(error, HE_ERR_RANGE, "the date \"%.60s\" has the format '%s', and not '%.60s'",
                   text, fits[0], format);
  if (strlen(text) == 5 && strspn(text, DIGITS) == 5)
    return HE_FAIL(
        error, HE_ERR_RANGE,
        "%s is not a date, but may be a spreadsheet's number for one: save the cells as dates",
        text);
  return HE_FAIL(error, HE_ERR_RANGE,
                 "\"%.60s\" is not a date of the years 1000 to 9999 in the format '%.60s'", text,
                 format);
}

/* strptime would put a birth in 65 in 2065. The type's range says which century is meant. */
static he_status choose_century(mpz_t date, const he_type *type, const char *text,
                                he_error *error) {
  char spelling[HE_DATE_BYTES];
  he_date_print(spelling, mpz_get_si(date));
  size_t fitting = 0;
  for (int century = 10; century <= 99; century++) {
    long days;
    spelling[0] = DIGITS[century / 10];
    spelling[1] = DIGITS[century % 10];
    if (he_date_parse(&days, spelling, NULL) && mpz_cmp_si(type->low, days) <= 0 &&
        mpz_cmp_si(type->high, days) >= 0) {
      mpz_set_si(date, days);
      fitting++;
    }
  }
  if (fitting <= 1)
    return HE_OK;
  return HE_FAIL(error, HE_ERR_RANGE,
                 "the date \"%.60s\" is ambiguous, since it has no century; give it a type of at "
                 "most 100 years, such as 1940-01-01..2039-12-31",
                 text);
}

static he_status read_date(mpz_t out, const he_type *type, const char *text, const char *format,
                           he_error *error) {
  long days;
  if (!he_date_parse(&days, text, format))
    return refuse_date(text, format ? format : "%Y-%m-%d", error);
  mpz_set_si(out, days);
  return he_date_format_lacks_century(format) ? choose_century(out, type, text, error) : HE_OK;
}

/* Python writes "1 day, 7:15:00", and pandas "1 days 07:15:00". */
static const char *past_days(long *days, const char *text) {
  static const char *const words[] = {" days, ", " day, ", " days "};
  const size_t digits = strspn(text, DIGITS);
  for (size_t i = 0; digits > 0 && digits < 10 && i < HE_COUNT_OF(words); i++)
    if (strncasecmp(text + digits, words[i], strlen(words[i])) == 0) {
      *days = strtol(text, NULL, 10);
      return text + digits + strlen(words[i]);
    }
  return text;
}

/* A bare number must be whole, since a spreadsheet's 0.302 is a share of a day. */
static he_status read_duration(mpz_t out, bool *rounded, const char *text, he_error *error) {
  if (text[0] && !text[strspn(text, DIGITS)] && strlen(text) <= HE_MAX_DECIMAL_DIGITS) {
    (void)mpz_set_str(out, text, 10);
    return HE_OK;
  }
  long days = 0, seconds;
  const char *clock = past_days(&days, text), *end = he_clock_parse(&seconds, clock);
  const char *colon = strchr(clock, ':');
  if (colon && !strchr(colon + 1, ':') && colon > clock && clock + strspn(clock, DIGITS) == colon)
    return HE_FAIL(error, HE_ERR_RANGE,
                   "the duration \"%.60s\" is ambiguous: it may begin with hours or with minutes; "
                   "write all three parts, as in 7:15:00",
                   text);
  const char *fraction = end ? end + (*end == '.' || *end == ',') : NULL;
  if (!end || (*end && (fraction == end || fraction[strspn(fraction, DIGITS)])))
    return HE_FAIL(error, HE_ERR_RANGE,
                   "\"%.60s\" is not a duration, such as 7:15:00 or a whole number of seconds",
                   text);
  *rounded = fraction[strspn(fraction, "0")] != '\0';
  mpz_set_si(out, days * HE_DAY_SECONDS + seconds + (*fraction >= '5'));
  return HE_OK;
}

he_status he_value_convert(mpz_t out, bool *rounded, const he_type *type, const char *text,
                           he_notation notation, he_error *error) {
  *rounded = false;
  if (notation.scale && type->kind != HE_NUMBER)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "only numbers have a scale");
  if (type->places > 0 || type->kind == HE_NUMBER) {
    he_decimal parts[2];
    he_decimal_init(&parts[0]);
    he_decimal_init(&parts[1]);
    const he_status status =
        read_number(out, rounded, parts, type->places, text, notation.scale, error);
    he_decimal_clear(&parts[0]);
    he_decimal_clear(&parts[1]);
    return status;
  }
  switch (type->kind) {
  case HE_BOOL:
    return read_bool(out, text, error);
  case HE_CATEGORY:
    return read_category(out, type->categories, text, error);
  case HE_DATE:
    return read_date(out, type, text, notation.date_format, error);
  case HE_TEXT:
    return read_text(out, he_type_bits(type) / 8, text, error);
  default:
    return read_duration(out, rounded, text, error);
  }
}

he_status he_value_read(mpz_t out, bool *rounded, const he_type *type, const char *text,
                        he_notation notation, he_error *error) {
  HE_TRY(he_value_convert(out, rounded, type, text, notation, error));
  if (*rounded && type->kind == HE_NUMBER && type->places == 0 && !notation.scale)
    return HE_FAIL(error, HE_ERR_RANGE, "%.60s is not a whole number", text);
  return he_type_check(type, out, error);
}
