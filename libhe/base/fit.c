#include "base/fit.h"

#include <string.h>

#include "base/calendar.h"
#include "base/decimal.h"
#include "base/memory.h"

/* More places are likely the dust of floating point, and more texts free text. */
enum { MOST_PLACES = 6, MOST_NEW_TEXTS = 64 };

typedef struct {
  const char *const *texts;
  size_t count;
  he_notation notation;
} sample;

static he_status no_fit(he_error *error) {
  return HE_FAIL(error, HE_ERR_RANGE, "no type fits these values");
}

static void add_places(he_type *type, const sample *values) {
  he_decimal number;
  he_decimal_init(&number);
  long places = 0;
  for (size_t i = 0; i < values->count; i++)
    if (he_decimal_parse(&number, values->texts[i]))
      places = HE_MAX(places, -number.exponent);
  he_decimal_clear(&number);
  for (; type->places < HE_MIN(places, MOST_PLACES); type->places++) {
    mpz_mul_ui(type->low, type->low, 10);
    mpz_mul_ui(type->high, type->high, 10);
  }
  type->real |= type->places > 0;
}

/* To the end of a year, to a whole hour, or to one significant digit. */
static void round_outward(mpz_t bound, he_value_kind kind, bool up) {
  if (kind == HE_DATE) {
    char text[HE_DATE_BYTES];
    long days = mpz_get_si(bound);
    he_date_print(text, days);
    (void)stpcpy(text + strlen("2020-"), up ? "12-31" : "01-01");
    (void)he_date_parse(&days, text, NULL);
    mpz_set_si(bound, days);
    return;
  }
  mpz_t unit;
  mpz_init_set_ui(unit, 3600);
  if (kind != HE_DURATION) {
    mpz_ui_pow_ui(unit, 10, mpz_sizeinbase(bound, 10) - 1);
    if (mpz_sgn(bound) && mpz_cmpabs(unit, bound) > 0) /* GMP may count a digit too many */
      mpz_divexact_ui(unit, unit, 10);
  }
  (up ? mpz_cdiv_q : mpz_fdiv_q)(bound, bound, unit);
  mpz_mul(bound, bound, unit);
  mpz_clear(unit);
}

static void widen_to(he_type *type, const mpz_t value) {
  if (he_type_holds(type, value))
    return;
  const bool up = mpz_cmp(value, type->high) > 0;
  const bool is_width = type->declared && he_type_is_full(type);
  mpz_ptr bound = up ? type->high : type->low;
  mpz_set(bound, value);
  if (is_width)
    he_type_set_bits(type, he_type_bits(type), he_type_is_signed(type));
  else
    round_outward(bound, type->kind, up);
}

static he_status fit_range(he_type *type, const sample *values, he_error *error) {
  if (type->kind == HE_NUMBER && type->places == 0 && !values->notation.scale)
    add_places(type, values);
  he_status status = HE_OK;
  mpz_t value;
  mpz_init(value);
  for (size_t i = 0; status == HE_OK && i < values->count; i++) {
    bool rounded;
    status = he_value_convert(value, &rounded, type, values->texts[i], values->notation, error);
    if (status == HE_OK)
      widen_to(type, value);
  }
  he_mpz_clear_secret(value);
  return status == HE_OK && he_type_bits(type) > HE_MAX_BITS ? no_fit(error) : status;
}

static bool is_among(const char *const *texts, size_t count, const char *text) {
  for (size_t i = 0; i < count; i++)
    if (strcmp(texts[i], text) == 0)
      return true;
  return false;
}

/* Where there is no list yet, a text that begins as a number does is one gone wrong. */
static he_status fit_list(he_type *type, const sample *values, he_error *error) {
  const he_categories *list = type->categories;
  const char *added[MOST_NEW_TEXTS];
  size_t count = 0, integer;
  for (size_t i = 0; i < values->count; i++) {
    const char *text = values->texts[i];
    if ((list && he_categories_find(&integer, list, text, error) == HE_OK) ||
        is_among(added, count, text))
      continue;
    if (count == MOST_NEW_TEXTS || strlen(text) > HE_MAX_CATEGORY_BYTES ||
        (!list && strchr("0123456789+-.", text[0])))
      return no_fit(error);
    added[count++] = text;
  }
  const char *old = list ? he_categories_spelling(list) : "{";
  char *spelling = he_alloc(strlen(old) + count * HE_CATEGORY_SPELLING_BYTES + 2, 1);
  if (!spelling)
    return HE_FAIL_MEMORY(error);
  char *end = stpcpy(spelling, old) - 1;
  for (size_t i = 0; i < count; i++)
    end = he_category_spell(stpcpy(end, i || list ? "," : "{"), added[i]);
  *end = '}';
  const he_status status = he_type_parse(type, spelling, error);
  he_free(spelling);
  return status == HE_OK || status == HE_ERR_MEMORY ? status : no_fit(error);
}

/* To a power of two, which says little of the longest. */
static he_status fit_text(he_type *type, const sample *values, he_error *error) {
  size_t needed = 0, bits = 8;
  for (size_t i = 0; i < values->count; i++)
    needed = HE_MAX(needed, 8 * strlen(values->texts[i]));
  if (needed > HE_MAX_BITS)
    return no_fit(error);
  if (needed <= he_type_bits(type))
    return HE_OK;
  while (bits < needed)
    bits *= 2;
  he_type_set_bits(type, bits, false);
  type->kind = HE_TEXT;
  return HE_OK;
}

he_status he_fit(he_type *out, const he_type *base, const char *const *texts, size_t count,
                 he_notation notation, he_error *error) {
  const sample values = {texts, count, notation};
  if (base) {
    he_type_copy(out, base);
    if (base->kind == HE_TEXT)
      return fit_text(out, &values, error);
    return (base->kind == HE_CATEGORY ? fit_list : fit_range)(out, &values, error);
  }
  static const char *const seeds[] = {"0..0", "bool", "date", "duration"};
  for (size_t i = 0; i < HE_COUNT_OF(seeds); i++) {
    HE_TRY(he_type_parse(out, seeds[i], error));
    out->declared = false;
    const he_status status = fit_range(out, &values, error);
    if (status != HE_ERR_RANGE || notation.scale)
      return status;
  }
  return fit_list(out, &values, error);
}

/* Adds to the message, unless memory runs out. */
static void advise(const he_type *fit, he_error *error) {
  char *text = he_type_text(fit);
  const he_error cause = *error;
  if (text && strlen(text) <= 400)
    he_error_set(error, "%.600s; the type %.400s would fit", cause.message, text);
  he_free(text);
}

he_status he_value_read_or_advise(mpz_t out, bool *rounded, const he_type *type, const char *text,
                                  he_notation notation, he_error *error) {
  const he_status status = he_value_read(out, rounded, type, text, notation, error);
  if (status != HE_ERR_RANGE)
    return status;
  he_error ignored;
  he_type fit;
  he_type_init(&fit);
  if (he_fit(&fit, type, &text, 1, notation, &ignored) == HE_OK)
    advise(&fit, error);
  he_type_clear(&fit);
  return status;
}

he_status he_type_check_or_advise(const he_type *type, const mpz_t value, he_error *error) {
  const he_status status = he_type_check(type, value, error);
  if (status == HE_OK || (type->kind != HE_NUMBER && type->kind != HE_DURATION))
    return status;
  he_type fit;
  he_type_init(&fit);
  he_type_copy(&fit, type);
  widen_to(&fit, value);
  if (he_type_bits(&fit) <= HE_MAX_BITS && (fit.kind == HE_NUMBER || !he_type_is_signed(&fit)))
    advise(&fit, error);
  he_type_clear(&fit);
  return status;
}
