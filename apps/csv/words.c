#include "csv/words.h"

#include <stdlib.h>
#include <string.h>
#include <unicode/uchar.h>
#include <unicode/utf8.h>

#include "common/text.h"

/* Gives the length of the character at `text`. */
static size_t next_character(UChar32 *out, const char *text) {
  int32_t length = 0;
  U8_NEXT_OR_FFFD(text, length, -1, *out);
  return (size_t)length;
}

/* With the invisible marks that come along when text is copied. */
size_t csv_space_bytes(const char *text) {
  if (*text > ' ' && *text < '\x7f')
    return 0;
  UChar32 code;
  size_t length = next_character(&code, text);
  bool invisible = code == 0x200b || code == 0x200e || code == 0x200f || code == 0xfeff;
  return invisible || (code && u_isUWhiteSpace(code)) ? length : 0;
}

static size_t leading_spaces(const char *text) {
  size_t total = 0;
  for (size_t bytes; (bytes = csv_space_bytes(text + total)) > 0;)
    total += bytes;
  return total;
}

char *csv_trim(char *text) {
  text += leading_spaces(text);
  for (int32_t last = (int32_t)strlen(text); last > 0; text[last] = '\0') {
    U8_BACK_1((const uint8_t *)text, 0, last);
    if (!csv_space_bytes(text + last))
      break;
  }
  return text;
}

/* A run of spaces gives one, or none at the end. */
static uint32_t next_folded(const char **text) {
  size_t spaces = leading_spaces(*text);
  *text += spaces;
  if (**text == '\0')
    return 0;
  if (spaces)
    return ' ';
  UChar32 code;
  *text += next_character(&code, *text);
  return (uint32_t)u_foldCase(code, U_FOLD_CASE_DEFAULT);
}

int csv_compare_words(const char *a, const char *b) {
  a += leading_spaces(a);
  b += leading_spaces(b);
  for (;;) {
    uint32_t left = next_folded(&a), right = next_folded(&b);
    if (left != right || left == 0)
      return (left > right) - (left < right);
  }
}

bool csv_same_words(const char *a, const char *b) {
  return csv_compare_words(a, b) == 0;
}

bool csv_begins_with_letter(const char *text) {
  UChar32 code = 0;
  const char *at = text;
  while (*at && !u_isalnum(code))
    at += next_character(&code, at);
  return u_isalnum(code) ? u_isalpha(code) : strstr(text, APP_BAD_BYTE) != NULL;
}

size_t csv_name_length(const char *text) {
  if (strspn(text, CSV_DIGITS) > 0)
    return 0;
  return strspn(text, "0123456789_abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

bool csv_is_digits(const char *text) {
  return *text && text[strspn(text, CSV_DIGITS)] == '\0';
}

bool csv_parse_count(uint64_t *out, const char *text, uint64_t most) {
  uint64_t value = strtoull(text, NULL, 10);
  if (!csv_is_digits(text) || value > most)
    return false;
  *out = value;
  return true;
}
