#include "common/cells.h"

#include "common/text.h"

#include <csv.h>
#include <stdlib.h>
#include <string.h>

char *app_decimal(mpz_srcptr value, unsigned places) {
  if (!value)
    return app_format("NA");
  const size_t room = mpz_sizeinbase(value, 10) + places + sizeof "-0.";
  char *text = app_zeroed(room, 1);
  char *fraction = text + gmp_snprintf(text, room, "%.*Zd", (int)places + 1, value) - places;
  memmove(fraction + 1, fraction, places);
  *fraction = places ? '.' : '\0';
  return text;
}

char *app_value_text(const he_type *type, mpz_srcptr value) {
  if (!value)
    return app_format("NA");
  const size_t size = he_value_print(NULL, 0, type, value);
  char *text = app_zeroed(size, 1);
  (void)he_value_print(text, size, type, value);
  return text;
}

/* As -0.5, +1e3 or a bare sign. */
static bool is_signed_number(const char *label) {
  if (*label != '-' && *label != '+')
    return false;
  const char *end = label + 1 + strspn(label + 1, "0123456789.,");
  if (end > label + 1 && (*end == 'e' || *end == 'E')) {
    const char *digits = end + 1 + (end[1] == '-' || end[1] == '+');
    end = *digits ? digits + strspn(digits, "0123456789") : end;
  }
  return *end == '\0';
}

/* Some spreadsheets drop leading space before they look. */
static bool looks_like_formula(const char *label) {
  label += strspn(label, " \n");
  return *label && strchr("=+-@\t\r", *label) && !is_signed_number(label);
}

void app_write_label(FILE *file, const char *label) {
  const bool formula = looks_like_formula(label);
  const size_t length = strlen(label);
  /* libcsv always quotes, so only what needs it goes there. Some spreadsheets split on semicolons
   * and tabs. */
  if (!formula && !strpbrk(label, "\",;\t\r\n") && *label != ' ' &&
      (length == 0 || label[length - 1] != ' ')) {
    (void)fputs(label, file);
    return;
  }
  char *cell = app_format("%s%s", formula ? "'" : "", label);
  (void)csv_fwrite(file, cell, strlen(cell));
  free(cell);
}

char *app_printable(const char *text) {
  char *copy = app_format("%s", text);
  app_make_printable(copy, strlen(copy), '?');
  return copy;
}
