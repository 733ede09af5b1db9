#include "csv/number.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "csv/words.h"

typedef struct {
  char digits[CSV_MAX_DIGITS + 1];
  size_t count;
  long exponent;
  bool negative, past_limit;
} spelling;

void csv_number_init(csv_number *number) {
  mpz_init(number->digits);
  number->exponent = 0;
}

void csv_number_clear(csv_number *number) {
  mpz_clear(number->digits);
}

static bool take(const char **text, const char *prefix) {
  size_t length = strlen(prefix);
  if (strncmp(*text, prefix, length) != 0)
    return false;
  *text += length;
  return true;
}

static bool take_minus(const char **text) {
  return !take(text, "+") && (take(text, "-") || take(text, "\u2212"));
}

static size_t take_digits(const char **text, spelling *out) {
  size_t before = out->count;
  for (; isdigit((unsigned char)**text); ++*text) {
    out->past_limit |= out->count == CSV_MAX_DIGITS;
    if (!out->past_limit)
      out->digits[out->count] = **text;
    out->count++;
  }
  return out->count - before;
}

static size_t grouper_bytes(const char *text, unsigned mark) {
  if (*text == (mark == CSV_POINT ? ',' : '.') || *text == '\'')
    return 1;
  if (*text == '\t' || *text == '\n')
    return 0;
  return strncmp(text, "\u2019", 3) == 0 ? 3 : csv_space_bytes(text);
}

/* Groups have three digits, though India's commas leave two in all but the last. */
static bool take_whole_part(const char **text, spelling *out, unsigned mark) {
  size_t group = take_digits(text, out);
  const char *grouper = *text;
  size_t bytes = grouper_bytes(grouper, mark);
  if (bytes == 0 || !isdigit((unsigned char)grouper[bytes]))
    return true;
  if (group == 0 || group > 3 || out->digits[0] == '0')
    return false;
  while (strncmp(*text, grouper, bytes) == 0) {
    *text += bytes;
    group = take_digits(text, out);
    if (group != 3 && (group != 2 || *grouper != ','))
      return false;
  }
  return group == 3;
}

static bool take_exponent(const char **text, spelling *out) {
  if (!take(text, "e") && !take(text, "E"))
    return true;
  bool negative = take_minus(text);
  const char *start = *text;
  long exponent = 0;
  for (; isdigit((unsigned char)**text); ++*text)
    if (exponent <= CSV_MAX_DIGITS)
      exponent = 10 * exponent + (**text - '0');
  out->exponent += negative ? -exponent : exponent;
  out->past_limit |= exponent > CSV_MAX_DIGITS;
  return *text > start;
}

static bool spell(spelling *out, const char *text, unsigned mark) {
  /* Spreadsheets keep a number as text by writing ="800" or '800. */
  const char *end = take(&text, "=\"") ? "\"" : "";
  take(&text, "'");
  out->count = 0;
  out->past_limit = false;
  out->exponent = 0;
  out->negative = take_minus(&text);
  const char *start = text;
  if (!take_whole_part(&text, out, mark))
    return false;
  bool grouped = (size_t)(text - start) > out->count;
  if (take(&text, mark == CSV_POINT ? "." : ","))
    out->exponent = -(long)take_digits(&text, out);
  return out->count > 0 && (grouped || take_exponent(&text, out)) && strcmp(text, end) == 0;
}

unsigned csv_number_marks(const char *text) {
  spelling unused;
  return (spell(&unused, text, CSV_POINT) ? CSV_POINT : 0) |
         (spell(&unused, text, CSV_COMMA_MARK) ? CSV_COMMA_MARK : 0);
}

bool csv_number_is_ambiguous(const char *text) {
  return strpbrk(text, ".,") && csv_number_marks(text) == CSV_EITHER_MARK;
}

bool csv_number_is_past_limit(const char *text) {
  spelling spelled;
  return (spell(&spelled, text, CSV_POINT) || spell(&spelled, text, CSV_COMMA_MARK)) &&
         spelled.past_limit;
}

bool csv_number_parse(csv_number *out, const char *text, unsigned mark) {
  spelling spelled;
  if (!spell(&spelled, text, mark) || spelled.past_limit)
    return false;
  for (; spelled.count > 1 && spelled.digits[spelled.count - 1] == '0'; spelled.count--)
    spelled.exponent++;
  spelled.digits[spelled.count] = '\0';
  mpz_set_str(out->digits, spelled.digits, 10);
  if (spelled.negative)
    mpz_neg(out->digits, out->digits);
  out->exponent = mpz_sgn(out->digits) ? spelled.exponent : 0;
  return true;
}

bool csv_number_round(mpz_t out, const csv_number *number, long places) {
  long exponent = number->exponent + places;
  mpz_t power, rest;
  mpz_inits(power, rest, NULL);
  mpz_ui_pow_ui(power, 10, (unsigned long)labs(exponent));
  if (exponent >= 0) {
    mpz_mul(out, number->digits, power);
  } else {
    mpz_tdiv_qr(out, rest, number->digits, power);
    mpz_mul_2exp(rest, rest, 1);
    if (mpz_cmp(rest, power) >= 0)
      mpz_add_ui(out, out, 1);
    else if (mpz_cmpabs(rest, power) >= 0)
      mpz_sub_ui(out, out, 1);
  }
  bool exact = mpz_sgn(rest) == 0;
  mpz_clears(power, rest, NULL);
  return exact;
}
