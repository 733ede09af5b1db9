/* Types and their values as text. */
#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "base/calendar.h"
#include "base/memory.h"
#include "base/type.h"

/* No bound within HE_MAX_BITS is longer in decimal, since log10(2) < 1/3. */
enum { MAX_DIGITS = HE_MAX_BITS / 3 };

static const char DIGITS[] = "0123456789";

/* The ranges of 17 and 22 bits that `date` and `duration` stand for. */
static const struct {
  const char *name;
  he_value_kind kind;
  long low, high;
} named[] = {
    {"bool", HE_BOOL, 0, 1},
    {"date", HE_DATE, -62091, 47481},       /* 1800-01-01..2099-12-31 */
    {"duration", HE_DURATION, 0, 3599999L}, /* 0:00:00..999:59:59 */
};

static he_status too_wide(const char *text, he_error *error) {
  return HE_FAIL(error, HE_ERR_LIMIT, "the type '%.40s' is wider than the limit of %d bits", text,
                 HE_MAX_BITS);
}

static he_status not_a_type(const char *text, he_error *error) {
  return HE_FAIL(error, HE_ERR_ARGUMENT,
                 "'%.40s' is not a type: write iN, uN or LO..HI, such as i8, u32, 0..1023 or "
                 "0.0..200.0; or bool, date, duration or a list such as {F,M}",
                 text);
}

/* [+-]digits[.digits], as its digits without the point. */
static bool parse_decimal(mpz_t out, size_t *places, char *bound) {
  char *digits = bound + (bound[0] == '-' || bound[0] == '+');
  char *point = digits + strspn(digits, DIGITS);
  *places = *point == '.' ? strspn(point + 1, DIGITS) : 0;
  if (point == digits || point[*places ? *places + 1 : 0])
    return false;
  if (*places)
    memmove(point, point + 1, *places + 1);
  return mpz_set_str(out, bound + (bound[0] == '+'), 10) == 0;
}

typedef struct {
  he_value_kind kind;
  size_t places;
} bound_form;

static he_status parse_bound(mpz_t out, bound_form *form, const char *start, size_t length,
                             const char *text, he_error *error) {
  if (length > MAX_DIGITS)
    return too_wide(text, error);
  char bound[MAX_DIGITS + 1] = "";
  memcpy(bound, start, length);
  long days, seconds;
  const char *past_clock = he_clock_parse(&seconds, bound);
  if (he_date_parse(&days, bound, NULL)) {
    *form = (bound_form){.kind = HE_DATE};
    mpz_set_si(out, days);
  } else if (past_clock && !*past_clock) {
    *form = (bound_form){.kind = HE_DURATION};
    mpz_set_si(out, seconds);
  } else if (parse_decimal(out, &form->places, bound)) {
    form->kind = HE_NUMBER;
  } else if (isdigit((unsigned char)bound[0]) && strpbrk(bound, "-:")) {
    return HE_FAIL(
        error, HE_ERR_ARGUMENT,
        "'%.40s' is not a type: a bound may be a date of the years 1000 to 9999, such as "
        "2020-01-31, or a duration of under 10^9 hours, such as 7:15:00",
        text);
  } else {
    return not_a_type(text, error);
  }
  return HE_OK;
}

static void add_places(mpz_t bound, size_t count) {
  while (count--)
    mpz_mul_ui(bound, bound, 10);
}

static he_status parse_range(he_type *out, const char *text, const char *dots, he_error *error) {
  bound_form low, high;
  HE_TRY(parse_bound(out->low, &low, text, (size_t)(dots - text), text, error));
  HE_TRY(parse_bound(out->high, &high, dots + 2, strlen(dots + 2), text, error));
  if (low.kind != high.kind)
    return not_a_type(text, error);
  const size_t places = HE_MAX(low.places, high.places);
  if (places > HE_MAX_PLACES)
    return HE_FAIL(error, HE_ERR_LIMIT, "the type '%.40s' has more than the limit of %d places",
                   text, HE_MAX_PLACES);
  add_places(out->low, places - low.places);
  add_places(out->high, places - high.places);
  if (mpz_cmp(out->low, out->high) > 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the range '%.60s' is empty: put the lower end first",
                   text);
  out->kind = low.kind;
  out->places = (unsigned)places;
  out->real = places > 0;
  return he_type_bits(out) > HE_MAX_BITS ? too_wide(text, error) : HE_OK;
}

static he_status parse_width(he_type *out, const char *text, he_error *error) {
  const int letter = tolower((unsigned char)text[0]);
  if ((letter != 'i' && letter != 'u') || !text[1] || text[1 + strspn(text + 1, DIGITS)])
    return not_a_type(text, error);
  const unsigned long bits = strtoul(text + 1, NULL, 10);
  if (bits == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the type '%.40s' has no bits", text);
  if (bits > HE_MAX_BITS)
    return too_wide(text, error);
  he_type_set_bits(out, bits, letter == 'i');
  return HE_OK;
}

static he_status parse_text(he_type *out, const char *text, he_error *error) {
  const char *digits = text + strlen("text");
  const unsigned long bytes = strtoul(digits, NULL, 10);
  if (digits[strspn(digits, DIGITS)] || bytes == 0)
    return HE_FAIL(error, HE_ERR_ARGUMENT, "the type '%.40s' needs its bytes, as in text64", text);
  if (bytes > HE_MAX_BITS / 8)
    return too_wide(text, error);
  he_type_set_bits(out, 8 * bytes, false);
  out->kind = HE_TEXT;
  return HE_OK;
}

static he_status parse(he_type *out, const char *text, he_error *error) {
  for (size_t i = 0; i < HE_COUNT_OF(named); i++)
    if (strcasecmp(text, named[i].name) == 0) {
      out->kind = named[i].kind;
      mpz_set_si(out->low, named[i].low);
      mpz_set_si(out->high, named[i].high);
      return HE_OK;
    }
  if (text[0] == '{') {
    HE_TRY(he_categories_parse(&out->categories, text, error));
    out->kind = HE_CATEGORY;
    mpz_set_ui(out->high, he_categories_count(out->categories) - 1);
    return HE_OK;
  }
  if (strncasecmp(text, "text", strlen("text")) == 0)
    return parse_text(out, text, error);
  const char *dots = strstr(text, "..");
  return dots ? parse_range(out, text, dots, error) : parse_width(out, text, error);
}

he_status he_type_parse(he_type *out, const char *text, he_error *error) {
  he_type parsed;
  he_type_init(&parsed);
  parsed.declared = true;
  const he_status status = parse(&parsed, text, error);
  if (status == HE_OK)
    he_type_copy(out, &parsed);
  he_type_clear(&parsed);
  return status;
}

static void print_decimal(char *out, const mpz_t value, unsigned places) {
  char *digits = mpz_get_str(out, 10, value) + (mpz_sgn(value) < 0);
  if (places == 0)
    return;
  size_t length = strlen(digits);
  if (length <= places) {
    const size_t zeros = places + 1 - length;
    memmove(digits + zeros, digits, length + 1);
    memset(digits, '0', zeros);
    length += zeros;
  }
  char *point = digits + length - places;
  memmove(point + 1, point, places + 1);
  *point = '.';
}

/* Its bytes, without the zeros that pad them. */
static void print_text(char *out, const mpz_t value) {
  size_t length = 0;
  (void)mpz_export(out, &length, 1, 1, 0, 0, value);
  out[length] = '\0';
}

size_t he_type_value_bytes(const he_type *type, const mpz_t value) {
  if (type->kind == HE_CATEGORY)
    return HE_MAX_CATEGORY_BYTES + mpz_sizeinbase(value, 10) + 2;
  return mpz_sizeinbase(value, 10) + type->places + HE_DATE_BYTES;
}

/* A value that means nothing of its kind, which only a forged file holds, prints as its integer. */
void he_type_print_value(char *out, const he_type *type, const mpz_t value) {
  if (type->kind == HE_CATEGORY && mpz_sgn(value) >= 0 &&
      mpz_cmp_ui(value, he_categories_count(type->categories)) < 0)
    (void)stpcpy(out, he_categories_text(type->categories, mpz_get_ui(value)));
  else if (type->kind == HE_DATE && type->places == 0 && mpz_cmp_si(value, HE_FIRST_DAY) >= 0 &&
           mpz_cmp_si(value, HE_LAST_DAY) <= 0)
    he_date_print(out, mpz_get_si(value));
  else if (type->kind == HE_TEXT && he_type_holds(type, value))
    print_text(out, value);
  else
    print_decimal(out, value, type->places);
}

char *he_type_value_text(const he_type *type, const mpz_t value) {
  char *text = he_alloc(he_type_value_bytes(type, value), 1);
  if (text)
    he_type_print_value(text, type, value);
  return text;
}

static char *print_bound(char *out, const he_type *type, const mpz_t bound) {
  if (type->kind != HE_DURATION || he_type_is_signed(type) || mpz_sgn(bound) < 0 ||
      type->places > 0) {
    he_type_print_value(out, type, bound);
    return out + strlen(out);
  }
  mpz_t hours;
  mpz_init(hours);
  const unsigned long seconds = mpz_fdiv_q_ui(hours, bound, 3600);
  const int length = gmp_sprintf(out, "%Zd:%02lu:%02lu", hours, seconds / 60, seconds % 60);
  mpz_clear(hours);
  return out + length;
}

static const char *name_of(const he_type *type) {
  if (type->kind == HE_CATEGORY)
    return he_categories_spelling(type->categories);
  for (size_t i = 0; i < HE_COUNT_OF(named); i++)
    if (type->kind == named[i].kind &&
        (type->kind == HE_BOOL ||
         (mpz_cmp_si(type->low, named[i].low) == 0 && mpz_cmp_si(type->high, named[i].high) == 0)))
      return named[i].name;
  return NULL;
}

static size_t range_bytes(const he_type *type) {
  return he_type_value_bytes(type, type->low) + he_type_value_bytes(type, type->high) + 2;
}

static void print_range(char *out, const he_type *type) {
  print_bound(stpcpy(print_bound(out, type, type->low), ".."), type, type->high);
}

char *he_type_text(const he_type *type) {
  const char *name = name_of(type);
  if (name)
    return he_text_copy(name, strlen(name));
  const size_t size = range_bytes(type);
  char *text = he_alloc(size, 1);
  if (text && type->kind == HE_TEXT)
    (void)snprintf(text, size, "text%zu", he_type_bits(type) / 8);
  else if (text && he_type_is_full(type))
    (void)snprintf(text, size, "%c%zu", he_type_is_signed(type) ? 'i' : 'u', he_type_bits(type));
  else if (text)
    print_range(text, type);
  return text;
}

he_status he_type_check(const he_type *type, const mpz_t value, he_error *error) {
  if (he_type_holds(type, value))
    return HE_OK;
  char number[96] = "the value", range[160] = "";
  if (he_type_value_bytes(type, value) <= sizeof number)
    print_bound(number, type, value);
  if (range_bytes(type) <= sizeof range && type->kind != HE_TEXT)
    print_range(range, type);
  if (!he_type_is_full(type))
    return HE_FAIL(error, HE_ERR_RANGE, "%s is outside the range %s", number,
                   range[0] ? range : "of its type");
  return HE_FAIL(error, HE_ERR_RANGE, "%s is outside the type %c%zu%s%s", number,
                 he_type_is_signed(type) ? 'i' : 'u', he_type_bits(type),
                 range[0] ? ", which holds " : "", range);
}
