#include "expr/literal.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char DIGITS[] = "0123456789";

/* A date or a duration is spelt as a bound of a type is. */
static void read_text(he_literal *out) {
  char range[64];
  he_type type;
  he_error ignored;
  he_type_init(&type);
  out->kind = HE_CATEGORY;
  if (snprintf(range, sizeof range, "%s..%s", out->text, out->text) < (int)sizeof range &&
      range[0] != '{' && he_type_parse(&type, range, &ignored) == HE_OK && type.kind != HE_NUMBER) {
    out->kind = type.kind;
    mpz_set(out->number, type.low);
  }
  he_type_clear(&type);
}

/* Digits with a point, an exponent or both. It stands for out->number times 10^*exponent. */
static bool read_decimal(he_literal *out, long *exponent, char *text) {
  char *end = text + strspn(text, DIGITS), *rest = end;
  if (*rest == '.') {
    const size_t places = strspn(++rest, DIGITS);
    memmove(end, rest, places);
    end += places;
    rest += places;
    *exponent = -(long)places;
  }
  const char *power = rest + 1;
  if ((*rest | 0x20) == 'e' && strspn(power + (*power == '-' || *power == '+'), DIGITS)) {
    const long written = strtol(power, &rest, 10), far = 2 * HE_MAX_LITERAL_BYTES;
    *exponent += HE_MAX(HE_MIN(written, far), -far);
  }
  if (*rest)
    return false;
  *end = '\0';
  return mpz_set_str(out->number, text, 10) == 0;
}

static bool read_number(he_literal *out, long *exponent, char *text) {
  const int letter = text[0] == '0' ? text[1] | 0x20 : 0;
  if (letter == 'x' || letter == 'b')
    return mpz_set_str(out->number, text + 2, letter == 'x' ? 16 : 2) == 0;
  out->real = strpbrk(text, ".eE") != NULL;
  return out->real ? read_decimal(out, exponent, text) : mpz_set_str(out->number, text, 10) == 0;
}

he_status he_literal_read(he_literal *out, const he_program_text *source, const he_token *token,
                          he_error *error) {
  const he_extent span = token->span;
  *out = (he_literal){.kind = HE_NUMBER};
  mpz_init(out->number);
  if (span.end - span.begin > HE_MAX_LITERAL_BYTES)
    return HE_FAIL_IN(error, HE_ERR_LIMIT, span,
                      "this %s is longer than the limit of %d characters",
                      token->kind == HE_TOKEN_TEXT ? "text" : "number", HE_MAX_LITERAL_BYTES);
  char *content = he_lex_content(source, token);
  if (!content)
    return HE_FAIL_MEMORY(error);
  if (token->kind == HE_TOKEN_TEXT) {
    out->text = content;
    read_text(out);
    return HE_OK;
  }
  long exponent = 0;
  const bool is_number = read_number(out, &exponent, content);
  he_free(content);
  if (!is_number)
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, span,
                      "'%.*s' is not a number: write one as 42, 70.5, 1e-3, 0x2a or 0b101010, and "
                      "a product with '*'",
                      HE_QUOTE(source, span));
  if (exponent < -HE_MAX_PLACES)
    return HE_FAIL_IN(error, HE_ERR_LIMIT, span,
                      "this number has more than the limit of %d decimal places", HE_MAX_PLACES);
  if (exponent > HE_MAX_BITS / 3)
    return HE_FAIL_IN(error, HE_ERR_LIMIT, span, "this number is wider than the limit of %d bits",
                      HE_MAX_BITS);
  out->places = exponent < 0 ? (unsigned)-exponent : 0;
  for (; exponent > 0; exponent--)
    mpz_mul_ui(out->number, out->number, 10);
  return HE_OK;
}
