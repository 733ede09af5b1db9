#include "expr/lexer.h"

#include <string.h>

#include "base/memory.h"

enum { QUOTED_BYTES = 40 };

/* A spelling comes before any other that it begins with. */
static const struct {
  const char *text;
  he_token_kind kind;
  he_op op;
} spellings[] = {
#define OPERATOR(text, op) \
  { text, HE_TOKEN_OPERATOR, op }
#define MARK(text, kind) \
  { text, kind, HE_OP_INPUT }
    OPERATOR("+", HE_OP_ADD),
    OPERATOR("-", HE_OP_SUBTRACT),
    OPERATOR("**", HE_OP_POWER),
    OPERATOR("*", HE_OP_MULTIPLY),
    OPERATOR("/", HE_OP_DIVIDE),
    OPERATOR("%", HE_OP_REMAINDER),
    OPERATOR("^", HE_OP_POWER),
    OPERATOR("<<", HE_OP_SHIFT_LEFT),
    OPERATOR("<=", HE_OP_AT_MOST),
    OPERATOR("<", HE_OP_LESS),
    OPERATOR(">>", HE_OP_SHIFT_RIGHT),
    OPERATOR(">=", HE_OP_AT_LEAST),
    OPERATOR(">", HE_OP_GREATER),
    OPERATOR("==", HE_OP_EQUAL),
    OPERATOR("!=", HE_OP_UNEQUAL),
    OPERATOR("!", HE_OP_NOT),
    OPERATOR("~", HE_OP_COMPLEMENT),
    OPERATOR("&&", HE_OP_BOTH),
    OPERATOR("&", HE_OP_AND),
    OPERATOR("||", HE_OP_EITHER),
    OPERATOR("|", HE_OP_OR),
    MARK("(", HE_TOKEN_OPEN),
    MARK(")", HE_TOKEN_CLOSE),
    MARK("[", HE_TOKEN_OPEN_LIST),
    MARK("]", HE_TOKEN_CLOSE_LIST),
    MARK(",", HE_TOKEN_COMMA),
    MARK(";", HE_TOKEN_SEMICOLON),
    MARK("?", HE_TOKEN_QUESTION),
    MARK(":", HE_TOKEN_COLON),
    MARK("=", HE_TOKEN_ASSIGN),
    OPERATOR("\u00d7", HE_OP_MULTIPLY), /* cross */
    OPERATOR("\u00b7", HE_OP_MULTIPLY), /* middle dot */
    OPERATOR("\u22c5", HE_OP_MULTIPLY), /* dot operator */
    OPERATOR("\u2217", HE_OP_MULTIPLY), /* asterisk operator */
    OPERATOR("\u2212", HE_OP_SUBTRACT), /* minus sign */
    OPERATOR("\u2013", HE_OP_SUBTRACT), /* en dash, which word processors make of a minus */
    OPERATOR("\u00f7", HE_OP_DIVIDE),
    OPERATOR("\u2215", HE_OP_DIVIDE), /* division slash */
    OPERATOR("\u2264", HE_OP_AT_MOST),
    OPERATOR("\u2a7d", HE_OP_AT_MOST), /* slanted */
    OPERATOR("\u2265", HE_OP_AT_LEAST),
    OPERATOR("\u2a7e", HE_OP_AT_LEAST), /* slanted */
    OPERATOR("\u2260", HE_OP_UNEQUAL),
#undef OPERATOR
#undef MARK
};

typedef struct {
  uint32_t code; /* or NO_CHARACTER, at the end or where the text is not UTF-8 */
  uint32_t end;
} character;

enum {
  NO_CHARACTER = 0x110000,
  SUPERSCRIPT_MINUS = 0x207b,
  OPENING_QUOTE = 0x201c,
  CLOSING_QUOTE = 0x201d
};

static character decode(const he_program_text *source, uint32_t at) {
  static const uint32_t least[] = {0, 0x80, 0x800, 0x10000};
  const character none = {NO_CHARACTER, at + 1};
  if (at >= source->bytes)
    return none;
  const uint8_t *bytes = (const uint8_t *)source->text + at;
  if (bytes[0] < 0x80)
    return (character){bytes[0], at + 1};
  const unsigned more = bytes[0] >= 0xf0 ? 3 : bytes[0] >= 0xe0 ? 2 : 1;
  if (bytes[0] < 0xc0 || bytes[0] > 0xf4 || more >= source->bytes - at)
    return none;
  uint32_t code = bytes[0] & (0x3fU >> more);
  for (unsigned i = 1; i <= more; i++) {
    if ((bytes[i] & 0xc0) != 0x80)
      return none;
    code = code << 6 | (bytes[i] & 0x3fU);
  }
  const bool is_surrogate = code >= 0xd800 && code <= 0xdfff;
  if (code < least[more] || code >= NO_CHARACTER || is_surrogate)
    return none;
  return (character){code, at + 1 + more};
}

static bool is_digit(uint32_t code) {
  return code >= '0' && code <= '9';
}

static bool is_name_character(uint32_t code) {
  return is_digit(code) || code == '_' || ((code | 0x20) >= 'a' && (code | 0x20) <= 'z');
}

static bool is_new_line(uint32_t code) {
  return code == '\n' || code == '\r' || code == 0x2028 || code == 0x2029;
}

/* Unicode's spaces, the no-break and zero-width ones among them, and the byte order mark. */
static bool is_space(uint32_t code) {
  return code == ' ' || code == '\t' || code == '\f' || code == '\v' || code == 0xa0 ||
         (code >= 0x2000 && code <= 0x200b) || code == 0x202f || code == 0x205f || code == 0x2060 ||
         code == 0x3000 || code == 0xfeff;
}

/* The plain digit or minus that a superscript stands for, or 0. */
static char lowered(uint32_t code) {
  static const uint32_t digits[] = {0x2070, 0xb9,   0xb2,   0xb3,   0x2074,
                                    0x2075, 0x2076, 0x2077, 0x2078, 0x2079};
  for (size_t i = 0; i < HE_COUNT_OF(digits); i++)
    if (code == digits[i])
      return (char)('0' + i);
  return code == SUPERSCRIPT_MINUS ? '-' : '\0';
}

static bool is_superscript_digit(uint32_t code) {
  return is_digit((uint32_t)lowered(code));
}

static uint32_t skip(const he_program_text *source, uint32_t at, bool (*wanted)(uint32_t)) {
  for (character next = decode(source, at); wanted(next.code); next = decode(source, at))
    at = next.end;
  return at;
}

/* A comment may be in any encoding. */
static uint32_t skip_blanks(const he_program_text *source, uint32_t at) {
  at = skip(source, at, is_space);
  if (decode(source, at).code == '#')
    while (at < source->bytes && !is_new_line(decode(source, at).code))
      at++;
  return at;
}

int he_quoted_bytes(const he_program_text *source, he_extent span) {
  uint32_t end = span.begin;
  while (end < span.end && end - span.begin < QUOTED_BYTES)
    end = decode(source, end).end;
  return (int)(end - span.begin);
}

static he_status refuse_character(const he_program_text *source, uint32_t at, he_error *error) {
  const character found = decode(source, at);
  const he_extent span = {at, found.end};
  if (found.code == 0 || (found.code == NO_CHARACTER && memchr(source->text, 0, source->bytes)))
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, span,
                      "the program has zero bytes, as UTF-16 does: save it as UTF-8");
  if (found.code == NO_CHARACTER)
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, span,
                      "the byte 0x%02X is not UTF-8: save the program as UTF-8",
                      (uint8_t)source->text[at]);
  if (found.code < ' ' || (found.code >= 0x7f && found.code < 0xa0))
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, span, "unexpected control character U+%04X",
                      found.code);
  if (found.code >= 0x80)
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, span,
                      "unexpected character '%.*s' (U+%04X): names are made of A to Z, a to z, "
                      "digits and '_'",
                      HE_QUOTE(source, span), found.code);
  const bool is_bracket = found.code == '{' || found.code == '}';
  return HE_FAIL_IN(error, HE_ERR_PROGRAM, span, "unexpected character '%c'%s", (int)found.code,
                    is_bracket           ? ": only round brackets group"
                    : found.code == '\'' ? ": a text goes in double quotes"
                                         : "");
}

/* "1,000" would otherwise be the two outputs 1 and 0. */
static bool is_thousands_group(const he_program_text *source, uint32_t at) {
  return decode(source, at).code == ',' && decode(source, at + 1).code == '0' &&
         skip(source, at + 1, is_digit) == at + 4;
}

static bool is_number_character(uint32_t code) {
  return is_name_character(code) || code == '.';
}

/* Whether a sign at `at` belongs to an exponent, as in 1e-3 but not in 0x1e-3. */
static bool is_exponent_sign(const he_program_text *source, uint32_t begin, uint32_t at) {
  const uint32_t sign = decode(source, at).code;
  return (sign == '-' || sign == '+') && (source->text[at - 1] | 0x20) == 'e' &&
         (source->text[begin + 1] | 0x20) != 'x' && is_digit(decode(source, at + 1).code);
}

static he_status lex_number(he_token *out, const he_program_text *source, he_error *error) {
  uint32_t end = skip(source, out->span.begin, is_number_character);
  if (is_exponent_sign(source, out->span.begin, end))
    end = skip(source, end + 1, is_number_character);
  out->kind = HE_TOKEN_NUMBER;
  out->span.end = end;
  const he_extent longer = {out->span.begin, skip(source, end + 1, is_digit)};
  if (is_thousands_group(source, end))
    return HE_FAIL_IN(error, HE_ERR_PROGRAM, longer,
                      "a comma separates values: write '%.*s' without it",
                      HE_QUOTE(source, longer));
  return HE_OK;
}

/* Within plain quotes, two of them stand for one. */
static he_status lex_text(he_token *out, const he_program_text *source, he_error *error) {
  const character opener = decode(source, out->span.begin);
  const uint32_t closer = opener.code == '"' ? '"' : CLOSING_QUOTE;
  out->kind = HE_TOKEN_TEXT;
  for (uint32_t at = opener.end;;) {
    const character next = decode(source, at);
    if (at == source->bytes || is_new_line(next.code))
      return HE_FAIL_AT(error, HE_ERR_PROGRAM, out->span.begin, at,
                        "this text is never closed by a '\"'");
    if (next.code == 0 || next.code == NO_CHARACTER)
      return refuse_character(source, at, error);
    const bool is_doubled =
        next.code == '"' && closer == '"' && decode(source, next.end).code == '"';
    out->span.end = at = next.end + is_doubled;
    if (next.code == closer && !is_doubled)
      return HE_OK;
  }
}

static bool lex_spelling(he_token *out, const he_program_text *source) {
  const uint32_t at = out->span.begin;
  for (size_t i = 0; i < HE_COUNT_OF(spellings); i++) {
    if (spellings[i].text[0] != source->text[at])
      continue;
    const uint32_t length = (uint32_t)strlen(spellings[i].text);
    if (length <= source->bytes - at && memcmp(source->text + at, spellings[i].text, length) == 0) {
      *out = (he_token){spellings[i].kind, spellings[i].op, {at, at + length}};
      return true;
    }
  }
  return false;
}

he_status he_lex(he_token *out, const he_program_text *source, uint32_t from, he_error *error) {
  const uint32_t at = skip_blanks(source, from);
  const character first = decode(source, at);
  *out = (he_token){HE_TOKEN_END, HE_OP_INPUT, {at, at}};
  if (at == source->bytes)
    return HE_OK;
  if (is_digit(first.code) || (first.code == '.' && is_digit(decode(source, first.end).code)))
    return lex_number(out, source, error);
  if (first.code == '"' || first.code == OPENING_QUOTE)
    return lex_text(out, source, error);
  if (is_name_character(first.code)) {
    out->kind = HE_TOKEN_NAME;
    out->span.end = skip(source, at, is_name_character);
  } else if (is_new_line(first.code)) {
    out->kind = HE_TOKEN_NEW_LINE;
    out->span.end = first.end;
  } else if (lowered(first.code)) {
    out->kind = HE_TOKEN_SUPERSCRIPT;
    out->span.end = skip(source, first.end, is_superscript_digit);
  } else if (!lex_spelling(out, source)) {
    return refuse_character(source, at, error);
  }
  return HE_OK;
}

char *he_lex_content(const he_program_text *source, const he_token *token) {
  const he_extent span = token->span;
  char *content = he_text_copy(source->text + span.begin, span.end - span.begin), *end = content;
  if (!content || token->kind == HE_TOKEN_NUMBER)
    return content;
  if (token->kind == HE_TOKEN_SUPERSCRIPT) {
    for (uint32_t at = span.begin; at < span.end; at = decode(source, at).end)
      *end++ = lowered(decode(source, at).code);
  } else {
    const uint32_t quote_bytes = decode(source, span.begin).end - span.begin;
    for (uint32_t at = span.begin + quote_bytes; at < span.end - quote_bytes; at++) {
      *end++ = source->text[at];
      at += quote_bytes == 1 && source->text[at] == '"';
    }
  }
  *end = '\0';
  return content;
}
